"""What this machine knows of a space: the hub's text of each file, the cursor, and the changes that are under way.

A file of the copy is unchanged while it equals its `base`. Otherwise it is waiting to be sent, so the files themselves
are the queue. Hooks read this database, so it needs only the standard library, and its transactions are short.
"""

from __future__ import annotations

import contextlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.paths import short_hash

if TYPE_CHECKING:
    from agent_memory_blocks.hub.messages import File

_MAX_NOTICES = 20
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS status (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, version INTEGER NOT NULL DEFAULT 0, first_version INTEGER, digest TEXT, author TEXT,
    time INTEGER, change_id TEXT, attempts INTEGER, text TEXT, base TEXT, sent TEXT
);
CREATE INDEX IF NOT EXISTS files_by_version ON files (version);
CREATE INDEX IF NOT EXISTS authors ON files (digest, time, author);
PRAGMA user_version = 1;
COMMIT;
"""


class Status(NamedTuple):
    user: str = ""
    role: str = ""
    """Empty if the hub has denied all access."""
    cursor: int | None = None
    """None until the space has been read."""
    shown_cursor: int = 0
    """The cursor that the copy's files have caught up with."""
    mark: str = ""
    last_purge: int = 0
    synced: float = 0
    error: str = ""
    """Why the last sync failed."""
    timed_out: float = 0
    """When a write last waited for the hub in vain."""
    notices: Sequence[tuple[float, str]] = ()


class Row(NamedTuple):
    """None stands for a file that does not exist."""

    text: str | None = None
    """As the hub has it."""
    base: str | None = None
    """The text that the local file was made from."""
    change_id: str | None = None
    """The id of a change that may have reached the hub. It is sent again until the hub has answered."""
    sent: str | None = None
    """The text of that change."""

    @property
    def is_being_removed(self) -> bool:
        return bool(self.change_id) and self.sent is None

    def is_waiting(self, local_text: str | None) -> bool:
        """Whether a file with this text has a change that the hub has not confirmed."""
        return bool(self.change_id) or local_text not in (self.base, self.text)


def _version_of(mark: str) -> int:
    return int(mark.partition("-")[0] or 0)


class State:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    @property
    def status(self) -> Status:
        values = {name: json.loads(value) for name, value in self._sql.execute("SELECT name, value FROM status")}
        return Status(**{name: values[name] for name in Status._fields if name in values})

    def update(self, **values: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in values.items()]
        self._sql.executemany("REPLACE INTO status VALUES (?, ?)", rows)

    def saw(self, mark: str) -> None:
        self.update(mark=max(self.status.mark, mark, key=_version_of))

    def add_notices(self, notices: Iterable[str]) -> None:
        self.update(notices=[*self.status.notices, *((time.time(), each) for each in notices)][-_MAX_NOTICES:])

    def row(self, path: str) -> Row:
        found = self._sql.execute("SELECT text, base, change_id, sent FROM files WHERE path = ?", (path,)).fetchone()
        return Row(*found or ())

    def rows(self) -> dict[str, Row]:
        found = self._sql.execute("SELECT path, text, base, change_id, sent FROM files")
        return {path: Row(*rest) for path, *rest in found}

    def paths(self) -> list[str]:
        """Those whose row is not empty."""
        found = self._sql.execute("SELECT path FROM files WHERE coalesce(digest, change_id, base) IS NOT NULL")
        return [path for (path,) in found]

    def set_base(self, path: str, base: str | None) -> None:
        """Record what the local file was made from, and that no change of it is under way."""
        self._sql.execute(
            "INSERT INTO files (path, base) VALUES (?, ?) ON CONFLICT (path)"
            " DO UPDATE SET base = excluded.base, change_id = NULL, attempts = NULL, sent = NULL",
            (path, base),
        )

    def record_attempt(self, path: str, change_id: str, sent: str | None) -> None:
        """Before a change is sent, for the first time or again."""
        self._sql.execute(
            "INSERT INTO files (path, change_id, attempts, sent) VALUES (?, ?, 1, ?) ON CONFLICT (path) DO UPDATE SET"
            " change_id = excluded.change_id, attempts = coalesce(attempts, 0) + 1, sent = excluded.sent",
            (path, change_id, sent),
        )

    def withdraw_attempt(self, path: str, change_id: str) -> None:
        """The hub did not get it. If no other attempt was made, a later edit takes its place."""
        self._sql.execute(
            "UPDATE files SET change_id = NULL, attempts = NULL, sent = NULL"
            " WHERE path = ? AND change_id = ? AND attempts = 1",
            (path, change_id),
        )

    def receive(self, files: Iterable[File]) -> None:
        """Record the hub's texts, unless later ones are known."""
        self._sql.executemany(
            "INSERT INTO files (path, version, first_version, digest, author, time, text)"
            " VALUES (:path, :version, :version, :digest, :author, :time, :text) ON CONFLICT (path) DO UPDATE SET"
            " first_version = iif(text IS NULL, :version, first_version), version = :version, digest = :digest,"
            " author = :author, time = :time, text = :text WHERE version <= :version",
            (
                vars(file) | {"digest": file.text and short_hash(file.text), "time": int(file.time.timestamp())}
                for file in files
            ),
        )

    def forget_hub_texts(self, up_to: float) -> None:
        """Before all files are received again. Those that are not will count as removed."""
        self._sql.execute("UPDATE files SET version = 0, digest = NULL, text = NULL WHERE version <= ?", (up_to,))

    def drop_unused_rows(self) -> None:
        self._sql.execute("DELETE FROM files WHERE version = 0 AND base IS NULL AND change_id IS NULL")

    def versions(self) -> dict[str, tuple[int, int]]:
        """The version and the time of each file's last change on the hub, which may be its removal."""
        found = self._sql.execute("SELECT path, version, time FROM files WHERE version > 0")
        return {path: (version, written) for path, version, written in found}

    def authors(self) -> dict[str, tuple[int, str]]:
        """For the hash of each of the hub's texts, when it was written and by whom."""
        found = self._sql.execute("SELECT digest, time, author FROM files WHERE digest IS NOT NULL")
        return {digest: (written, author) for digest, written, author in found}

    def changed_by_others(self, after: int) -> list[tuple[str, str]]:
        """`+`, `*` or `-`, and the path, for each file that the copy has been given since that version."""
        return self._sql.execute(
            "SELECT CASE WHEN text IS NULL THEN '-' WHEN first_version > :after THEN '+' ELSE '*' END, path FROM files"
            " WHERE version > :after AND author != :user AND NOT (text IS NULL AND first_version > :after)"
            " ORDER BY version DESC",
            {"after": after, "user": self.status.user},
        ).fetchall()


@contextlib.contextmanager
def open_state(copy: HubCopy, *, write: bool = False) -> Iterator[State]:
    """One transaction. Raises Refused."""
    try:
        with contextlib.closing(sqlite3.connect(copy.state_file, isolation_level=None)) as sql:
            sql.execute("PRAGMA secure_delete = ON")
            if not sql.execute("PRAGMA user_version").fetchone()[0]:
                sql.executescript(_SCHEMA)
            sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield State(sql)
            sql.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        advice = (
            "Try again" if isinstance(error, sqlite3.OperationalError) else "Delete it, and run `agent-memory sync`"
        )
        raise Refused(f"{copy.state_file} cannot be used ({error}). {advice}.") from None


def read_status(copy: HubCopy) -> Status:
    with open_state(copy) as state:
        return state.status
