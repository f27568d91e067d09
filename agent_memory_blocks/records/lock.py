"""Locks between processes. The system releases one when its holder dies, so it cannot stick."""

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
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = threading.local()

    def _acquired(self) -> None:
        pass

    @contextlib.contextmanager
    def held(self, seconds: float | None = None) -> Iterator[None]:
        """May be nested."""
        if getattr(self._thread, "holds", False):
            yield
            return
        import filelock  # readers do not pay for it

        make_folder(self._path.parent)
        lock = filelock.FileLock(self._path, mode=0o600)
        try:
            lock.acquire(timeout=limits.LOCK_SECONDS if seconds is None else seconds, poll_interval=0.004)
        except filelock.Timeout:
            raise Refused(
                f"Another process is holding the memory store ({self._path}). Nothing was changed; try again."
            ) from None
        self._thread.holds = True
        try:
            self._acquired()
            yield
        finally:
            self._thread.holds = False
            lock.release()


class StoreLock(Lock):
    """Every writer of a store holds this one. Readers never take it."""

    def __init__(self, paths: Paths, folders: Sequence[Path]) -> None:
        super().__init__(paths.lock)
        self._folders = folders
        self.temporary_name = f".{APP}-{paths.key}.tmp"
        """Only the holder uses this name, so a file that has it was left by a killed writer."""

    def _acquired(self) -> None:
        for folder in self._folders:
            with contextlib.suppress(OSError):
                (folder / self.temporary_name).unlink()
