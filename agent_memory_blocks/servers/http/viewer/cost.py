"""The standing context, and what memory costs in each prompt."""

from __future__ import annotations

import json

from agent_memory_blocks.briefing import build_briefing
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, new_router
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.schemas import tool_definition

router = new_router()
# A rough rule that holds for English and for code. Counting bytes keeps it near for other scripts too.
_BYTES_PER_TOKEN = 4


def _size(text: str) -> Json:
    return {"chars": len(text), "tokens": -(-len(text.encode("utf-8", "replace")) // _BYTES_PER_TOKEN)}


@router.get("/seen")
def seen(store: RequestedStore) -> Json:
    """The standing context, and what each part of a request costs."""
    briefing, settings = build_briefing(store), store.settings
    context = briefing.standing()
    tools = [tool_definition(tool, "anthropic") for tool in registry.offered(settings).values()]
    blocks: list[Json] = [{"name": block.name} | _size(block.full_text) for block in briefing.blocks if block.value]
    # The rest is the guidance, and the headings of empty blocks. It is not known if blocks are cut.
    whole = _size(context)
    rest = {unit: size - sum(block[unit] for block in blocks) for unit, size in whole.items()}
    return {
        "context": context,
        "standing": whole | {"limit": settings.context.max_chars},
        "guidance": rest if rest["tokens"] > 0 else _size(briefing.rules()),
        "blocks": sorted(blocks, key=lambda block: -block["tokens"]),
        "cut": briefing.cut_blocks(),
        "tools": _size(json.dumps(tools, separators=(",", ":"))) | {"count": len(tools)},
        "recall": _size(" " * settings.recall.max_chars * settings.recall.enabled),
    }
