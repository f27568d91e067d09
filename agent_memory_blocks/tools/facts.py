"""The tools that add and find single facts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import count, fold, join_first_few, one_line, quoted
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts, identity
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Edit, OverLimit
from agent_memory_blocks.search.kinds.block import BLOCK, fact_sources
from agent_memory_blocks.search.query import Query, any_project
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import AnyScope, BlockName, Label, NonBlankText, block_warnings
from agent_memory_blocks.tools.declaration import NonBlank, Result, Tool

Phrase = Annotated[NonBlank, Field(max_length=limits.QUERY_CHARS)]
FactLabel = Annotated[Label | None, Field(description="Default: human, or project when scope is project")]

# The tag of a journal entry that holds a fact for which its block had no room.
_OVERFLOW_TAG = "overflow"
# The share of their words that two facts must have in common to be reported as similar.
_SIMILARITY_THRESHOLD = 0.5
_MAX_HITS = 100
_MAX_CLOSEST_FACTS = 5


def block_for_facts(store: Store, label: str | None, scope: Scope | None, *, create: bool) -> Block:
    """The block that `remember` and `forget` work on. Without a label, it is the scope's `human` or `project` block."""
    blocks = store.blocks
    if label is not None:
        return blocks.find(label, scope, create_in="global" if create else None)
    scope = scope or blocks.scopes[0]
    return blocks.find("human" if scope == "global" else "project", scope)


class Remembered(Result, BlockName):
    """A fact that was remembered, and where it was stored."""

    fact: str
    stored: Literal["block", "journal", "already"]
    """`block` if the fact was added, `journal` if the block was full, and `already` if the block had the fact."""
    id: str | None = None
    """The id of the journal entry, if `stored` is `journal`."""
    similar: list[str] = Field(default_factory=list)
    """Up to three facts in the block that resemble the new fact, and that it may have made outdated."""
    under: list[str] = Field(default_factory=list)
    """The headings and the lead-in that the fact now stands under, since it is added at the block's end."""

    def summary(self) -> str:
        if self.stored == "journal":
            return f"{self.name} is full, so the fact is kept in the journal as {self.id}."
        if self.stored == "already":
            return f"{self.name} already has that."
        reply = f"Remembered in {self.name}."
        if self.under:
            reply += f" It stands under {quoted(' > '.join(self.under))}; move it if that changes its meaning."
        if self.similar:
            similar = join_first_few(map(quoted, self.similar))
            reply += f" It also has {similar}; if that is now outdated, forget or replace it."
        return reply


class MemoryRemember(Tool):
    """Save one lasting fact, so that every later conversation knows it."""

    command = "remember"
    effect = "adds"
    idempotent = True
    fact: Annotated[NonBlankText, Field(description="Short, and clear on its own")]
    scope: Annotated[Scope | None, Field(description="project if it is only true of this codebase")] = None
    label: FactLabel = None

    def run(self, store: Store) -> Remembered:
        try:
            return self.add_to_block(store)
        except OverLimit as over_limit:
            if not store.settings.journal.enabled:
                raise
            block = block_for_facts(store, self.label, self.scope, create=True)
            warning = f"To have it in every prompt, free {over_limit.excess:,} characters and remember it again."
            entry_id = _save_to_journal(store, self._text)
            return Remembered(
                scope=block.scope, label=block.label, fact=self._text, stored="journal", id=entry_id, warnings=[warning]
            )

    @property
    def _text(self) -> str:
        return _without_bullet(tidy(self.fact))

    def add_to_block(self, store: Store) -> Remembered:
        """Raises OverLimit if the block is full."""
        store.secrets.refuse(self.fact)  # before its lines are indented
        if not (text := self._text):
            raise Refused("memoryRemember: `fact` must not be empty.")
        bullet = f"- [{dates.day(dates.now())}] " + "\n  ".join(text.split("\n"))

        def add(current: Block) -> bytes | None:
            if identity.already_has(current.value, bullet):
                return current.data
            return current.edited(facts.appended(current.value, bullet))

        block = block_for_facts(store, self.label, self.scope, create=True)
        result = Remembered(scope=block.scope, label=block.label, fact=text, stored="block")
        change = store.writer.apply(block, Edit("remember", add))
        result.warnings = change.warnings
        if change.after.data == change.before.data:
            result.stored = "already"
        else:
            result.similar = _similar_facts(text, facts.statements(change.before.redacted_value))
            place = identity.place_at_end(change.before.redacted_value)
            result.under = [above.fact.text for above in place if above.is_label and re.search(r"\w", above.fact.text)]
        return result


def _without_bullet(fact: str) -> str:
    """A fact without the bullet and the stamp that it has in a block. A number, or another date, is part of it.

    So is the sign in `+ 2 hours` or `* matches all`.
    """
    if re.match(r"\s*[*+]\s+[a-z\d]", fact):
        return fact.strip()
    today = re.escape(dates.day(dates.now()))
    return re.sub(rf"^\s*(?:[-*+]\s+(?:\[\d{{4}}-\d\d-\d\d\]\s*)?|\[{today}\]\s*)", "", fact).strip()


def _save_to_journal(store: Store, text: str) -> str:
    """Save a fact that does not fit in its block as a journal entry, unless it is there already. Returns the id."""
    query = Query(tags=[_OVERFLOW_TAG], limit=limits.PAGE_ENTRIES)
    store.search(query)  # brings the index up to date first, so that the lock is not held during slow indexing
    with store.lock.held():
        title = one_line(text, 100)
        for hit in store.search(query).hits:
            if hit.title == title and store.journal.read(hit.id).body == text:
                return hit.id
        return store.journal.write(title, text, [_OVERFLOW_TAG])


def _similar_facts(text: str, others: Iterable[facts.Fact]) -> list[str]:
    """Up to three facts that share many of their words with `text`, closest first."""
    words = set(query_terms(text))
    similarity = {}
    for fact in others:
        other_words = set(query_terms(facts.strip_prefix(fact.own_text)))
        similarity[fact.own_text.strip()] = 2 * len(words & other_words) / max(1, len(words) + len(other_words))
    similar = (other for other in similarity if similarity[other] >= _SIMILARITY_THRESHOLD)
    return sorted(similar, key=lambda other: -similarity[other])[:3]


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
            for number, line in enumerate(block.redacted_value.split("\n"), 1)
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
