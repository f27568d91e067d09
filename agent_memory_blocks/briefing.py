"""Gather what the guidance is made from: the tools on offer, the blocks and the settings."""

from __future__ import annotations

import functools
import itertools

from agent_memory_blocks.context.standing import BlockView, Briefing
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry


def _fact_ends(value: str) -> list[int]:
    line_ends = list(itertools.accumulate(len(line) + 1 for line in value.split("\n")))
    return [line_ends[fact.end - 1] - 1 for fact in facts.split(value) if fact.kind not in ("heading", "frame")]


def features(store: Store) -> frozenset[str]:
    tools = frozenset(registry.offered(store.settings))
    return tools | {"global"} if tools and "global" in store.blocks.scopes else tools


def brief(store: Store) -> Briefing:
    settings = store.settings
    blocks, broken = store.blocks.scan()
    return Briefing(
        features=features(store),
        blocks=[
            BlockView(
                b.name, b.shown_description, b.limit, b.read_only, b.shown, functools.partial(_fact_ends, b.shown)
            )
            for b in blocks
        ],
        problems=lambda: [*(file.message for file in broken), *store.settings_warnings, *store.unreadable_files()],
        tags=[f"{tag.name} ({tag.description})" if tag.description else tag.name for tag in settings.journal.tags],
        max_chars=settings.context.max_chars,
    )
