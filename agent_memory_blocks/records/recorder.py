"""Write each change of a block to its history: ours as we make them, and others as we notice them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import Encoding, decode
from agent_memory_blocks.base.paths import NOTES, Paths
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.history import BY_HAND, Log, Version, temporary_in
from agent_memory_blocks.records.lock import Lock


@dataclass(frozen=True)
class Recorder:
    paths: Paths
    lock: Lock
    """Apart from the store's lock, so that a reader who notices an edit creates nothing in the home."""
    project_key: Callable[[], str]

    def _owner(self, scope: Scope, *, notes: bool) -> str:
        return ("global" if scope == "global" else self.project_key()) + f"-{NOTES}" * notes

    def log(self, scope: Scope, path: Path) -> Log:
        return Log.of(self.paths.history, self._owner(scope, notes=path.parent.name == NOTES), path.name)

    def logs(self, scope: Scope, *, notes: bool) -> list[Log]:
        return Log.all_of(self.paths.history, self._owner(scope, notes=notes)) if self.paths.history.is_dir() else []

    @contextlib.contextmanager
    def writing(self, seconds: float | None = None) -> Iterator[None]:
        """A state folder that cannot be written stops the history, not the edit."""
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                stack.enter_context(self.lock.held(seconds))
                temporary_in(self.paths.history).unlink(missing_ok=True)
            yield

    def record(self, block: Block, by: str, action: str, restores: int | None = None) -> None:
        log = self.log(block.scope, block.path)
        text, encoding = _hidden(block)
        number = log.next_number()
        log.put(
            Version(
                number, block.path.name, time.time(), by, action, text, encoding.name, encoding.mark.hex(), restores
            )
        )
        log.trim()

    def is_news(self, block: Block) -> bool:
        last = self.log(block.scope, block.path).last()
        return (last.text if last else None) != _hidden(block)[0]

    def catch_up(self, block: Block) -> None:
        """Make the block as it is now the last version. The first one is only a starting point."""
        if self.log(block.scope, block.path).last() is None:
            self.record(block, "", "first seen")
        elif self.is_news(block):
            self.record(block, BY_HAND, "edit" if block.data is not None else "delete")

    def notice(self, block: Block, reread: Callable[[], object]) -> None:
        """For readers, so it neither waits nor fails: a writer who holds the lock will notice by itself."""
        with contextlib.suppress(OSError, Refused):
            if self.is_news(block):
                with self.writing(0):
                    if isinstance(now := reread(), Block):
                        self.catch_up(now)


def _hidden(block: Block) -> tuple[str | None, Encoding]:
    if block.data is None:
        return None, Encoding()
    text, encoding = decode(block.data)
    return block.secrets.hide(text), encoding
