"""The tool that removes facts from a block, or retracts a journal entry."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import fold, one_line, quoted, some
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.writer import Change, Edit
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.session import SESSION
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.facts import FactLabel, Phrase, fact_block
from agent_memory_blocks.tools.journal import Line

_MOST_ENTRIES = 50


class Forgotten(Result):
    removed: list[str]
    dry_run: bool
    scope: Scope | None = None
    label: str | None = None
    id: str | None = None
    partial: list[str] = Field(default_factory=list)
    """Facts that have the text only inside a longer word, and headings that have it. They were kept."""
    elsewhere: list[str] = Field(default_factory=list)

    def summary(self) -> str:
        removed, name = some(map(quoted, self.removed), 20), f"{self.scope}/{self.label}"
        if self.id:
            verb = "Would retract" if self.dry_run else "Retracted"
            return (
                f"{verb} {self.id} {removed}. Its file stays, but no search finds it."
                if removed
                else f"{self.id} was already retracted."
            )
        verb = "Would remove" if self.dry_run else "Removed"
        lines = [
            f"{verb} from {name}: {removed}." if removed else f"Nothing removed: no fact in {name} has those words."
        ]
        if self.partial:
            lines.append(
                f"Kept, as it is only part of a word or of a heading there: {some(map(quoted, self.partial), 5)}."
            )
        if self.elsewhere:
            lines.append(
                f"It is still in: {some(self.elsewhere)}. To forget it there, give that name as the label, or that id."
            )
        if any(place.startswith("session ") for place in self.elsewhere):
            lines.append("Only the user can take it out of a session, with `agent-memory purge`.")
        return "\n".join(lines)


class MemoryForget(Tool):
    """Remove the facts of a block that mention some text."""

    command = "forget"
    positional = "text"
    effect = "changes"
    idempotent = True
    text: Annotated[Phrase | None, Field(description="Matched as whole words")] = None
    label: FactLabel = None
    scope: Scope | None = None
    dry_run: Annotated[bool, Field(description="Only show what would go")] = False
    id: Annotated[Line | None, Field(description="In place of text: an entry to retract")] = None

    def run(self, store: Store) -> Forgotten:
        if self.text and not self.id:
            return self._forget(store, self.text)
        if self.id and not self.text:
            return self._retract(store, self.id)
        raise Refused("memoryForget needs either `text`, which must not be empty, or `id`.")

    def _retract(self, store: Store, entry_id: str) -> Forgotten:
        if not store.settings.journal.enabled:
            raise Refused("The journal is switched off (journal.enabled in the settings), so `id` cannot be used.")
        entry = store.journal.read(entry_id)
        if entry.retracts:
            raise Refused(f"{entry.id} is itself a retraction. The user can delete that file to bring the entry back.")
        _, marker = store.engine.replacements(entry.id)
        if not marker and not self.dry_run:
            store.journal.retract(entry.id)
        return Forgotten(id=entry.id, removed=[] if marker else [entry.title], dry_run=self.dry_run)

    def _forget(self, store: Store, text: str) -> Forgotten:
        def without(block: Block) -> bytes | None:
            matching = list(_matching(facts.split(block.value), text))
            return block.edited(facts.without(block.value, matching)) if matching else block.data

        block = fact_block(store, self.label, self.scope, create=False)
        change = Change(block, block) if self.dry_run else store.writer.apply(block, Edit("forget", without))
        removed = list(_matching(facts.split(change.before.value), text))
        gone = {line for fact in removed for line in range(fact.start, fact.end)}
        shown = change.before.shown
        kept = (fact.own_text for fact in facts.walk(facts.split(shown)) if fact.start not in gone)
        return Forgotten(
            scope=block.scope,
            label=block.label,
            removed=["\n".join(shown.split("\n")[fact.start : fact.end]) for fact in removed],
            partial=[fact for fact in kept if one_line(fold(text)) in one_line(fold(facts.statement(fact)))],
            elsewhere=list(_elsewhere(store, block, text)),
            dry_run=self.dry_run,
            warnings=change.warnings,
        )


def _has(fact: str, text: str) -> bool:
    # The bullet and the date are ours, so they count only when they are quoted with the fact.
    quotes_prefix = facts.statement(text) not in ("", text.lstrip())
    return facts.mentions(fact if quotes_prefix else facts.statement(fact), text)


def _matching(found: Iterable[facts.Fact], text: str) -> Iterator[facts.Fact]:
    """The smallest facts that have the text: a child goes alone, a parent with its children."""
    for fact in found:
        if fact.kind in ("heading", "frame"):
            if one_line(fold(text)) == one_line(fold(fact.text)):
                yield fact
        elif _has(fact.own_text, text):
            yield fact
        elif children := list(_matching(fact.children, text)):
            yield from children
        elif _has(fact.text, text):
            yield fact


def _ids_with_words(store: Store, kind: str, text: str) -> list[str]:
    query = Query(text, [kind], limit=_MOST_ENTRIES, session=store.origin.session or "")
    return store.engine.with_all_words(query, store.index_sources(query.kinds))


def _elsewhere(store: Store, block: Block, text: str) -> Iterator[str]:
    """The facts are already gone, so nothing here may fail the call."""
    blocks = store.blocks
    yield from (
        other.name for other in blocks.scan()[0] if other.path != block.path and facts.mentions(other.shown, text)
    )
    for note in store.notes.scan()[0]:
        if facts.mentions(f"{note.title}\n{note.text}", text):
            yield f"the note {note.path}"
    if store.settings.journal.enabled and store.paths.journal.is_dir():
        with contextlib.suppress(Refused, OSError):
            for entry in map(store.journal.read, _ids_with_words(store, JOURNAL, text)):
                if facts.mentions(f"{entry.title}\n{entry.body}", text):
                    yield f"journal entry {entry.id}"
    if store.paths.sessions.is_dir():
        with contextlib.suppress(Refused, OSError):
            turns = _ids_with_words(store, SESSION, text)
            yield from dict.fromkeys(f"session {turn.partition('#')[0]}" for turn in turns)
