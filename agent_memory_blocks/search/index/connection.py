"""The index as one process uses it: guarded by a lock, and rebuilt when it turns out to be damaged."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable
from typing import TypeVar

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.index.columns import Columns
from agent_memory_blocks.search.index.database import WAIT_SECONDS, Database, is_busy, is_unwritable
from agent_memory_blocks.search.index.vectors import Matrix

_HOOK_SECONDS = 0.7
_T = TypeVar("_T")
# Damage inside a page that SQLite still accepts shows as values that make no sense.
_DAMAGE = (sqlite3.Error, IndexError, TypeError, ValueError, MemoryError)


class IndexConnection:
    def __init__(self, paths: Paths, *, in_hook: bool = False) -> None:
        self.database = Database(paths.cache, _HOOK_SECONDS if in_hook else WAIT_SECONDS)
        self._faults = paths.faults
        self.table = Columns()
        self._lock = threading.Lock()
        self._matrix: Matrix | None = None

    def run(self, work: Callable[[], _T]) -> _T:
        """Every use of the index goes through here. `work` is repeated after a repair."""
        with self._lock:
            for repair in (self.database.discard, self.database.move_to_memory):
                try:
                    return work()
                except _DAMAGE as error:
                    if is_busy(error):
                        raise Refused("Another process is holding the search index. Try again in a moment.") from None
                    # An index that only cannot be written keeps its vectors for later.
                    (self.database.move_to_memory if is_unwritable(error) else repair)()
                    self.table = Columns()
                    faults.note(self._faults, "index", "it was damaged or could not be written, and is built anew")
            return work()

    def read(self) -> Columns:
        """Take in what this process or another has written to the index."""
        self.database.follow_file()
        with self.database.transaction() as sql:
            self.table = self.table.updated(sql)
        return self.table

    def matrix(self, model: Model) -> Matrix:
        table = self.table
        if self._matrix is None or self._matrix.table is not table or self._matrix.model != model.key:
            self._matrix = Matrix(table, model.key, english_only=model.english_only)
        with self.database.transaction() as sql:
            self._matrix.update(sql)
        return self._matrix

    def close(self) -> None:
        with self._lock:
            self.database.close()
