"""Choose among the judged hits, and format the chosen ones for the model."""

from __future__ import annotations

import functools
import time
from dataclasses import dataclass, field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.text import fenced, one_line, quoted
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.context.shown import ShownContext
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.recall import repeats
from agent_memory_blocks.recall.content import Content, ContentReader, LearnedFix, Outcome
from agent_memory_blocks.recall.disagreements import newer_block_fact
from agent_memory_blocks.recall.relevance import ScoredHit
from agent_memory_blocks.recall.revisions import Revision, correction_of_copy, latest_revision, search_for_revision
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.search.kinds.registry import KINDS

_MAX_RECALLED = 6
_MAX_FROM_TEAM = 3
# How many of the latest recalled items a conversation keeps a record of, with the reason for each.
_KEPT_RECALLS = 200
# How many of the hits that were left out are kept, for an explanation.
_MAX_MISSED = 8
# A hit is left out if its fit is less than this above its threshold, and more than this below the best fit.
_MARGIN = 0.15
# What is set aside for an item's code fence and for the line on how to read more.
_ITEM_OVERHEAD_CHARS = 130
# With less of the budget left than this, no further item is added.
_MIN_ROOM_CHARS = 200
# How often one prompt may search for later words on a chosen item. Other items are compared only with the hits.
_MAX_REVISION_SEARCHES = 3


@dataclass
class Recall:
    """The result of recall for one prompt, or for the errors of one command."""

    introduction: str = "recall"
    """The name of the guidance that comes before the items."""
    chosen: list[ScoredHit] = field(default_factory=list)
    missed: list[ScoredHit] = field(default_factory=list)
    """The best of the hits that were left out."""
    texts: list[str] = field(default_factory=list)
    """The text that is shown for each chosen hit."""
    remarks: list[str] = field(default_factory=list)
    """For an explanation: why some kinds of memory were not searched."""
    had_subject: bool = False
    """Whether the prompt was more than a routine order."""

    @property
    def keys(self) -> list[str]:
        """A key for each chosen hit. A conversation keeps these, so that nothing is recalled twice."""
        return [item.content.key for item in self.chosen if item.content]

    @property
    def text(self) -> str:
        """The whole text to add. Empty if nothing was chosen."""
        return "\n".join([guidance(self.introduction), *self.texts]) if self.texts else ""

    def record_in(self, shown: ShownContext) -> str:
        """Record the result as shown to a conversation, and return its text."""
        shown.recalled += self.keys
        shown.prompts += self.had_subject
        shown.recalls += [
            {"time": time.time(), "kind": hit.kind, "id": hit.id, "source": hit.source, "reason": reason}
            for hit, reason in ((item.hit, item.reason) for item in self.chosen)
        ]
        del shown.recalls[:-_KEPT_RECALLS]
        return self.text


def _name(content: Content) -> str:
    return f"{'team ' * content.hit.is_team}{content.hit.kind} {quoted(content.hit.id, 120)}"


def _replacement_notice(earlier: Content, revision: Revision) -> str:
    name = f"{_name(earlier)} ({dates.day(earlier.hit.created)})"
    return (
        f"This replaces {name} where they differ." if revision.overrules else f"This is newer than {name}, and differs."
    )


