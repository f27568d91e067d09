"""Letta's agent files. Only blocks are read: agents also carry messages and secrets."""

from __future__ import annotations

from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.transfer.items import Found, ImportedItem, ImportSource, Skipped, rows, text, texts, when

NAME = "letta-af"


def detect(source: ImportSource) -> bool:
    return (
        "core_memory" in source.json or "agents" in source.json or (source.path.suffix == ".af" and bool(source.json))
    )


def read(source: ImportSource) -> Found:
    whole = source.json
    agents = rows(whole, "agents") or [whole]
    owners = {block_id: text(agent, "name") for agent in agents[::-1] for block_id in texts(agent, "block_ids")}
    blocks = [(owners.get(text(block, "id"), ""), block) for block in rows(whole, "blocks")]
    blocks += [
        (text(a, "name"), block) for a in agents for key in ("core_memory", "memory_blocks") for block in rows(a, key)
    ]
    for owner, block in blocks:
        label, limit = text(block, "label", "name") or "block", block.get("limit")
        fields: dict[str, Value] = {
            "description": text(block, "description"),
            "read_only": block.get("read_only") is True,
        }
        fields |= {"limit": limit} if type(limit) is int and limit > 0 else {}
        origin = "/".join(filter(None, [owner, label]))
        yield ImportedItem(
            "block",
            origin,
            label.strip("/").removeprefix("system/"),
            text(block, "value"),
            when(block, "created_at"),
            fields,
        )
    if any(agent.get("messages") or agent.get("secrets") for agent in agents) or not blocks:
        yield Skipped("messages, tools and secrets", "only blocks are imported" if blocks else "the file has no blocks")
