"""Notice by meaning the changes that no word list knows, such as "Backups run nightly" and "We back up hourly now".

Texts that are alike may just as well agree. So this counts only for a short text with wording of change, and only to
point a fact out. Recall does not go by it.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.changes.claims import Claim, Reading
from agent_memory_blocks.changes.subjects import are_apart, keys_of
from agent_memory_blocks.changes.vocabulary import Role
from agent_memory_blocks.search.kinds.block import BLOCK
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.query import Hit, Query
from agent_memory_blocks.store import Store

if TYPE_CHECKING:
    from agent_memory_blocks.embed.model import Model

SAME_SUBJECT_LIKENESS = 0.45
"""On the model's scale, from 0 for unrelated texts to 1 for equal ones."""
_MAX_HITS = 5
# A hit is read if its best line is this alike. The sentences themselves are compared afterwards.
_HIT_LIKENESS = 0.3
# A text with more sentences, its title included, is an account of work more often than a fact.
_MAX_SENTENCES = 2


def _is_terse(reading: Reading) -> bool:
    return not reading.is_prose and len(reading.sentences) <= _MAX_SENTENCES


def tells_of_change(later: Reading) -> bool:
    return _is_terse(later) and any(map(_is_change, later.claims))


def _is_change(claim: Claim) -> bool:
    return claim.is_change and Role.ALSO not in claim.roles


def _may_go_back_on(old: Claim, new: Claim, earlier: Reading, later: Reading) -> bool:
    if are_apart(old, new) or (old.denied and old.denied <= later.denied):
        return False
    # The later text only says more if it keeps the names and numbers of the earlier claim, or all of its words.
    values = keys_of(term for term in old.terms if term.kinds) - old.denied
    if (values and values <= later.affirmed) or old.keys - old.denied <= later.affirmed:
        return False
    return bool(new.denied & old.keys if new.denied else new.keys - earlier.affirmed)


def changed_sentences(earlier: Reading, later: Reading) -> tuple[str, str] | None:
    """A sentence, and the later one that may go back on it if both are about one subject."""
    if not (_is_terse(earlier) and _is_terse(later)):
        return None
    pairs = itertools.product(reversed(earlier.claims), filter(_is_change, reversed(later.claims)))
    return next(((old.sentence, new.sentence) for old, new in pairs if _may_go_back_on(old, new, earlier, later)), None)


def outdated_sentence(store: Store, earlier: Reading, later: Reading) -> str:
    """The earlier text's sentence that the later text may go back on, if the two are alike enough. Else nothing."""
    if (pair := changed_sentences(earlier, later)) and (model := _local_model(store)):
        with contextlib.suppress(Refused):
            old, new = model.embed(pair)
            return pair[0] if old @ new >= model.scale.cosine_at(SAME_SUBJECT_LIKENESS) else ""
    return ""


def _local_model(store: Store) -> Model | None:
    """The model, if it is ready at once. What is written is never sent to a server for this."""
    model = store.engine.model
    with contextlib.suppress(Refused):  # its runtime may not be installed
        if model and not model.is_remote and model.is_quick and model.download.is_available():
            return model
    return None


def alike_hits(store: Store, text: str) -> Iterator[Hit]:
    """The facts, notes and entries on the subject of a text, the most alike first."""
    if (model := _local_model(store)) is None:
        return
    hits: list[Hit] = []
    with contextlib.suppress(Refused):  # the write has been made, so a search that fails must not fail it
        hits = store.search(Query(text, [BLOCK, NOTE, JOURNAL], limit=_MAX_HITS, for_prompt=True)).hits
    least = model.scale.cosine_at(_HIT_LIKENESS)
    current = (hit for hit in hits if _cosine(hit) >= least and not hit.superseded_by)
    yield from sorted(current, key=_cosine, reverse=True)


def _cosine(hit: Hit) -> float:
    return hit.evidence.line_cosine if hit.evidence else 0
