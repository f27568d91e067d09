"""Read the blocks in Letta's agent files. The messages and secrets that these files also carry are not imported."""

from __future__ import annotations

from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.transfer.items import (
    ImportedItem,
    ImportSource,
    ReadResults,
    Skipped,
    first_text,
    first_time,
    other_sections,
    rows_at,
    text_list,
)

NAME = "letta-af"
_BLOCK_KEYS = ("core_memory", "memory_blocks")
_NOT_MEMORY = ("messages", "tools", "secrets")


def detect(source: ImportSource) -> bool:
    return (
        "core_memory" in source.json or "agents" in source.json or (source.path.suffix == ".af" and bool(source.json))
    )


def read(source: ImportSource) -> ReadResults:
    export = source.json
    agents = rows_at(export, "agents") or [export]
    # Reversed, so that a block that several agents share is credited to the first of them.
    owners = {
        block_id: first_text(agent, "name") for agent in agents[::-1] for block_id in text_list(agent, "block_ids")
    }
    blocks = [(owners.get(first_text(block, "id"), ""), block) for block in rows_at(export, "blocks")]
    blocks += [
        (first_text(agent, "name"), block) for agent in agents for key in _BLOCK_KEYS for block in rows_at(agent, key)
    ]
    for owner, block in blocks:
        label = first_text(block, "label", "name") or "block"
        limit = block.get("limit")
        fields: dict[str, Value] = {
            "description": first_text(block, "description"),
            "read_only": block.get("read_only") is True,
        }
        if type(limit) is int and limit > 0:
            fields["limit"] = limit
        origin = "/".join(filter(None, [owner, label]))
        yield ImportedItem(
            "block",
            origin,
            label.strip("/").removeprefix("system/"),
            first_text(block, "value"),
            first_time(block, "created_at"),
            fields,
        )
    if any(holder.get(key) for holder in (export, *agents) for key in _NOT_MEMORY) or not blocks:
        yield Skipped("messages, tools and secrets", "only blocks are imported" if blocks else "the file has no blocks")
    if any(first_text(agent, "system") for agent in agents):
        yield Skipped("the system prompt", "only blocks are imported")
    lists = {key: value for key, value in export.items() if isinstance(value, list)}
    yield from other_sections(lists, ("agents", "blocks", *_BLOCK_KEYS, *_NOT_MEMORY), "only blocks are imported")
