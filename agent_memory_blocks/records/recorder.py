"""Record each change of a block in its history: our edits as they are made, and outside edits when they are noticed."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import Encoding, decode
from agent_memory_blocks.base.paths import Paths, subfolder_of
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.history import BY_HAND, Version, VersionLog, temporary_file
from agent_memory_blocks.records.lock import Lock


@dataclass(frozen=True)
class Recorder:
    paths: Paths
    lock: Lock
    """The history lock. It is separate from the store's lock, so that a reader creates nothing in the home folder."""
    project_key: Callable[[], str]
    team_key: str

    def _owner(self, scope: Scope, subfolder: str) -> str:
        """The name of the folder that holds the histories of a scope's blocks, or of the files in a subfolder."""
        owner = self.project_key() if scope == "project" else self.team_key if scope == "team" else "global"
        return f"{owner}-{subfolder}" if subfolder else owner

    def log(self, scope: Scope, path: Path) -> VersionLog:
        return VersionLog.of(self.paths.history, self._owner(scope, subfolder_of(path)), path.name)

    def logs(self, scope: Scope, subfolder: str) -> list[VersionLog]:
        return (
            VersionLog.all_of(self.paths.history, self._owner(scope, subfolder)) if self.paths.history.is_dir() else []
        )

    @contextlib.contextmanager
    def writing(self, seconds: float | None = None) -> Iterator[None]:
        """Hold the history lock. If the state folder cannot be written, the edit still goes ahead, without history."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                stack.enter_context(self.lock.held(seconds))
                temporary_file(self.paths.history).unlink(missing_ok=True)
            yield

    def record(self, block: Block, by: str, action: str, restores: int | None = None) -> int:
        """Add a version, and return its number."""
        log = self.log(block.scope, block.path)
        text, encoding = _redacted_text(block)
        number = log.next_number()
        log.put(
            Version(
                number, block.path.name, time.time(), by, action, text, encoding.name, encoding.mark.hex(), restores
            )
        )
        log.trim()
        return number

    def has_unrecorded_change(self, block: Block) -> bool:
        """Whether the block differs from the last version in its history."""
        last = self.log(block.scope, block.path).last()
        if last and block.data is not None and last.text == decode(block.data)[0]:
            return False  # it had no secret to hide, and looking for one is slow
        return (last.text if last else None) != _redacted_text(block)[0]

    def record_current(self, block: Block) -> None:
        """Record the block as it stands, unless it equals the last version. A first version is a starting point."""
        if self.log(block.scope, block.path).last() is None:
            self.record(block, "", "first seen")
        elif self.has_unrecorded_change(block):
            self.record(block, BY_HAND, "edit" if block.data is not None else "delete")

    def record_outside_edit(self, block: Block, reread: Callable[[], object]) -> None:
        """Record an edit that a reader has found.

        This neither waits nor fails, because a writer that holds the lock will record the edit itself.
        """
        with contextlib.suppress(OSError, Refused):
            if self.has_unrecorded_change(block):
                with self.writing(0):
                    if isinstance(current := reread(), Block):
                        self.record_current(current)


def _redacted_text(block: Block) -> tuple[str | None, Encoding]:
    """The file's text with secrets hidden, or None if there is no file, and its encoding."""
    if block.data is None:
        return None, Encoding()
    text, encoding = decode(block.data)
    return block.secrets.hide(text), encoding
