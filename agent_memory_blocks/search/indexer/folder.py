"""Keep the index in step with a folder's files, whoever changes them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable
from stat import S_ISLNK

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.write import fingerprint, fingerprint_of
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.search.index.columns import Columns
from agent_memory_blocks.search.index.database import Database
from agent_memory_blocks.search.index.items import Item, ItemKey, update
from agent_memory_blocks.search.indexer.inotify import Watch
from agent_memory_blocks.search.indexer.sources import FolderSource

_BATCH, _MANY = 250, 2_000
# An edit in place shows only in that file's own status, so all are looked at: on every search while that is
# cheap, and otherwise once the last look is this old. Where the system reports changes, that is only a safeguard.
_CHEAP_SECONDS = 0.003
_FRESH_SECONDS, _WATCHED_SECONDS = 1.5, 3600


class FolderIndexer:
    def __init__(
        self, source: FolderSource, database: Database, read_index: Callable[[], Columns], *, in_hook: bool
    ) -> None:
        """A `hurried` one looks only for new and removed files in a large folder. Hits are checked all the same."""
        self._in_hook = in_hook
        self._source, self._key, self._folder = source, source.key, source.folder
        self._database, self._read_index = database, read_index
        self._table = Columns()
        self._folder_fingerprint: int | None = None
        self._trusted_until = 0.0
        self._is_costly = False
        self._indexed_count = 0
        self._watch: Watch | None = None
        self._links: set[str] = set()
        """Files that can be changed under another name, of which a watch on this folder hears nothing.

        A file whose change was left unread is among them, so that it is looked at again.
        """

    @property
    def _ids(self) -> dict[str, int]:
        return self._table.files[self._key]

    def refresh(self, progress: Progress | None = None, *, thorough: bool = False, skip_file: str = "") -> Columns:
        before, table = self._table, self._read_index()
        self._table, trusted_until = table, self._trusted_until if table is before else 0
        if len(self._ids) < self._indexed_count:
            trusted_until = 0  # a purge may have dropped files from the index that are still in the folder
        self._trusted_until = 0  # stays so if anything below fails
        names = None if thorough or time.monotonic() >= trusted_until else self._suspects()
        if self._in_hook and not thorough and len(self._ids) > _MANY:
            names = set(self._names()) ^ self._ids.keys()
        if names is None:
            fingerprints, trusted_until = self._look_at_all()
            gone = self._ids.keys() - fingerprints.keys()
        else:
            fingerprints = self._fingerprints(names)
            gone = {name for name in names if name in self._ids and name not in fingerprints}
        ids = self._ids
        indexed = table.fingerprint[[ids.get(name, 0) for name in fingerprints]].tolist()
        changed = {name: now for (name, now), known in zip(fingerprints.items(), indexed, strict=True) if known != now}
        if changed.pop(skip_file, None) is not None:
            self._links.add(skip_file)
        if changed or gone:
            self._apply(changed, list(gone), progress)
            self._table = self._read_index()
        self._trusted_until = trusted_until if self._table is table else 0
        self._indexed_count = len(self._ids)
        return self._table

    def _suspects(self) -> set[str] | None:
        """The files that may have changed since the last look. None when any may have."""
        if self._watch:
            names = self._watch.changed()
            return names if names is None else names | self._links
        before, self._folder_fingerprint = self._folder_fingerprint, fingerprint(self._folder)
        return self._links | (set() if before == self._folder_fingerprint else set(self._names()) ^ self._ids.keys())

    def _look_at_all(self) -> tuple[dict[str, int], float]:
        """Every file's stamp, and until when it is enough to look at suspects."""
        # Begun only at the second costly look, which a process that searches once never makes.
        self._watch = Watch.start(self._folder) if self._is_costly else None
        started, self._folder_fingerprint, self._links = time.monotonic(), fingerprint(self._folder), set()
        fingerprints = self._fingerprints(self._names())
        self._is_costly = time.monotonic() - started > _CHEAP_SECONDS
        return fingerprints, started + (_WATCHED_SECONDS if self._watch else _FRESH_SECONDS * self._is_costly)

    def is_current(self, name: str) -> bool:
        return bool(fingerprint(self._folder / name) == self._table.fingerprint[self._ids.get(name, 0)])

    def _names(self) -> list[str]:
        try:
            return os.listdir(self._folder)
        except FileNotFoundError:
            return []
        except OSError as error:
            if not self._source.must_be_readable:
                return []  # `doctor` names such a folder, and the other kinds are still found
            raise Refused(f"{self._folder} cannot be read: {error.strerror}. Check its permissions.") from None

    def _fingerprints(self, names: Iterable[str]) -> dict[str, int]:
        found = {}
        prefix = os.path.join(self._folder, "")
        for name in filter(self._source.accepts, names):
            try:
                name.encode()
                status = os.lstat(prefix + name)
                if S_ISLNK(status.st_mode) or status.st_nlink > 1:
                    self._links.add(name)
                    status = os.stat(prefix + name)
                found[name] = fingerprint_of(status)
            except (OSError, UnicodeError):
                continue  # `unreadable_entries` names those that are still there
        return found

    def _indexed_parts(self, name: str) -> set[str]:
        return set(self._table.parts.get((self._key, name), ()))

    def _keys_of(self, name: str) -> list[ItemKey]:
        return [ItemKey(name), *(ItemKey(name, part) for part in self._indexed_parts(name))]

    def _read(self, name: str, file_fingerprint: int) -> tuple[list[Item], list[ItemKey]]:
        """The items to add for one file, and those to remove."""
        indexed, still_there = self._indexed_parts(name), set()

        def is_indexed(part: str) -> bool:
            still_there.add(part)
            return part in indexed

        try:
            items = self._source.read(self._folder / name, is_indexed)
        except Unreadable as error:
            items = [Item(problem=str(error))]
        if items is None:
            return [], self._keys_of(name)
        # The file's own item carries its fingerprint. A file that has only parts gets an empty one.
        whole = next((item for item in items if not item.part), Item())._replace(
            file=name, fingerprint=file_fingerprint
        )
        parts = [item._replace(file=name) for item in items if item.part]
        return [whole, *parts], [ItemKey(name, part) for part in indexed - still_there]

    def _apply(self, changed: dict[str, int], gone: list[str], progress: Progress | None) -> None:
        """In batches, so that an interrupted run keeps its work and other processes get their turn."""
        items: list[Item] = []
        vanished: list[ItemKey] = []
        for done, name in enumerate(sorted(changed), 1):
            added, removed = self._read(name, changed[name])
            items += added
            vanished += removed
            if len(items) >= _BATCH:
                self._write(items, vanished)
                items, vanished = [], []
            if progress and (not items or done == len(changed)):
                progress("Reading files", done, len(changed))
        # Removals come last, so that a renamed file keeps its vectors.
        self._write(items, vanished + [key for name in gone for key in self._keys_of(name)])

    def _write(self, items: list[Item], gone: list[ItemKey]) -> None:
        with self._database.transaction(write=True) as sql:
            update(sql, self._key, self._source.kind, items, gone)
