"""The journal, which has one file per entry. Entries are added but never edited."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import check_name, printable, read_bytes
from agent_memory_blocks.base.files.write import fingerprint, write_atomic
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TeamFolder, unique_suffix
from agent_memory_blocks.base.text import one_line, quoted
from agent_memory_blocks.records.file_warning import FileWarning, secret_warnings
from agent_memory_blocks.records.lock import StoreLock
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import merge_warnings, without_markers
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.team import files, personal

# A team's entry has no other header fields. They would tell of one person's machine, agent or session.
_TEAM_FIELDS = ("title", "created", "tags", "supersedes", "retracts", "until")


@dataclass(frozen=True)
class Entry:
    """A journal entry as read from its file, with any secret hidden."""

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
    until: str
    """The last day or moment at which the entry holds. Empty if it has no end."""
    warnings: list[FileWarning]


def time_written_by_tool(path: Path) -> float | None:
    """When a tool wrote this entry. None if it was imported, made by `sleep`, or changed or copied since.

    A tool's entry has a short suffix, and a modification time that is not later than the time in its id.
    """
    written = dates.time_in_name(path.name) if re.search(r"-[0-9a-f]{6}$", path.stem) else None
    return written.timestamp() if written and path.stat().st_mtime <= written.timestamp() else None


_last_addition: dict[Path, tuple[int | None, int | None, str]] = {}
"""For each journal: its folder's fingerprint before and after this process last added a file, and the file's name."""


def only_addition(folder: Path, earlier_fingerprint: int | None) -> str | None:
    """The name of the file that this process has added, if nothing else has changed. That spares listing the folder."""
    before, after, name = _last_addition.get(folder, (None, None, ""))
    return name if name and before == earlier_fingerprint and after == fingerprint(folder) else None


def _project_of(team: TeamFolder) -> str:
    """A space's entries belong to every project that has joined it."""
    return "" if isinstance(team, HubCopy) else str(team.project.root)


def read_entry(path: Path, secrets: Secrets, team: TeamFolder | None = None) -> Entry | None:
    """The entry in a file, with any secret hidden, or None if there is no such file. Raises Unreadable.

    `team` is given for an entry of a team's journal. What that says about where it was written is not believed.
    """
    check_name(path.name)
    data = team.read_bytes(path) if team else read_bytes(path)
    return None if data is None else parse_entry(path, data, secrets, team)


def parse_entry(path: Path, data: bytes, secrets: Secrets, team: TeamFolder | None = None) -> Entry:
    """Raises Unreadable."""
    parsed = document.parse(data)
    header = parsed.header
    body = parsed.body
    if team:  # git never merges one of the user's own entries, so markers there are quoted
        header.warnings += merge_warnings(header.source + body, is_team=True)
        body = without_markers(body, is_team=True)
    title = one_line(header.text("title"))
    tags = header.items("tags")
    if secrets.find(all_text := "\n".join([title, *tags, body])):
        header.warnings += secret_warnings(secrets, all_text)
        title = secrets.hide(title)
        tags = list(map(secrets.hide, tags))
        body = secrets.hide(body)
    date_text = header.text("created") or header.text("date")
    if header.text("source").startswith("daily-logs "):
        date_text = date_text.removesuffix("T00:00:00.000Z")  # release 1 stored a log's day as midnight in UTC
    created = dates.parse_time(date_text) if date_text else None
    if date_text and created is None:
        header.warn("`created` is not a clear date, so the file's date is used; write it as YYYY-MM-DD")
    return Entry(
        id=path.stem,
        title=title[: limits.LINE_CHARS] or one_line(body.partition("\n")[0].lstrip("# "), 100) or path.stem,
        created=created
        or dates.time_in_name(path.stem)
        or datetime.fromtimestamp(path.stat().st_mtime if path.exists() else 0, UTC),
        body=body,
        tags=tags,
        project=_project_of(team) if team else header.text("project"),
        project_id="" if team else header.text("project_id"),
        branch=header.text("branch"),
        agent=header.text("agent"),
        model=header.text("model"),
        provider=header.text("provider"),
        session_id=header.text("session_id"),
        supersedes=header.items("supersedes"),
        retracts=header.items("retracts"),
        until=header.until(header.warnings),
        warnings=header.warnings,
    )


