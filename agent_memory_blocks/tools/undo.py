"""The tool that undoes a change to a block."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.text import join_first_few, quoted
from agent_memory_blocks.inbox.lessons import reopen_undone
from agent_memory_blocks.records import undo
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.history import Version
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockContent, BlockInfo, Label
from agent_memory_blocks.tools.declaration import Tool


class Undone(BlockContent):
    """A block as it is after an undo, with the change that was undone."""

    action: str
    """The kind of change that was undone, such as `set` or `forget`."""
    by: str
    """Who made that change."""
    time: str
    """When that change was made, in ISO 8601 form and UTC."""
    restored: list[str]
    """The lines that the undo brought back."""
    removed: list[str]
    """The lines that the undo took out."""

    def summary(self) -> str:
        lines = [f"Undid the {self.action} by {self.by} at {dates.minute(self.time)} in {self.heading}."]
        for verb, changed in (("Restored", self.restored), ("Removed", self.removed)):
            if changed:
                lines.append(f"{verb}: {join_first_few((quoted(line, 100) for line in changed), 3)}.")
        return "\n".join(lines)


def _distinct_lines(text: str) -> dict[str, None]:
    """The lines that are not blank, as an ordered set."""
    return dict.fromkeys(filter(str.strip, text.split("\n")))


def undo_change(
    store: Store, label: str | None, scope: Scope | None, chosen: int | None = None
) -> tuple[Change, Version]:
    """Like `undo.undo`. A lesson that this takes out of memory goes back to the inbox."""
    change, version = undo.undo(store.writer, label, scope, chosen)
    if version.by == "inbox" and reopen_undone(store.paths, change):
        change.warnings.append("The lesson is back in the inbox.")
    return change, version


class MemoryUndo(Tool):
    """Take back the last change to a block, a deletion too. Call again to go further back."""

    command = "undo"
    positional = "label"
    effect = "changes"
    label: Annotated[Label | None, Field(description="Default: the block changed last")] = None
    scope: Scope | None = None

    def run(self, store: Store) -> Undone:
        change, version = undo_change(store, self.label, self.scope)
        old = _distinct_lines(change.before.redacted_value)
        new = _distinct_lines(change.after.redacted_value)
        return Undone(
            **BlockInfo.fields_of(change.after),
            value=change.after.redacted_value,
            action=version.action,
            by=version.by,
            time=dates.iso(datetime.fromtimestamp(version.time, UTC)),
            restored=[line for line in new if line not in old],
            removed=[line for line in old if line not in new],
            warnings=change.warnings,
        )
