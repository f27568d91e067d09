"""Look relations up: by name, by subject and predicate, or by words."""

from __future__ import annotations

import contextlib
import json
import math
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.notes import Notes
from agent_memory_blocks.relations.database import Database
from agent_memory_blocks.relations.relation import Relation
from agent_memory_blocks.relations.sources import link_sources, relation_sources

Side = Literal["subject", "object"]
SIDES: tuple[Side, Side] = ("subject", "object")

_SELECT = (
    "SELECT lines.id, scope, folder, name, first, last, held_since, held_until,"
    " subject, predicate, object, since, until, replaces FROM lines CROSS JOIN files ON files.id = file"
)
_HOLDS = "first <= :at AND last >= :at"
# Ranking all the lines that have a word would be slow if it is in more than this many.
_COMMON_WORD_LINES = 2_000
_MAX_WORDS = 32


class Line(NamedTuple):
    """A relation in its file, with the time for which it holds once the other lines are taken into account."""

    id: int
    scope: Scope
    folder: str
    file: str
    first: int
    last: int
    since: str
    until: str
    written: Relation

    @property
    def path(self) -> Path:
        return Path(self.folder, self.file)

    @property
    def held(self) -> Relation:
        return self.written._replace(since=self.since, until=self.until)

    def holds(self, at: int) -> bool:
        return self.first <= at <= self.last


class Problem(NamedTuple):
    """A line or a file that could not be read."""

    path: Path
    message: str

    def __str__(self) -> str:
        """One line, whatever the file is called."""
        return f"{' '.join(str(self.path).splitlines())}: {self.message}."


