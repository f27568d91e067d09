"""The SQL that finds short sentences by their words. It needs no `Columns`, and so neither numpy nor time to load."""

from __future__ import annotations

import functools
import json
import sqlite3
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from agent_memory_blocks.search.index.database import HAS_RARE_FIELDS

# Of the units that match, only this many of the newest are looked at. Most may be of other sources.
_MAX_MATCHES = 2_000


class Sentence(NamedTuple):
    source: str
    file: str
    text: str
    """The item's title on the first line, followed by the unit. If the title matched, by the unit after it."""


class Links(NamedTuple):
    """The ids of the entries that one entry supersedes and retracts."""

    id: str
    supersedes: Collection[str]
    retracts: Collection[str]


def all_of(conditions: Iterable[str]) -> str:
    return f"({' AND '.join(conditions)})"


def any_of(conditions: Iterable[str]) -> str:
    return f"({' OR '.join(conditions)})"


def has_term(term: str) -> str:
    """The condition that a unit has a term. The term is quoted, so it is never read as FTS5 syntax."""
    return '"' + term.replace('"', '""') + '"'


def limit_to_projects(sql: sqlite3.Connection, in_project: Callable[[str, str], bool]) -> None:
    """Say which projects `shortest` covers. `in_project` takes a project's path and its id."""
    sql.create_function("in_project", 2, functools.cache(in_project))


def shortest(sql: sqlite3.Connection, condition: str, sources: Collection[str], limit: int) -> list[Sentence]:
    """The shortest units of these sources that meet a condition. Call `limit_to_projects` first."""
    rows = sql.execute(
        """
        SELECT source, file, title, (
            SELECT text FROM units WHERE item = found.item AND id >= found.id
            AND id > (SELECT min(id) FROM units WHERE item = found.item) ORDER BY id LIMIT 1
        ) FROM (
            SELECT units.id, item, source, file, title
            FROM (SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?) AS matches
            CROSS JOIN units ON units.id = matches.rowid CROSS JOIN items ON items.id = item
            WHERE source IN (SELECT value FROM json_each(?)) AND in_project(project_path, project_id)
            ORDER BY length, units.id DESC LIMIT ?
        ) AS found
        """,
        (condition, _MAX_MATCHES, json.dumps(list(sources)), limit),
    )
    return [Sentence(source, file, f"{title}\n{text or ''}") for source, file, title, text in rows]


def generation(sql: sqlite3.Connection) -> object:
    """A value that changes when the index is rebuilt, or loses an item."""
    return sql.execute("SELECT epoch, removals FROM meta").fetchone()


def has_file(sql: sqlite3.Connection, source: str, name: str) -> bool:
    return bool(sql.execute("SELECT 1 FROM items WHERE source = ? AND file = ?", (source, name)).fetchone())


def links(sql: sqlite3.Connection, source: str) -> list[Links]:
    """The entries of a source that supersede or retract others."""
    rows = sql.execute(
        "SELECT hit_id, supersedes, retracts FROM items INDEXED BY items_with_rare_fields"
        f" WHERE {HAS_RARE_FIELDS} AND (supersedes != '' OR retracts != '') AND source = ?",
        (source,),
    )
    return [Links(name, json.loads(older or "[]"), json.loads(wrong or "[]")) for name, older, wrong in rows]
