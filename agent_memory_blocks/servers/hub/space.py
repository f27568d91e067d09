"""One space within one transaction: who may do what, its files, and its log."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from typing import Any

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.hub.file_names import comparable
from agent_memory_blocks.hub.messages import ROLES, File, Files, LogEntry, Role
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.database import Caller, Sql
from agent_memory_blocks.servers.hub.errors import Forbidden, NotFound, Restored

_FILE_COLUMNS = "path, text, version, author, time"
# A page of files ends once its texts are this large.
_PAGE_BYTES = 2_000_000
_ACCESS = "SELECT id, name, role FROM spaces JOIN members ON space_id = id WHERE user_id = caller()"


def spaces_of_caller(sql: Sql) -> dict[str, Any]:
    """The `id` and the caller's `role` for each space's name."""
    return {row.name: row for row in sql.execute(f"{_ACCESS} ORDER BY name")}


def no_access(name: str) -> Forbidden:
    return Forbidden(f"You have no access to a space called {quoted(name, 70)}. An admin of it can give you a role.")


@dataclass
class Space:
    sql: Sql
    id: int
    name: str
    user: str
    role: Role
    version: int = 0
    mark: str = ""
    last_purge: int = 0

    @classmethod
    def open(cls, sql: Sql, caller: Caller, name: str, needs: Role, *, lock: bool = False) -> Space:
        """Raises Forbidden. Whoever changes the space takes its `lock`, which lasts until the transaction ends."""
        found = sql.execute(f"{_ACCESS} AND name = %s", (name.replace("\0", " "),)).fetchone()
        if not found:
            raise no_access(name)
        if ROLES.index(found.role) < ROLES.index(needs):
            raise Forbidden(
                f"You are a {found.role} in the space {name}, and this takes the role {needs}."
                " An admin of it can give you that."
            )
        return cls(sql, found.id, name, caller.name, found.role)._with_head(lock=lock)

    @classmethod
    def for_operator(cls, sql: Sql, name: str, author: str) -> Space:
        if not (found := sql.execute("SELECT id FROM spaces WHERE name = %s", (name,)).fetchone()):
            raise NotFound(f"The hub has no space {quoted(name, 70)}. `agent-memory hub user list` shows them.")
        return cls(sql, found.id, name, author, "admin")._with_head(lock=True)

    def _with_head(self, *, lock: bool) -> Space:
        query = "SELECT version, mark, last_purge FROM spaces WHERE id = %s" + " FOR NO KEY UPDATE" * lock
        if not (head := self.sql.execute(query, (self.id,)).fetchone()):
            raise no_access(self.name)  # the role was taken away just now
        self.version, self.mark, self.last_purge = head
        return self

    def check_knows(self, mark: str) -> None:
        query = "SELECT FROM changes WHERE space_id = %s AND version = %s AND mark = %s"
        if mark in ("", self.mark) or self.sql.execute(query, (self.id, int(mark.partition("-")[0]), mark)).rowcount:
            return
        raise Restored("The hub was restored from a backup, so the space has to be read again from the start.")

    def file(self, path: str) -> File | None:
        """Also one that was removed, or whose name differs only in case."""
        query = f"SELECT {_FILE_COLUMNS} FROM files WHERE space_id = %s AND comparable_path = %s"
        found = self.sql.execute(query, (self.id, comparable(path))).fetchone()
        return File(**found._asdict()) if found else None

    def require_file(self, path: str) -> File:
        if (file := self.file(path)) and file.text is not None:
            return file
        raise NotFound(f"The space {self.name} has no file {quoted(path, 100)}. A search gives the paths.")

    def files_after(self, cursor: int) -> Files:
        rows = self.sql.execute(
            f"SELECT {_FILE_COLUMNS} FROM ("
            "  SELECT *, sum(coalesce(octet_length(text), 0)) OVER (ORDER BY version) AS size"
            "  FROM files WHERE space_id = %s AND version > %s ORDER BY version LIMIT %s"
            ") page WHERE size <= %s ORDER BY version",
            (self.id, cursor, limits.PAGE_ENTRIES, _PAGE_BYTES),
        ).fetchall()
        later = "SELECT FROM files WHERE space_id = %s AND version > %s LIMIT 1"
        has_more = bool(rows and self.sql.execute(later, (self.id, rows[-1].version)).rowcount)
        return Files(
            user=self.user,
            role=self.role,
            files=[File(**row._asdict()) for row in rows],
            cursor=rows[-1].version if has_more else self.version,
            more=has_more,
            mark=self.mark,
            last_purge=self.last_purge,
        )

    def log(self, before: int, limit: int, path: str = "") -> list[LogEntry]:
        rows = self.sql.execute(
            "SELECT version, action, author, time, path, text, detail FROM changes"
            f" WHERE space_id = %(space)s AND version < %(before)s {'AND path = %(path)s' if path else ''}"
            " ORDER BY version DESC LIMIT %(limit)s",
            {"space": self.id, "before": before, "limit": limit, "path": path},
        )
        return [LogEntry(**row._asdict()) for row in rows]

    def record(self, action: str, path: str | None = None, text: str | None = None, detail: str = "") -> LogEntry:
        """Add the next version to the log."""
        self.version += 1
        self.mark = f"{self.version}-{secrets.token_hex(4)}"
        if action == "purge":
            self.last_purge = self.version
        self.sql.execute(
            "UPDATE spaces SET version = %s, mark = %s, last_purge = %s WHERE id = %s",
            (self.version, self.mark, self.last_purge, self.id),
        )
        added = self.sql.execute(
            "INSERT INTO changes (space_id, version, mark, action, author, path, text, detail)"
            " VALUES (%s, %s, %s, %s, %s, %s, %s, %s) RETURNING version, action, author, time, path, text, detail",
            (self.id, self.version, self.mark, action, self.user, path, text, detail),
        )
        return LogEntry(**added.fetchall()[0]._asdict())

    def save(self, path: str, text: str | None, action: str = "", detail: str = "") -> LogEntry:
        """Store and index a file's new text, as the next version."""
        entry = self.record(action or ("remove" if text is None else "write"), path, text, detail)
        saved = self.sql.execute(
            f"INSERT INTO files (space_id, comparable_path, {_FILE_COLUMNS}) VALUES (%s, %s, %s, %s, %s, %s, %s)"
            " ON CONFLICT (space_id, comparable_path) DO UPDATE SET text = excluded.text, version = excluded.version,"
            " author = excluded.author, time = excluded.time RETURNING id, space_id, path, text, time",
            (self.id, comparable(path), path, text, entry.version, entry.author, entry.time),
        )
        indexing.index_files(self.sql, saved.fetchall())
        return entry

    def members(self) -> dict[str, Role]:
        query = "SELECT name, role FROM members JOIN users ON id = user_id WHERE space_id = %s ORDER BY name"
        return dict(self.sql.execute(query, (self.id,)).fetchall())

    def set_role(self, user_id: int, user: str, role: Role | None) -> None:
        if self.members().get(user) == role:
            return
        self.record("role", detail=f"{user}: {role or 'no access'}")
        if role:
            self.sql.execute(
                "INSERT INTO members VALUES (%s, %s, %s)"
                " ON CONFLICT (user_id, space_id) DO UPDATE SET role = excluded.role",
                (user_id, self.id, role),
            )
        else:
            self.sql.execute("DELETE FROM members WHERE user_id = %s AND space_id = %s", (user_id, self.id))
