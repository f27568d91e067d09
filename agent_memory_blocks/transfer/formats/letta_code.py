"""Letta Code's memory folders. What is under `system/` was always in the prompt, and the rest was read on demand."""

from __future__ import annotations

from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.transfer.items import Found, ImportedItem, ImportSource, Skipped, changed

NAME = "letta-code"


def detect(source: ImportSource) -> bool:
    return any((source.path / inner).is_dir() for inner in ("system", "memory/system", "memory/memory/system"))


def read(source: ImportSource) -> Found:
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
            yield ImportedItem("block", name, name.removeprefix("system/"), parsed.body, changed(path), fields)
        else:
            yield ImportedItem("note", name, name, parsed.body, changed(path), fields | {"type": "reference"})
