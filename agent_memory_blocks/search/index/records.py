"""What the index holds about each searchable item, and how that is written and read."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.terms import text_terms

PASSAGE, LINE, OTHER_SCRIPT = 1, 2, 4
"""A chunk's roles. A title with no body is both a passage and a line. The third marks text not in Latin script."""
ENTRY, FACT, NOTE, LOG, TURN = "", "f", "n", "l", "t"
"""What a key starts with. An entry's key is its file's name; the others have a group, a slash and a name."""


class Unit(NamedTuple):
    """A line or a sentence: the smallest piece that is matched and quoted. An item's first is its title."""

    text: str
    place: int
    """Its position in its passage; 0 starts a new one."""


class Chunk(NamedTuple):
    """A text that gets a vector."""

    text: str
    unit: int
    """The position in the item of the first unit that it covers."""
    role: int


class Item(NamedTuple):
    key: str
    fingerprint: int
    title: str = ""
    created: float = 0
    project: str = ""
    """Its path and its id, on two lines."""
    tags: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    retracts: Sequence[str] = ()
    problem: str = ""
    """Why the file could not be read."""
    units: Sequence[Unit] = ()
    chunks: Sequence[Chunk] = ()


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _next_id(sql: sqlite3.Connection, table: str) -> int:
    row = sql.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
    return int(row[0]) + 1 if row else 1


def _remove(sql: sqlite3.Connection, item: int) -> list[tuple[int]]:
    hashes = sql.execute("SELECT hash FROM chunks WHERE item = ?", (item,)).fetchall()
    sql.execute("DELETE FROM terms WHERE rowid IN (SELECT id FROM units WHERE item = ?)", (item,))
    sql.execute("DELETE FROM units WHERE item = ?", (item,))
    sql.execute("DELETE FROM chunks WHERE item = ?", (item,))
    sql.execute("DELETE FROM items WHERE id = ?", (item,))
    sql.execute("UPDATE meta SET removals = removals + 1")
    return hashes


def update(sql: sqlite3.Connection, items: Iterable[Item], gone: Iterable[str] = ()) -> None:
    """Add or replace `items` and remove the keys in `gone`. Text that is still there keeps its vectors."""
    released: list[tuple[int]] = []
    for key in gone:
        for (old,) in sql.execute("SELECT id FROM items WHERE key = ?", (key,)).fetchall():
            released += _remove(sql, old)
    units: list[tuple[int, int, int, int, str]] = []
    terms: list[tuple[int, str]] = []
    chunks: list[tuple[int, int, int, int, int, str]] = []
    first_id = _next_id(sql, "units")
    for item in items:
        if old := sql.execute("SELECT id, stamp FROM items WHERE key = ?", (item.key,)).fetchone():
            if old[1] == item.fingerprint:
                continue  # another process got there first
            released += _remove(sql, old[0])
        lists = [json.dumps(list(values)) if values else "" for values in (item.tags, item.supersedes, item.retracts)]
        row = (item.key, item.fingerprint, item.title, item.created, item.project, *lists, item.problem)
        item_id = sql.execute("INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        first = first_id + len(units)
        for unit_id, unit in enumerate(item.units, first):
            found = text_terms(unit.text)
            units.append((unit_id, item_id, unit.place, len(found), unit.text))
            terms.append((unit_id, " ".join(found)))
        chunks += [(item_id, first + c.unit, c.role, len(c.text), _hash(c.text), c.text) for c in item.chunks]
    sql.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?)", units)
    sql.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", terms)
    sql.executemany("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?)", chunks)
    unused = "DELETE FROM vectors WHERE hash = :h AND NOT EXISTS (SELECT 1 FROM chunks WHERE hash = :h)"
    sql.executemany(unused, ({"h": content} for (content,) in released))


def stems(sql: sqlite3.Connection, terms: Sequence[str]) -> list[str]:
    """The terms in the form that the index has them. They are data here, never FTS5 query syntax."""
    sql.execute("DELETE FROM asked")
    sql.execute("INSERT INTO asked VALUES (?)", (" ".join(terms),))
    return [stem for (stem,) in sql.execute("SELECT term FROM asked_stems ORDER BY offset")]


def occurrences(sql: sqlite3.Connection, stem: str) -> str:
    """The id of the unit of each occurrence, ascending, with commas: far quicker to hand over than rows."""
    return sql.execute("SELECT group_concat(doc) FROM occurrences WHERE term = ?", (stem,)).fetchone()[0] or ""


def texts_without_vector(sql: sqlite3.Connection, model: str, chunk_ids: Sequence[int]) -> dict[int, str]:
    """By content hash, so that equal texts are embedded once."""
    rows = sql.execute(
        "SELECT hash, text FROM chunks c WHERE id IN (SELECT value FROM json_each(?))"
        " AND NOT EXISTS (SELECT 1 FROM vectors WHERE hash = c.hash AND model = ?)",
        (json.dumps(chunk_ids), model),
    )
    return dict(rows.fetchall())


def add_vectors(sql: sqlite3.Connection, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    """Text that was removed while it was being embedded gets no vector."""
    sql.executemany(
        "INSERT OR IGNORE INTO vectors SELECT NULL, :h, :m, :d WHERE EXISTS (SELECT 1 FROM chunks WHERE hash = :h)",
        ({"h": content, "m": model, "d": data} for content, data in vectors),
    )


def keep_vectors_of(sql: sqlite3.Connection, model: str) -> None:
    sql.execute("DELETE FROM vectors WHERE model != ?", (model,))
