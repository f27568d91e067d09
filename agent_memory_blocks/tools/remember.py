"""The tool that adds a single fact to a block, perhaps in place of another."""

from __future__ import annotations

import re
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import join_first_few, one_line, quoted
from agent_memory_blocks.changes.replace import (
    Replaced,
    fact_to_replace,
    in_place_of,
    labels_of,
    own_text,
    statement_key,
)
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts, identity, lapse, removal
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.markdown.removal import Removal
from agent_memory_blocks.records.team.personal import PATHS_REWRITTEN, without_own_paths
from agent_memory_blocks.records.writer import Change, Edit, OverLimit
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockName, NonBlankText
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.facts import FactLabel, Phrase, block_for_facts
from agent_memory_blocks.tools.outdated import Outdated, find_outdated, scope_warnings, with_outdated
from agent_memory_blocks.tools.times import Until, end_of, validity_notice

# The tag of a journal entry that holds a fact for which its block had no room.
_OVERFLOW_TAG = "overflow"
_HOW_TO_MOVE = 'call memoryRemember again with scope "project" and `replaces` set to the same text'


class Remembered(Result, BlockName):
    """A fact that was remembered, and where it was stored."""

    fact: str
    stored: Literal["block", "journal", "already"]
    """`block` if the fact was added, `journal` if the block was full, and `already` if the block had the fact."""
    id: str | None = None
    """The id of the journal entry, if `stored` is `journal`."""
    until: str | None = None
    """The last day or moment at which the fact holds."""
    outdated: list[Outdated] = Field(default_factory=list)
    """Up to three stored facts that the new one may have made outdated."""
    similar: list[str] = Field(default_factory=list)
    """The texts of those that are in blocks."""
    replaced: list[str] = Field(default_factory=list)
    """What `replaces` removed: the fact and each of its copies, after the name of its block."""
    under: list[str] = Field(default_factory=list)
    """The headings and the lead-in that the fact now stands under, if it was added at the block's end."""

    def summary(self) -> str:
        if self.stored == "journal":
            reply = f"{self.name} is full, so the fact is kept in the journal as {self.id}."
        elif self.stored == "already":
            reply = f"{self.name} already has that."
        else:
            reply = f"Remembered in {self.name}."
        reply += validity_notice(self.until)
        if self.replaced:
            reply += f" Removed {join_first_few(map(quoted, self.replaced), 5)}."
        if self.under:
            reply += f" It stands under {quoted(' > '.join(self.under))}; move it if that changes its meaning."
        return with_outdated(reply, self.outdated, self.scope, self.until)


