"""List the history of blocks and notes, undo a change, or restore an earlier version."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.paths import RELATIONS_FOLDER, SUBFOLDERS, subfolder_of
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import fold
from agent_memory_blocks.records.block import Block, Scope, label_of
from agent_memory_blocks.records.blocks import Blocks, require_readable
from agent_memory_blocks.records.history import BY_HAND, Version, VersionLog
from agent_memory_blocks.records.writer import Change, Edit, Writer

_SHARE_SECONDS = 2
"""The longest time between the two edits of a share."""


@dataclass(frozen=True)
class Timeline:
    """A block or note together with its history."""

    scope: Scope
    path: Path
    log: VersionLog

    @property
    def name(self) -> str:
        return f"{self.scope}/{label_of(self.path)}"

    def diff(self, version: Version) -> str:
        """What this version changed, as a unified diff."""
        return self.compare(version.number - 1, version.number)

    def compare(self, first: int, second: int) -> str:
        """A unified diff from one version to another. One that is not kept counts as empty."""
        old, new = ((side.text or "").splitlines() if side else [] for side in map(self.log.get, (first, second)))
        names = (f"{self.name} {first}", f"{self.name} {second}")
        return "\n".join(difflib.unified_diff(old, new, *names, lineterm="", n=2))


Step = tuple[Timeline, Version]


def steps(timelines: list[Timeline]) -> list[Step]:
    """The versions in these timelines, newest first. A starting point without any text is left out."""
    all_steps = [
        (timeline, version)
        for timeline in timelines
        for version in timeline.log.versions()
        if version.by or version.text
    ]
    return sorted(all_steps, key=lambda step: (step[1].time, step[1].number), reverse=True)


def timelines(blocks: Blocks, label: str | None, scope: Scope | None) -> list[Timeline]:
    """The timelines of all blocks, notes and relations. With a label, only that of one file, which may be deleted.

    The label `relations` stands for every file of relations, unless a block has it.
    """
    if label:
        label, scope = blocks.split_name(label, scope)
    else:
        label = None
    # A label without a scope means one of the user's own blocks. A team's note has an id of its own.
    selected = scope or (None if label and not label.startswith(SUBFOLDERS) else "all")
    blocks.scan(selected)
    all_timelines = [
        Timeline(block_scope, path, log)
        for block_scope in reversed(blocks.select_scopes(selected))
        for subfolder in ("", *SUBFOLDERS)
        for path, log in blocks.histories(block_scope, subfolder).items()
    ]
    if label is None:
        return all_timelines
    matching = [timeline for timeline in all_timelines if fold(label_of(timeline.path)) == fold(label)]
    of_relations = [timeline for timeline in all_timelines if subfolder_of(timeline.path) == RELATIONS_FOLDER]
    if not matching and of_relations and fold(label) == RELATIONS_FOLDER:
        return of_relations
    if not matching:
        path = blocks.locate(label, scope).path
        return [timeline for timeline in all_timelines if timeline.path == path]
    # Choose the block that the label means now, unless another with that label was deleted after its last change.
    existing = next((timeline for timeline in matching if timeline.path.exists()), None)
    candidates = [timeline for timeline in matching if timeline is existing or not timeline.path.exists()]
    return [max(candidates, key=lambda timeline: last.time if (last := timeline.log.last()) else 0)]


def restore(writer: Writer, timeline: Timeline, version: Version, *, is_undo: bool, by_hand: bool = False) -> Change:
    """Put a file back to `version`. With `is_undo`, this is refused if the file changes in the meantime.

    A revert always counts as a person's edit, and an undo only with `by_hand`.
    """
    block = require_readable(writer.blocks.read(timeline.scope, timeline.path))

    def make(current: Block) -> bytes | None:
        if is_undo and (current.data != block.data or writer.blocks.recorder.has_unrecorded_change(current)):
            raise Refused(f"{current.name} was changed just now. Read it, and undo again if you still want to.")
        if version.text is None:
            return None
        return version.encode(current.secrets.reveal(version.text, decode(current.data or b"")[0]))

    if is_undo:
        edit = Edit("undo", make, by_hand, restores=version.restores or version.number)
    else:
        edit = Edit("revert", make, by_hand=True)
    change = writer.apply(block, edit)
    if change.after.value.count(HIDDEN) > change.before.value.count(HIDDEN):
        change.warnings.append(f"History keeps no secrets, so {HIDDEN} appears in place of one.")
    return change


def _undo_team_copy(writer: Writer, removal: Version) -> str:
    """Take back the other half of a share, which came just before the `removal` of the user's own. Says if it could."""
    additions = [
        (step[0].time, timeline, step[1])
        for timeline in (timelines(writer.blocks, None, "team") if writer.blocks.team else ())
        if (step := timeline.log.undoable())
        and step[0].action == "share"
        and 0 <= removal.time - step[0].time < _SHARE_SECONDS
    ]
    if additions:
        _, timeline, earlier = max(additions, key=lambda addition: addition[0])
        restore(writer, timeline, earlier, is_undo=True)
        return f"It was taken out of {timeline.name} too."
    return "The team may still have its copy. `agent-memory team list` shows it."


def undo(writer: Writer, label: str | None, scope: Scope | None, chosen: int | None = None) -> tuple[Change, Version]:
    """Undo the latest change that has not been undone. Returns the change that this made, and the undone version.

    `chosen` is the version that a person has picked. No other is undone, and neither a lock nor a rule stops it.
    """

    def latest() -> tuple[Timeline, Version, Version]:
        """The timeline with the latest change, that change, and the version before it."""
        candidates = [
            (timeline, *step)
            for timeline in timelines(writer.blocks, label, scope)
            if (step := timeline.log.undoable())
        ]
        # A hand edit of a note or a relation is recorded only now, so its time does not show whether it is the latest
        # change. It is undone only when its file is named.
        candidates = [
            (timeline, change, before)
            for timeline, change, before in candidates
            if label or change.by != BY_HAND or not subfolder_of(timeline.path)
        ]
        # What we did not write in a team's memory has come through git or a hub, and is the teammates' work.
        from_git = [step for step in candidates if step[0].scope == "team" and step[1].by == BY_HAND]
        candidates = [step for step in candidates if step not in from_git]
        last_time = max((step[1].time for step in candidates), default=0)
        for timeline, *_ in from_git:
            own_times = (version.time for version in timeline.log.versions() if version.by not in ("", BY_HAND))
            if not candidates or max(own_times, default=0) > last_time:
                is_hub = isinstance(writer.blocks.team, HubCopy)
                way, means = ("the hub", "`agent-memory hub log` and `hub revert`") if is_hub else ("git", "git")
                raise Refused(
                    f"{timeline.name} was last changed through {way} or by hand. Take that back with {means},"
                    " or name another block to undo."
                )
        if chosen is not None and [change.number for _, change, _ in candidates] != [chosen]:
            raise Refused(f"Nothing was undone: {label} has changed since. Its history can restore any version.")
        if not candidates:
            raise Refused(f"There is no change to undo{' in that block' if label else ''}.")
        return max(candidates, key=lambda step: step[1].time)

    latest()  # tried before taking the lock, so that a refusal creates no files
    with writer.lock.held(), writer.blocks.recorder.writing():
        timeline, undone, earlier = latest()
        change = restore(writer, timeline, earlier, is_undo=True, by_hand=chosen is not None)
        if undone.action == "share" and timeline.scope != "team":
            change.warnings.append(_undo_team_copy(writer, undone))
        return change, undone
