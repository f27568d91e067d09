"""The tools that add and find single facts."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import count, fold, one_line, quoted, some
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Edit, OverLimit
from agent_memory_blocks.search.kinds.block import BLOCK, fact_sources
from agent_memory_blocks.search.query import Query, any_project
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import AnyScope, BlockName, FilledText, Label, warnings_about
from agent_memory_blocks.tools.declaration import Filled, Result, Tool

Phrase = Annotated[Filled, Field(max_length=limits.QUERY_CHARS)]
FactLabel = Annotated[Label | None, Field(description="Default: human, or project when scope is project")]

_OVERFLOW_TAG = "overflow"
_NEAR_SHARE = 0.5
_MOST_HITS = 100
_MOST_CLOSE = 5


def fact_block(store: Store, label: str | None, scope: Scope | None, *, create: bool) -> Block:
    blocks = store.blocks
    if label is not None:
        return blocks.find(label, scope, create_in="global" if create else None)
    scope = scope or blocks.scopes[0]
    return blocks.find("human" if scope == "global" else "project", scope)


class Remembered(Result, BlockName):
    fact: str
    stored: Literal["block", "journal", "already"]
    """`journal` when the block was full; `already` when it had the fact."""
    id: str | None = None
    similar: list[str] = Field(default_factory=list)

    def summary(self) -> str:
        if self.stored == "journal":
            return f"{self.name} is full, so the fact is kept in the journal as {self.id}."
        if self.stored == "already":
            return f"{self.name} already has that."
        if not self.similar:
            return f"Remembered in {self.name}."
        similar = some(map(quoted, self.similar))
        return f"Remembered in {self.name}. It also has {similar}; if that is now outdated, forget or replace it."


class MemoryRemember(Tool):
    """Save one lasting fact, so that every later conversation knows it."""

    command = "remember"
    effect = "adds"
    idempotent = True
    fact: Annotated[FilledText, Field(description="Short, and clear on its own")]
    scope: Annotated[Scope | None, Field(description="project if it is only true of this codebase")] = None
    label: FactLabel = None

    def run(self, store: Store) -> Remembered:
        text = facts.statement(tidy(self.fact)).strip()
        if not text:
            raise Refused("memoryRemember: `fact` must not be empty.")
        bullet = f"- [{datetime.now(UTC):%Y-%m-%d}] " + "\n  ".join(text.split("\n"))
        gist = facts.gist(text)

        def add(now: Block) -> bytes | None:
            if any(gist in (facts.gist(fact.text), facts.gist(fact.own_text)) for fact in facts.statements(now.value)):
                return now.data
            return now.edited(facts.appended(now.value, bullet))

        block = fact_block(store, self.label, self.scope, create=True)
        result = Remembered(scope=block.scope, label=block.label, fact=text, stored="block")
        try:
            change = store.writer.apply(block, Edit("remember", add))
        except OverLimit as full:
            if not store.settings.journal.enabled:
                raise
            result.stored, result.id = "journal", _keep_in_journal(store, text)
            result.warnings.append(
                f"To have it in every prompt, free {full.excess:,} characters and remember it again."
            )
            return result
        result.warnings = change.warnings
        if change.after.data == change.before.data:
            result.stored = "already"
        else:
            result.similar = _similar(text, facts.statements(change.before.shown))
        return result


def _keep_in_journal(store: Store, text: str) -> str:
    query = Query(tags=[_OVERFLOW_TAG], limit=limits.PAGE_ENTRIES)
    store.search(query)  # any long indexing is done before other writers are held up
    with store.lock.held():
        title = one_line(text, 100)
        for hit in store.search(query).hits:
            if hit.title == title and store.journal.read(hit.id).body == text:
                return hit.id
        return store.journal.write(title, text, [_OVERFLOW_TAG])


def _similar(text: str, others: Iterable[facts.Fact]) -> list[str]:
    """The facts that share most of their words with `text`, closest first."""
    words = set(query_terms(text))
    shares = {}
    for fact in others:
        theirs = set(query_terms(facts.statement(fact.own_text)))
        shares[fact.own_text.strip()] = 2 * len(words & theirs) / max(1, len(words) + len(theirs))
    return sorted((other for other in shares if shares[other] >= _NEAR_SHARE), key=lambda other: -shares[other])[:3]


class LineHit(BlockName):
    line: int
    """Counted from 1, in the block's value."""
    text: str


class BlockHits(Result):
    hits: list[LineHit]
    ranked: bool = False
    """No line has the text, and these are the closest facts."""

    def summary(self) -> str:
        lines = [f"{hit.name}:{hit.line}: {one_line(hit.text) if self.ranked else hit.text}" for hit in self.hits]
        if lines and not self.ranked:
            return "\n".join(lines)
        return "\n".join(["No block has that text." + " The closest facts:" * bool(lines), *lines])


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
            for number, line in enumerate(block.shown.split("\n"), 1)
            if phrase in fold(line)
        ]
        warnings = warnings_about([], broken)
        if not hits and any(block.value for block in blocks):
            return self._closest(store, blocks, warnings)
        if len(hits) > _MOST_HITS:
            warnings.append(f"{count(len(hits) - _MOST_HITS, 'more line')} matched; narrow the query.")
        return BlockHits(hits=hits[:_MOST_HITS], warnings=warnings)

    def _closest(self, store: Store, blocks: list[Block], warnings: list[str]) -> BlockHits:
        sources = fact_sources(store, blocks, self.scope)
        page = store.engine.search(Query(self.query.strip(), [BLOCK], limit=_MOST_CLOSE), sources, any_project)
        by_key = {key: fact for source in sources for key, fact in source.entries.items()}
        by_name = {block.name: block for block in blocks}
        hits = [
            LineHit(scope=by_name[fact.block].scope, label=by_name[fact.block].label, line=fact.line, text=fact.text)
            for hit in page.hits
            if (fact := by_key.get(hit.file))
        ]
        return BlockHits(hits=hits, ranked=True, warnings=warnings + page.warnings)
