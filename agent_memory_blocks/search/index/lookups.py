"""The SQL that a search reads the index with."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from agent_memory_blocks.search.index.database import HAS_RARE_FIELDS


def stems(sql: sqlite3.Connection, terms: Sequence[str]) -> list[str]:
    """The stem of each term, as the index stores it. The terms are passed as data, never as FTS5 query syntax."""
    sql.execute("DELETE FROM asked")
    sql.execute("INSERT INTO asked VALUES (?)", (" ".join(terms),))
    return [stem for (stem,) in sql.execute("SELECT term FROM asked_stems ORDER BY offset")]


def occurrences(sql: sqlite3.Connection, stem: str) -> str:
    """The unit id of each occurrence of a stem, ascending and joined by commas. That is far quicker than rows."""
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
    """The item with this row id, or None if another process has removed it."""
    row = sql.execute(
        "SELECT kind, hit_id, title, source, file, part, project_path, severity, note_type, tags, topics"
        " FROM items WHERE id = ?",
        (item,),
    ).fetchone()
    if not row:
        return None
    *texts, tags, topics = row
    return StoredItem._make([*texts, json.loads(tags or "[]"), json.loads(topics or "[]")])


def hit_id(sql: sqlite3.Connection, item: int | None) -> str | None:
    """The id that a hit shows for the item with this row id, or None if there is no such item."""
    stored = stored_item(sql, item) if item else None
    return stored.id if stored else None


def units_of(sql: sqlite3.Connection, item: int) -> list[tuple[int, str]]:
    """The id and the text of each of an item's units, in order."""
    return sql.execute("SELECT id, text FROM units WHERE item = ? ORDER BY id", (item,)).fetchall()


def count_units(sql: sqlite3.Connection, start: str, part: str) -> int:
    """How many units begin with `start` and contain `part`. This reads every unit."""
    statement = "SELECT count(*) FROM units WHERE instr(text, ?) = 1 AND instr(text, ?)"
    return int(sql.execute(statement, (start, part)).fetchone()[0])


def first_chunks(sql: sqlite3.Connection, limit: int) -> list[tuple[int, str]]:
    """The role and the text of the first chunk of each of the newest items."""
    rows = sql.execute("SELECT role, text, min(id) FROM chunks GROUP BY item ORDER BY item DESC LIMIT ?", (limit,))
    return [(role, text) for role, text, _ in rows]


def file_names(sql: sqlite3.Connection, source: str) -> list[str]:
    """The names of a source's indexed files. They are fetched as one text, which is far quicker than rows."""
    (names,) = sql.execute("SELECT group_concat(file, '/') FROM items WHERE source = ?", (source,)).fetchone()
    return names.split("/") if names else []


def unreadable_names(sql: sqlite3.Connection, source: str) -> list[str]:
    """The names of a source's files that could not be read when they were indexed."""
    rows = sql.execute(
        f"SELECT file FROM items INDEXED BY items_with_rare_fields"
        f" WHERE {HAS_RARE_FIELDS} AND problem != '' AND source = ?",
        (source,),
    )
    return [name for (name,) in rows]


def last_fingerprints(sql: sqlite3.Connection, source: str, limit: int | None) -> dict[str, int]:
    """The fingerprints of a source's indexed files, or of `limit` of them whose names come last."""
    statement = "SELECT file, fingerprint FROM items WHERE source = ? ORDER BY file DESC LIMIT ?"
    return dict(sql.execute(statement, (source, limit or -1)))
