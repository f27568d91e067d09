"""Locks between processes. The operating system releases a lock when its holder dies, so none is left stuck."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import APP, Paths


class Lock:
    """A file lock that is reentrant within a thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread_state = threading.local()

    def _on_acquired(self) -> None:
        """Called when the lock has just been taken. A subclass may override it."""

    @contextlib.contextmanager
    def held(self, seconds: float | None = None) -> Iterator[None]:
        """Hold the lock for the `with` block, which may be nested. Raises Refused after waiting for `seconds`."""
        if getattr(self._thread_state, "is_holding", False):
            yield
            return
        import filelock  # imported here, so that readers do not have to load it

        make_folder(self._path.parent)
        lock = filelock.FileLock(self._path, mode=0o600)
        try:
            lock.acquire(timeout=limits.LOCK_SECONDS if seconds is None else seconds, poll_interval=0.004)
        except filelock.Timeout:
            raise Refused(
                f"Another process is holding the memory store ({self._path}). Nothing was changed; try again."
            ) from None
        self._thread_state.is_holding = True
        try:
            self._on_acquired()
            yield
        finally:
            self._thread_state.is_holding = False
            lock.release()


class StoreLock(Lock):
    """The lock that every writer of a store holds. Readers never take it."""

    def __init__(self, paths: Paths, folders: Sequence[Path]) -> None:
        super().__init__(paths.lock)
        self._folders = folders
        self.temporary_name = f".{APP}-{paths.key}.tmp"
        """Only the lock's holder uses this name, so such a file found on locking was left by a killed writer."""

    def _on_acquired(self) -> None:
        for folder in self._folders:
            with contextlib.suppress(OSError):
                (folder / self.temporary_name).unlink()
