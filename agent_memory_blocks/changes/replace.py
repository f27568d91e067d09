"""Find what a replacement covers: the fact or the entry that was named, and its copies."""

from __future__ import annotations

import contextlib
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import join_first_few, quoted
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.journal import Entry
from agent_memory_blocks.records.markdown import lapse, removal
from agent_memory_blocks.records.markdown.identity import comparison_key, outline, placed
from agent_memory_blocks.records.markdown.removal import Removal
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store

_QUERY_CHARS = 600
_MAX_COPIES = 50


class Replaced(NamedTuple):
    """A fact of a block that is to go."""

    block: Block
    removal: Removal

    @property
    def key(self) -> str:
        return statement_key(self.removal.text)

    @property
    def labels(self) -> tuple[str, ...]:
        """The headings and lines such as `Staging:` that it is under."""
        place = next(place for place, node in placed(outline(self.block.value)) if node.fact == self.removal.fact)
        return tuple(above.key for above in place if above.is_label)


def statement_key(text: str) -> str:
    """What a fact says, whatever time it holds for."""
    return comparison_key(lapse.without_marker(text))


def current_mentions(block: Block, phrase: str) -> list[Removal]:
    """The sentences of a block that mention a phrase, without those that have lapsed."""
    lapsed = lapse.lapsed(block.value)
    return [each for each in removal.removals(block.value, block.redacted_value, phrase) if each.fact not in lapsed]


def facts_to_replace(store: Store, text: str) -> list[Replaced]:
    """The one fact that is or has this text, and its copies in the same scope. Raises Refused if that is unclear.

    A global fact holds in other projects too, so it is taken only if the project has no such fact.
    """
    # A reply cuts a long fact, perhaps within a word.
    phrase = (text[:-1].rpartition(" ")[0] or text[:-1]) if text.endswith("…") else text
    found = [Replaced(block, each) for block in store.blocks.scan()[0] for each in current_mentions(block, phrase)]
    found = [each for each in found if each.key == statement_key(text)] or found
    found = [each for each in found if each.block.scope == "project"] or found
    if not found:
        raise Refused(f"Nothing was saved: no block has {quoted(text)}. Check `replaces`, or leave it out.")
    if len({each.key for each in found}) > 1:
        candidates = join_first_few([quoted(each.removal.text) for each in found], 5)
        raise Refused(f"Nothing was saved: `replaces` fits {candidates}. Give the whole of one.")
    if len({each.labels for each in found} - {()}) > 1:
        raise Refused(f"Nothing was saved: {quoted(text)} stands under several headings. Use memoryReplace on one.")
    return [each for each in found if not each.block.read_only] or found


def entries_that_say(store: Store, title: str, body: str) -> list[Entry]:
    """The project's entries with this very statement, whose titles add nothing to it, and that are not superseded."""
    words = subject_words(f"{title}\n{body}")
    query = Query(f"{title} {body}"[:_QUERY_CHARS], limit=_MAX_COPIES, by_meaning=False)
    entries = []
    with contextlib.suppress(Refused):  # an index that is busy must not hold up a write
        entries = [store.journal.read(hit.id) for hit in store.search(query).hits if not hit.superseded_by]
    return [
        entry
        for entry in entries
        if comparison_key(entry.body or entry.title) == comparison_key(body or title)
        and (comparison_key(entry.title) == comparison_key(title) or _only_labels(entry.title, body, words))
    ]


def _only_labels(title: str, body: str, known_words: set[str]) -> bool:
    """Whether a title adds no subject to a body that has one. "Done" or "Port 80" says too little by itself."""
    return subject_words(title) <= known_words and bool(subject_words(title) & subject_words(body or title))
