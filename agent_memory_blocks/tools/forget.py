"""The tool that removes facts from a block, or retracts a journal entry."""

from __future__ import annotations

import contextlib
import unicodedata
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.team_folder import TO_CHANGE_FOR_TEAM
from agent_memory_blocks.base.text import fold, join_first_few, one_line, quoted
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts, removal
from agent_memory_blocks.records.writer import Change, Edit
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.session import SESSION
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.facts import FactLabel, Phrase, block_for_facts
from agent_memory_blocks.tools.journal import Line

_MAX_SEARCH_HITS = 50


class Forgotten(Result):
    """The facts that were removed from a block, or the journal entry that was retracted."""

    removed: list[str]
    """Each removed fact or sentence, or the title of the retracted entry. In a dry run, what would be removed."""
    dry_run: bool
    scope: Scope | None = None
    label: str | None = None
    """With `scope`, the block that was searched. Both are None for a retraction."""
    id: str | None = None
    """The id of the journal entry, for a retraction."""
    partial: list[str] = Field(default_factory=list)
    """Facts that contain the text only in a longer word, a name in another case, or a heading. They were kept."""
    elsewhere: list[str] = Field(default_factory=list)
    """The other blocks, notes, journal entries and sessions that still mention the text."""
    is_deleted: bool = False
    """Whether the entry's file is gone, as that of a team's entry is if it was not committed."""

    def summary(self) -> str:
        removed = join_first_few(map(quoted, self.removed), 20)
        if self.id:
            if not removed:
                return f"{self.id} was already retracted."
            verb = "Would retract" if self.dry_run else "Retracted"
            outcome = "Its file is deleted." if self.is_deleted else "Its file stays, but no search finds it."
            return f"{verb} {self.id} {removed}. {outcome}"
        name = f"{self.scope}/{self.label}"
        verb = "Would remove" if self.dry_run else "Removed"
        lines = [
            f"{verb} from {name}: {removed}." if removed else f"Nothing removed: no fact in {name} has those words."
        ]
        if self.partial:
            kept = join_first_few(map(quoted, self.partial), 5)
            lines.append(f"Kept, as it is only part of a word or of a heading there, or another name or flag: {kept}.")
        if self.elsewhere:
            places = join_first_few(self.elsewhere)
            lines.append(f"It is still in: {places}. To forget it there, give that name as the label, or that id.")
        if self.scope != "team" and any(place.startswith(("team", "the team")) for place in self.elsewhere):
            lines.append(f"Some of that is the team's. {TO_CHANGE_FOR_TEAM}")
        if any(place.startswith("session ") for place in self.elsewhere):
            lines.append("Only the user can take it out of a session, with `agent-memory purge`.")
        return "\n".join(lines)


class MemoryForget(Tool):
    """Remove the sentences of a block that mention some text."""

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
            return self._remove_facts(store, self.text)
        if self.id and not self.text:
            return self._retract(store, self.id)
        raise Refused("memoryForget needs either `text`, which must not be empty, or `id`.")

    def _retract(self, store: Store, entry_id: str) -> Forgotten:
        if not store.settings.journal.enabled:
            raise Refused("The journal is switched off (journal.enabled in the settings), so `id` cannot be used.")
        journal = store.journal_with(entry_id)
        entry = journal.read(entry_id)
        if journal.team and self.scope != "team":
            raise Refused(f"Nothing was retracted: {entry.id} is the team's. {TO_CHANGE_FOR_TEAM}")
        if entry.retracts:
            raise Refused(f"{entry.id} is itself a retraction. The user can delete that file to bring the entry back.")
        _, retracted_by = store.successor_and_retraction(entry.id)
        if not retracted_by and not self.dry_run:
            journal.retract(entry.id)
        removed = [] if retracted_by else [entry.title]
        is_deleted = not journal.has(entry.id)
        return Forgotten(
            id=entry.id, removed=removed, dry_run=self.dry_run, is_deleted=is_deleted, warnings=journal.warnings
        )

    def _remove_facts(self, store: Store, text: str) -> Forgotten:
        if all(unicodedata.category(character)[0] in "PZ" for character in text):
            raise Refused("memoryForget: `text` is only punctuation. Give some words of the fact.")

        def remove_matches(block: Block) -> bytes | None:
            matching = removal.removals(block.value, block.redacted_value, text)
            return block.edited(removal.apply(block.value, matching)) if matching else block.data

        block = block_for_facts(store, self.label, self.scope, create=False)
        change = Change(block, block) if self.dry_run else store.writer.apply(block, Edit("forget", remove_matches))
        shown = change.before.redacted_value
        removed = removal.removals(change.before.value, shown, text)
        removed_lines = {line for each in removed for line in range(each.fact.start, each.fact.end)}
        kept = (fact.own_text for fact in facts.walk(facts.split(shown)) if fact.start not in removed_lines)
        return Forgotten(
            scope=block.scope,
            label=block.label,
            removed=[each.text for each in removed],
            partial=[fact for fact in kept if one_line(fold(text)) in one_line(fold(facts.strip_prefix(fact)))],
            elsewhere=list(_other_mentions(store, block, text)),
            dry_run=self.dry_run,
            warnings=change.warnings,
        )


def _ids_with_words(store: Store, kind: str, text: str) -> list[str]:
    """The ids of the newest items of this kind, in any project, that contain every word of the text."""
    query = Query(text, [kind], limit=_MAX_SEARCH_HITS, session=store.origin.session or "", with_lapsed=True)
    return store.engine.ids_with_all_words(query, store.index_sources(query.kinds))


def _other_mentions(store: Store, block: Block, text: str) -> Iterator[str]:
    """Name each place besides `block` that mentions the text.

    The facts have already been removed when this runs, so a search that fails must not fail the call.
    """
    blocks = store.blocks
    yield from (
        other.name
        for other in blocks.scan("all")[0]
        if other.path != block.path and facts.mentions(other.redacted_value, text)
    )
    for note in store.notes.scan()[0]:
        if facts.mentions(f"{note.title}\n{note.text}", text):
            yield f"the {'team ' * note.is_team}note {note.path}"
    if store.settings.journal.enabled and (store.paths.journal.is_dir() or store.team):
        with contextlib.suppress(Refused, OSError):
            for entry_id in _ids_with_words(store, JOURNAL, text):
                entry = (journal := store.journal_with(entry_id)).read(entry_id)
                if facts.mentions(f"{entry.title}\n{entry.body}", text):
                    yield f"{'team ' * bool(journal.team)}journal entry {entry.id}"
    if store.paths.sessions.is_dir():
        with contextlib.suppress(Refused, OSError):
            turn_ids = _ids_with_words(store, SESSION, text)
            yield from dict.fromkeys(f"session {turn_id.partition('#')[0]}" for turn_id in turn_ids)
