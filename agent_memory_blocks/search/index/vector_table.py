"""The SQL for the table of vectors. A vector is stored under the hash of its text and the key of its model."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence


def texts_without_vector(sql: sqlite3.Connection, model: str, chunk_ids: Sequence[int]) -> dict[int, str]:
    """The texts of those chunks that have no vector. They are keyed by hash, so that equal texts are embedded once."""
    rows = sql.execute(
        "SELECT hash, text FROM chunks c WHERE id IN (SELECT value FROM json_each(?))"
        " AND NOT EXISTS (SELECT 1 FROM vectors WHERE hash = c.hash AND model = ?)",
        (json.dumps(chunk_ids), model),
    )
    return dict(rows.fetchall())


def add_vectors(sql: sqlite3.Connection, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    """Save pairs of a text's hash and its vector. A text that was removed while it was being embedded is skipped."""
    sql.executemany(
        "INSERT OR IGNORE INTO vectors SELECT NULL, :h, :m, :d WHERE EXISTS (SELECT 1 FROM chunks WHERE hash = :h)",
        ({"h": text_hash, "m": model, "d": data} for text_hash, data in vectors),
    )


def remove_vectors_of_other_models(sql: sqlite3.Connection, model: str) -> None:
    sql.execute("DELETE FROM vectors WHERE model != ?", (model,))


def remove_unused_vectors(sql: sqlite3.Connection) -> None:
    """Vectors can be left without a text by a purge, or by the copy from an earlier release's index."""
    sql.execute("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM chunks)")
