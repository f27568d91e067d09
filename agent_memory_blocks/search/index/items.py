"""What the index holds about each item, and the SQL that adds and removes items."""

from __future__ import annotations

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.terms import text_terms

PASSAGE, LINE, OTHER_SCRIPT = 1, 2, 4
"""The bit flags in a chunk's `role`.

A title with no body is both a passage and a line. `OTHER_SCRIPT` marks text that is not in Latin script.
"""


class Unit(NamedTuple):
    """A line or a sentence: the smallest piece that is matched and quoted. An item's first unit is its title."""

    text: str
    place: int
    """The unit's position in its passage. A unit at 0 starts a new passage."""


class Chunk(NamedTuple):
    """A text that gets a vector: a passage or a single line."""

    text: str
    unit: int
    """The first unit that the chunk covers, as a position among its item's units."""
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
    """Names one of several items in a file. It is made from the content, so an unchanged part is not indexed again."""

    until: float = 0
    """The timestamp of the last moment at which the item holds, or 0 if it has no end."""
    supersedes: Sequence[str] = ()
    """The ids of the journal entries that this entry corrects."""
    retracts: Sequence[str] = ()
    """The ids of the journal entries that this entry withdraws."""
    severity: str = ""
    note_type: str = ""
    topics: Sequence[str] = ()
    session: str = ""
    """For a turn, the id of its agent session."""
    is_unfinished: bool = False
    """True for a turn that has no reply yet."""
    is_never_recalled: bool = False
    """True for a subagent's turn, or one that only saves or looks up memory. Only an explicit search finds it."""

    # The indexer sets the remaining fields.
    file: str = ""
    fingerprint: int = 0
    problem: str = ""
    """Why the file could not be read."""


class ItemKey(NamedTuple):
    """Identifies an item within its source."""

    file: str
    part: str = ""


def _hash(text: str) -> int:
    """The 64-bit hash under which a text's vector is stored."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _next_id(sql: sqlite3.Connection, table: str) -> int:
    row = sql.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
    return int(row[0]) + 1 if row else 1


def _remove(sql: sqlite3.Connection, item: int) -> list[tuple[int]]:
    """Remove an item, but not its vectors. Returns the hashes of its chunks, whose vectors may be unused now."""
    hashes = sql.execute("SELECT hash FROM chunks WHERE item = ?", (item,)).fetchall()
    sql.execute("DELETE FROM terms WHERE rowid IN (SELECT id FROM units WHERE item = ?)", (item,))
    sql.execute("DELETE FROM units WHERE item = ?", (item,))
    sql.execute("DELETE FROM chunks WHERE item = ?", (item,))
    sql.execute("DELETE FROM items WHERE id = ?", (item,))
    sql.execute("UPDATE meta SET removals = removals + 1")
    return hashes


def _insert(sql: sqlite3.Connection, source: str, kind: str, item: Item) -> int:
    """Insert the item's own row, without its units and chunks. Returns the row id."""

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
        "until": item.until,
        "supersedes": as_json(item.supersedes),
        "retracts": as_json(item.retracts),
        "severity": item.severity,
        "note_type": item.note_type,
        "topics": as_json(item.topics),
        "session": item.session,
        "is_unfinished": item.is_unfinished,
        "is_never_recalled": item.is_never_recalled,
        "problem": item.problem,
    }
    statement = f"INSERT INTO items ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return sql.execute(statement, tuple(row.values())).lastrowid or 0


def _find(sql: sqlite3.Connection, source: str, key: ItemKey) -> tuple[int, int] | None:
    """The item's row id and fingerprint, or None if the item is not indexed."""
    statement = "SELECT id, fingerprint FROM items WHERE source = ? AND file = ? AND part = ?"
    row: tuple[int, int] | None = sql.execute(statement, (source, *key)).fetchone()
    return row


def update(sql: sqlite3.Connection, source: str, kind: str, items: Iterable[Item], gone: Iterable[ItemKey]) -> None:
    """Add or replace `items` of one source, and remove those in `gone`. Text that is still there keeps its vectors."""
    removed_hashes: list[tuple[int]] = []
    for key in gone:
        if old := _find(sql, source, key):
            old_id, _ = old
            removed_hashes += _remove(sql, old_id)
    units: list[tuple[int, int, int, int, str]] = []
    terms: list[tuple[int, str]] = []
    chunks: list[tuple[int, int, int, int, int, str]] = []
    first_free_id = _next_id(sql, "units")
    for item in items:
        if old := _find(sql, source, ItemKey(item.file, item.part)):
            old_id, old_fingerprint = old
            if old_fingerprint == item.fingerprint:
                continue  # another process has just indexed the same content
            removed_hashes += _remove(sql, old_id)
        item_id = _insert(sql, source, kind, item)
        first_unit_id = first_free_id + len(units)
        for unit_id, unit in enumerate(item.units, first_unit_id):
            unit_terms = text_terms(unit.text)
            units.append((unit_id, item_id, unit.place, len(unit_terms), unit.text))
            terms.append((unit_id, " ".join(unit_terms)))
        chunks += [
            (item_id, first_unit_id + chunk.unit, chunk.role, len(chunk.text), _hash(chunk.text), chunk.text)
            for chunk in item.chunks
        ]
    sql.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?)", units)
    sql.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", terms)
    sql.executemany("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?)", chunks)
    delete_if_unused = "DELETE FROM vectors WHERE hash = :h AND NOT EXISTS (SELECT 1 FROM chunks WHERE hash = :h)"
    sql.executemany(delete_if_unused, ({"h": text_hash} for (text_hash,) in removed_hashes))


def remove_other_sources(sql: sqlite3.Connection, kept: Collection[str]) -> None:
    """Remove the items of every source that is not in `kept`. Their vectors stay until `remove_unused_vectors`."""
    statement = "SELECT id FROM items WHERE source NOT IN (SELECT value FROM json_each(?))"
    for (item,) in sql.execute(statement, (json.dumps(list(kept)),)).fetchall():
        _remove(sql, item)
