"""Look through the history of blocks, and go back in it."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.paths import NOTES
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import fold
from agent_memory_blocks.records.block import Block, Scope, label_of
from agent_memory_blocks.records.blocks import Blocks, readable
from agent_memory_blocks.records.history import BY_HAND, Log, Version
from agent_memory_blocks.records.writer import Change, Edit, Writer


@dataclass(frozen=True)
class Timeline:
    scope: Scope
    path: Path
    log: Log

    @property
    def name(self) -> str:
        return f"{self.scope}/{label_of(self.path)}"

    def diff(self, version: Version) -> str:
        """What this version changed."""
        earlier = self.log.get(version.number - 1)
        old, new = ((each.text or "").splitlines() if each else [] for each in (earlier, version))
        names = (f"{self.name} {version.number - 1}", f"{self.name} {version.number}")
        return "\n".join(difflib.unified_diff(old, new, *names, lineterm="", n=2))


Step = tuple[Timeline, Version]


def steps(lines: list[Timeline]) -> list[Step]:
    """Newest first. That a block once had no file is not a step."""
    found = [(line, version) for line in lines for version in line.log.versions() if version.by or version.text]
    return sorted(found, key=lambda step: (step[1].time, step[1].number), reverse=True)


def timelines(blocks: Blocks, label: str | None, scope: Scope | None) -> list[Timeline]:
    """Those of every block and note; with a label, that of one block, which may have been deleted."""
    label, scope = blocks.split_name(label, scope) if label else (None, scope)
    blocks.scan(scope)
    found = [
        Timeline(each, path, log)
        for each in reversed(blocks.chosen(scope))
        for notes in (False, True)
        for path, log in blocks.with_history(each, notes=notes).items()
    ]
    if label is None:
        return found
    named = [line for line in found if fold(label_of(line.path)) == fold(label)]
    if not named:
        path = blocks.locate(label, scope).path
        return [line for line in found if line.path == path]
    # The block that the label means now, unless another of that name was deleted since it last changed.
    standing = next((line for line in named if line.path.exists()), None)
    candidates = [line for line in named if line is standing or not line.path.exists()]
    return [max(candidates, key=lambda line: last.time if (last := line.log.last()) else 0)]


def restore(writer: Writer, line: Timeline, version: Version, *, is_undo: bool) -> Change:
    block = readable(writer.blocks.read(line.scope, line.path))

    def make(now: Block) -> bytes | None:
        if is_undo and (now.data != block.data or writer.blocks.recorder.is_news(now)):
            raise Refused(f"{now.name} was changed just now. Read it, and undo again if you still want to.")
        if version.text is None:
            return None
        return version.encode(now.secrets.reveal(version.text, decode(now.data or b"")[0]))

    undo_edit = Edit("undo", make, restores=version.restores or version.number)
    change = writer.apply(block, undo_edit if is_undo else Edit("revert", make, by_hand=True))
    if change.after.value.count(HIDDEN) > change.before.value.count(HIDDEN):
        change.warnings.append(f"History keeps no secrets, so {HIDDEN} stands where one was.")
    return change


def undo(writer: Writer, label: str | None, scope: Scope | None) -> tuple[Change, Version]:
    """Take back the latest change that still stands. Returns what was done, and the version that was taken back."""

    def latest() -> tuple[Timeline, Version, Version]:
        standing = [(line, *step) for line in timelines(writer.blocks, label, scope) if (step := line.log.undoable())]
        # A hand edit of a note is only noticed now, so its time says nothing. To take one back, name the note.
        standing = [step for step in standing if label or step[1].by != BY_HAND or step[0].path.parent.name != NOTES]
        if not standing:
            raise Refused(f"There is no change to undo{' in that block' if label else ''}.")
        return max(standing, key=lambda step: step[1].time)

    latest()  # a refusal creates nothing
    with writer.lock.held(), writer.blocks.recorder.writing():
        line, taken_back, earlier = latest()
        return restore(writer, line, earlier, is_undo=True), taken_back
