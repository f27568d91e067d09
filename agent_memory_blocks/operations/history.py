"""List the changes to blocks and notes, and go back to an earlier version."""

from __future__ import annotations

from datetime import UTC, datetime

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import join_first_few
from agent_memory_blocks.records import undo
from agent_memory_blocks.records.block import Scope, label_of
from agent_memory_blocks.records.history import Version
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockName
from agent_memory_blocks.tools.declaration import Result, Timestamp


class BlockChange(BlockName):
    """One change to a block or a note."""

    version: int
    """The number of the version that the change made. Pass it to `revert` to go back to that version."""
    time: Timestamp
    by: str
    """Who made the change. Empty for the state in which the file was first seen."""
    action: str
    """The kind of change, such as `set`, `forget` or `sync`."""
    diff: str
    """A unified diff against the version before."""

    @classmethod
    def of(cls, timeline: undo.Timeline, version: Version) -> BlockChange:
        return cls(
            scope=timeline.scope,
            label=label_of(timeline.path),
            version=version.number,
            time=datetime.fromtimestamp(version.time, UTC),
            by=version.by,
            action=version.action,
            diff=timeline.diff(version),
        )


class BlockHistory(Result):
    """The latest changes, newest first."""

    total: int
    """How many changes are recorded, including those past the limit."""
    changes: list[BlockChange]

    def summary(self) -> str:
        lines = (
            f"{change.name} {change.version}: {change.action} by {change.by or 'unknown'}"
            f" at {dates.minute(change.time)}"
            for change in self.changes
        )
        return "\n".join(lines) or "No changes are recorded."


class Reverted(Result, BlockName):
    """A block that was put back to an earlier version."""

    version: int
    """The number of the version that was restored."""
    is_deleted: bool
    """True if the block had no file in that version, so that it has none now."""
    _how_shared: str = ""

    def summary(self) -> str:
        if self.is_deleted:
            text = f"{self.name} is deleted, as it did not exist in version {self.version}. Undo brings it back."
        else:
            text = f"{self.name} is as it was in version {self.version}."
        return text + self._how_shared


def _find_version(timelines: list[undo.Timeline], number: int) -> undo.Step:
    for timeline in timelines:
        if version := timeline.log.get(number):
            return timeline, version
    raise Refused(f"That block has no version {number}. `agent-memory history` lists those that are kept.")


def list_changes(store: Store, label: str | None, scope: Scope | None, limit: int) -> BlockHistory:
    steps = undo.steps(undo.timelines(store.blocks, label, scope))
    return BlockHistory(total=len(steps), changes=[BlockChange.of(*step) for step in steps[:limit]])


def find_change(store: Store, label: str | None, scope: Scope | None, version: int | None) -> BlockChange:
    """The change that made this version. Without a version, the latest change."""
    timelines = undo.timelines(store.blocks, label, scope)
    steps = undo.steps(timelines) if version is None else [_find_version(timelines, version)]
    if not steps:
        raise Refused("No changes are recorded.")
    # A version without an author is not a change. It records the state in which the file was first seen.
    return BlockChange.of(*next((step for step in steps if step[1].by), steps[0]))


def revert_block(store: Store, label: str, scope: Scope | None, version: int, latest: int | None = None) -> Reverted:
    """With `latest`, the number of the last version that the user has seen, a later change is not overwritten."""
    if not label.strip():
        raise BadArguments("Name the block to revert. `agent-memory history` lists the blocks with their versions.")
    if len(timelines := undo.timelines(store.blocks, label, scope)) > 1:
        raise BadArguments(f"Name one file to revert: {join_first_few(each.name for each in timelines)}.")
    timeline, target = _find_version(timelines, version)
    if latest is not None and timeline.log.next_number() != latest + 1:
        raise Refused(f"Nothing was restored: {timeline.name} was changed just now. Compare the versions again.")
    change = undo.restore(store.writer, timeline, target, is_undo=False)
    reverted = Reverted(
        scope=timeline.scope,
        label=label_of(timeline.path),
        version=version,
        is_deleted=target.text is None,
        warnings=change.warnings,
    )
    reverted._how_shared = store.blocks.how_shared(timeline.scope)
    return reverted
