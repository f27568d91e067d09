"""The index file: opened on use, shared between processes, and replaced when it is damaged."""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder

# The version is part of the file's name, so that two installed releases never overwrite each other's index.
# Raise it with any change to the tables, the terms or the passages.
VERSION = 7
# The earlier versions whose table of vectors has the same format, so that their vectors can be copied.
_VERSIONS_WITH_SAME_VECTORS = (2, 3, 4, 5, 6)
# How long to wait for another process to release the index.
WAIT_SECONDS = 30
_TOKENIZER = "tokenize='porter ascii'"
# `lookups.stems` runs terms through FTS5's stemmer with these two tables.
STEMMER_TABLES = f"""
CREATE VIRTUAL TABLE temp.asked USING fts5(text, {_TOKENIZER});
CREATE VIRTUAL TABLE temp.asked_stems USING fts5vocab(asked, instance);
"""
# SQLite uses the partial index below only for a query that has this very condition.
HAS_RARE_FIELDS = (
    "(is_unfinished OR is_never_recalled OR until != 0"
    " OR supersedes != '' OR retracts != '' OR problem != '' OR topics != '' OR session != '')"
)

# `items.py` explains items, units and chunks. `terms` is the full-text index, with one row for each unit.
# AUTOINCREMENT keeps ids from being reused: readers find new rows by asking for ids above the last one that they saw.
_SCHEMA = f"""
CREATE TABLE meta (epoch TEXT NOT NULL, removals INTEGER NOT NULL);
INSERT INTO meta VALUES (hex(randomblob(8)), 0);
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, file TEXT NOT NULL, part TEXT NOT NULL,
    fingerprint INTEGER NOT NULL, kind TEXT NOT NULL, hit_id TEXT NOT NULL, title TEXT NOT NULL, created REAL NOT NULL,
    project_path TEXT NOT NULL, project_id TEXT NOT NULL, tags TEXT NOT NULL, supersedes TEXT NOT NULL,
    retracts TEXT NOT NULL, severity TEXT NOT NULL, note_type TEXT NOT NULL, topics TEXT NOT NULL,
    session TEXT NOT NULL, is_unfinished INTEGER NOT NULL, is_never_recalled INTEGER NOT NULL, problem TEXT NOT NULL,
    until REAL NOT NULL,
    UNIQUE (source, file, part)
);
CREATE INDEX items_with_rare_fields ON items (id) WHERE {HAS_RARE_FIELDS};
CREATE TABLE units (
    id INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL, place INTEGER NOT NULL, length INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX units_by_item ON units (item);
CREATE VIRTUAL TABLE terms USING fts5(text, {_TOKENIZER}, columnsize=0);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(terms, instance);
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL, unit INTEGER NOT NULL, role INTEGER NOT NULL,
    size INTEGER NOT NULL, hash INTEGER NOT NULL, text TEXT NOT NULL
);
CREATE INDEX chunks_by_item ON chunks (item);
CREATE INDEX chunks_by_hash ON chunks (hash);
CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, hash INTEGER NOT NULL, model TEXT NOT NULL, data BLOB NOT NULL,
    UNIQUE (hash, model)
)"""

# SQLite does not notice all damage inside a page. Each of these queries finds rows that we never write.
_IMPOSSIBLE_ROWS = (
    "SELECT 1 WHERE (SELECT count(*) FROM meta WHERE typeof(removals) = 'integer') != 1",
    "SELECT 1 FROM items WHERE typeof(fingerprint) != 'integer' OR typeof(created) != 'real'"
    " OR typeof(until) != 'real' OR "
    + " OR ".join(
        f"({name} != '' AND NOT json_valid({name}))" for name in ("tags", "supersedes", "retracts", "topics")
    ),
    "SELECT 1 FROM units WHERE item NOT IN (SELECT id FROM items) OR place NOT BETWEEN 0 AND id"
    " OR typeof(length) != 'integer' OR typeof(text) != 'text'",
    "SELECT 1 FROM terms WHERE rowid NOT IN (SELECT id FROM units)",
    "SELECT 1 FROM chunks WHERE item NOT IN (SELECT id FROM items) OR typeof(role + size) != 'integer'"
    " OR unit NOT BETWEEN 0 AND 1 + (SELECT max(seq) FROM sqlite_sequence) OR typeof(text) != 'text'",
    "SELECT 1 FROM vectors GROUP BY model HAVING min(length(data)) != max(length(data)) OR sum(typeof(data) != 'blob')",
)


def _result_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that is not from SQLite."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_busy(error: Exception) -> bool:
    return _result_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def is_unwritable(error: Exception) -> bool:
    return _result_code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


def has_fts5() -> bool:
    """Whether this Python's SQLite has the full-text search that the index needs."""
    with contextlib.closing(sqlite3.connect(":memory:")) as sql:
        return ("ENABLE_FTS5",) in sql.execute("PRAGMA compile_options").fetchall()