class Index:
    """The lines of some folders. Names are given as their keys. Without a connection, it is empty."""

    def __init__(self, sql: sqlite3.Connection | None) -> None:
        self._sql = sql
        self._cursors: list[sqlite3.Cursor] = []

    def close(self) -> None:
        # A query that was not read to its end would keep the file locked.
        for cursor in self._cursors:
            cursor.close()
        if self._sql:
            self._sql.close()

    def _rows(self, statement: str, **values: object) -> Iterator[sqlite3.Row]:
        if self._sql is None:
            return iter(())
        self._cursors.append(self._sql.execute(statement, values))
        return self._cursors[-1]

    def _lines(self, condition: str, **values: object) -> Iterator[Line]:
        for row in self._rows(f"{_SELECT} WHERE {condition}", **values):
            yield Line._make((*row[:8], Relation._make((*row[8:13], bool(row[13])))))

    def holding(self, side: Side, name: str, at: int, predicate: str = "") -> Iterator[Line]:
        """The lines that have a name on this side and hold at a moment, newest first. They are read as needed."""
        # The `+` keeps SQLite on the index that is in this order.
        condition = f"{side}_key = :name AND {_HOLDS} AND (:predicate = '' OR +predicate_key = :predicate)"
        return self._lines(f"{condition} ORDER BY first DESC, last DESC", name=name, at=at, predicate=predicate)

    def at_any_time(self, side: Side, name: str, predicate: str = "") -> Iterator[Line]:
        condition = f"{side}_key = :name AND first <= last AND (:predicate = '' OR +predicate_key = :predicate)"
        return self._lines(f"{condition} ORDER BY first DESC, last DESC", name=name, predicate=predicate)

    def stating(self, key: tuple[str, str, str]) -> list[Line]:
        """The lines with this subject, predicate and object, in the order in which they begin."""
        condition = "subject_key = :subject AND predicate_key = :predicate AND object_key = :object"
        order = "ORDER BY start, scope, number, name, tie"
        return list(self._lines(f"{condition} {order}", subject=key[0], predicate=key[1], object=key[2]))

    def last_begun(self, subject: str, predicate: str, by: int) -> Line | None:
        """The line of a subject and predicate whose own `since` is the last one up to a moment."""
        condition = "subject_key = :subject AND predicate_key = :predicate AND start <= :by ORDER BY start DESC LIMIT 1"
        return next(self._lines(condition, subject=subject, predicate=predicate, by=by), None)

    def last_file(self, subject: str, predicate: str, scope: Scope) -> Path | None:
        """The last of a scope's files that has a line with this subject and predicate."""
        condition = "subject_key = :subject AND predicate_key = :predicate AND scope = :scope"
        order = "ORDER BY number DESC, name DESC LIMIT 1"
        line = next(self._lines(f"{condition} {order}", subject=subject, predicate=predicate, scope=scope), None)
        return line.path if line else None

    def line(self, line_id: int) -> Line | None:
        return next(self._lines("lines.id = :id", id=line_id), None)

    def in_scope(self, scope: Scope) -> Iterator[Line]:
        """Lines that have the same subject, predicate and start come in the order in which they take effect."""
        return self._lines("scope = :scope ORDER BY number, name, tie", scope=scope)

    def latest(self, begun_by: int, limit: int) -> list[Line]:
        """The lines that were added last, whether or not they have ended."""
        condition = "first <= :by AND first <= last ORDER BY lines.id DESC LIMIT :limit"
        return list(self._lines(condition, by=begun_by, limit=limit))

    def all_holding(self, at: int, offset: int, limit: int) -> list[Line]:
        """A page of the lines that hold at a moment. Those of one subject are together."""
        condition = f"{_HOLDS} ORDER BY subject_key, predicate_key, object_key, lines.id LIMIT :limit OFFSET :offset"
        return list(self._lines(condition, at=at, offset=offset, limit=limit))

    def count(self, at: int) -> int:
        return int(next(self._rows(f"SELECT count(*) FROM lines WHERE {_HOLDS}", at=at), [0])[0])

    def _count_with(self, word: str) -> int:
        statement = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH :word LIMIT :limit)"
        return int(next(self._rows(statement, word=word, limit=_COMMON_WORD_LINES), [0])[0])

    def matching(self, text: str, at: int, limit: int) -> list[Line]:
        """The lines that hold at a moment and share the most with a text's words."""
        counts = {f'"{term}"': self._count_with(f'"{term}"') for term in query_terms(text)[:_MAX_WORDS]}
        rare = " OR ".join(word for word, count in counts.items() if 0 < count < _COMMON_WORD_LINES)
        common = " AND ".join(word for word, count in counts.items() if count == _COMMON_WORD_LINES)
        searches = [(f"({rare}) AND {common}" if rare and common else "", "words.rowid DESC")]
        searches += [(rare, "rank") if rare else (common, "words.rowid DESC")]
        found: list[int] = []
        for words, order in searches:
            statement = (
                "SELECT lines.id FROM words CROSS JOIN lines ON lines.id = words.rowid"
                f" WHERE words MATCH :words AND {_HOLDS} ORDER BY {order} LIMIT :limit"
            )
            found += [row[0] for row in self._rows(statement, words=words, at=at, limit=limit)] if words else []
        return list(filter(None, map(self.line, dict.fromkeys(found))))

    def names_around(self, name: str, each_way: int) -> Iterator[str]:
        """The names that come just before and after this one in alphabetical order."""
        for side in SIDES:
            for comparison, order in (("<", "DESC"), (">", "ASC")):
                statement = (
                    f"SELECT {side} FROM lines WHERE {side}_key {comparison} :name"
                    f" GROUP BY {side}_key ORDER BY {side}_key {order} LIMIT :limit"
                )
                yield from (row[0] for row in self._rows(statement, name=name, limit=each_way))

    def problems(self) -> list[Problem]:
        rows = self._rows("SELECT folder, name, problems FROM files WHERE problems IS NOT NULL ORDER BY folder, name")
        return [Problem(Path(folder, name), each) for folder, name, problems in rows for each in json.loads(problems)]


@contextlib.contextmanager
def _opened(database: Database) -> Iterator[Index]:
    try:
        with contextlib.closing(Index(database.open())) as index:
            yield index
    except sqlite3.DatabaseError as error:
        database.discard()
        raise Refused(f"The cache of relations could not be used ({error}), so it is built anew. Try again.") from None


def open_relations(
    blocks: Blocks, deadline: float = math.inf, *, waits: bool = True
) -> contextlib.AbstractContextManager[Index]:
    """The relations that a project sees. The index is empty if it cannot be brought up to date by the deadline."""
    return _opened(Database(blocks.paths, relation_sources(blocks), blocks.secrets, deadline, waits=waits))


def open_links(blocks: Blocks, notes: Notes, deadline: float = math.inf) -> contextlib.AbstractContextManager[Index]:
    """The same for the links between notes."""
    return _opened(Database(blocks.paths, link_sources(notes), blocks.secrets, deadline))
