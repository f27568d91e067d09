"""List the journal's unreadable files without building the index, for the standing context and for listings."""

from __future__ import annotations

import contextlib
import os

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.search.index.database import index_file
from agent_memory_blocks.search.index.lookups import indexed_files
from agent_memory_blocks.search.indexer.sources import source_key
from agent_memory_blocks.search.kinds.journal import JOURNAL

# Of the files that the index does not know yet, only this many of the newest are read. The next search reads the rest.
_MAX_NEW_FILES = 300


def unreadable_entries(paths: Paths, secrets: Secrets) -> list[str]:
    """A message for each journal file that cannot be read. The index answers for the files that have not changed."""
    try:
        names = list(filter(is_markdown, os.listdir(paths.journal)))
    except FileNotFoundError:
        return []
    except OSError as error:
        return [f"{paths.journal} cannot be read: {error.strerror}."]
    indexed = indexed_files(index_file(paths.cache), source_key(JOURNAL, paths.journal))
    problems = {}
    new_files = []
    prefix = os.path.join(paths.journal, "")
    for name in names:
        indexed_fingerprint, problem = indexed.get(name, (0, ""))
        if indexed_fingerprint != fingerprint(prefix + name):
            with contextlib.suppress(OSError):
                new_files.append((os.lstat(prefix + name).st_ctime, name))
        elif problem:
            problems[name] = problem
    for _, name in sorted(new_files)[-_MAX_NEW_FILES:]:
        try:
            read_entry(paths.journal / name, secrets)
        except Unreadable as error:
            problems[name] = str(error)
    return [f"{printable(prefix + name)} cannot be read: {problem}." for name, problem in sorted(problems.items())]
