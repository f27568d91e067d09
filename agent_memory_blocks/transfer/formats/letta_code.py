"""Read Letta Code's memory folders.

Files under `system/` were always in the prompt, so they become blocks. The rest were read on demand, and become notes.
"""

from __future__ import annotations

from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.transfer.items import ImportedItem, ImportSource, ReadResults, Skipped, modified_time

NAME = "letta-code"


def detect(source: ImportSource) -> bool:
    return any((source.path / folder).is_dir() for folder in ("system", "memory/system", "memory/memory/system"))


def read(source: ImportSource) -> ReadResults:
    for item in source.documents(source.markdown_files()):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        name = source.name_of(path).removeprefix("memory/").removeprefix("memory/")[:-3]
        fields: dict[str, Value] = {"description": parsed.header.text("description")}
        if name.startswith("skills/"):
            yield Skipped(source.name_of(path), "it is a skill, not a memory")
        elif name.startswith("system/"):
            fields |= {
                "read_only": parsed.header.flag("read_only", when_unclear=True),
                "limit": parsed.header.number("limit") or 0,
            }
            yield ImportedItem("block", name, name.removeprefix("system/"), parsed.body, modified_time(path), fields)
        else:
            yield ImportedItem("note", name, name, parsed.body, modified_time(path), fields | {"type": "reference"})
