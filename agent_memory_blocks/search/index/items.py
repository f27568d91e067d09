"""What the index holds about each item, and the SQL that adds and removes items."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.terms import text_terms

PASSAGE, LINE, OTHER_SCRIPT = 1, 2, 4
"""A chunk's roles. A title with no body is both a passage and a line. The third marks text not in Latin script."""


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


class ProjectRef(NamedTuple):
    """A project as an item records it. Both fields are empty for an item that belongs to every project."""

    path: str = ""
    id: str = ""


class Item(NamedTuple):
    """One thing that a search can find: an entry, a fact, a note or a turn of a session."""

    id: str = ""
    """The id that a hit shows. An item without one is never a hit: it only records that its file was read."""
    title: str = ""
    units: Sequence[Unit] = ()
    chunks: Sequence[Chunk] = ()
    """`passages.cut` makes the units and the chunks from a title and a text."""
    created: float = 0
    project: ProjectRef = ProjectRef()
    tags: Sequence[str] = ()
    part: str = ""
    """For one of several items in a file: a name made from its content, so that unchanged parts are not read again."""

    supersedes: Sequence[str] = ()
    retracts: Sequence[str] = ()
    """Ids of journal entries."""
    severity: str = ""
    note_type: str = ""
    topics: Sequence[str] = ()
    session: str = ""
    """The agent session that it is a turn of."""
    is_unfinished: bool = False
    """True for a turn that has no reply yet."""
    is_about_memory: bool = False
    """True for a turn that only saves or looks up memory."""

    # The indexer sets the rest.
    file: str = ""
    fingerprint: int = 0
    problem: str = ""
    """Why the file could not be read."""


class ItemKey(NamedTuple):
    """Identifies an item within its source."""

    file: str
    part: str = ""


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


def _insert(sql: sqlite3.Connection, source: str, kind: str, item: Item) -> int:
    def as_json(values: Sequence[str]) -> str:
        return json.dumps(list(values)) if values else ""

    row = {
        "source": source,
        "file": item.file,
        "part": item.part,
        "fingerprint": item.fingerprint,
        "kind": kind if item.id else "",
        "hit_id": item.id,
        "title": item.title,
        "created": item.created,
        "project_path": item.project.path,
        "project_id": item.project.id,
        "tags": as_json(item.tags),
        "supersedes": as_json(item.supersedes),
        "retracts": as_json(item.retracts),
        "severity": item.severity,
        "note_type": item.note_type,
        "topics": as_json(item.topics),
        "session": item.session,
        "is_unfinished": item.is_unfinished,
        "is_about_memory": item.is_about_memory,
        "problem": item.problem,
    }
    statement = f"INSERT INTO items ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return sql.execute(statement, tuple(row.values())).lastrowid or 0


def _find(sql: sqlite3.Connection, source: str, key: ItemKey) -> tuple[int, int] | None:
    """The item's row id and fingerprint."""
    statement = "SELECT id, fingerprint FROM items WHERE source = ? AND file = ? AND part = ?"
    row: tuple[int, int] | None = sql.execute(statement, (source, *key)).fetchone()
    return row


def update(sql: sqlite3.Connection, source: str, kind: str, items: Iterable[Item], gone: Iterable[ItemKey]) -> None:
    """Add or replace `items` of one source, and remove those in `gone`. Text that is still there keeps its vectors."""
    released: list[tuple[int]] = []
    for key in gone:
        if old := _find(sql, source, key):
            released += _remove(sql, old[0])
    units: list[tuple[int, int, int, int, str]] = []
    terms: list[tuple[int, str]] = []
    chunks: list[tuple[int, int, int, int, int, str]] = []
    first_id = _next_id(sql, "units")
    for item in items:
        if old := _find(sql, source, ItemKey(item.file, item.part)):
            if old[1] == item.fingerprint:
                continue  # another process got there first
            released += _remove(sql, old[0])
        item_id = _insert(sql, source, kind, item)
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


def remove_other_sources(sql: sqlite3.Connection, kept: Collection[str]) -> None:
    """Remove the items of every source that is not in `kept`. Their vectors stay until `remove_unused_vectors`."""
    statement = "SELECT id FROM items WHERE source NOT IN (SELECT value FROM json_each(?))"
    for (item,) in sql.execute(statement, (json.dumps(list(kept)),)).fetchall():
        _remove(sql, item)
