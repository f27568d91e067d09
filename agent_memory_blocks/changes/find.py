"""Find the stored facts that a newly written text may outdate."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from agent_memory_blocks.changes.compare import disagreement
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.store import Store


class Stored(NamedTuple):
    kind: Literal["block", "note", "journal"]
    id: str
    """A block's name, such as `project/project`, or the id of a note or an entry."""
    scope: Scope
    text: str
    """The fact without its bullet and date, or the sentence that disagrees."""


def outdated_by(store: Store, text: str, *, skip: Callable[[Stored], bool]) -> list[Stored]:
    """At most three stored facts that `text` may outdate, the likeliest first."""
    stored = [
        Stored("block", block.name, block.scope, facts.strip_prefix(fact.text))
        for block in store.blocks.scan()[0]
        for fact in facts.statements(block.redacted_value)
    ]
    return [each for each in stored if not skip(each) and disagreement(each.text, text)][:3]
