"""The SQLite file in which the relations of some folders are cached, and how it follows their files."""

from __future__ import annotations

import contextlib
import json
import math
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.files.write import fingerprint, make_folder
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.terms import text_terms
from agent_memory_blocks.relations.relation import Relation, time_zone
from agent_memory_blocks.relations.sources import Content, Source, file_number
from agent_memory_blocks.relations.timeline import Period, Statement, periods

# Raise this with any change to the tables, or to how a file is read.
_VERSION = 2
# A line has its own `start` and `end`. `first`, `last` and the `held_` texts are its `Period`, given the other lines.
# `tie` orders the lines of a file that have the same subject, predicate and start.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS folders (path PRIMARY KEY, stamp, scanned);
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, folder, name, scope, number, stamp, problems);
CREATE UNIQUE INDEX IF NOT EXISTS files_by_name ON files (folder, name);
CREATE TABLE IF NOT EXISTS lines (
    id INTEGER PRIMARY KEY, file INTEGER, subject, predicate, object, since, until, replaces, start, end, tie,
    subject_key, predicate_key, object_key, first, last, held_since, held_until
);
CREATE INDEX IF NOT EXISTS lines_by_file ON lines (file);
CREATE INDEX IF NOT EXISTS lines_by_group ON lines (subject_key, predicate_key, object_key);
CREATE INDEX IF NOT EXISTS lines_by_subject ON lines (subject_key, first, last, predicate_key);
CREATE INDEX IF NOT EXISTS lines_by_object ON lines (object_key, first, last, predicate_key);
CREATE TABLE IF NOT EXISTS unsettled (subject_key, predicate_key, PRIMARY KEY (subject_key, predicate_key));
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, tokenize = 'porter ascii');
PRAGMA user_version = {_VERSION};
COMMIT;
"""
# In a hurry, the files of a folder with more than this many are checked for edits in place only now and then.
_MANY_FILES = 500
_TRUST_SECONDS = 60
_HURRIED_WAIT_SECONDS = 0.05
_HURRIED_FILE_BYTES = 200_000
_GROUPS_PER_BATCH = 500


def delete_caches(paths: Paths) -> None:
    """Delete the cached relations of every project, as a purge requires. Raises Refused."""
    deadline = time.monotonic() + limits.LOCK_SECONDS
    for path in paths.relation_caches.glob("*"):
        while not _was_deleted(path):
            if time.monotonic() > deadline:
                raise Refused(f"{path} is in use or protected, and may still have the text. Run the purge again.")
            time.sleep(_HURRIED_WAIT_SECONDS)


def _was_deleted(path: Path) -> bool:
    with contextlib.suppress(PermissionError):  # Windows deletes no file that a process has open
        path.unlink(missing_ok=True)
        return True
    return False


class Database:
    """One use of the cache. With a `deadline`, by `time.monotonic`, a long update is left for later uses to finish."""

    def __init__(
        self, paths: Paths, sources: Sequence[Source], secrets: Secrets, deadline: float, *, waits: bool = True
    ) -> None:
        """With a deadline, or without `waits`, it gives way almost at once to a process that holds the cache."""
        self._wait = limits.LOCK_SECONDS if waits and deadline == math.inf else _HURRIED_WAIT_SECONDS
        self._sources = [source for source in sources if os.path.isdir(source.folder)]
        # Projects that have no folder of their own share one file.
        name = short_hash(repr((_VERSION, [(str(source.folder), source.scope) for source in self._sources])))
        self._path = paths.relation_caches / f"{name}.sqlite"
        self._reading = short_hash(repr((secrets.allow, time_zone())))
        self._deadline = deadline

    def open(self) -> sqlite3.Connection | None:
        """A connection that reads the relations as the files have them now, and which the caller closes.

        None if there are no folders, or if the deadline came first. A damaged file is built again, and one that cannot
        be written is replaced by a copy in memory.
        """
        if not self._sources:
            return None
        try:
            with contextlib.suppress(OSError):
                make_folder(self._path.parent)
            return self._open(self._path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise Refused("Another process is indexing the relations. Try again in a moment.") from None
        self.discard()
        try:
            return self._open(self._path)
        except sqlite3.DatabaseError:
            return self._open(":memory:")

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()

    def _open(self, path: Path | str) -> sqlite3.Connection | None:
        with contextlib.ExitStack() as stack:
            sql = sqlite3.connect(path, timeout=self._wait, isolation_level=None)
            stack.callback(sql.close)
            sql.execute("PRAGMA synchronous = NORMAL")
            sql.execute("PRAGMA cache_size = -32000")
            if sql.execute("PRAGMA user_version").fetchone()[0] != _VERSION:
                sql.executescript(_SCHEMA)
            if not self._update(sql):
                return None
            stack.pop_all()
            return sql

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _takes_too_long(self, path: Path) -> bool:
        with contextlib.suppress(OSError):
            return self._deadline != math.inf and path.stat().st_size > _HURRIED_FILE_BYTES
        return False

    def _update(self, sql: sqlite3.Connection) -> bool:
        """Returns whether the cache is up to date. It is then in a transaction, so that all reads see one state."""
        sql.execute("BEGIN")
        scans = [self._scan(sql, source) for source in self._sources]
        if all(scan is None for scan in scans) and not sql.execute("SELECT 1 FROM unsettled").fetchone():
            return True
        sql.execute("COMMIT")
        sql.execute("BEGIN IMMEDIATE")
        is_complete = all(
            scan is None or self._update_folder(sql, source, *scan)
            for source, scan in zip(self._sources, scans, strict=True)
        ) and self._settle(sql)
        sql.execute("COMMIT")
        sql.execute("BEGIN")
        # Another process may have left an update unfinished in between.
        return is_complete and (not sql.execute("SELECT 1 FROM unsettled").fetchone() or self._update_again(sql))

    def _update_again(self, sql: sqlite3.Connection) -> bool:
        sql.execute("COMMIT")
        return not self._is_late() and self._update(sql)

    def _scan(self, sql: sqlite3.Connection, source: Source) -> tuple[str, dict[str, str | None]] | None:
        """The folder's stamp and the stamps of its changed files, with None for one that is gone.

        Returns None if there is nothing to record.
        """
        folder = printable(source.folder)
        folder_stamp = f"{fingerprint(source.folder)} {self._reading}"
        last_scan = sql.execute("SELECT scanned FROM folders WHERE path = ? AND stamp = ?", (folder, folder_stamp))
        is_trusted = 0 <= time.time() - (last_scan.fetchone() or [0])[0] < _TRUST_SECONDS
        if is_trusted and self._deadline != math.inf:
            return None
        old = dict(sql.execute("SELECT name, stamp FROM files WHERE folder = ?", (folder,)))
        prefix = os.path.join(source.folder, "")
        new = {}
        with contextlib.suppress(OSError):
            names = (name for name in source.list_names() if printable(name) == name)
            new = {name: f"{fingerprint(prefix + name)} {self._reading}" for name in names}
        changed = {name: new.get(name) for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
        return (folder_stamp, changed) if changed or (len(new) > _MANY_FILES and not is_trusted) else None

    def _update_folder(
        self, sql: sqlite3.Connection, source: Source, folder_stamp: str, changed: dict[str, str | None]
    ) -> bool:
        folder = printable(source.folder)
        sql.execute("DELETE FROM folders WHERE path = ?", (folder,))
        for done, name in enumerate(sorted(changed, key=lambda name: (file_number(name), name))):
            if (done and self._is_late()) or self._takes_too_long(source.folder / name):
                return False
            self._update_file(sql, source, name, changed[name])
        if sql.execute("SELECT count(*) FROM files WHERE folder = ?", (folder,)).fetchone()[0] > _MANY_FILES:
            sql.execute("INSERT INTO folders VALUES (?, ?, ?)", (folder, folder_stamp, time.time()))
        return True

    def _update_file(self, sql: sqlite3.Connection, source: Source, name: str, stamp: str | None) -> None:
        place = (printable(source.folder), name)
        known = sql.execute("SELECT id, stamp FROM files WHERE folder = ? AND name = ?", place).fetchone()
        if known and known[1] == stamp:
            return  # another process has just read it
        try:
            content = source.read(source.folder / name)
        except Unreadable as error:
            content = Content(problems=[f"it cannot be read: {error}"])
        problems = json.dumps(content.problems) if content.problems else None
        row = (known and known[0], *place, source.scope, file_number(name), stamp, problems)
        file = sql.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        _replace_lines(sql, file, content.relations)
        if stamp is None and not content.relations:
            sql.execute("DELETE FROM files WHERE id = ?", (file,))

    def _settle(self, sql: sqlite3.Connection) -> bool:
        """Work out the periods for each subject and predicate whose lines have changed."""
        while groups := sql.execute("SELECT * FROM unsettled LIMIT ?", (_GROUPS_PER_BATCH,)).fetchall():
            for group in groups:
                _settle_group(sql, group)
            sql.executemany("DELETE FROM unsettled WHERE subject_key = ? AND predicate_key = ?", groups)
            if len(groups) == _GROUPS_PER_BATCH and self._is_late():
                return False
        return True


def _replace_lines(sql: sqlite3.Connection, file: int, relations: Sequence[Relation]) -> None:
    """Make these the lines of a file. A line that has not changed keeps its row."""
    columns = "subject, predicate, object, since, until, replaces, start, end, tie, subject_key, predicate_key"
    old = {row[1:]: row[0] for row in sql.execute(f"SELECT id, {columns} FROM lines WHERE file = ?", (file,))}
    ties: Counter[tuple[str, str, int]] = Counter()
    next_id = (sql.execute("SELECT max(id) FROM lines").fetchone()[0] or 0) + 1
    added: list[tuple[object, ...]] = []
    words, groups = [], set()
    for relation in relations:
        (subject, predicate, object_key), start, end = relation.key, relation.start, relation.end
        ties[subject, predicate, start] += 1
        row = (*relation, start, end, ties[subject, predicate, start], subject, predicate)
        if old.pop(row, None) is None:
            line = next_id + len(added)
            added.append((line, file, *row, object_key, start, end, relation.since, relation.until))
            words.append((line, " ".join(text_terms(f"{relation.subject} {relation.predicate} {relation.object}"))))
            groups.add((subject, predicate))
    removed = [(line,) for line in old.values()]
    sql.executemany("DELETE FROM lines WHERE id = ?", removed)
    sql.executemany("DELETE FROM words WHERE rowid = ?", removed)
    sql.executemany(f"INSERT INTO lines VALUES ({', '.join('?' * 18)})", added)
    sql.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", words)
    sql.executemany("INSERT OR IGNORE INTO unsettled VALUES (?, ?)", groups | {row[-2:] for row in old})


def _settle_group(sql: sqlite3.Connection, group: tuple[str, str]) -> None:
    rows = sql.execute(
        "SELECT lines.id, scope, object_key, replaces, start, end, since, until, first, last, held_since, held_until"
        " FROM lines JOIN files ON files.id = file WHERE subject_key = ? AND predicate_key = ?"
        " ORDER BY start, scope, number, name, tie",
        group,
    ).fetchall()
    held = periods(Statement(row[0], row[1], row[2], row[3], Period(*row[4:8])) for row in rows)
    if changed := [(*held[row[0]], row[0]) for row in rows if held[row[0]] != row[8:]]:
        sql.executemany("UPDATE lines SET first = ?, last = ?, held_since = ?, held_until = ? WHERE id = ?", changed)
