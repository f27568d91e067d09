"""The tool that takes a change back."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.text import quoted, some
from agent_memory_blocks.records import undo
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockContent, BlockInfo, Label
from agent_memory_blocks.tools.declaration import Tool


class Undone(BlockContent):
    action: str
    by: str
    time: str
    restored: list[str]
    removed: list[str]

    def summary(self) -> str:
        lines = [f"Undid the {self.action} by {self.by} at {self.time[:16].replace('T', ' ')} UTC in {self.heading}."]
        for verb, changed in (("Restored", self.restored), ("Removed", self.removed)):
            if changed:
                lines.append(f"{verb}: {some((quoted(line, 100) for line in changed), 3)}.")
        return "\n".join(lines)


class MemoryUndo(Tool):
    """Take back the last change to a block, a deletion too. Call again to go further back."""

    command = "undo"
    positional = "label"
    effect = "changes"
    label: Annotated[Label | None, Field(description="Default: the block changed last")] = None
    scope: Scope | None = None

    def run(self, store: Store) -> Undone:
        change, version = undo.undo(store.writer, self.label, self.scope)
        old, new = (
            dict.fromkeys(filter(str.strip, block.shown.split("\n"))) for block in (change.before, change.after)
        )
        return Undone(
            **BlockInfo.fields_of(change.after),
            value=change.after.shown,
            action=version.action,
            by=version.by,
            time=dates.iso(datetime.fromtimestamp(version.time, UTC)),
            restored=[line for line in new if line not in old],
            removed=[line for line in old if line not in new],
            warnings=change.warnings,
        )
