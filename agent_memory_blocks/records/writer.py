"""The only way to change a block or note: with checks, under the lock, and with a record in the history.

A save that another program makes in the meantime is never overwritten.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged, wait_for_editor
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.files.write import is_write_protected, write_atomic
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.secrets.find import HIDDEN, PRIVATE
from agent_memory_blocks.base.text import did_you_mean, quoted
from agent_memory_blocks.records.block import DEFAULTS, Block
from agent_memory_blocks.records.blocks import Blocks, require_readable
from agent_memory_blocks.records.lock import StoreLock
from agent_memory_blocks.records.team import personal

_MAX_ATTEMPTS = 20
# These create a block if its label is unknown, so they warn that the label may be misspelled.
_CREATING_ACTIONS = ("set", "append", "remember", "edit")


class OverLimit(Refused):
    """An edit would take a block over its limit, by `excess` characters."""

    def __init__(self, block: Block, *, overwriting: bool) -> None:
        self.excess = block.chars - block.limit
        advice = (
            f"Shorten the value by {self.excess:,}, or give a higher limit."
            if overwriting
            else f"Free {self.excess:,} with memoryReplace or memoryForget. The limit is in the file's header."
        )
        super().__init__(f"{block.name} would hold {block.chars:,} characters; its limit is {block.limit:,}. {advice}")


class LosesHiddenText(Refused):
    """An edit would remove a secret or a private span for good, and the user has not agreed to that."""

    def __init__(self, block: Block) -> None:
        super().__init__(
            f"This removes a value that {block.name} shows as {HIDDEN}. History keeps no secrets, so undo cannot bring"
            " it back. To keep it, leave its line as it is, or change that line in the file itself."
        )


@dataclass
class Change:
    """A block before and after an edit, with warnings for whoever made the edit."""

    before: Block
    after: Block
    warnings: list[str] = field(default_factory=list)
    version: int | None = None
    """The number of the version that the edit added to the history, once it is saved."""


@dataclass(frozen=True)
class Edit:
    """A change for `Writer.apply` to make."""

    action: str
    """Its name in the history, such as `append`."""
    make: Callable[[Block], bytes | None]
    """Given the current block, returns the file's new bytes, or None to delete it. It may be called more than once."""
    by_hand: bool = False
    """True for a person's edit, to which `read_only` and the block's limit do not apply."""
    restores: int | None = None
    """For an undo, the number of the version that it restores."""


def _refuse_outside_paths(before: Block, text: str) -> None:
    from agent_memory_blocks.records.note import parse_note  # a command that only reads does not need it

    old, new = (parse_note(before.path, data, before.secrets) for data in (before.data or b"", text.encode()))
    added = (glob for glob in new.triggers.paths if glob not in old.triggers.paths)
    if outside := list(filter(personal.leads_outside, added)):
        raise Refused(f"Nothing was saved: a team's rule cannot name {quoted(outside[0])}, outside the repository.")


def _refuse_weakening(before: Block, after: Block) -> None:
    """Raise Refused if an edit could weaken a rule that asks or denies.

    A tool may change such a rule's action only to `deny` and its severity only to `critical`. It may set topics, but it
    may not change the triggers or the text, nor make the rule lapse sooner. A rule that has lapsed is not protected.
    """
    from agent_memory_blocks.records.note import parse_note  # a command that only reads does not need it

    if not before.is_note or not (old := parse_note(before.path, before.data or b"", before.secrets)).asks_or_denies:
        return
    new = parse_note(after.path, after.data or b"", after.secrets)
    old_end, new_end = (validity.end_timestamp(note.until) or math.inf for note in (old, new))
    is_as_strong = (
        (new.triggers, new.text) == (old.triggers, old.text)
        and new.action in (old.action, "deny")
        and new.severity in (old.severity, "critical")
        and new_end >= old_end
    )
    if not is_as_strong and not old.has_lapsed:
        raise Refused(
            f"{old.id} is a rule that {'asks' if old.action == 'ask' else 'denies'}."
            f" Only the user can weaken it, by editing {old.path} or with `agent-memory rule remove`."
        )


