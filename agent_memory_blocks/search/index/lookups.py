"""The SQL that a search reads the index with."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.search.index.database import open_read_only


def stems(sql: sqlite3.Connection, terms: Sequence[str]) -> list[str]:
    """The terms in the form that the index has them. They are data here, never FTS5 query syntax."""
    sql.execute("DELETE FROM asked")
    sql.execute("INSERT INTO asked VALUES (?)", (" ".join(terms),))
    return [stem for (stem,) in sql.execute("SELECT term FROM asked_stems ORDER BY offset")]


def occurrences(sql: sqlite3.Connection, stem: str) -> str:
    """The id of the unit of each occurrence, ascending, with commas: far quicker to hand over than rows."""
    return sql.execute("SELECT group_concat(doc) FROM occurrences WHERE term = ?", (stem,)).fetchone()[0] or ""


class StoredItem(NamedTuple):
    """The columns of an item that a hit shows, and that `Columns` does not keep in memory."""

    kind: str
    id: str
    title: str
    source: str
    file: str
    part: str
    project_path: str
    severity: str
    note_type: str
    tags: list[str]
    topics: list[str]


def stored_item(sql: sqlite3.Connection, item: int) -> StoredItem | None:
    """None if another process has removed the item."""
    row = sql.execute(
        "SELECT kind, hit_id, title, source, file, part, project_path, severity, note_type, tags, topics"
        " FROM items WHERE id = ?",
        (item,),
    ).fetchone()
    return StoredItem._make([*row[:-2], *(json.loads(listed or "[]") for listed in row[-2:])]) if row else None


def hit_id(sql: sqlite3.Connection, item: int | None) -> str | None:
    stored = stored_item(sql, item) if item else None
    return stored.id if stored else None


def units_of(sql: sqlite3.Connection, item: int) -> list[tuple[int, str]]:
    """The id and the text of each of an item's units, in order."""
    return sql.execute("SELECT id, text FROM units WHERE item = ? ORDER BY id", (item,)).fetchall()


def first_chunks(sql: sqlite3.Connection, limit: int) -> list[tuple[int, str]]:
    """The role and the text of the first chunk of each of the newest items."""
    rows = sql.execute("SELECT role, text, min(id) FROM chunks GROUP BY item ORDER BY item DESC LIMIT ?", (limit,))
    return [(role, text) for role, text, _ in rows]


def indexed_files(index: Path, source: str) -> dict[str, tuple[int, str]]:
    """For each file of a source, its fingerprint and why it could not be read. The index is never created for this."""
    with contextlib.suppress(sqlite3.Error), contextlib.closing(open_read_only(index)) as sql:
        rows = sql.execute("SELECT file, fingerprint, problem FROM items WHERE source = ? AND part = ''", (source,))
        return {file: (indexed, problem) for file, indexed, problem in rows}
    return {}
