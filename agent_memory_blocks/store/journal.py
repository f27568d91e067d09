"""The journal: one file an entry, only ever added to."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.decoding import read_bytes
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import write_atomic
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import one_line, quoted
from agent_memory_blocks.store import document
from agent_memory_blocks.store.header import Value
from agent_memory_blocks.store.lock import StoreLock


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    created: datetime
    body: str
    tags: list[str]
    project: str
    branch: str
    agent: str
    model: str
    provider: str
    session_id: str
    supersedes: list[str]
    warnings: list[str]


def read_entry(path: Path) -> Entry | None:
    """None when there is no such file. Raises Unreadable."""
    data = read_bytes(path)
    if data is None:
        return None
    parsed = document.parse(data)
    header, body = parsed.header, parsed.body
    written = header.text("created") or header.text("date")
    created = dates.parse_time(written) if written else None
    if written and created is None:
        header.warnings.append("`created` is not a clear date, so the file's own is used; write it as YYYY-MM-DD")
    return Entry(
        id=path.stem,
        title=one_line(header.text("title")) or one_line(body.partition("\n")[0].lstrip("# "), 100) or path.stem,
        created=created or dates.time_in_name(path.stem) or datetime.fromtimestamp(path.stat().st_mtime, UTC),
        body=body,
        tags=header.items("tags"),
        project=header.text("project"),
        branch=header.text("branch"),
        agent=header.text("agent"),
        model=header.text("model"),
        provider=header.text("provider"),
        session_id=header.text("session_id"),
        supersedes=header.items("supersedes"),
        warnings=header.warnings,
    )


@dataclass(frozen=True)
class Journal:
    folder: Path
    project: Project
    origin: Origin
    lock: StoreLock

    def read(self, entry_id: str) -> Entry:
        name = entry_id.strip()
        plain = not re.search(r"[/\\:\0]|^\.", name) and 0 < len(name.encode()) < 250
        for file_name in (f"{name}.md", f"{name}.MD", name) if plain else ():
            path = self.folder / file_name
            try:
                if document.is_markdown(file_name) and (entry := read_entry(path)):
                    return entry
            except Unreadable as error:
                raise Unreadable(f"{path} cannot be read: {error}.") from None
        raise Refused(f"No journal entry has the id {quoted(name, 70)}. Find ids with journalSearch.")

    def write(self, title: str, body: str, tags: Sequence[str] = (), supersedes: str | None = None) -> str:
        """Returns the new entry's id, once the entry is on disk."""
        checkout = self.project.checkout
        known: dict[str, Value | None] = {
            "project": str(self.project.root).encode("utf-8", "replace").decode("utf-8"),
            "branch": checkout.branch if checkout else None,
            "agent": self.origin.agent,
            "model": self.origin.model,
            "provider": self.origin.provider,
            "session_id": self.origin.session,
            "tags": tags,
            "supersedes": self.read(supersedes).id if supersedes else None,
        }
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
            path = self.folder / f"{now:%Y%m%d-%H%M%S}-{now.microsecond // 1000:03}-{os.urandom(3).hex()}.md"
            if not os.path.lexists(path):
                return path
