"""One model's vectors in memory.

Each is kept with one byte per dimension, for computing cosines. In a large store it also gets one sign bit per
dimension, for a quick shortlist.
"""

from __future__ import annotations

import sqlite3

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints, Mask
from agent_memory_blocks.search.index.items import OTHER_SCRIPT

_BATCH_ROWS = 512
# The mean vector is estimated from at most this many vectors.
_MEAN_SAMPLE_SIZE = 2048


def quantize(vectors: Vectors) -> list[bytes]:
    """Quantize each vector to one byte per dimension, for storage.

    A vector is scaled to fill the range of a byte. Only its direction matters, so the scale is not stored.
    """
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in np.rint(vectors * 127 / peaks).astype(np.int8)]


def _pack_bits(signs: Mask) -> NDArray[np.uint64]:
    """Pack each row of booleans into 64-bit words."""
    packed = np.packbits(signs, axis=1)
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


class VectorMatrix:
    """One model's vectors, with a row for each chunk in `columns`."""

    def __init__(self, columns: Columns, model_key: str, *, english_only: bool) -> None:
        self.columns = columns
        self.model_key = model_key
        self._english_only = english_only
        self._has_vector: Mask = np.zeros(1, np.bool_)
        self._rows = np.zeros((0, 0), np.int8)
        self._inverse_norms: Floats = np.zeros(0, np.float32)
        # These two record how far the last update read.
        self._last_vector_id = 0
        self._columns_version = -1
        self._sign_bits = np.zeros((0, 0), np.uint64)
        """Transposed for speed: there is a row for each 64 dimensions, and a column for each chunk."""
        self._has_sign_bits: Mask = np.zeros(0, np.bool_)
        self._mean: Vectors | None = None
        self.usable: Mask = self._has_vector
        """The chunks that have a vector, are still in the index, and are in a script that the model reads."""
        self.missing: Ints = np.zeros(0, np.int32)
        """The chunks that should have a vector and do not, newest first."""
        self.is_embedded: Mask = np.zeros(1, np.bool_)
        """The items that can be judged by meaning, because more than half of their text is in `usable` chunks."""

    def update(self, sql: sqlite3.Connection) -> None:
        """Load the vectors that are new since the last update. Call it inside a transaction."""
        columns = self.columns
        old_count, new_count = len(self._has_vector), len(columns.chunk_item)
        newest_vector_id = sql.execute("SELECT ifnull(max(id), 0) FROM vectors").fetchone()[0]
        if (newest_vector_id, columns.version) == (self._last_vector_id, self._columns_version):
            return
        # CROSS JOIN fixes the order of the tables, and the plus keeps SQLite from using an index for `model`.
        if new_count > old_count:  # the vectors of new chunks
            self._has_vector = np.concatenate([self._has_vector, np.zeros(new_count - old_count, np.bool_)])
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM chunks c CROSS JOIN vectors v ON v.hash = c.hash AND model = ?"
                    " WHERE c.id >= ? AND c.id < ?",
                    (self.model_key, old_count, new_count),
                )
            )
        if newest_vector_id > self._last_vector_id and old_count > 1:  # new vectors of old chunks
            self._load(
                sql.execute(
                    "SELECT c.id, data FROM vectors v CROSS JOIN chunks c ON v.hash = c.hash"
                    " WHERE v.id > ? AND +model = ? AND c.id < ?",
                    (self._last_vector_id, self.model_key, old_count),
                )
            )
        self._last_vector_id = newest_vector_id
        self._columns_version = columns.version
        # To a model that knows English only, text in another script is noise.
        unreadable_roles = OTHER_SCRIPT if self._english_only else 0
        readable = columns.alive[columns.chunk_item] & ((columns.chunk_role & unreadable_roles) == 0)
        self.usable = self._has_vector & readable
        self.missing = np.flatnonzero(~self._has_vector & readable).astype(np.int32)[::-1]
        self.is_embedded = columns.mostly_in(self.usable)

    def _load(self, cursor: sqlite3.Cursor) -> None:
        """Copy in the vectors from a cursor whose rows are a chunk's id and its stored vector."""
        while batch := cursor.fetchmany(_BATCH_ROWS):
            chunks, blobs = zip(*batch, strict=True)
            ids = np.array(chunks)
            rows = np.frombuffer(b"".join(blobs), np.int8).reshape(len(ids), -1)
            self._reserve_rows(rows.shape[1])
            self._rows[ids] = rows
            floats = rows.astype(np.float32)
            self._inverse_norms[ids] = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", floats, floats), 1))
            self._has_vector[ids] = True

    def _reserve_rows(self, dimensions: int) -> None:
        """Make sure that there is a row for every chunk."""
        capacity = len(self._rows)
        if capacity < len(self._has_vector):
            # Pages that are never written take no memory, so room to grow is free.
            rows = np.zeros((len(self._has_vector) * 3 // 2 + _BATCH_ROWS, dimensions), np.int8)
            if capacity:
                rows[:capacity] = self._rows
            self._inverse_norms = np.resize(self._inverse_norms, len(rows))
            self._rows = rows
            self._mean = None  # the sign bits are computed again, at the new size

    def count_waiting(self, items: Mask) -> int:
        """How many of these items have a chunk that still lacks its vector."""
        waiting = self.columns.chunk_item[self.missing]
        return len(set(waiting[items[waiting]].tolist()))

    def vectors(self, chunks: Ints) -> Vectors:
        """The vectors of these chunks, with a length of 1."""
        return np.asarray(self._rows[chunks] * self._inverse_norms[chunks, None], np.float32)

    def cosines(self, chunks: Ints, query: Vectors) -> Floats:
        products = np.empty(len(chunks), np.float32)
        for start in range(0, len(chunks), _BATCH_ROWS):
            rows = self._rows[chunks[start : start + _BATCH_ROWS]].astype(np.float32)
            # einsum avoids BLAS, whose threads take longer to wake up than this product takes to compute.
            products[start : start + _BATCH_ROWS] = np.einsum("ij,j->i", rows, query)
        return np.asarray(products * self._inverse_norms[chunks], np.float32)

    def nearest_by_signs(self, wanted: Mask, query: Vectors, limit: int) -> Ints:
        """The `limit` wanted chunks whose signs differ least from the query's. They are roughly the closest ones."""
        mean = self._update_sign_bits()
        chunk_count = len(wanted)
        distance = np.zeros(chunk_count, np.uint16)  # the Hamming distance
        for chunk_words, query_word in zip(self._sign_bits, _pack_bits((query > mean)[None])[0], strict=True):
            distance += np.bitwise_count(chunk_words[:chunk_count] ^ query_word)
        distance[~wanted] = 64 * len(self._sign_bits) + 1  # further than any wanted chunk can be
        cutoff = np.searchsorted(np.bincount(distance).cumsum(), limit)
        nearest = np.concatenate([np.flatnonzero(distance < cutoff), np.flatnonzero(distance == cutoff)])
        return nearest[:limit].astype(np.int32)

    def _update_sign_bits(self) -> Vectors:
        """Compute the sign bits that are missing, and return the mean vector.

        A bit says whether a value is above the mean, because some models put every text on the same side of zero.
        """
        if self._mean is None:
            chunks = np.flatnonzero(self._has_vector).astype(np.int32)
            self._mean = self.vectors(chunks[:: len(chunks) // _MEAN_SAMPLE_SIZE + 1]).mean(axis=0)
            word_count = (self._rows.shape[1] + 63) // 64
            self._sign_bits = np.zeros((word_count, len(self._rows)), np.uint64)
            self._has_sign_bits = np.zeros(len(self._rows), np.bool_)
        new_chunks = np.flatnonzero(self._has_vector > self._has_sign_bits[: len(self._has_vector)]).astype(np.int32)
        for start in range(0, len(new_chunks), _BATCH_ROWS):
            batch = new_chunks[start : start + _BATCH_ROWS]
            self._sign_bits[:, batch] = _pack_bits(self.vectors(batch) > self._mean).T
        self._has_sign_bits[new_chunks] = True
        return self._mean