class MemoryRemember(Tool):
    """Save one lasting fact, so that every later conversation knows it."""

    command = "remember"
    effect = "adds"
    idempotent = True
    fact: Annotated[NonBlankText, Field(description="Short, and clear on its own")]
    scope: Annotated[
        Scope | None, Field(description="project if it is only true of this codebase; team only if asked to share")
    ] = None
    label: FactLabel = None
    until: Until = None
    replaces: Annotated[Phrase | None, Field(description="Text of the fact that it outdates")] = None

    def run(self, store: Store) -> Remembered:
        try:
            result = self.add_to_block(store)
        except OverLimit as over_limit:
            if self.replaces or not store.settings.journal.enabled:
                raise
            result = self._add_to_journal(store, over_limit.excess)
        if result.stored != "journal":
            result.warnings += scope_warnings(store, result.scope, result.fact, _HOW_TO_MOVE)
        if not validity.has_lapsed(result.until or ""):
            key = statement_key(result.fact)
            result.outdated = find_outdated(
                store, result.fact, is_new=lambda stored: stored.id == result.id or statement_key(stored.text) == key
            )
            result.similar = [each.text for each in result.outdated if each.kind == "block"]
        return result

    @property
    def _marker_time(self) -> str:
        """The time in a marker on the fact's first line. One further down belongs to a nested bullet."""
        return lapse.until_of(tidy(self.fact).partition("\n")[0])

    @property
    def _text(self) -> str:
        first_line, newline, rest = tidy(self.fact).partition("\n")
        return _without_bullet(lapse.without_marker(first_line) + newline + rest)

    @property
    def _until(self) -> str | None:
        return self.until or (validity.written(self._marker_time) if self._marker_time else None)

    @property
    def _bullet(self) -> str:
        bullet = f"- [{dates.day(dates.now())}] " + "\n  ".join(self._text.split("\n"))
        return lapse.marked(bullet, end_of(self._until))

    def add_to_block(self, store: Store) -> Remembered:
        """Raises OverLimit if the block is full."""
        store.secrets.refuse(self.fact)  # before its lines are indented
        if not self._text:
            raise Refused("memoryRemember: `fact` must not be empty.")
        if self.scope == "team" and (fact := without_own_paths(self.fact, store.project)) != self.fact:
            result = self.model_copy(update={"fact": fact}).add_to_block(store)
            result.warnings.append(PATHS_REWRITTEN)
            return result
        if self.replaces:
            return self._replace(store, fact_to_replace(store, self.replaces, self.scope))
        block = block_for_facts(store, self.label, self.scope, create=True)
        return self._result(store.writer.apply(block, Edit("remember", self._added)))

    def _added(self, block: Block) -> bytes | None:
        value, bullet = block.value, self._bullet
        if not identity.already_has(lapse.without_marker(lapse.without_lapsed(value)), lapse.without_marker(bullet)):
            is_known = validity.has_lapsed(self._until or "") and identity.already_has(value, bullet)
            # In a team's block it must not fall under a heading that somebody else has put last. It is sorted by time.
            longer = f"{bullet}\n\n{value}" if block.scope == "team" else facts.appended(value, bullet)
            return block.data if is_known else block.edited(longer)
        if self._until is not None and (known := _same_facts(value, self._text)):
            return block.edited(
                facts.without(value, [], {known[-1]: lapse.marked(known[-1].text, end_of(self._until))})
            )
        return block.data

    def _result(self, change: Change) -> Remembered:
        block, before, after = change.after, change.before.value, change.after.value
        same = _same_facts(after, self._text)
        result = Remembered(
            scope=block.scope,
            label=block.label,
            fact=self._text,
            stored="already" if before == after else "block",
            until=(lapse.ends(after).get(same[-1]) if same else end_of(self._until)) or None,
            warnings=change.warnings + [f"{block.name}: {each}." for each in block.warnings if each.kind == "until"],
        )
        if after.startswith(before) and after != before:
            place = identity.place_at_end(change.before.redacted_value)
            result.under = [above.fact.text for above in place if above.is_label and re.search(r"\w", above.fact.text)]
        return result

    def _replace(self, store: Store, old: Replaced) -> Remembered:
        """Unless it is sent elsewhere, the fact goes to the block of the one that it replaces."""
        is_sent_elsewhere = self.label is not None or self.scope not in (None, old.blocks[0].scope)
        block = block_for_facts(store, self.label, self.scope, create=True) if is_sent_elsewhere else old.blocks[0]
        removals = [(old, other) for other in old.blocks if other.path != block.path]
        if not is_sent_elsewhere and self.scope is None and block.scope == "project":
            removals += self._first_attempt(store)
        for fact, other in removals:  # nothing is saved if one of these would be refused
            store.writer.plan(other, Edit("replace", fact.removed_from))
        is_there = old.key != statement_key(self._text) and any(each.path == block.path for each in old.blocks)
        change = store.writer.apply(block, Edit("remember", partial(self._in_place, old) if is_there else self._added))
        result = self._result(change)
        changes = [(old, change)] if is_there else []
        changes += [(fact, store.writer.apply(other, Edit("replace", fact.removed_from))) for fact, other in removals]
        result.replaced = [
            f"{each.before.name}: {own_text(removed)}"
            for fact, each in changes
            for removed in fact.found_in(each.before)
        ]
        if block.scope != "global" and old.blocks[0].scope == "global" and old.key != statement_key(self._text):
            result.warnings.append("The old fact was global, so it is gone from every project.")
        if removals:
            result.warnings.append(
                f"To take this back, call memoryUndo {len(removals) + 1} times: once for each block."
            )
        return result

    def _first_attempt(self, store: Store) -> list[tuple[Replaced, Block]]:
        """The fact where a call without `replaces` and without a scope has put it today, if one has."""
        block = block_for_facts(store, None, None, create=False)
        is_there = block.scope == "global" and any(fact.text == self._bullet for fact in facts.split(block.value))
        return [(Replaced(self._text, statement_key(self._text), [block]), block)] if is_there else []

    def _in_place(self, old: Replaced, block: Block) -> bytes:
        """The block with the new fact in place of the old one. Copies of either go, unless they are about elsewhere."""
        value = block.value
        if not (found := old.found_in(block)):
            raise Refused(f"Nothing was saved: the old fact has just been changed. Read {block.name} with memoryGet.")
        first, *copies = found
        labels = labels_of(value, first.fact)
        # A call without `replaces` has put the new fact at the end, under whatever heading is there.
        repeats = [
            fact
            for fact in _same_facts(value, self._text)
            if labels_of(value, fact) == labels or (fact.text == self._bullet and value.endswith(fact.text))
        ]
        gone = [each for each in copies if not each.fact.children] + [Removal(fact, fact.text) for fact in repeats]
        until = end_of(self._until) if self._until or not repeats else lapse.until_of(repeats[-1].text)
        # The lines below go first, so that those above keep their numbers.
        value = removal.apply(value, [each for each in gone if each.fact.start > first.fact.start])
        value = in_place_of(value, first, self._text, until)
        return block.edited(removal.apply(value, [each for each in gone if each.fact.start < first.fact.start]))

    def _add_to_journal(self, store: Store, excess: int) -> Remembered:
        """Save a fact that does not fit in its block as a journal entry, unless it is there already."""
        block = block_for_facts(store, self.label, self.scope, create=True)
        is_team, journal = block.scope == "team", store.journal_for(block.scope)
        text, until = without_own_paths(self._text, store.project) if is_team else self._text, end_of(self._until)
        title = one_line(text, 100)
        query = Query(tags=[_OVERFLOW_TAG], limit=limits.PAGE_ENTRIES)
        store.search(query)  # brings the index up to date first, so that the lock is not held during slow indexing
        with store.lock.held():
            entries = (
                journal.read(hit.id) for hit in store.search(query).hits if (hit.title, hit.is_team) == (title, is_team)
            )
            known = next((entry.id for entry in entries if (entry.body, entry.until) == (text, until)), None)
            entry_id = known or journal.write(title, text, [_OVERFLOW_TAG], until=until)
        return Remembered(
            scope=block.scope,
            label=block.label,
            fact=text,
            stored="journal",
            id=entry_id,
            until=until or None,
            warnings=[
                *journal.warnings,
                f"To have it in every prompt, free {excess:,} characters and remember it again.",
            ],
        )


def _same_facts(value: str, text: str) -> list[facts.Fact]:
    """The facts of a block that say this and have not lapsed."""
    key, lapsed = statement_key(text), lapse.lapsed(value)
    return [fact for fact in facts.statements(value) if fact not in lapsed and statement_key(fact.text) == key]


def _without_bullet(fact: str) -> str:
    """A fact without the bullet and the stamp that it has in a block. A number, or another date, is part of it.

    So is the sign in `+ 2 hours` or `* matches all`.
    """
    if re.match(r"\s*[*+]\s+[a-z\d]", fact):
        return fact.strip()
    today = re.escape(dates.day(dates.now()))
    return re.sub(rf"^\s*(?:[-*+]\s+(?:\[\d{{4}}-\d\d-\d\d\]\s*)?|\[{today}\]\s*)", "", fact).strip()
