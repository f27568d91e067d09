"""The tool that adds a single fact to a block, perhaps in place of another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import join_first_few, one_line, quoted
from agent_memory_blocks.changes.replace import Replaced, current_mentions, facts_to_replace, statement_key
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts, identity, lapse, removal
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.markdown.removal import Removal
from agent_memory_blocks.records.writer import Edit, OverLimit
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
        return with_outdated(reply, self.outdated)


class MemoryRemember(Tool):
    """Save one lasting fact, so that every later conversation knows it."""

    command = "remember"
    effect = "adds"
    idempotent = True
    fact: Annotated[NonBlankText, Field(description="Short, and clear on its own")]
    scope: Annotated[Scope | None, Field(description="project if it is only true of this codebase")] = None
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
    def _text(self) -> str:
        return _without_bullet(lapse.without_marker(tidy(self.fact)))

    @property
    def _until(self) -> str | None:
        """The argument, or else the time in a marker that the fact was given with."""
        if self.until is None and (in_text := lapse.until_of(self.fact)):
            return self.from_arguments({"fact": self.fact, "until": in_text}).until
        return self.until

    def add_to_block(self, store: Store) -> Remembered:
        """Raises OverLimit if the block is full."""
        store.secrets.refuse(self.fact)  # before its lines are indented
        if not (text := self._text):
            raise Refused("memoryRemember: `fact` must not be empty.")
        replaced = facts_to_replace(store, self.replaces) if self.replaces else []
        block = self._block(store, replaced)
        others = {each.block.path: each.block for each in replaced if each.block.path != block.path}
        for other in others.values():  # nothing is saved if one of them would be refused
            store.writer.plan(other, Edit("replace", lambda current: self._without(current, replaced)))
        change = store.writer.apply(block, Edit("remember", lambda current: self._with_fact(current, replaced)))
        before, after = change.before.value, change.after.value
        saved = _find_fact(after, text)
        is_known = before == after or (saved is not None and saved.text in before.split("\n"))
        result = Remembered(
            scope=block.scope,
            label=block.label,
            fact=text,
            stored="already" if is_known else "block",
            until=(lapse.until_of(saved.own_text) if saved else end_of(self._until)) or None,
            replaced=[
                f"{each.block.name}: {facts.strip_prefix(each.removal.text)}"
                for each in replaced
                if each.block.path != block.path or each.key != statement_key(text)
            ],
            warnings=change.warnings,
        )
        if not is_known and after.endswith(self._bullet):
            place = identity.place_at_end(change.before.redacted_value)
            result.under = [above.fact.text for above in place if above.is_label and re.search(r"\w", above.fact.text)]
        for other in others.values():
            store.writer.apply(other, Edit("replace", lambda current: self._without(current, replaced)))
        return result

    def _block(self, store: Store, replaced: Sequence[Replaced]) -> Block:
        """Unless it is sent elsewhere, a fact goes to the block of the one that it replaces."""
        if replaced and self.label is None and self.scope in (None, replaced[0].block.scope):
            return replaced[0].block
        return block_for_facts(store, self.label, self.scope, create=True)

    @property
    def _bullet(self) -> str:
        bullet = f"- [{dates.day(dates.now())}] " + "\n  ".join(self._text.split("\n"))
        return lapse.marked(bullet, end_of(self._until))

    @staticmethod
    def _removals(block: Block, replaced: Sequence[Replaced]) -> list[Removal]:
        """The replaced facts in the block as it is now, which may differ from when they were found."""
        own = [each for each in replaced if each.block.path == block.path]
        mentions = current_mentions(block, lapse.without_marker(facts.strip_prefix(own[0].removal.text))) if own else []
        return [each for each in mentions if statement_key(each.text) == own[0].key]

    def _without(self, block: Block, replaced: Sequence[Replaced]) -> bytes | None:
        removals = self._removals(block, replaced)
        return block.edited(removal.apply(block.value, removals)) if removals else block.data

    def _with_fact(self, block: Block, replaced: Sequence[Replaced]) -> bytes | None:
        text, bullet = self._text, self._bullet
        removals = [each for each in self._removals(block, replaced) if statement_key(each.text) != statement_key(text)]
        if removals and not _find_fact(block.value, text):
            first = removals[0]
            if first.fact.kind == "bullet" and not first.rest:  # it takes the old one's place, under the same heading
                indent = first.fact.text.removesuffix(first.fact.text.lstrip())
                in_place = indent + bullet.replace("\n", f"\n{indent}")
                return block.edited(removal.apply(block.value, removals[1:], {first.fact: in_place}))
        value = removal.apply(block.value, removals)
        if not identity.already_has(lapse.without_marker(lapse.without_lapsed(value)), lapse.without_marker(bullet)):
            value = value if identity.already_has(value, bullet) else facts.appended(value, bullet)
        elif self._until is not None and (known := _find_fact(value, text)):
            value = facts.without(value, [], {known: lapse.marked(known.text, end_of(self._until))})
        return block.data if value == block.value else block.edited(value)

    def _add_to_journal(self, store: Store, excess: int) -> Remembered:
        """Save a fact that does not fit in its block as a journal entry, unless it is there already."""
        block = block_for_facts(store, self.label, self.scope, create=True)
        text, until = self._text, end_of(self._until)
        title = one_line(text, 100)
        query = Query(tags=[_OVERFLOW_TAG], limit=limits.PAGE_ENTRIES)
        store.search(query)  # brings the index up to date first, so that the lock is not held during slow indexing
        with store.lock.held():
            entries = (store.journal.read(hit.id) for hit in store.search(query).hits if hit.title == title)
            known = next((entry.id for entry in entries if (entry.body, entry.until) == (text, until)), None)
            entry_id = known or store.journal.write(title, text, [_OVERFLOW_TAG], until=until)
        return Remembered(
            scope=block.scope,
            label=block.label,
            fact=text,
            stored="journal",
            id=entry_id,
            until=until or None,
            warnings=[f"To have it in every prompt, free {excess:,} characters and remember it again."],
        )


def _find_fact(value: str, text: str) -> facts.Fact | None:
    """The last fact of a block that says this and has not lapsed."""
    key, lapsed = statement_key(text), lapse.lapsed(value)
    same = [fact for fact in facts.statements(value) if fact not in lapsed and statement_key(fact.text) == key]
    return same[-1] if same else None


def _without_bullet(fact: str) -> str:
    """A fact without the bullet and the stamp that it has in a block. A number, or another date, is part of it.

    So is the sign in `+ 2 hours` or `* matches all`.
    """
    if re.match(r"\s*[*+]\s+[a-z\d]", fact):
        return fact.strip()
    today = re.escape(dates.day(dates.now()))
    return re.sub(rf"^\s*(?:[-*+]\s+(?:\[\d{{4}}-\d\d-\d\d\]\s*)?|\[{today}\]\s*)", "", fact).strip()
