"""Read daily logs. Each YYYY-MM-DD.md becomes a journal entry."""

from __future__ import annotations

import dataclasses
import re
from pathlib import Path

from agent_memory_blocks.base import dates
from agent_memory_blocks.transfer.formats import claude_memory
from agent_memory_blocks.transfer.items import ImportSource, ReadResults, Skipped, journal_entry

NAME = "daily-logs"


def _is_log(path: Path) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d(?!\d)", path.name) and dates.parse_time(path.name[:10]))


def detect(source: ImportSource) -> bool:
    """Whether at least half of the markdown files are named for a day."""
    files = source.markdown_files()
    return 2 * sum(map(_is_log, files)) >= len(files) > 0


def read(source: ImportSource) -> ReadResults:
    files = source.markdown_files()
    for item in source.documents(list(filter(_is_log, files))):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        body = re.sub(r"(?m)^<!--.*-->$\n?", "", parsed.body)
        if not body.strip():
            yield Skipped(source.name_of(path), "it is empty")
            continue
        day = path.name[:10]
        entry = journal_entry(source.name_of(path), f"Log of {path.stem}", body, dates.parse_time(day), ["log"])
        # It is stored as a day and not as an instant, so that it is the same day in every time zone.
        yield dataclasses.replace(entry, fields={**entry.fields, "created": day})
    for path in (path for path in files if not _is_log(path)):
        advice = "; import it by itself" if claude_memory.detect(ImportSource(path)) else ""
        yield Skipped(source.name_of(path), f"it is not named for a day{advice}")
    yield from source.other_files(files, "only markdown files are imported")
