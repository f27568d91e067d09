"""Keep the index in step with the journal's files, whoever changes them."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import stamp, stamp_of
from agent_memory_blocks.base.secrets import Secrets
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.index import records
from agent_memory_blocks.index.database import Database
from agent_memory_blocks.search import passages
from agent_memory_blocks.search.table import Table
from agent_memory_blocks.store.document import is_markdown
from agent_memory_blocks.store.journal import read_entry

Progress = Callable[[str, int, int], None]
"""Told the stage's name, how much of it is done, and its total."""

_BATCH = 500
# An edit in place shows only in that file's own status, so all are looked at: on every search while that is
# cheap, and otherwise once the last look is this old.
_CHEAP_SECONDS = 0.003
_FRESH_SECONDS = 1.5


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
        started, folder_stamp = time.monotonic(), stamp(self._folder)
        if thorough or started >= self._trusted_until:
            stamps = self._stamps(self._names())
            self._trusted_until = started + _FRESH_SECONDS if time.monotonic() - started > _CHEAP_SECONDS else 0
            indexed = table.stamp.tolist()
            changed = {name: now for name, now in stamps.items() if indexed[table.ids.get(name, 0)] != now}
            gone = table.ids.keys() - stamps.keys()
        elif folder_stamp != self._folder_stamp:
            names = set(self._names())
            changed, gone = self._stamps(list(names - table.ids.keys())), table.ids.keys() - names
        else:
            return table
        self._folder_stamp = folder_stamp
        return self._apply(changed, list(gone), progress) if changed or gone else table

    def is_current(self, name: str) -> bool:
        return bool(stamp(self._folder / name) == self.table.stamp[self.table.ids[name]])

    def _names(self) -> list[str]:
        try:
            return os.listdir(self._folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise Refused(f"{self._folder} cannot be read: {error.strerror}. Check its permissions.") from None

    def _stamps(self, names: Sequence[str]) -> dict[str, int]:
        found = {}
        prefix = os.path.join(self._folder, "")
        for name in filter(is_markdown, names):
            with contextlib.suppress(OSError, UnicodeError):
                name.encode()
                found[name] = stamp_of(os.stat(prefix + name))
        return found

    def _apply(self, changed: dict[str, int], gone: list[str], progress: Progress | None) -> Table:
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
        return self.read_index()
