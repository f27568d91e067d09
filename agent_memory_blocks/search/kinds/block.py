"""The facts of blocks: one item for each fact, so that one ranking covers them with everything else."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import ListSource
from agent_memory_blocks.search.kinds.kind import Kind, StoreView

BLOCK = "block"


class BlockFact(NamedTuple):
    block: str
    """The block's name, such as `global/human`."""
    text: str
    line: int
    """Counted from 1, in the block's value."""


def _facts(name: str, value: str) -> dict[str, BlockFact]:
    """By a hash of their content. Of two equal facts, the first is kept."""
    found = [
        BlockFact(name, facts.statement(fact.text), fact.start + 1)
        for fact in facts.split(value)
        if fact.kind not in ("heading", "frame")
    ]
    return {short_hash(repr((name, fact.text))): fact for fact in reversed(found)}


@functools.lru_cache(maxsize=64)
def _cached_facts(path: Path) -> Callable[[str, str], dict[str, BlockFact]]:
    """Only the latest version of each block is cached, or a server would fill up with old ones."""
    return functools.lru_cache(maxsize=1)(_facts)


def _item(fact: BlockFact) -> Item:
    units, chunks = passages.cut("", fact.text)
    return Item(id=fact.block, title=fact.block, units=units, chunks=chunks)


def fact_sources(store: StoreView, blocks: Sequence[Block], scope: str = "all") -> list[ListSource]:
    """One source for each scope that `scope` covers. `blocks` are all the blocks of those scopes."""
    sources = []
    for each in store.blocks.chosen(scope):
        entries: dict[str, BlockFact] = {}
        for block in reversed(blocks):
            if block.scope == each:
                entries |= _cached_facts(block.path)(block.name, block.shown)
        sources.append(ListSource(BLOCK, store.blocks.folder(each), entries, _item))
    return sources


class BlockKind(Kind):
    name = BLOCK
    has_date = False
    has_title = False
    is_recalled = False  # the blocks are in the prompt already

    def sources(self, store: StoreView) -> list[ListSource]:
        return fact_sources(store, store.blocks.scan()[0])
