"""Name the journal's unreadable files without building the index, for the prompt and for lists."""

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

# Of the files that the index does not know yet, only the newest are read here. The next search reads the rest.
_MOST_NEW = 300


def unreadable_entries(paths: Paths, secrets: Secrets) -> list[str]:
    try:
        names = list(filter(is_markdown, os.listdir(paths.journal)))
    except FileNotFoundError:
        return []
    except OSError as error:
        return [f"{paths.journal} cannot be read: {error.strerror}."]
    indexed = indexed_files(index_file(paths.cache), source_key(JOURNAL, paths.journal))
    problems, new = {}, []
    prefix = os.path.join(paths.journal, "")
    for name in names:
        known, why = indexed.get(name, (0, ""))
        if known != fingerprint(prefix + name):
            with contextlib.suppress(OSError):
                new.append((os.lstat(prefix + name).st_ctime, name))
        elif why:
            problems[name] = why
    for _, name in sorted(new)[-_MOST_NEW:]:
        try:
            read_entry(paths.journal / name, secrets)
        except Unreadable as error:
            problems[name] = str(error)
    return [f"{printable(prefix + name)} cannot be read: {why}." for name, why in sorted(problems.items())]