@dataclass(frozen=True)
class Journal:
    """Reads and adds journal entries. A new entry of the user's own records `project` and `origin`."""

    folder: Path
    project: Project
    origin: Origin
    lock: StoreLock
    secrets: Secrets
    project_id: Callable[[], str]
    team: TeamFolder | None = None
    """Set if this is the team's journal."""
    warnings: list[str] = field(default_factory=list, init=False)
    """About the writes that were made through this object."""

    def _find(self, entry_id: str) -> Path | None:
        """The file of the entry with this id. An id that could be read as a path finds nothing."""
        name = entry_id.strip()
        is_plain_name = not re.search(r"[/\\:\0]|^\.", name) and 0 < len(name.encode(errors="replace")) < 250
        file_names = filter(document.is_markdown, (f"{name}.md", f"{name}.MD", name) if is_plain_name else ())
        return next(
            (self.folder / file_name for file_name in file_names if os.path.lexists(self.folder / file_name)), None
        )

    def has(self, entry_id: str) -> bool:
        return self._find(entry_id) is not None

    def path(self, entry_id: str) -> Path:
        if path := self._find(entry_id):
            return path
        raise Refused(f"No journal entry has the id {quoted(entry_id, 70)}. Find ids with journalSearch.")

    def read(self, entry_id: str) -> Entry:
        path = self.path(entry_id)
        try:
            if entry := read_entry(path, self.secrets, self.team):
                return entry
        except Unreadable as error:
            raise Unreadable(f"{path} cannot be read: {error}.") from None
        raise Refused(f"The entry {path.stem} was deleted just now.")

    def write(
        self,
        title: str,
        body: str,
        tags: Sequence[str] = (),
        supersedes: Sequence[str] = (),
        until: str = "",
        created: datetime | None = None,
    ) -> str:
        """Add an entry and return its id once it is on disk. Raises Refused if the entry holds a secret."""
        self.secrets.refuse("\n".join([one_line(title), *tags, body]))
        ids = list(dict.fromkeys(self.path(entry_id).stem for entry_id in supersedes))
        fields: dict[str, Value | None] = {"tags": tags, "supersedes": ids[0] if len(ids) == 1 else ids, "until": until}
        return self._add(title, body, fields | {"created": dates.iso(created) if created else None})

    def retract(self, entry_id: str) -> None:
        """Add a marker entry that removes an entry from every search. The marker repeats none of its text.

        A team's entry that nobody else can have yet is deleted instead, so that nobody will.
        """
        if self.team and not files.is_published(self.team, path := self.path(entry_id)):
            files.save(self.team, path, self.team.read_bytes(path), None)
            return
        self._add(f"Retracted {entry_id}", "", {"retracts": entry_id})

    def add_once(
        self, id_suffix: str, created: datetime, header: Mapping[str, Value], body: str, *, everywhere: bool
    ) -> bool:
        """Add an entry with an id made of `created` and `id_suffix`, unless it exists. Returns whether it was added.

        Secrets are hidden rather than refused. With `everywhere`, the current project and origin are not recorded, so
        the entry belongs to every project unless `header` names one.
        """
        path = self.folder / f"{dates.dated_id(created, id_suffix)}.md"
        fields: dict[str, Value] = {"title": "", "created": dates.iso(created)}
        if not everywhere:
            fields |= self._origin_fields()
        fields |= dict(header)
        with self.lock.held():
            if os.path.lexists(path):
                return False
            hide = self.secrets.hide
            redacted = {
                key: hide(value) if isinstance(value, str) else [hide(str(item)) for item in value]
                for key, value in fields.items()
                if value and not isinstance(value, int)
            }
            self._save(path, redacted, hide(body))
        return True

    def _save(self, path: Path, fields: Mapping[str, Value], body: str) -> None:
        if not self.team:
            write_atomic(path, document.compose(fields, body), self.lock.temporary_name)
            return
        text = document.compose({key: fields[key] for key in _TEAM_FIELDS if key in fields}, body).decode()
        text = personal.without_own_paths(text, self.project)
        personal.refuse_personal(text, self.secrets)
        if not files.save(self.team, path, None, text.encode()):
            raise Refused(f"Nothing was saved: {path} was made just now. Try again.")
        self.warnings.extend(files.publish(self.team, self.secrets))

    def _origin_fields(self) -> dict[str, Value]:
        """The header fields that say in which project, and by which agent, an entry is written."""
        checkout = self.project.checkout
        fields = {
            "project": str(self.project.root),
            "project_id": self.project_id(),
            "branch": checkout.branch if checkout else None,
            "agent": self.origin.agent,
            "model": self.origin.model,
            "provider": self.origin.provider,
            "session_id": self.origin.session,
        }
        return {key: printable(value)[: limits.PATH_CHARS] for key, value in fields.items() if value}

    def _add(self, title: str, body: str, extra_fields: dict[str, Value | None]) -> str:
        optional_fields = self._origin_fields() | extra_fields
        with self.lock.held():
            now = datetime.now(UTC)
            path = self._new_path(now)
            fields: dict[str, Value] = {"title": one_line(title), "created": dates.iso(now)}
            fields |= {key: value for key, value in optional_fields.items() if value}
            before = fingerprint(self.folder)
            self._save(path, fields, body)
            _last_addition[self.folder] = before, fingerprint(self.folder), path.name
            written = int(now.timestamp())
            if not self.team:
                os.utime(path, (written, written))  # see `time_written_by_tool`
        return path.stem

    def _new_path(self, now: datetime) -> Path:
        # The lock keeps ids unique on this machine, and the random suffix keeps them unique across machines.
        while True:
            path = self.folder / f"{dates.dated_id(now, unique_suffix())}.md"
            if not os.path.lexists(path):
                return path
