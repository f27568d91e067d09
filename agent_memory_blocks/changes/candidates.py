"""Look up sentences of notes and entries for a write, which cannot wait for the search engine.

The index is used as it is, and the files that it lacks are read. Once there are several, they are added to it.
"""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.search.index import items, lookups, sentences
from agent_memory_blocks.search.index.database import Database
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.index.sentences import Links, Sentence
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.store import Store

_WAIT_SECONDS = 0.02
_SENTENCES_PER_CONDITION = 10
# This many files that the index lacks are worth a transaction.
_BATCH_FILES = 8
# If it lacks more than this, only a batch of the newest is read. The next search reads the rest.
_MAX_BACKLOG_FILES = 250


class Candidates(NamedTuple):
    sentences: list[Sentence]
    ended: set[str]
    """The ids of the entries that are superseded or retracted."""


def ended_entries(links: Sequence[Links]) -> set[str]:
    """A correction that was retracted supersedes nothing, unless it was itself corrected."""
    retracted = {name for link in links for name in link.retracts}
    void = retracted - {name for link in links for name in link.supersedes}
    return retracted | {name for link in links if link.id not in void for name in link.supersedes}


def _not_indexed(source: FolderSource, sql: sqlite3.Connection | None) -> list[str]:
    """The names of a source's files that the index lacks or has an old version of, the newest first."""
    try:
        names = set(os.listdir(source.folder))
    except OSError:
        return []
    prefix = os.path.join(source.folder, "")
    if source.kind == JOURNAL:  # entries are not edited, and their names begin with their time
        names.difference_update(lookups.file_names(sql, source.key) if sql else ())
        return sorted(filter(source.accepts, names), reverse=True)
    indexed = lookups.last_fingerprints(sql, source.key, None) if sql else {}
    times = {}
    for name in filter(source.accepts, names):
        if indexed.get(name, 0) != fingerprint(prefix + name):
            with contextlib.suppress(OSError):
                times[name] = os.stat(prefix + name).st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


def _read_files(source: FolderSource, names: Sequence[str]) -> Iterator[Item]:
    for name in names if len(names) <= _MAX_BACKLOG_FILES else names[:_BATCH_FILES]:
        path = source.folder / name
        with contextlib.suppress(Unreadable, Refused, OSError):  # a search reports such a file
            before = fingerprint(path) or 0
            yield from (item._replace(file=name, fingerprint=before) for item in source.read(path, bool) or ())


def _add(database: Database, new: dict[FolderSource, list[Item]]) -> None:
    with database.transaction(write=True) as sql:
        for source, its_items in new.items():
            items.update(sql, source.key, source.kind, its_items, ())


def _look_up(
    store: Store, database: Database, sources: Sequence[FolderSource], conditions: Iterable[str]
) -> tuple[list[Sentence], list[Links]]:
    keys = [source.key for source in sources]
    with database.transaction() as sql:
        sentences.limit_to_projects(sql, store.identity().owns)
        found = [each for one in conditions for each in sentences.shortest(sql, one, keys, _SENTENCES_PER_CONDITION)]
        journals = (source.key for source in sources if source.kind == JOURNAL)
        return found, [link for key in journals for link in sentences.links(sql, key)]


def candidates(store: Store, sources: Sequence[FolderSource], conditions: Sequence[str]) -> Candidates:
    """The short sentences of this project that meet any of the conditions. Their files may have changed since."""
    found: list[Sentence] = []
    links: list[Links] = []
    with contextlib.closing(Database(store.paths.cache, _WAIT_SECONDS)) as database:
        missing = None
        if database.path.exists():
            with contextlib.suppress(sqlite3.Error):  # it is busy, or damaged and left for a search to repair
                missing = {source: _not_indexed(source, database.sql) for source in sources}
                found, links = _look_up(store, database, sources, conditions)
        missing = missing or {source: _not_indexed(source, None) for source in sources}
        new = {source: list(_read_files(source, names)) for source, names in missing.items()}
        if sum(map(len, new.values())) >= _BATCH_FILES:
            with contextlib.suppress(sqlite3.Error):
                _add(database, new)
    if any(new.values()):
        # The same conditions are put to the files that were read, in an index of their own.
        with contextlib.closing(Database(store.paths.cache)) as scratch, contextlib.suppress(sqlite3.Error):
            scratch.move_to_memory()
            _add(scratch, new)
            newest, newest_links = _look_up(store, scratch, sources, conditions)
            found, links = newest + found, newest_links + links
    return Candidates(list(dict.fromkeys(found)), ended_entries(links))
