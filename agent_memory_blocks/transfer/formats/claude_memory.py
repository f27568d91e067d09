"""Read the memory folders of Claude Code and memory-router. Their files are already in our format for notes."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path

from agent_memory_blocks.records import topics
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.transfer.formats.instructions import instruction_items
from agent_memory_blocks.transfer.items import ImportedItem, ImportSource, ReadResults, Skipped, modified_time

NAME = "claude-code"
INDEX_FILE = "MEMORY.md"
# A line of the index, such as `- [Title](file.md)`. The group is the file's name.
_INDEX_LINK = re.compile(r"\s*[-*+]\s*\**\[[^]]*\]\(<?(?:\./)?([^)>]+\.md)>?\)")
_MAX_FILES_TO_DETECT = 20


def _has_index(source: ImportSource) -> bool:
    return (
        source.path.name == INDEX_FILE
        or (source.path / INDEX_FILE).is_file()
        or (source.path / "memory" / INDEX_FILE).is_file()
    )


def detect(source: ImportSource) -> bool:
    items = source.documents(source.markdown_files()[:_MAX_FILES_TO_DETECT])
    headers = (item[1].header for item in items if not isinstance(item, Skipped))
    return _has_index(source) or any(header.has(key) for header in headers for key in ("name", "description"))


def without_index_links(index: Path, body: str, files: Collection[Path]) -> str:
    """What an index says besides its links to `files`, or an empty string if that is nothing.

    A link to a missing file stays: it is all that is left of that memory.
    """
    lines = (
        line for line in body.split("\n") if not ((link := _INDEX_LINK.match(line)) and index.parent / link[1] in files)
    )
    rest = document.tidy("\n".join(lines))
    return rest if any(facts.statements(rest)) else ""


def read(source: ImportSource) -> ReadResults:
    files = source.markdown_files()
    if (source.path / topics.FILE).is_file():
        yield Skipped(topics.FILE, "only memories are imported; copy it into the notes folder to keep its topics")
    for item in source.documents(files):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        if path.name != INDEX_FILE:
            header = parsed.header.source.replace("\r\n", "\n")
            body = parsed.body or parsed.header.text("description")
            yield ImportedItem(
                "note", source.name_of(path), path.stem, body, modified_time(path), {}, "project", header
            )
            continue
        if body := without_index_links(path, parsed.body, files):
            yield from instruction_items(path, body, "project")
    yield from source.other_files([*files, source.path / topics.FILE], "only markdown files are imported")