def index_file(cache: Path, version: int = VERSION) -> Path:
    return cache / f"index-{version}.sqlite"


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", timeout=0.2, uri=True)


def copy_vectors(sql: sqlite3.Connection, other_index: Path) -> None:
    """Copy the vectors of another index, if it can be read."""
    with contextlib.suppress(sqlite3.Error), contextlib.closing(open_read_only(other_index)) as other:
        vectors = other.execute("SELECT hash, model, data FROM vectors")
        sql.executemany("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?, ?)", vectors)


def _copy_earlier_vectors(sql: sqlite3.Connection, cache: Path) -> None:
    """Copy the vectors of an earlier release's index. Embedding everything again takes minutes or costs money."""
    for version in _VERSIONS_WITH_SAME_VECTORS:
        copy_vectors(sql, index_file(cache, version))


def _delete_earlier_indexes(cache: Path) -> None:
    """Nothing would update them any more, so they would keep the text of deleted files and expired sessions."""
    for version in range(VERSION):
        with contextlib.suppress(OSError):
            index_file(cache, version).unlink()


class Database:
    """The SQLite connection to the index. It is not thread-safe, so the caller must hold a lock.

    It uses SQLite's rollback journal. A write-ahead log would fail on network folders, and would outlive a
    deleted or overwritten index.
    """

    def __init__(self, cache: Path, wait_seconds: float = WAIT_SECONDS) -> None:
        self._wait_seconds = wait_seconds
        self.path = index_file(cache)
        self.in_memory = False
        self._connection: sqlite3.Connection | None = None
        self._opened_inode: int | None = None

    def _inode(self) -> int | None:
        with contextlib.suppress(OSError):
            return os.stat(self.path).st_ino
        return None

    @property
    def sql(self) -> sqlite3.Connection:
        return self._connection or self._open()

    def close_if_replaced(self) -> None:
        """Close the connection if its file was deleted or replaced, so that the next use opens the current file."""
        if not self.in_memory and self._inode() != self._opened_inode:
            self.close()

    def _open(self) -> sqlite3.Connection:
        if not self.in_memory:
            try:
                make_folder(self.path.parent)
                # Create the file with private permissions. An existing file must not be opened here, because closing
                # any descriptor of it would drop this process's locks on it.
                with contextlib.suppress(FileExistsError):
                    os.close(os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600))
            except OSError:
                self.in_memory = True
        self._opened_inode = self._inode()
        self._connection = sql = sqlite3.connect(
            ":memory:" if self.in_memory else self.path,
            self._wait_seconds,
            isolation_level=None,
            check_same_thread=False,
        )
        sql.execute("PRAGMA synchronous = NORMAL")
        sql.execute("PRAGMA secure_delete = ON")
        sql.execute("PRAGMA temp_store = MEMORY")
        if not sql.execute("PRAGMA user_version").fetchone()[0]:
            with self.transaction(write=True):
                # Another process may have created the tables while this one waited for the write lock.
                if not sql.execute("PRAGMA user_version").fetchone()[0]:
                    for statement in _SCHEMA.split(";"):
                        sql.execute(statement)
                    _copy_earlier_vectors(sql, self.path.parent)
                    sql.execute(f"PRAGMA user_version = {VERSION}")
            if not self.in_memory:
                _delete_earlier_indexes(self.path.parent)
        sql.executescript(STEMMER_TABLES)
        return sql

    @contextlib.contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        sql = self.sql
        sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield sql
            sql.execute("COMMIT")
        finally:
            if sql.in_transaction:
                sql.execute("ROLLBACK")

    def is_sound(self) -> bool:
        """Check the whole file. Raises sqlite3.Error if it cannot even be checked."""
        if not self.in_memory:
            self.close()
        with self.transaction(write=True) as sql:
            sql.execute("INSERT INTO terms (terms) VALUES ('integrity-check')")
            is_intact = sql.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            return is_intact and not any(sql.execute(query).fetchone() for query in _IMPOSSIBLE_ROWS)

    def scrub(self) -> None:
        """Erase every trace of removed text, and delete the indexes of other versions.

        The full-text index is rebuilt, because FTS5 keeps deleted terms until its segments are merged.
        """
        self.sql.execute("INSERT INTO terms (terms) VALUES ('rebuild')")
        self.sql.execute("VACUUM")
        for other in self.path.parent.glob("index-*"):
            if not other.name.startswith(self.path.name):
                other.unlink()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def discard(self) -> None:
        """Delete a damaged index. The next use creates an empty one."""
        self.close()
        for path in (self.path, Path(f"{self.path}-journal")):
            with contextlib.suppress(OSError):
                path.unlink()

    def move_to_memory(self) -> None:
        """Use an empty in-memory index from here on, as is needed when the cache folder is full or read-only."""
        self.close()
        self.in_memory = True
