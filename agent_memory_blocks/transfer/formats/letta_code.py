"""Read Letta Code's memory folders.

The files that were always in the prompt become blocks. Those are the ones under `system/`, and in the newer layout,
which has a `MEMORY.md`, the ones at the root. The rest were read on demand, and become notes.
"""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.transfer.formats.claude_memory import INDEX_FILE, without_index_links
from agent_memory_blocks.transfer.items import ImportedItem, ImportSource, ReadResults, Skipped, modified_time

NAME = "letta-code"
_ROOTS = ("", "memory", "memory/memory")
_USUAL_BLOCKS = ("persona.md", "human.md", "system/persona.md", "system/human.md")


def has_index(source: ImportSource) -> bool:
    """Whether this is Letta Code's `MEMORY.md`. Claude Code has one too, beside notes that each have a type."""
    for root in (source.path / name for name in _ROOTS):
        if (root / INDEX_FILE).is_file():
            items = source.documents([root / name for name in _USUAL_BLOCKS if (root / name).is_file()])
            headers = [item[1].header for item in items if not isinstance(item, Skipped)]
            is_lettas = any(not (header.has("type") or header.has("metadata")) for header in headers)
            return is_lettas or ".letta" in Path(os.path.abspath(root)).parts
    return False


def detect(source: ImportSource) -> bool:
    return any((source.path / root / "system").is_dir() for root in _ROOTS) or has_index(source)


def read(source: ImportSource) -> ReadResults:
    files, has_root_blocks = source.markdown_files(), has_index(source)
    for item in source.documents(files):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        name = source.name_of(path).removeprefix("memory/").removeprefix("memory/")[:-3]
        body = without_index_links(path, parsed.body, files) if path.name == INDEX_FILE else parsed.body
        fields: dict[str, Value] = {"description": parsed.header.text("description")}
        if name.startswith("skills/"):
            yield Skipped(source.name_of(path), "it is a skill, not a memory")
        elif parsed.body and not body:
            yield Skipped(source.name_of(path), "it only lists other files")
        elif name.startswith("system/") or (has_root_blocks and "/" not in name):
            fields |= {
                "read_only": parsed.header.flag("read_only", when_unclear=True),
                "limit": parsed.header.number("limit") or 0,
            }
            yield ImportedItem("block", name, name.removeprefix("system/"), body, modified_time(path), fields)
        else:
            yield ImportedItem("note", name, name, body, modified_time(path), fields | {"type": "reference"})
    yield from source.other_files(files, "only markdown files are imported")
