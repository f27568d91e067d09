"""Keep the index in step with the journal's files, whoever changes them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from stat import S_ISLNK

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import stamp, stamp_of
from agent_memory_blocks.base.secrets import Secrets
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.index import records
from agent_memory_blocks.index.database import Database
from agent_memory_blocks.search import passages
from agent_memory_blocks.search.table import Table
from agent_memory_blocks.search.watch import Watch
from agent_memory_blocks.store.document import is_markdown
from agent_memory_blocks.store.journal import read_entry

Progress = Callable[[str, int, int], None]
"""Told the stage's name, how much of it is done, and its total."""

_BATCH = 500
# An edit in place shows only in that file's own status, so all are looked at: on every search while that is
# cheap, and otherwise once the last look is this old. Where the system reports changes, that is only a safeguard.
_CHEAP_SECONDS = 0.003
_FRESH_SECONDS, _WATCHED_SECONDS = 1.5, 3600


def _item(folder: Path, name: str, stamped: int, secrets: Secrets) -> records.Item | None:
    try:
        entry = read_entry(folder / name, secrets)
    except Unreadable as error:
        return records.Item(name, stamped, problem=str(error))
    if entry is None:
        return None
    units, chunks = passages.cut(" ".join([entry.title, *entry.tags]), entry.body)
    return records.Item(
        name,
        stamped,
        title=entry.title,
        created=entry.created.timestamp(),
        project=f"{entry.project}\n{one_line(entry.project_id)}",
        tags=entry.tags,
        supersedes=entry.supersedes,
        retracts=entry.retracts,
        units=units,
        chunks=chunks,
    )


class Follower:
    def __init__(self, folder: Path, database: Database, secrets: Secrets) -> None:
        self._secrets = secrets
        self._folder = folder
        self._database = database
        self.table = Table()
        self._folder_stamp: int | None = None
        self._trusted_until = 0.0
        self._is_costly = False
        self._watch: Watch | None = None
        self._links: set[str] = set()
        """Files that can be changed under another name, of which a watch on this folder hears nothing."""

    def forget(self) -> None:
        self.table = Table()

    def read_index(self) -> Table:
        """Take in what this process or another has written to the index."""
        self._database.follow_file()
        with self._database.transaction() as sql:
            table = self.table.updated(sql)
        if table is not self.table:
            self.table, self._trusted_until = table, 0
        return table

    def refresh(self, progress: Progress | None = None, *, thorough: bool = False) -> Table:
        table = self.read_index()
        trusted_until, self._trusted_until = self._trusted_until, 0  # stays so if anything below fails
        names = None if thorough or time.monotonic() >= trusted_until else self._suspects()
        if names is None:
            stamps, trusted_until = self._look_at_all()
            gone = table.ids.keys() - stamps.keys()
        else:
            stamps = self._stamps(names)
            gone = {name for name in names if name in table.ids and name not in stamps}
        indexed = table.stamp[[table.ids.get(name, 0) for name in stamps]].tolist()
        changed = {name: now for (name, now), known in zip(stamps.items(), indexed, strict=True) if known != now}
        if changed or gone:
            self._apply(changed, list(gone), progress)
        self._trusted_until = trusted_until if self.table is table else 0
        return self.table

    def _suspects(self) -> set[str] | None:
        """The files that may have changed since the last look. None when any may have."""
        if self._watch:
            names = self._watch.changed()
            return names if names is None else names | self._links
        before, self._folder_stamp = self._folder_stamp, stamp(self._folder)
        return set() if before == self._folder_stamp else set(self._names()).symmetric_difference(self.table.ids)

    def _look_at_all(self) -> tuple[dict[str, int], float]:
        """Every file's stamp, and until when it is enough to look at suspects."""
        # Begun only at the second costly look, which a process that searches once never makes.
        self._watch = Watch.start(self._folder) if self._is_costly else None
        started, self._folder_stamp, self._links = time.monotonic(), stamp(self._folder), set()
        stamps = self._stamps(self._names())
        self._is_costly = time.monotonic() - started > _CHEAP_SECONDS
        return stamps, started + (_WATCHED_SECONDS if self._watch else _FRESH_SECONDS * self._is_costly)

    def is_current(self, name: str) -> bool:
        return bool(stamp(self._folder / name) == self.table.stamp[self.table.ids[name]])

    def _names(self) -> list[str]:
        try:
            return os.listdir(self._folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise Refused(f"{self._folder} cannot be read: {error.strerror}. Check its permissions.") from None

    def _stamps(self, names: Iterable[str]) -> dict[str, int]:
        found = {}
        prefix = os.path.join(self._folder, "")
        for name in filter(is_markdown, names):
            try:
                name.encode()
                status = os.lstat(prefix + name)
                if S_ISLNK(status.st_mode) or status.st_nlink > 1:
                    self._links.add(name)
                    status = os.stat(prefix + name)
                found[name] = stamp_of(status)
            except (OSError, UnicodeError):
                continue  # `unreadable_entries` names those that are still there
        return found

    def _apply(self, changed: dict[str, int], gone: list[str], progress: Progress | None) -> None:
        """In batches, so that an interrupted run keeps its work and other processes get their turn."""
        names = sorted(changed)
        for start in range(0, len(names) or 1, _BATCH):
            batch = {
                name: _item(self._folder, name, changed[name], self._secrets) for name in names[start : start + _BATCH]
            }
            vanished = [name for name, item in batch.items() if item is None]
            # Removals come last, so that a renamed file keeps its vectors.
            vanished += gone if start + _BATCH >= len(names) else []
            with self._database.transaction(write=True) as sql:
                records.update(sql, filter(None, batch.values()), vanished)
            if progress:
                progress("Reading entries", start + len(batch), len(names))
        self.read_index()
