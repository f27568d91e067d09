"""Claude Code's memory folders, and memory-router's. Their files are notes as they stand."""

from __future__ import annotations

import re

from agent_memory_blocks.records import topics
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.transfer.formats.instructions import prose
from agent_memory_blocks.transfer.items import Found, ImportedItem, ImportSource, Skipped, changed

NAME = "claude-code"
_LIST = "MEMORY.md"
_POINTER = re.compile(r"\s*[-*+]\s*\**\[[^]]*\]\(<?(?:\./)?([^)>]+\.md)>?\)")
_LOOKED_AT = 20


def has_list(source: ImportSource) -> bool:
    return source.path.name == _LIST or (source.path / _LIST).is_file() or (source.path / "memory" / _LIST).is_file()


def detect(source: ImportSource) -> bool:
    items = source.documents(source.markdown_files()[:_LOOKED_AT])
    headers = (item[1].header for item in items if not isinstance(item, Skipped))
    return has_list(source) or any(header.has(key) for header in headers for key in ("name", "description"))


def read(source: ImportSource) -> Found:
    files = source.markdown_files()
    if (source.path / topics.FILE).is_file():
        yield Skipped(topics.FILE, "only memories are imported; copy it into the notes folder to keep its topics")
    for item in source.documents(files):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        if path.name != _LIST:
            header = parsed.header.source.replace("\r\n", "\n")
            body = parsed.body or parsed.header.text("description")
            yield ImportedItem("note", source.name_of(path), path.stem, body, changed(path), {}, "project", header)
            continue
        # A pointer to a file that is gone is all that is left of that memory.
        lines = (
            line
            for line in parsed.body.split("\n")
            if not ((to := _POINTER.match(line)) and path.parent / to[1] in files)
        )
        if any(facts.statements(body := document.tidy("\n".join(lines)))):
            yield from prose(path, body, "project")
