"""The index as one process uses it: guarded by a lock, and rebuilt when it turns out to be damaged."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.index.columns import Columns
from agent_memory_blocks.search.index.database import WAIT_SECONDS, Database, is_busy, is_unwritable
from agent_memory_blocks.search.index.vectors import VectorMatrix

# How long a hook waits for another process to release the index.
_HOOK_WAIT_SECONDS = 0.7
_T = TypeVar("_T")
# Damage shows up as one of these errors, and so does a fault in our code.
_POSSIBLE_DAMAGE = (sqlite3.Error, IndexError, TypeError, ValueError, MemoryError)


class IndexBusy(Refused):
    """Another process has held the index for longer than we wait."""


class IndexConnection:
    """The database, together with the in-memory copies of its columns and vectors."""

    def __init__(self, paths: Paths, folder: Path, *, in_hook: bool = False) -> None:
        self.database = Database(folder, _HOOK_WAIT_SECONDS if in_hook else WAIT_SECONDS)
        self._fault_log = paths.faults
        self.columns = Columns()
        self._lock = threading.Lock()
        self._matrix: VectorMatrix | None = None

    def run(self, work: Callable[[], _T]) -> _T:
        """Call `work` with the lock held. Every use of the index goes through here.

        If the index is damaged, its file is deleted and `work` is called again. If that fails too, the index is moved
        into memory for a last try. An error that is not the file's fault is raised, and the file stays.
        """
        with self._lock:
            for repair in (self.database.discard, self.database.move_to_memory):
                try:
                    return work()
                except _POSSIBLE_DAMAGE as error:
                    if is_busy(error):
                        raise IndexBusy("Another process is holding the search index. Try again in a moment.") from None
                    self.columns = Columns()
                    if is_unwritable(error):
                        self.database.move_to_memory()  # the file is not damaged, so its vectors are kept for later
                    elif self._is_damaged():
                        repair()
                    else:
                        break  # our copy in memory may have been out of date, so there is one more try
                    faults.log_fault(
                        self._fault_log, "index", "it was damaged or could not be written, so it is rebuilt"
                    )
            return work()

    def _is_damaged(self) -> bool:
        try:
            return not self.database.is_sound()
        except sqlite3.Error as error:
            return not is_busy(error)

    def refresh_columns(self) -> Columns:
        """Update `columns` with what this process or another has written to the index, and return it."""
        self.database.close_if_replaced()
        with self.database.transaction() as sql:
            self.columns = self.columns.update(sql)
        return self.columns

    def matrix(self, model: Model) -> VectorMatrix:
        """The model's vectors, brought up to date with the index."""
        columns = self.columns
        if self._matrix is None or self._matrix.columns is not columns or self._matrix.model_key != model.key:
            self._matrix = VectorMatrix(columns, model.key, english_only=model.english_only)
        with self.database.transaction() as sql:
            self._matrix.update(sql)
        return self._matrix

    def close(self) -> None:
        with self._lock:
            self.database.close()
