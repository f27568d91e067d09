"""The vectors of one model in memory, one byte a dimension."""

from __future__ import annotations

import sqlite3

import numpy as np

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.index.records import OTHER_SCRIPT
from agent_memory_blocks.search.table import Floats, Ints, Mask, Table

_BATCH = 1024


def pack(vectors: Vectors) -> list[bytes]:
    """Each is scaled to fill a byte's range. Only its direction counts, so the scale is not kept."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(vectors * 127 / peaks).astype(np.int8)]


class Matrix:
    """One row for each chunk of a table."""

    def __init__(self, table: Table, model: Model) -> None:
        self.table, self.model = table, model
        self.present: Mask = np.zeros(1, np.bool_)
        self._rows = np.zeros((0, 0), np.int8)
        self._scale: Floats = np.zeros(0, np.float32)
        self._last_vector = 0

    def update(self, sql: sqlite3.Connection) -> None:
        """Call it inside a transaction."""
        known, wanted = len(self.present), len(self.table.chunk_item)
        newest = sql.execute("SELECT ifnull(max(id), 0) FROM vectors").fetchone()[0]
        if wanted > known:
            self.present = np.concatenate([self.present, np.zeros(wanted - known, np.bool_)])
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM chunks c CROSS JOIN vectors v ON v.hash = c.hash AND model = ?"
                    " WHERE c.id >= ? AND c.id < ?",
                    (self.model.key, known, wanted),
                )
            )
        if newest > self._last_vector and known > 1:
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM vectors v CROSS JOIN chunks c ON v.hash = c.hash"
                    " WHERE v.id > ? AND model = ? AND c.id < ?",
                    (self._last_vector, self.model.key, known),
                )
            )
        self._last_vector = newest

    def _load(self, cursor: sqlite3.Cursor) -> None:
        while found := cursor.fetchmany(_BATCH):
            ids = np.array([chunk for chunk, _ in found])
            rows = np.frombuffer(b"".join([data for _, data in found]), np.int8).reshape(len(ids), -1)
            self._reserve(rows.shape[1])
            self._rows[ids] = rows
            wide = rows.astype(np.float32)
            self._scale[ids] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", wide, wide), 1))
            self.present[ids] = True

    def _reserve(self, width: int) -> None:
        held = len(self._rows)
        if held < len(self.present):
            # Pages that are never written take no memory, so room to grow is free.
            rows = np.zeros((len(self.present) * 3 // 2 + _BATCH, width), np.int8)
            if held:
                rows[:held] = self._rows
            self._rows, self._scale = rows, np.resize(self._scale, len(rows))

    @property
    def _readable(self) -> Mask:
        """To a model that knows English only, text in another script is noise."""
        roles = self.table.chunk_role
        return (roles & OTHER_SCRIPT) == 0 if self.model.english_only else np.ones(len(roles), np.bool_)

    @property
    def usable(self) -> Mask:
        return self.present & self._readable

    def missing(self) -> Ints:
        """The chunks that have no vector, newest first."""
        absent = np.flatnonzero(~self.present & self._readable).astype(np.int32)
        return absent[self.table.alive[self.table.chunk_item[absent]]][::-1]

    def waiting(self) -> int:
        """How many items lack a vector."""
        return len(set(self.table.chunk_item[self.missing()].tolist()))

    def cosines(self, chunks: Ints, query: Vectors) -> Floats:
        found = np.empty(len(chunks), np.float32)
        for start in range(0, len(chunks), _BATCH):
            batch = chunks[start : start + _BATCH]
            found[start : start + _BATCH] = self._rows[batch].astype(np.float32) @ query * self._scale[batch]
        return found
