"""What the reply to a write says about the stored facts that it may have made outdated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record

_QUOTED_CHARS = 200


class Outdated(Record):
    """A stored fact that a write may have made outdated. It was left as it is."""

    kind: Literal["block", "note", "journal"]
    id: str
    """The name of the fact's block, or the id of the note or the entry."""
    scope: Scope
    text: str
    """The fact, or the sentence of the note or the entry that says otherwise."""

    def __str__(self) -> str:
        place = self.id if self.kind == "block" else f"{self.kind} {quoted(self.id, 120)}"
        return f"- {place}: {quoted(self.text, _QUOTED_CHARS)}"


def find_outdated(store: Store, text: str, *, is_new: Callable[[Outdated], bool]) -> list[Outdated]:
    """What a text that was just written may outdate. `is_new` recognizes the text itself among the stored ones."""
    from agent_memory_blocks.changes.find import outdated_by  # a command that only reads does not need it

    found = outdated_by(store, text, skip=lambda stored: is_new(Outdated(**stored._asdict())))
    return [Outdated(**stored._asdict()) for stored in found]


def with_outdated(reply: str, outdated: Sequence[Outdated]) -> str:
    """The reply, followed by the facts and by the call that replaces each kind of them."""
    if not outdated:
        return reply
    kinds = {each.kind for each in outdated}
    calls = []
    if "block" in kinds:
        calls.append("call memoryRemember with the new fact and `replaces` set to the old text")
    if entries := [each.id for each in outdated if each.kind == "journal"]:
        calls.append(f"call journalWrite with the new text and `supersedes` set to {quoted(', '.join(entries), 400)}")
    if "note" in kinds:
        calls.append("call memoryNote with the note's name and a corrected body")
    return "\n".join([reply, "It may outdate:", *map(str, outdated), f"If so, {'; '.join(calls)}."])


def scope_warnings(store: Store, scope: Scope, text: str, how_to_move: str) -> list[str]:
    """A warning if a text about "this repo" went to the global scope."""
    from agent_memory_blocks.changes.scope import speaks_of_this_project  # a command that only reads does not need it

    if scope == "global" and "project" in store.blocks.scopes and speaks_of_this_project(text):
        return [f"It seems to be about this project, but it went to every project. To move it, {how_to_move}."]
    return []
