"""The list of kinds."""

from __future__ import annotations

from agent_memory_blocks.search.kinds.block import BlockKind
from agent_memory_blocks.search.kinds.commit import CommitKind
from agent_memory_blocks.search.kinds.journal import JournalKind
from agent_memory_blocks.search.kinds.kind import Kind
from agent_memory_blocks.search.kinds.note import NoteKind
from agent_memory_blocks.search.kinds.relation import RelationKind
from agent_memory_blocks.search.kinds.session import SessionKind

_ALL = (
    JournalKind(),
    BlockKind(),
    NoteKind(),
    SessionKind(),
    CommitKind(),
    RelationKind(),
)
KINDS: dict[str, Kind] = {kind.name: kind for kind in _ALL}
RECALLED_KINDS = [kind.name for kind in _ALL if kind.is_recalled]


def kind_named(name: str) -> Kind:
    """The kind with this name. An unknown kind, which another installed version may have indexed, gets the defaults."""
    return KINDS.get(name) or Kind()
