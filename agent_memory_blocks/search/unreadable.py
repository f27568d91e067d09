"""List the journal's unreadable files without building the index, for the standing context and for listings."""

from __future__ import annotations

import contextlib
import os
import sqlite3

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import check_name, printable, read_bytes
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.records.file_cache import FileCache
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.search.index import lookups
from agent_memory_blocks.search.index.database import index_file, open_read_only
from agent_memory_blocks.search.indexer.sources import source_key
from agent_memory_blocks.search.kinds.journal import JOURNAL

# Of the files that the index does not know yet, only this many of the newest are read. The next search reads the rest.
_MAX_NEW_FILES = 300
# Entries are not meant to be edited, so only this many of the latest are checked for that. A search checks them all.
_MAX_CHECKED_FILES = 500


def _not_indexed(paths: Paths, sql: sqlite3.Connection, source: str) -> list[str]:
    names = set(os.listdir(paths.journal)).difference(lookups.file_names(sql, source))
    return list(filter(document.is_markdown, names))


def _is_all_indexed(paths: Paths, sql: sqlite3.Connection, source: str) -> bool:
    """Whether the index has every file. A yes is remembered until the folder changes."""
    cache = FileCache(paths.snapshots, paths.home, "journal is indexed")
    return bool(cache.values([paths.journal.name], lambda _: not _not_indexed(paths, sql, source) or None))


def _compare_with_index(paths: Paths, *, thorough: bool) -> tuple[set[str], list[str]]:
    """The files that are new or changed since they were indexed, and those that were unreadable then."""
    source = source_key(JOURNAL, paths.journal)
    prefix = os.path.join(paths.journal, "")
    with contextlib.suppress(sqlite3.Error), contextlib.closing(open_read_only(index_file(paths.cache))) as sql:
        indexed = lookups.last_fingerprints(sql, source, None if thorough else _MAX_CHECKED_FILES)
        changed = {name for name, old in indexed.items() if old != fingerprint(prefix + name)}
        is_long = not thorough and len(indexed) == _MAX_CHECKED_FILES
        new = [] if is_long and _is_all_indexed(paths, sql, source) else _not_indexed(paths, sql, source)
        return changed.union(new), lookups.unreadable_names(sql, source)
    return set(filter(document.is_markdown, os.listdir(paths.journal))), []


def _newest(prefix: str, names: set[str]) -> list[str]:
    times = {}
    for name in names:
        with contextlib.suppress(OSError):
            times[name] = os.lstat(prefix + name).st_ctime
    return sorted(times, key=lambda name: (times[name], name))[-_MAX_NEW_FILES:]


def unreadable_entries(paths: Paths, *, thorough: bool) -> list[str]:
    """A message for each journal file that cannot be read. The index answers for the files that have not changed.

    Unless it is `thorough`, an old entry that was damaged since the last search is not noticed.
    """
    try:
        unknown, unreadable = _compare_with_index(paths, thorough=thorough)
    except FileNotFoundError:
        return []
    except OSError as error:
        return [f"{paths.journal} cannot be read: {error.strerror}."]
    prefix = os.path.join(paths.journal, "")
    messages = []
    for name in sorted({*_newest(prefix, unknown), *unreadable}):
        try:
            check_name(name)
            document.parse(read_bytes(prefix + name) or b"")
        except Unreadable as error:
            messages.append(f"{printable(prefix + name)} cannot be read: {error}.")
    return messages
