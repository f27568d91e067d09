"""The vectors of one model in memory: a byte a dimension to score with, and a bit a dimension to shortlist with."""

from __future__ import annotations

import sqlite3

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints, Mask
from agent_memory_blocks.search.index.items import OTHER_SCRIPT

_BATCH = 512
_SAMPLE = 2048


def pack(vectors: Vectors) -> list[bytes]:
    """Each is scaled to fill a byte's range. Only its direction counts, so the scale is not kept."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(vectors * 127 / peaks).astype(np.int8)]


def _bits(signs: Mask) -> NDArray[np.uint64]:
    packed = np.packbits(signs, axis=1)
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


class Matrix:
    """One row for each chunk of a table."""

    def __init__(self, table: Columns, model: str, *, english_only: bool) -> None:
        self.table, self.model = table, model
        self._english_only = english_only
        self._present: Mask = np.zeros(1, np.bool_)
        self._rows = np.zeros((0, 0), np.int8)
        self._scale: Floats = np.zeros(0, np.float32)
        self._last_vector, self._version = 0, -1
        self._codes = np.zeros((0, 0), np.uint64)
        self._coded: Mask = np.zeros(0, np.bool_)
        self._centre: Vectors | None = None
        self.usable: Mask = self._present
        self.missing: Ints = np.zeros(0, np.int32)
        """The chunks that should have a vector and do not, newest first."""
        self.judged: Mask = np.zeros(1, np.bool_)
        """The items that meaning can speak for: all their passages are embedded, in a script that the model reads."""

    def update(self, sql: sqlite3.Connection) -> None:
        """Call it inside a transaction."""
        table = self.table
        known, wanted = len(self._present), len(table.chunk_item)
        newest = sql.execute("SELECT ifnull(max(id), 0) FROM vectors").fetchone()[0]
        if (newest, table.version) == (self._last_vector, self._version):
            return
        if wanted > known:
            self._present = np.concatenate([self._present, np.zeros(wanted - known, np.bool_)])
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM chunks c CROSS JOIN vectors v ON v.hash = c.hash AND model = ?"
                    " WHERE c.id >= ? AND c.id < ?",
                    (self.model, known, wanted),
                )
            )
        if newest > self._last_vector and known > 1:
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM vectors v CROSS JOIN chunks c ON v.hash = c.hash"
                    " WHERE v.id > ? AND +model = ? AND c.id < ?",
                    (self._last_vector, self.model, known),
                )
            )
        self._last_vector, self._version = newest, table.version
        # To a model that knows English only, text in another script is noise.
        readable = table.alive[table.chunk_item] & ((table.chunk_role & OTHER_SCRIPT * self._english_only) == 0)
        self.usable = self._present & readable
        self.missing = np.flatnonzero(~self._present & readable).astype(np.int32)[::-1]
        usable_size = np.bincount(table.chunk_item, table.chunk_size * self.usable, len(table.alive))
        self.judged = 2 * usable_size > np.bincount(table.chunk_item, table.chunk_size, len(table.alive))

    def _load(self, cursor: sqlite3.Cursor) -> None:
        while found := cursor.fetchmany(_BATCH):
            chunks, blobs = zip(*found, strict=True)
            ids = np.array(chunks)
            rows = np.frombuffer(b"".join(blobs), np.int8).reshape(len(ids), -1)
            self._reserve(rows.shape[1])
            self._rows[ids] = rows
            wide = rows.astype(np.float32)
            self._scale[ids] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", wide, wide), 1))
            self._present[ids] = True

    def _reserve(self, width: int) -> None:
        held = len(self._rows)
        if held < len(self._present):
            # Pages that are never written take no memory, so room to grow is free.
            rows = np.zeros((len(self._present) * 3 // 2 + _BATCH, width), np.int8)
            if held:
                rows[:held] = self._rows
            self._rows, self._scale, self._centre = rows, np.resize(self._scale, len(rows)), None

    def waiting(self, among: Mask) -> int:
        """How many of these items lack a vector."""
        items = self.table.chunk_item[self.missing]
        return len(set(items[among[items]].tolist()))

    def vectors(self, chunks: Ints) -> Vectors:
        return np.asarray(self._rows[chunks] * self._scale[chunks, None], np.float32)

    def cosines(self, chunks: Ints, query: Vectors) -> Floats:
        found = np.empty(len(chunks), np.float32)
        for start in range(0, len(chunks), _BATCH):
            # einsum, because a threaded BLAS takes longer to wake than this takes to do.
            rows = self._rows[chunks[start : start + _BATCH]].astype(np.float32)
            found[start : start + _BATCH] = np.einsum("ij,j->i", rows, query)
        return np.asarray(found * self._scale[chunks], np.float32)

    def nearest(self, wanted: Mask, query: Vectors, most: int) -> Ints:
        """About the `most` closest of the wanted chunks: those that differ from the query in the fewest signs."""
        centre, size = self._encode(), len(wanted)
        distance = np.zeros(size, np.uint16)
        for column, word in zip(self._codes, _bits((query > centre)[None])[0], strict=True):
            distance += np.bitwise_count(column[:size] ^ word)
        distance[~wanted] = 64 * len(self._codes) + 1
        reach = np.searchsorted(np.bincount(distance).cumsum(), most)
        return np.concatenate([np.flatnonzero(distance < reach), np.flatnonzero(distance == reach)])[:most].astype(
            np.int32
        )

    def _encode(self) -> Vectors:
        """Signs are taken around the mean, because some models put every text on one side of zero."""
        if self._centre is None:
            present = np.flatnonzero(self._present).astype(np.int32)
            self._centre = self.vectors(present[:: len(present) // _SAMPLE + 1]).mean(axis=0)
            self._codes = np.zeros((-(-self._rows.shape[1] // 64), len(self._rows)), np.uint64)
            self._coded = np.zeros(len(self._rows), np.bool_)
        new = np.flatnonzero(self._present > self._coded[: len(self._present)]).astype(np.int32)
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._codes[:, batch] = _bits(self.vectors(batch) > self._centre).T
        self._coded[new] = True
        return self._centre
