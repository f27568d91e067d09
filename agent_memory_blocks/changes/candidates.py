"""Look up sentences of notes and entries for a write, which cannot wait for the search engine.

The files that the index lacks are added to it first. If that cannot be done at once, they get an index in memory.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.records.journal import only_addition
from agent_memory_blocks.search.index import items, lookups, sentences
from agent_memory_blocks.search.index.database import Database
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.index.sentences import Links, Sentence
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.store import Store

_WAIT_SECONDS = 0.02
_SENTENCES_PER_CONDITION = 10
_MAX_SENTENCES = 60
# No index is made for fewer files than this.
_FEW_FILES = 8
# If the index lacks more than this, only a few of the newest are read. The next search reads the rest.
_MAX_BACKLOG_FILES = 250
# Nor does one write read more text than this from a folder.
_MAX_BACKLOG_CHARS = 60_000


class Candidates(NamedTuple):
    sentences: list[Sentence]
    ended: set[str]
    """The ids of the entries that are superseded or retracted."""


class _Search(NamedTuple):
    conditions: Sequence[str]
    in_project: Callable[[str, str], bool]


class _Matches(NamedTuple):
    sentences: list[Sentence]
    links: list[Links]


_NewItems = dict[FolderSource, list[Item]]


def ended_entries(links: Sequence[Links]) -> set[str]:
    """A correction that was retracted supersedes nothing, unless it was itself corrected."""
    retracted = {name for link in links for name in link.retracts}
    void = retracted - {name for link in links for name in link.supersedes}
    return retracted | {name for link in links if link.id not in void for name in link.supersedes}


def _file_names(source: FolderSource) -> list[str]:
    with contextlib.suppress(OSError):
        return os.listdir(source.folder)
    return []


@dataclass
class _KnownEntries:
    """What this process knows of a journal, so that a write need not compare all its names with the index."""

    indexed: set[str] | None = None
    lacking: Sequence[str] = ()
    checked_at: int | None = None
    """The folder's fingerprint when the index had all its files but the `lacking` ones."""


@functools.lru_cache(maxsize=4)
def _known_entries(source_key: str, index_generation: object) -> _KnownEntries:
    return _KnownEntries()


def _new_entries(source: FolderSource, sql: sqlite3.Connection) -> list[str]:
    known = _known_entries(source.key, sentences.generation(sql))
    current = fingerprint(source.folder)
    added = only_addition(source.folder, known.checked_at) if known.checked_at else None
    if added or known.checked_at == current:
        unknown = [*known.lacking, *filter(None, [added])]
    else:
        names = _file_names(source)
        if known.indexed is None or len(names) - len(known.indexed) > _MAX_BACKLOG_FILES:
            known.indexed = set(lookups.file_names(sql, source.key))
        unknown = [name for name in set(names) - known.indexed if source.accepts(name) and _can_be_stored(name)]
    if len(unknown) > _MAX_BACKLOG_FILES:
        known.checked_at = None
        return unknown
    known.lacking = [name for name in unknown if not sentences.has_file(sql, source.key, name)]
    known.checked_at = current
    if known.indexed is not None:
        known.indexed.update(set(unknown).difference(known.lacking))
    return list(known.lacking)


def _can_be_stored(name: str) -> bool:
    """SQLite takes only valid Unicode."""
    return name.isascii() or name.encode(errors="replace").decode() == name


def _not_indexed(source: FolderSource, sql: sqlite3.Connection | None) -> list[str]:
    """The names of a source's files that the index lacks or has an old version of, the newest first."""
    # Entries are not edited, and their names begin with their time.
    if source.kind == JOURNAL and sql:
        return sorted(_new_entries(source, sql), reverse=True)
    names = filter(_can_be_stored, filter(source.accepts, _file_names(source)))
    if source.kind == JOURNAL:
        return sorted(names, reverse=True)
    prefix = os.path.join(source.folder, "")
    indexed = lookups.last_fingerprints(sql, source.key, None) if sql else {}
    times = {}
    for name in names:
        if indexed.get(name, 0) != fingerprint(prefix + name):
            with contextlib.suppress(OSError):
                times[name] = os.stat(prefix + name).st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


def _read_files(source: FolderSource, names: Sequence[str]) -> Iterator[Item]:
    chars = 0
    for name in names if len(names) <= _MAX_BACKLOG_FILES else names[:_FEW_FILES]:
        if chars > _MAX_BACKLOG_CHARS:
            return
        path = source.folder / name
        before = fingerprint(path) or 0
        try:
            found = source.read(path, bool) or ()
        except Unreadable as error:
            found = [Item(problem=str(error))]
        except (Refused, OSError):
            continue
        chars += sum(len(unit.text) for item in found for unit in item.units)
        yield from (item._replace(file=name, fingerprint=before) for item in found)


def _new_items(sources: Sequence[FolderSource], sql: sqlite3.Connection | None) -> _NewItems:
    return {source: found for source in sources if (found := list(_read_files(source, _not_indexed(source, sql))))}


def _add(database: Database, new: _NewItems) -> None:
    for source, its_items in new.items():
        with database.transaction(write=True) as sql:
            items.update(sql, source.key, source.kind, reversed(its_items), ())  # a newer item gets a higher row


def _look_up(database: Database, sources: Sequence[FolderSource], search: _Search) -> _Matches:
    keys = [source.key for source in sources]
    with database.transaction() as sql:
        sentences.limit_to_projects(sql, search.in_project)
        found = [sentences.shortest(sql, each, keys, _SENTENCES_PER_CONDITION) for each in search.conditions]
        links = [sentences.links(sql, source.key) for source in sources if source.kind == JOURNAL]
    return _Matches(list(itertools.chain(*found)), list(itertools.chain(*links)))


def _in_index(database: Database, sources: Sequence[FolderSource], search: _Search) -> tuple[_Matches, _NewItems]:
    """The matches in the index, and the items that could not be added to it."""
    new: _NewItems | None = None
    # An index that is damaged is left for a search to repair. One that is busy can often still be read.
    with contextlib.suppress(sqlite3.Error):
        if not database.path.exists():
            new = _new_items(sources, None)
            if sum(map(len, new.values())) < _FEW_FILES:
                return _Matches([], []), new
        else:
            new = _new_items(sources, database.sql)
        with contextlib.suppress(sqlite3.Error):
            _add(database, new)
            new = {}
        return _look_up(database, sources, search), new
    return _Matches([], []), new or _new_items(sources, None)


def candidates(store: Store, sources: Sequence[FolderSource], conditions: Sequence[str]) -> Candidates:
    """The short sentences of this project that meet any of the conditions. Their files may have changed since."""
    search = _Search(conditions, store.identity().owns)
    with contextlib.closing(Database(store.paths.cache, _WAIT_SECONDS)) as database:
        (found, links), new = _in_index(database, sources, search)
    if new:
        with contextlib.closing(Database(store.paths.cache)) as scratch, contextlib.suppress(sqlite3.Error):
            scratch.move_to_memory()
            _add(scratch, new)
            newest = _look_up(scratch, sources, search)
            found, links = newest.sentences + found, newest.links + links
    return Candidates(list(dict.fromkeys(found))[:_MAX_SENTENCES], ended_entries(links))
