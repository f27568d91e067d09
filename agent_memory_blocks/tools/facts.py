"""The tools that add, remove and find single facts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import count, fold, one_line, quoted, some
from agent_memory_blocks.index.terms import query_terms
from agent_memory_blocks.memory import Store
from agent_memory_blocks.store import facts
from agent_memory_blocks.store.block import Block, Scope
from agent_memory_blocks.store.blocks import OverLimit
from agent_memory_blocks.store.document import tidy
from agent_memory_blocks.tools.blocks import AnyScope, BlockName, FilledText, Label, warnings_about
from agent_memory_blocks.tools.declaration import Filled, Result, Tool

Phrase = Annotated[Filled, Field(max_length=limits.QUERY_CHARS)]
FactLabel = Annotated[Label | None, Field(description="Default: human, or project when scope is project")]

_OVERFLOW_TAG = "overflow"
_NEAR_SHARE = 0.5
_MOST_HITS = 100


def _target(store: Store, label: str | None, scope: Scope | None, *, create: bool) -> Block:
    blocks = store.blocks
    if label is not None:
        return blocks.find(label, scope, create_in="global" if create else None)
    scope = scope or blocks.scopes[0]
    return blocks.find("human" if scope == "global" else "project", scope)


def _statements(block: Block) -> Iterator[facts.Fact]:
    return (fact for fact in facts.walk(facts.split(block.value)) if fact.kind not in ("heading", "frame"))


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

    effect = "adds"
    idempotent = True
    fact: Annotated[FilledText, Field(description="Short, and clear on its own")]
    scope: Annotated[Scope | None, Field(description="project if it is only true of this codebase")] = None
    label: FactLabel = None

    def run(self, store: Store) -> Remembered:
        text = facts.statement(tidy(self.fact)).strip()
        if not text:
            raise BadArguments("memoryRemember: `fact` must not be empty.")
        bullet = f"- [{datetime.now(UTC):%Y-%m-%d}] " + "\n  ".join(text.split("\n"))
        gist = facts.gist(text)

        def add(now: Block) -> bytes | None:
            if any(gist in (facts.gist(fact.text), facts.gist(fact.own_text)) for fact in _statements(now)):
                return now.data
            return now.edited(facts.appended(now.value, bullet))

        block = _target(store, self.label, self.scope, create=True)
        result = Remembered(scope=block.scope, label=block.label, fact=text, stored="block")
        try:
            change = store.blocks.edit(block, add)
        except OverLimit as full:
            if not store.settings.journal.enabled:
                raise
            result.stored, result.id = "journal", _keep_in_journal(store, text)
            result.warnings.append(
                f"To have it in every prompt, free {full.excess:,} characters and remember it again."
            )
            return result
        if change.after.data == change.before.data:
            result.stored = "already"
        else:
            result.similar = _similar(text, _statements(change.before))
        return result


def _keep_in_journal(store: Store, text: str) -> str:
    from agent_memory_blocks.search.query import Query  # numpy loads only for a search

    with store.lock.held():
        query = Query(tags=[_OVERFLOW_TAG], in_project=str(store.project.root).__eq__, limit=limits.PAGE_ENTRIES)
        title = one_line(text, 100)
        for hit in store.engine.search(query).hits:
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


class Forgotten(Result, BlockName):
    removed: list[str]
    partial: list[str]
    """Facts that have the text only inside a longer word. They were kept."""
    elsewhere: list[str]
    dry_run: bool

    def summary(self) -> str:
        verb = "Would remove" if self.dry_run else "Removed"
        lines = [f"{verb} from {self.name}: {some(map(quoted, self.removed), 20)}."]
        if not self.removed:
            lines = [f"Nothing removed: no fact in {self.name} has those words."]
        if self.partial:
            lines.append(f"Kept, as only part of a word matches: {some(map(quoted, self.partial), 5)}.")
        if self.elsewhere:
            lines.append(f"It is still in: {some(self.elsewhere)}.")
        return "\n".join(lines)


class MemoryForget(Tool):
    """Remove the facts of a block that mention some text."""

    effect = "changes"
    idempotent = True
    text: Annotated[Phrase, Field(description="Matched as whole words")]
    label: FactLabel = None
    scope: Scope | None = None
    dry_run: Annotated[bool, Field(description="Only show what would go")] = False

    def _matching(self, found: Iterable[facts.Fact]) -> Iterator[facts.Fact]:
        """The smallest facts that have the text: a child goes alone, a parent with its children."""
        for fact in found:
            if fact.kind in ("heading", "frame"):
                if one_line(fold(self.text)) == one_line(fold(fact.text)):
                    yield fact
            elif self._is_in(fact.own_text):
                yield fact
            elif children := list(self._matching(fact.children)):
                yield from children
            elif self._is_in(fact.text):
                yield fact

    def _is_in(self, text: str) -> bool:
        # The bullet and the date are ours, so they count only when they are quoted with the fact.
        quotes_prefix = facts.statement(self.text) not in ("", self.text.lstrip())
        return facts.mentions(text if quotes_prefix else facts.statement(text), self.text)

    def _without(self, block: Block) -> bytes | None:
        matching = list(self._matching(facts.split(block.value)))
        return block.edited(facts.without(block.value, matching)) if matching else block.data

    def run(self, store: Store) -> Forgotten:
        block = _target(store, self.label, self.scope, create=False)
        before = block if self.dry_run else store.blocks.edit(block, self._without).before
        removed = list(self._matching(facts.split(before.value)))
        gone = {line for fact in removed for line in range(fact.start, fact.end)}
        phrase = one_line(fold(self.text))
        kept = (fact for fact in _statements(before) if fact.start not in gone)
        others = [other for other in store.blocks.scan()[0] if other.path != block.path]
        return Forgotten(
            scope=block.scope,
            label=block.label,
            removed=[fact.text for fact in removed],
            partial=[fact.own_text for fact in kept if phrase in one_line(fold(facts.statement(fact.own_text)))],
            elsewhere=[other.name for other in others if facts.mentions(other.value, self.text)],
            dry_run=self.dry_run,
        )


class LineHit(BlockName):
    line: int
    """Counted from 1, in the block's value."""
    text: str


class BlockHits(Result):
    hits: list[LineHit]

    def summary(self) -> str:
        return "\n".join(f"{hit.name}:{hit.line}: {hit.text}" for hit in self.hits) or "No block has that text."


class MemorySearch(Tool):
    """Find text in the blocks, ignoring case."""

    effect = "reads"
    query: Phrase
    scope: AnyScope = "all"

    def run(self, store: Store) -> BlockHits:
        blocks, broken = store.blocks.scan(self.scope)
        phrase = fold(self.query.strip())
        hits = [
            LineHit(scope=block.scope, label=block.label, line=number, text=line)
            for block in blocks
            for number, line in enumerate(block.value.split("\n"), 1)
            if phrase in fold(line)
        ]
        warnings = warnings_about([], broken)
        if len(hits) > _MOST_HITS:
            warnings.append(f"{count(len(hits) - _MOST_HITS, 'more line')} matched; narrow the query.")
        return BlockHits(hits=hits[:_MOST_HITS], warnings=warnings)