class Chooser:
    """Fills a `Recall` with the best hits that apply, within the budget of characters."""

    def __init__(self, searcher: Searcher, reader: ContentReader, recall: Recall) -> None:
        self._searcher = searcher
        self._reader = reader
        self._recall = recall
        self._chars_left = searcher.store.settings.recall.max_chars - len(framed(guidance(recall.introduction)))
        self._items: list[ScoredHit] = []
        self._applicable: list[Content] = []
        """What applies so far. This includes what the agent has seen already, so that no weaker hit takes its place."""
        self._over_budget: set[str] = set()
        """The keys of what applies but did not fit."""
        self._searches_left = _MAX_REVISION_SEARCHES

    @functools.cached_property
    def _blocks(self) -> list[Block]:
        return self._searcher.store.blocks_in_prompt()

    @functools.cached_property
    def _own_block_words(self) -> list[set[str]]:
        return repeats.words_of_blocks(block.current_value for block in self._blocks if block.scope != "team")

    @functools.cached_property
    def _team_block_words(self) -> list[set[str]]:
        return repeats.words_of_blocks(block.current_value for block in self._blocks if block.scope == "team")

    def choose(self, items: list[ScoredHit]) -> Recall:
        """Go through the hits from best to worst, and either choose each or give it a `left_out` reason."""
        self._items = sorted(
            items,
            key=lambda item: (
                item.fit < item.bar,
                not item.is_fix or item.hit.is_team,
                item.is_commit,
                item.is_conversation,
                item.hit.is_team,
                not item.is_critical,
                -item.priority,
            ),
        )
        saved = (
            item
            for item in items
            if not (item.hit.superseded_by or item.is_conversation or item.is_commit or item.is_fix or item.left_out)
        )
        fits = [(item.hit.is_team, item.fit) for item in saved]
        for item in self._items:
            if item not in self._recall.chosen:
                # However well a team's item fits, it does not make one of the user's own look weak.
                best_fit = max((fit for is_team, fit in fits if item.hit.is_team or not is_team), default=0)
                item.left_out = self._why_not_applicable(item, best_fit) or self._offer(item)
        missed = [item for item in self._items if item.left_out and item not in self._recall.chosen]
        for item in missed if self._recall.chosen else ():
            self._announce_replacement(item)
        self._recall.missed = sorted(missed, key=lambda item: item.bar - item.fit)[:_MAX_MISSED]
        return self._recall

    def _why_not_applicable(self, item: ScoredHit, best_fit: float) -> str:
        if item.hit.superseded_by and not item.is_commit:  # a reverted commit is given, with a warning
            return f"superseded by {item.hit.superseded_by}"
        if item.hit.is_team and sum(content.hit.is_team for content in self._applicable) >= _MAX_FROM_TEAM:
            return item.left_out or "enough of the team's apply"
        if item.left_out or item.is_fix:
            return item.left_out
        if item.fit < item.bar:
            return "below the bar"
        if item.is_conversation:
            if any(isinstance(content, Outcome) for content in self._applicable):
                return "another conversation fits better"
        elif item.fit < min(best_fit, item.bar + 2 * _MARGIN) - _MARGIN and not (
            item.is_critical or item.is_on_topic or item.is_commit
        ):
            return "near the bar, and far behind the best"
        return "enough others apply" if len(self._applicable) >= _MAX_RECALLED else ""

    def _offer(self, item: ScoredHit) -> str:
        """Add an item that applies, after any later word on its subject. Returns why it is left out, if it is."""
        content = item.content or self._reader.content_of(item.hit)
        if content is None:
            return "changed just now"
        if any(content.key == other.key for other in self._applicable):
            return "already chosen"
        revision = None if isinstance(content, LearnedFix) else self._last_revision(content)
        if revision and revision.later.hit.is_team and not item.hit.is_team:
            own_hits = [other.hit for other in self._items if other.fit >= other.bar and not other.hit.is_team]
            revision = latest_revision(content, own_hits, self._reader) or revision
        if revision is None:
            return self._why_a_repeat(content) or self._add(item, content)
        if revision.later.hit.is_team and not item.hit.is_team:  # the user's own gets its room first
            left_out = self._add(item, content)
            if self._add_later_word(item, content, revision):
                self._add_notice(content, f"This is older than {_name(revision.later)}, and differs.")
            return left_out
        # The earlier item is never given without the later one.
        if not self._add_later_word(item, content, revision) or revision.overrules:
            return f"replaced by {revision.later.hit.id}"
        self._add_notice(revision.later, _replacement_notice(content, revision))
        return self._add(item, content, f"This is older than {_name(revision.later)}, which holds where they differ.")

    def _add_later_word(self, item: ScoredHit, earlier: Content, revision: Revision) -> bool:
        """Add the item that revises an earlier one. Returns whether the agent has it, now or from before."""
        later = revision.later
        if all(later.key != other.key for other in self._applicable):
            known = next((other for other in self._items if other.hit.id == later.hit.id and not other.is_fix), None)
            newer = known or ScoredHit(later.hit, item.fit, item.bar, item.priority, "")
            if not known or known.fit < known.bar:
                newer.reason = f"the later word on {earlier.hit.id}"
            newer.left_out = self._add(newer, later, _replacement_notice(earlier, revision))
        return later.key not in self._over_budget

    def _announce_replacement(self, item: ScoredHit) -> None:
        """If an item that was chosen on its own overrules one that was left out, say so."""
        is_close = (
            item.fit >= item.bar - _MARGIN and KINDS[item.hit.kind].can_be_replaced and not item.hit.superseded_by
        )
        earlier = self._reader.content_of(item.hit) if is_close else None
        hits = [chosen.hit for chosen in self._recall.chosen if not chosen.is_fix]
        revision = latest_revision(earlier, hits, self._reader) if earlier else None
        if earlier and revision and revision.overrules:
            item.left_out = f"replaced by {revision.later.hit.id}"
            self._add_notice(revision.later, _replacement_notice(earlier, revision))

    def _add_notice(self, content: Content, notice: str) -> None:
        """Add a line to an item's text, if the item was chosen and there is room."""
        if content.key in self._recall.keys:
            position = self._recall.keys.index(content.key)
            if notice not in self._recall.texts[position] and len(notice) + 1 < self._chars_left:
                self._recall.texts[position] += f"\n{notice}"
                self._chars_left -= len(notice) + 1

    def _last_revision(self, content: Content) -> Revision | None:
        """The last word on an item's subject, following one change after another."""
        hits = [item.hit for item in self._items]
        correction = correction_of_copy(content, hits, self._reader)
        found = Revision(correction, overrules=True) if correction else None
        while found is None or found.overrules:
            current = found.later if found else content
            if self._searches_left and KINDS[current.hit.kind].can_be_replaced:
                self._searches_left -= 1
                revision = search_for_revision(current, hits, self._searcher, self._reader)
            else:
                revision = latest_revision(
                    current, [item.hit for item in self._items if item.fit >= item.bar], self._reader
                )
            if revision is None or (found and not revision.overrules):
                break
            found = revision
        return found

    def _why_a_repeat(self, content: Content) -> str:
        """Of several wordings of one fact, the best is given, and the newest too in case it has changed a detail."""
        for other in self._applicable:
            if repeats.is_copy(content, other):
                return f"repeats {other.hit.id}"
            if repeats.is_rewording(content, other, self._reader.wanted_words) and not self._is_newest_wording(
                content, other
            ):
                return f"repeats {other.hit.id}"
        return ""

    def _is_newest_wording(self, content: Content, best: Content) -> bool:
        newer_hits = (
            item.hit for item in self._items if item.fit >= item.bar and item.hit.created > content.hit.created
        )
        newer = filter(None, map(self._reader.content_of, newer_hits))
        is_outdated = any(repeats.is_rewording(each, best, self._reader.wanted_words) for each in newer)
        has_second = any(
            repeats.is_rewording(each, best, self._reader.wanted_words) for each in self._applicable if each is not best
        )
        return content.hit.created > best.hit.created and not is_outdated and not has_second

    def _add(self, item: ScoredHit, content: Content, notice: str = "") -> str:
        """Add an item to the result and return an empty string, or return the reason why it is left out."""
        self._applicable.append(content)
        session = self._searcher.session
        if content.key in session.shown or f"{item.hit.kind} {item.hit.id}:" in session.saved:
            return "already in this conversation"
        # A team's fact may have the words of the user's own item, and say the opposite.
        block_words = self._own_block_words + (self._team_block_words if item.hit.is_team else [])
        if content.statement and repeats.is_in_blocks(content.statement, block_words):
            return "already in a block"
        if type(content) is Content and (block := newer_block_fact(self._searcher.store, self._blocks, content)):
            notice = f"{notice} A newer fact in {one_line(block)} says otherwise.".strip()
        room = self._room_for(item)
        if room < _MIN_ROOM_CHARS or len(text := self._format(item, content, notice, room)) >= room:
            self._over_budget.add(content.key)
            return "over the budget"
        self._chars_left -= len(text) + 1
        item.content = content
        self._recall.chosen.append(item)
        self._recall.texts.append(text)
        return ""

    def _room_for(self, item: ScoredHit) -> int:
        """A team's item leaves a share of the budget to any of the user's own that still wait for their turn."""
        if not item.hit.is_team:
            return self._chars_left
        waiting = (
            other for other in self._items if not (other.hit.is_team or other.left_out or other in self._recall.chosen)
        )
        is_shared = any(other.fit >= other.bar for other in waiting)
        kept = (1 - limits.TEAM_SHARE) * self._searcher.store.settings.recall.max_chars
        return self._chars_left - int(kept) if is_shared else self._chars_left

    def _format(self, item: ScoredHit, content: Content, notice: str, chars_left: int) -> str:
        written = self._reader.added_by(item.hit) or dates.day(item.hit.created)
        details = f"{written}{', critical' if item.is_critical else ''}; {one_line(item.reason, 100)}"
        heading = f"- {_name(content)} ({details})"
        if content.title and content.is_title_shown:
            heading += f" {quoted(content.title)}"
        neighbours = KINDS[item.hit.kind].neighbours(self._searcher.store, item.hit)
        remarks = [notice, content.warning, neighbours if len(neighbours) < chars_left / 4 else ""]
        room = chars_left - len(heading) - sum(map(len, remarks)) - _ITEM_OVERHEAD_CHARS
        body, read_more = content.render(max(room, 40))
        return "\n".join(filter(None, [heading, fenced(body) if body else "", read_more, *remarks]))
