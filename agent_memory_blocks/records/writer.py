"""The one way in which a block is changed: checked, locked, recorded, and never over someone else's save."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged, wait_for_editor
from agent_memory_blocks.base.files.write import is_write_protected, write_atomic
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.secrets.find import PRIVATE
from agent_memory_blocks.base.text import did_you_mean
from agent_memory_blocks.records.block import DEFAULTS, Block
from agent_memory_blocks.records.blocks import Blocks, readable
from agent_memory_blocks.records.lock import StoreLock
from agent_memory_blocks.records.note import parse_note

_ATTEMPTS = 20
_MAY_MISSPELL = ("set", "append", "remember", "edit")


class OverLimit(Refused):
    def __init__(self, block: Block, *, overwriting: bool) -> None:
        self.excess = len(block.value) - block.limit
        advice = (
            f"Shorten the value by {self.excess:,}, or give a higher limit."
            if overwriting
            else f"Free {self.excess:,} with memoryReplace or memoryForget. The limit is in the file's header."
        )
        super().__init__(
            f"{block.name} would hold {len(block.value):,} characters; its limit is {block.limit:,}. {advice}"
        )


@dataclass
class Change:
    before: Block
    after: Block
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Edit:
    action: Literal[
        "set",
        "replace",
        "append",
        "remember",
        "forget",
        "delete",
        "edit",
        "undo",
        "revert",
        "note",
        "fix",
        "sleep",
        "sync",
        "import",
    ]
    make: Callable[[Block], bytes | None]
    """The new file, from the block as it is now; None deletes it. It may be called more than once."""
    by_hand: bool = False
    """A person's edit is not held to `read_only` or the limit."""
    restores: int | None = None


def _refuse_weakening(before: Block, after: Block) -> None:
    """Through a tool, a rule that asks or denies can only be made to deny, be made critical, or get topics."""
    if not before.is_note or not (old := parse_note(before.path, before.data or b"", before.secrets)).guards:
        return
    new = parse_note(after.path, after.data or b"", after.secrets)
    is_same = (new.triggers, new.text) == (old.triggers, old.text)
    if not (is_same and new.action in (old.action, "deny") and new.severity in (old.severity, "critical")):
        raise Refused(
            f"{old.id} is a rule that {'asks' if old.action == 'ask' else 'denies'}."
            f" Only the user can weaken it, by editing or deleting {old.path}."
        )


@dataclass(frozen=True)
class Writer:
    blocks: Blocks
    lock: StoreLock
    origin: Origin
    on_change: Callable[[Change], None]

    def apply(self, block: Block, edit: Edit) -> Change:
        # Tried before the lock, so that a refusal creates nothing.
        change = self._plan(block, edit)
        if change.after.data == block.data and edit.restores is None:
            return change
        with self.lock.held(), self.blocks.recorder.writing():
            for _ in range(_ATTEMPTS):
                wait_for_editor(block.path)
                current = readable(self.blocks.read(block.scope, block.path))
                if current.data != change.before.data:
                    change = self._plan(current, edit)
                if self._store(change, edit):
                    self.on_change(change)
                    return change
        raise Refused(f"{block.path} keeps being changed by another program. Nothing was saved; try again.")

    def _plan(self, block: Block, edit: Edit) -> Change:
        if block.read_only and not edit.by_hand:
            raise Refused(f"{block.name} is read-only. Only the user can change it, by editing {block.path}.")
        if is_write_protected(block.path):
            raise Refused(f"{block.path} is write-protected. Only the user can change that.")
        data = edit.make(block)
        if data == block.data:
            return Change(block, block)
        if data is not None and len(data) > limits.FILE_BYTES:
            raise Refused(f"{block.name} would be larger than {limits.FILE_BYTES:,} bytes. Shorten it.")
        after = Block.of(block.scope, block.path, data, block.secrets)
        if not edit.by_hand:
            _refuse_weakening(block, after)
            block.secrets.refuse_loss(block.all_text, after.all_text)
        block.secrets.refuse(after.all_text, already=block.all_text, but=PRIVATE if edit.by_hand else "")
        grew = len(after.value) > len(block.value) or after.limit < block.limit
        if len(after.value) > after.limit and grew and not edit.by_hand and edit.action != "undo":
            raise OverLimit(after, overwriting=edit.action in ("set", "edit"))
        change = Change(block, after)
        if block.data is None and block.label not in DEFAULTS[block.scope] and edit.action in _MAY_MISSPELL:
            others = [other.label for other in self.blocks.scan()[0] if other.label != block.label]
            change.warnings.append(f"{block.name} is a new block.{did_you_mean(block.label, others)}")
        if len(block.secrets.find(after.value)) < len(block.secrets.find(block.value)):
            change.warnings.append("Hidden text was removed. History keeps no secrets, so undo cannot bring it back.")
        if data is None and block.path.is_symlink():
            change.warnings.append("It was a link: the file that it led to stays, and undo makes a plain copy.")
        return change

    def _store(self, change: Change, edit: Edit) -> bool:
        before, after, recorder = change.before, change.after, self.blocks.recorder
        if after.data == before.data and edit.restores is None:
            return True
        if after.scope == "project" and after.data is not None:
            self._prepare_project()
        unrecorded = None
        try:
            recorder.catch_up(before)
        except OSError as error:
            unrecorded = error
        if not replace_if_unchanged(after.path, before.data, after.data, self.lock.temporary_name):
            return False
        try:
            recorder.record(after, self.origin.who, edit.action, edit.restores)
        except OSError as error:
            unrecorded = error
        if unrecorded:
            change.warnings.append(
                f"Saved, but not in the undo history: {unrecorded.strerror} ({self.blocks.paths.history})."
            )
        return True

    def _prepare_project(self) -> None:
        project = self.blocks.project
        if not project.root.is_dir():
            raise Refused(f"The project folder {project.root} is gone. Start again from its new place.")
        # A folder that has blocks and no .gitignore is one that a team chose to commit.
        if not os.path.lexists(project.blocks / ".gitignore") and not any(project.blocks.rglob("*.md")):
            write_atomic(project.blocks / ".gitignore", b"*\n", self.lock.temporary_name)