@dataclass(frozen=True)
class Writer:
    blocks: Blocks
    lock: StoreLock
    origin: Origin
    on_change: Callable[[Change], None]
    keeps_hidden_text: bool = False
    """Whether an edit that removes hidden text is refused. Otherwise it gets a warning."""

    def apply(self, block: Block, edit: Edit) -> Change:
        """Check and save an edit. If the file changes meanwhile, the edit is made again on the new content."""
        # The edit is planned before the lock is taken, so that a refusal creates no files.
        change = self.plan(block, edit)
        if change.after.data == block.data and edit.restores is None:
            return change
        with self.lock.held(), self.blocks.recorder.writing():
            for _ in range(_MAX_ATTEMPTS):
                wait_for_editor(block.path)
                current = require_readable(self.blocks.read(block.scope, block.path))
                if current.data != change.before.data:
                    change = self.plan(current, edit)
                if self._save(change, edit):
                    self.on_change(change)
                    return change
        raise Refused(f"{block.path} keeps being changed by another program. Nothing was saved; try again.")

    def plan(self, block: Block, edit: Edit) -> Change:
        """Work out what an edit would change, without saving it. Raises Refused if the edit is not allowed."""
        if block.read_only and not edit.by_hand:
            raise Refused(f"{block.name} is read-only. Only the user can change it, by editing {block.path}.")
        if is_write_protected(block.path):
            raise Refused(f"{block.path} is write-protected. Only the user can change that.")
        made = edit.make(block)
        if made == block.data:
            return Change(block, block)
        data = self._for_team(block, made) if block.scope == "team" and made else made
        if data is not None and len(data) > limits.FILE_BYTES:
            raise Refused(f"{block.name} would be larger than {limits.FILE_BYTES:,} bytes. Shorten it.")
        after = Block.of(block.scope, block.path, data, block.secrets)
        if not edit.by_hand:
            _refuse_weakening(block, after)
            block.secrets.refuse_unsafe_edit(block.all_text, after.all_text)
        block.secrets.refuse(after.all_text, existing=block.all_text, except_kind=PRIVATE if edit.by_hand else "")
        grew = after.chars > block.chars or after.limit < block.limit
        if after.chars > after.limit and grew and not edit.by_hand and edit.action != "undo":
            raise OverLimit(after, overwriting=edit.action in ("set", "edit"))
        change = Change(block, after)
        if data != made:
            change.warnings.append(personal.PATHS_REWRITTEN)
        is_new_block = block.data is None and block.is_in_prompt and block.label not in DEFAULTS[block.scope]
        if is_new_block and edit.action in _CREATING_ACTIONS:
            others = [
                other.label
                for other in self.blocks.scan("all" if block.scope == "team" else None)[0]
                if other.label != block.label
            ]
            change.warnings.append(f"{block.name} is a new block.{did_you_mean(block.label, others)}")
        if block.secrets.lost(block.all_text, after.all_text):
            if self.keeps_hidden_text:
                raise LosesHiddenText(block)
            change.warnings.append("Hidden text was removed. History keeps no secrets, so undo cannot bring it back.")
        if data is None and block.path.is_symlink():
            change.warnings.append("It was a link. The link's target is kept, and undo restores a plain copy.")
        return change

    def _for_team(self, block: Block, data: bytes) -> bytes:
        """A team's file without this machine's paths. Raises Refused if the edit adds other personal text."""
        text, encoding = decode(data)
        shareable = personal.without_own_paths(text, self.blocks.project)
        personal.refuse_personal(shareable, block.secrets, existing=decode(block.data or b"")[0])
        if block.is_note:
            _refuse_outside_paths(block, shareable)
        return encoding.encode(shareable)

    def _replace_file(self, change: Change) -> bool:
        before, after = change.before, change.after
        if after.scope != "team":
            return replace_if_unchanged(after.path, before.data, after.data, self.lock.temporary_name)
        from agent_memory_blocks.records.team import facts, files  # most projects have no team

        team = self.blocks.require_team()
        if after.is_in_prompt:
            keys = ("description", "limit", "read_only")
            fields = {key: getattr(after, key) for key in keys if getattr(after, key) != getattr(before, key)}
            if not facts.save(team, after.path, before.data, after.data, fields):
                return False
            change.after = require_readable(self.blocks.read(after.scope, after.path))  # its facts are in order now
        elif not files.save(team, after.path, before.data, after.data):
            return False
        change.warnings += files.publish(team, after.secrets)
        return True

    def _save(self, change: Change, edit: Edit) -> bool:
        """Write the file and its history. Returns False if another program has changed the file in the meantime."""
        before, after = change.before, change.after
        recorder = self.blocks.recorder
        if after.data == before.data and edit.restores is None:
            return True
        if after.scope == "project" and after.data is not None:
            self._prepare_project()
        history_error = None
        try:
            recorder.record_current(before)
        except OSError as error:
            history_error = error
        if not self._replace_file(change):
            return False
        try:
            change.version = recorder.record(change.after, self.origin.who, edit.action, edit.restores)
        except OSError as error:
            history_error = error
        if history_error:
            change.warnings.append(
                f"Saved, but not in the undo history: {history_error.strerror} ({self.blocks.paths.history})."
            )
        return True

    def _prepare_project(self) -> None:
        """Check that the project still exists, list it, and give a new memory folder a .gitignore."""
        project = self.blocks.project
        if not project.root.is_dir():
            raise Refused(f"The project folder {project.root} is gone. Start again from its new location.")
        from agent_memory_blocks.records.layout import list_project  # a command that only reads does not need it

        list_project(self.blocks.paths, project)
        # If the folder has blocks but no .gitignore, the team has chosen to commit it.
        if not os.path.lexists(project.blocks / ".gitignore") and not any(project.blocks.rglob("*.md")):
            write_atomic(project.blocks / ".gitignore", b"*\n", self.lock.temporary_name)
