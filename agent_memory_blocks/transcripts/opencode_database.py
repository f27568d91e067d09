"""OpenCode's SQLite database. It holds credentials too, so only the tables that are named here are ever read.

Versions 1 and 2 have their own tables, and one file may have both. Messages are given in the form of version 2.
"""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.transcripts import skips
from agent_memory_blocks.transcripts.fields import Record, seconds
from agent_memory_blocks.transcripts.lines import parse_record
from agent_memory_blocks.transcripts.transcript import SkipCounts

MAGIC = b"SQLite format 3\0"
_LOCK_SECONDS = 2
# The tables of each version: that of the sessions, that of their messages, and any others that it needs.
_VERSION_1 = ("session", "message", "part")
_VERSION_2 = ("session_v2", "session_message")


class SessionRow(NamedTuple):
    id: str
    parent: str
    folder: str
    started: float
    """The time of its first message. A fork keeps the times of the messages that it copies."""
    updated: float
    messages: int


def _connect(path: Path) -> contextlib.closing[sqlite3.Connection]:
    path = path.resolve()
    with open(path, "rb") as file:
        is_in_wal_mode = file.read(19)[18:] == b"\2"
    # Without a write-ahead log, nobody has the database open. Even a reader would create the log, and leave it behind.
    is_closed = is_in_wal_mode and not path.with_name(f"{path.name}-wal").exists()
    uri = f"{path.as_uri()}?mode=ro&immutable={int(is_closed)}"
    connection = sqlite3.connect(uri, timeout=_LOCK_SECONDS, uri=True)
    connection.text_factory = lambda data: data.decode("utf-8", "replace")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.TRANSCRIPT_RECORD_BYTES)
    return contextlib.closing(connection)


def _tables(connection: sqlite3.Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def list_sessions(path: Path) -> list[SessionRow] | None:
    """The sessions that have messages, or None if the database is not OpenCode's. Raises sqlite3.Error and OSError."""
    found: dict[str, SessionRow] = {}
    with _connect(path) as connection:
        versions = list(filter(_tables(connection).issuperset, (_VERSION_1, _VERSION_2)))
        for sessions, messages, *_ in versions:
            query = f"""
                SELECT s.id, s.parent_id, s.directory, min(m.time_created), max(m.time_created), s.time_updated,
                count(*) FROM {sessions} s JOIN {messages} m ON m.session_id = s.id GROUP BY s.id"""
            for session, parent, folder, first, last, changed, count in connection.execute(query):
                updated = max(seconds(last), seconds(changed))
                row = SessionRow(str(session), str(parent or ""), str(folder or ""), seconds(first), updated, count)
                older = found.get(row.id, row)
                found[row.id] = row._replace(updated=max(updated, older.updated))
    return list(found.values()) if versions else None


class _Messages:
    """Reads one row at a time, so that a damaged or oversized one costs no others, and no lock is held for long."""

    def __init__(self, connection: sqlite3.Connection, skipped: SkipCounts) -> None:
        self._connection = connection
        self._skipped = skipped
        self._tables = _tables(connection)

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def _data(self, table: str, rowid: int) -> Record | None:
        try:
            rows = self._select(f"SELECT CAST(data AS BLOB) FROM {table} WHERE rowid = ?", rowid)
        except sqlite3.DataError:
            self._skipped[skips.OVERSIZED_RECORDS] += 1
            return None
        record = parse_record(rows[0][0] or b"") if rows else None
        if rows and record is None:
            self._skipped[skips.DAMAGED_RECORDS] += 1
        return record

    def _parts(self, table: str, order: str, message: str) -> list[Record]:
        rows = self._select(f"SELECT rowid FROM {table} WHERE message_id = ? ORDER BY {order}", message)
        return [part for (rowid,) in rows if (part := self._data(table, rowid))]

    def of_version_2(self, session: str) -> Iterator[Record]:
        if not self._tables.issuperset(_VERSION_2):
            return
        query = "SELECT rowid, id, type FROM session_message WHERE session_id = ? ORDER BY seq"
        for rowid, message, kind in self._select(query, session):
            if (data := self._data("session_message", rowid)) is not None:
                # The content of a message that did not finish is in a table of its own.
                has_parts = kind == "assistant" and "session_part" in self._tables
                parts = self._parts("session_part", "ordinal", message) if has_parts else []
                yield data | {"type": kind, "content": parts or data.get("content")}

    def of_version_1(self, session: str) -> Iterator[Record]:
        """Version 2 copies a session under the same ids when it first runs. Only messages since then are given."""
        if not self._tables.issuperset(_VERSION_1):
            return
        copied_until = None
        if self._tables.issuperset(_VERSION_2):
            query = "SELECT max(m.time_created) FROM message m JOIN session_message USING (id) WHERE m.session_id = ?"
            [(copied_until,)] = self._select(query, session)
        query = "SELECT rowid, id FROM message WHERE session_id = ? AND time_created > ? ORDER BY time_created, id"
        for rowid, message in self._select(query, session, copied_until or -1):
            if (data := self._data("message", rowid)) is not None:
                yield _as_version_2(data, self._parts("part", "id", message))


def _as_version_2(message: Record, parts: list[Record]) -> Record:
    kind = message.get("role")
    if kind != "user" and message.get("summary") is not True:
        return message | {"type": kind, "content": parts}
    written = (
        part for part in parts if part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored"))
    )
    text = "\n".join(text for part in written if isinstance(text := part.get("text"), str))
    return message | ({"type": kind, "text": text} if kind == "user" else {"type": "compaction", "summary": text})


def read_messages(path: Path, session: str, skipped: SkipCounts) -> Iterator[Record]:
    try:
        with _connect(path) as connection:
            messages = _Messages(connection, skipped)
            yield from messages.of_version_2(session)
            yield from messages.of_version_1(session)
    except (sqlite3.Error, OSError):
        skipped[skips.UNREADABLE_DATABASES] += 1
