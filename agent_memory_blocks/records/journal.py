"""The journal: one file an entry, only ever added to."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import check_name, printable, read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import one_line, quoted
from agent_memory_blocks.records.file_warning import FileWarning, secret_warnings
from agent_memory_blocks.records.lock import StoreLock
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    created: datetime
    body: str
    tags: list[str]
    project: str
    project_id: str
    branch: str
    agent: str
    model: str
    provider: str
    session_id: str
    supersedes: list[str]
    retracts: list[str]
    warnings: list[FileWarning]


def dated_id(time: datetime, mark: str) -> str:
    return f"{time.year:04}{time:%m%d-%H%M%S}-{time.microsecond // 1000:03}-{mark}"


def read_entry(path: Path, secrets: Secrets) -> Entry | None:
    """With any secret hidden. None when there is no such file. Raises Unreadable."""
    check_name(path.name)
    data = read_bytes(path)
    if data is None:
        return None
    parsed = document.parse(data)
    header, body, title = parsed.header, parsed.body, one_line(parsed.header.text("title"))
    tags = header.items("tags")
    if secrets.find(everything := "\n".join([title, *tags, body])):
        header.warnings += secret_warnings(secrets, everything)
        title, tags, body = secrets.hide(title), list(map(secrets.hide, tags)), secrets.hide(body)
    written = header.text("created") or header.text("date")
    created = dates.parse_time(written) if written else None
    if written and created is None:
        header.warn("`created` is not a clear date, so the file's own is used; write it as YYYY-MM-DD")
    return Entry(
        id=path.stem,
        title=title[: limits.LINE_CHARS] or one_line(body.partition("\n")[0].lstrip("# "), 100) or path.stem,
        created=created or dates.time_in_name(path.stem) or datetime.fromtimestamp(path.stat().st_mtime, UTC),
        body=body,
        tags=tags,
        project=header.text("project"),
        project_id=header.text("project_id"),
        branch=header.text("branch"),
        agent=header.text("agent"),
        model=header.text("model"),
        provider=header.text("provider"),
        session_id=header.text("session_id"),
        supersedes=header.items("supersedes"),
        retracts=header.items("retracts"),
        warnings=header.warnings,
    )


@dataclass(frozen=True)
class Journal:
    folder: Path
    project: Project
    origin: Origin
    lock: StoreLock
    secrets: Secrets
    project_id: Callable[[], str]

    def _find(self, entry_id: str) -> Path | None:
        name = entry_id.strip()
        plain = not re.search(r"[/\\:\0]|^\.", name) and 0 < len(name.encode(errors="replace")) < 250
        names = filter(document.is_markdown, (f"{name}.md", f"{name}.MD", name) if plain else ())
        return next((self.folder / each for each in names if os.path.lexists(self.folder / each)), None)

    def has(self, entry_id: str) -> bool:
        return self._find(entry_id) is not None

    def path(self, entry_id: str) -> Path:
        if path := self._find(entry_id):
            return path
        raise Refused(f"No journal entry has the id {quoted(entry_id, 70)}. Find ids with journalSearch.")

    def read(self, entry_id: str) -> Entry:
        path = self.path(entry_id)
        try:
            if entry := read_entry(path, self.secrets):
                return entry
        except Unreadable as error:
            raise Unreadable(f"{path} cannot be read: {error}.") from None
        raise Refused(f"The entry {path.stem} was deleted just now.")

    def write(self, title: str, body: str, tags: Sequence[str] = (), supersedes: str | None = None) -> str:
        """Returns the new entry's id, once the entry is on disk."""
        self.secrets.refuse("\n".join([one_line(title), *tags, body]))
        return self._add(title, body, {"tags": tags, "supersedes": self.path(supersedes).stem if supersedes else None})

    def retract(self, entry_id: str) -> str:
        """Add the marker that takes an entry out of every search. It repeats nothing of the entry."""
        return self._add(f"Retracted {entry_id}", "", {"retracts": entry_id})

    def keep(self, mark: str, created: datetime, header: Mapping[str, Value], body: str, *, everywhere: bool) -> bool:
        """Add an entry whose id follows from its time and `mark`, unless it is there. Returns whether it was added.

        Secrets are hidden, not refused. An entry for `everywhere` gets no project but the one in `header`.
        """
        path = self.folder / f"{dated_id(created, mark)}.md"
        fields = {"title": "", "created": dates.iso(created)} | ({} if everywhere else self._where()) | dict(header)
        with self.lock.held():
            if os.path.lexists(path):
                return False
            hide = self.secrets.hide
            shown = {
                key: hide(v) if isinstance(v, str) else [hide(str(each)) for each in v]
                for key, v in fields.items()
                if v and not isinstance(v, int)
            }
            write_atomic(path, document.compose(shown, hide(body)), self.lock.temporary_name)
        return True

    def _where(self) -> dict[str, Value]:
        checkout = self.project.checkout
        where = {
            "project": str(self.project.root),
            "project_id": self.project_id(),
            "branch": checkout.branch if checkout else None,
            "agent": self.origin.agent,
            "model": self.origin.model,
            "provider": self.origin.provider,
            "session_id": self.origin.session,
        }
        return {key: printable(value)[: limits.PATH_CHARS] for key, value in where.items() if value}

    def _add(self, title: str, body: str, more: dict[str, Value | None]) -> str:
        known = self._where() | more
        with self.lock.held():
            now = datetime.now(UTC)
            path = self._new_path(now)
            fields: dict[str, Value] = {"title": one_line(title), "created": dates.iso(now)}
            fields |= {key: value for key, value in known.items() if value}
            write_atomic(path, document.compose(fields, body), self.lock.temporary_name)
        return path.stem

    def _new_path(self, now: datetime) -> Path:
        # The lock keeps ids apart on this machine, and the random part keeps them apart between machines.
        while True:
            path = self.folder / f"{dated_id(now, os.urandom(3).hex())}.md"
            if not os.path.lexists(path):
                return path
