"""The facts of blocks: one item for each fact, so that one ranking covers them with everything else."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.records.past import Span, block_spans
from agent_memory_blocks.records.team import facts as team_facts
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import ListSource
from agent_memory_blocks.search.kinds.kind import FullText, Kind, Past, StoreView
from agent_memory_blocks.search.query import Hit

BLOCK = "block"


class BlockFact(NamedTuple):
    block: str
    """The block's name, such as `global/human`."""
    text: str
    line: int
    """The line of the block's value on which the fact starts, counted from 1."""


def _facts_by_hash(name: str, value: str) -> dict[str, BlockFact]:
    """The facts of a block, keyed by a hash of their content. If two facts are equal, the first is kept."""
    block_facts = [BlockFact(name, facts.strip_prefix(fact.text), fact.start + 1) for fact in facts.top_level(value)]
    return {short_hash(repr((name, fact.text))): fact for fact in reversed(block_facts)}


@functools.lru_cache(maxsize=64)
def _cached_parser(path: Path) -> Callable[[str, str], dict[str, BlockFact]]:
    """`_facts_by_hash` with a cache of its own for one block file.

    The cache holds only the block's latest version, or a server's memory would fill up with old versions.
    """
    return functools.lru_cache(maxsize=1)(_facts_by_hash)


def _item(fact: BlockFact) -> Item:
    units, chunks = passages.cut("", fact.text)
    return Item(id=fact.block, title=fact.block, units=units, chunks=chunks)


def _past_item(entry: tuple[str, Span[str]]) -> Item:
    block, span = entry
    return _item(BlockFact(block, span.what, 0))._replace(created=span.start, until=span.end)


def fact_sources(store: StoreView, blocks: Sequence[Block], scope: str = "all") -> list[ListSource]:
    """One source for each scope that `scope` covers. `blocks` are all the blocks of those scopes."""
    sources = []
    for block_scope in store.blocks.select_scopes(scope):
        entries: dict[str, BlockFact] = {}
        for block in reversed(blocks):
            if block.scope == block_scope:
                parse = _cached_parser(block.path)
                entries |= parse(block.name, lapse.with_lapsed_blank(block.redacted_value))
        sources.append(ListSource(BLOCK, store.blocks.block_folder(block_scope), entries, _item))
    return sources


class BlockKind(Kind):
    name = BLOCK
    has_date = False
    has_title = False
    is_recalled = False  # the blocks are in the prompt already

    def sources(self, store: StoreView) -> list[ListSource]:
        return fact_sources(store, store.blocks.scan("all")[0])

    def full_text(self, store: StoreView, hit: Hit) -> FullText:
        return FullText("", "", is_local=not hit.id.startswith("global/"))

    def team_file(self, team: TeamFolder, hit: Hit) -> Path | None:
        start = hit.snippet.strip("… ")[:60]
        stored = team_facts.read(team, team.facts / f"{hit.id.partition('/')[2]}.md").facts
        return next((fact.file.path for fact in stored if start in one_line(fact.part.text)), None)

    def past(self, store: StoreView) -> Past:
        blocks = store.blocks
        sources = []
        for scope in blocks.all_scopes:
            entries = {short_hash(repr(entry)): entry for entry in block_spans(blocks, scope)}
            sources.append(ListSource(BLOCK, blocks.folder(scope) / "past", entries, _past_item))
        return Past(sources)
