"""The tool that finds single facts, and what it shares with those that add and remove them."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.text import count, fold, one_line
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import lapse
from agent_memory_blocks.search.kinds.block import BLOCK, fact_sources
from agent_memory_blocks.search.query import Query, any_project
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import AnyScope, BlockName, Label, block_warnings
from agent_memory_blocks.tools.declaration import NonBlank, Result, Tool

Phrase = Annotated[NonBlank, Field(max_length=limits.QUERY_CHARS)]
FactLabel = Annotated[Label | None, Field(description="Default: human, or project when scope is project")]

_MAX_HITS = 100
_MAX_CLOSEST_FACTS = 5


def block_for_facts(store: Store, label: str | None, scope: Scope | None, *, create: bool) -> Block:
    """The block that `remember` and `forget` work on. Without a label, it is the scope's `human` or `project` block."""
    blocks = store.blocks
    if label is not None:
        return blocks.find(label, scope, create_in="global" if create else None)
    scope = scope or blocks.scopes[0]
    return blocks.find("human" if scope == "global" else "project", scope)


class LineHit(BlockName):
    """A line of a block that a search found."""

    line: int
    """The line number within the block's text, counted from 1."""
    text: str


class BlockHits(Result):
    """The lines that a search of the blocks found."""

    hits: list[LineHit]
    ranked: bool = False
    """True if no line contains the query, so that the hits are the closest facts instead."""

    def summary(self) -> str:
        lines = [f"{hit.name}:{hit.line}: {one_line(hit.text) if self.ranked else hit.text}" for hit in self.hits]
        if not lines:
            return "No block has that text."
        if self.ranked:
            lines.insert(0, "No block has that text. The closest facts:")
        return "\n".join(lines)


class MemorySearch(Tool):
    """Find text in the blocks, ignoring case; failing that, the closest facts."""

    command = "search"
    effect = "reads"
    query: Phrase
    scope: AnyScope = "all"

    def run(self, store: Store) -> BlockHits:
        blocks, broken = store.blocks.scan(self.scope)
        phrase = fold(self.query.strip())
        hits = [
            LineHit(scope=block.scope, label=block.label, line=number, text=line)
            for block in blocks
            for number, line in enumerate(lapse.with_lapsed_blank(block.redacted_value).split("\n"), 1)
            if phrase in fold(line)
        ]
        warnings = block_warnings([], broken)
        if not hits and any(block.value for block in blocks):
            return self._closest_facts(store, blocks, warnings)
        if len(hits) > _MAX_HITS:
            warnings.append(f"{count(len(hits) - _MAX_HITS, 'more line')} matched; narrow the query.")
        return BlockHits(hits=hits[:_MAX_HITS], warnings=warnings)

    def _closest_facts(self, store: Store, blocks: list[Block], warnings: list[str]) -> BlockHits:
        sources = fact_sources(store, blocks, self.scope)
        page = store.engine.search(Query(self.query.strip(), [BLOCK], limit=_MAX_CLOSEST_FACTS), sources, any_project)
        by_key = {key: fact for source in sources for key, fact in source.entries.items()}
        by_name = {block.name: block for block in blocks}
        hits = [
            LineHit(scope=by_name[fact.block].scope, label=by_name[fact.block].label, line=fact.line, text=fact.text)
            for hit in page.hits
            if (fact := by_key.get(hit.file))
        ]
        return BlockHits(hits=hits, ranked=True, warnings=warnings + page.warnings)
