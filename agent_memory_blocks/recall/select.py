"""Choose the items to add to a prompt, and format them for the model."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.base.text import fenced, one_line, quoted
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.context.prompt import is_trivial, search_queries
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.recall.relevance import ScoredHit, score_hit, topics_of
from agent_memory_blocks.search.indexer.sources import source_key
from agent_memory_blocks.search.kinds.kind import FullText
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.registry import KINDS, RECALLED_KINDS
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store

# How many hits of each search are judged.
_MAX_CANDIDATES = 24
_MAX_RECALLED = 6
# How many of the hits that were left out are kept, for an explanation.
_MAX_MISSED = 5
# A hit is left out if its fit is less than this above its threshold, and more than this below the best fit.
_MARGIN = 0.15
# An item that is longer than this is shown only in part.
_MAX_ITEM_CHARS = 1_200
# What is set aside for an item's code fence and for the line that says that it is only a part.
_ITEM_OVERHEAD_CHARS = 70
# With less of the budget left than this, no further item is added.
_MIN_ROOM_CHARS = 200
# A fallback item with a shorter snippet than this, such as a turn with no real reply, holds no answer.
_MIN_ANSWER_CHARS = 20
# A line counts as being in the blocks if they have this share of its significant words in one place.
_IN_BLOCK_SHARE = 0.85


@dataclass
class Recall:
    """The result of recall for one prompt."""

    chosen: list[ScoredHit] = field(default_factory=list)
    missed: list[ScoredHit] = field(default_factory=list)
    """The best of the hits that were left out."""
    texts: list[str] = field(default_factory=list)
    """The text that is shown for each chosen hit."""
    keys: list[str] = field(default_factory=list)
    """A key for each chosen hit. A conversation keeps these, so that nothing is recalled twice."""

    @property
    def text(self) -> str:
        """The whole text to add to the prompt. Empty if nothing was chosen."""
        return "\n".join([guidance("recall"), *self.texts]) if self.texts else ""


@dataclass(frozen=True)
class RecallSession:
    """What recall needs to know about the session that a prompt is in."""

    host: str = ""
    session: str = ""
    """The session's id."""
    shown: Collection[str] = ()
    """The `Recall.keys` of the items that were recalled for earlier prompts."""
    saved: str = ""
    """The list of what the agent saved in this conversation, as one text. It has `<kind> <id>:` for each item."""


def _significant_words(text: str) -> set[str]:
    return set(text_terms(text)) - STOP_WORDS


class _Chooser:
    """Fills a `Recall` with the best hits that apply, within the budget of characters."""

    def __init__(self, store: Store, session: RecallSession) -> None:
        self._store = store
        self._session = session
        self.recall = Recall()
        self._chars_left = store.settings.recall.max_chars - len(framed(guidance("recall")))

    @functools.cached_property
    def _block_words(self) -> list[set[str]]:
        """The significant words of each line of the blocks, together with those of the next line."""
        lines = [line for value in self._store.blocks.values() for line in value.split("\n") if line.strip()]
        return [_significant_words(" ".join(lines[start : start + 2])) for start in range(len(lines))]

    def _is_in_blocks(self, text: str) -> bool:
        """Whether the blocks already say what each line of the text says."""
        words_by_line = [words for line in text.split("\n") if (words := _significant_words(line))]
        return bool(words_by_line) and all(
            any(len(words & block_words) >= _IN_BLOCK_SHARE * len(words) for block_words in self._block_words)
            for words in words_by_line
        )

    def _format(self, item: ScoredHit, full: FullText | None) -> str:
        """The text for one hit: a heading, and the whole item if there is room, or else its best passage."""
        hit = item.hit
        warning = full.warning if full else ""
        details = f"{hit.created:%Y-%m-%d}"
        if item.is_critical:
            details += ", critical"
        heading = f"- {hit.kind} {quoted(hit.id, 120)} ({details}; {one_line(item.reason, 100)}) "
        if hit.title != hit.id:
            heading += quoted(hit.title, 200)
        room = min(_MAX_ITEM_CHARS, self._chars_left - len(heading) - len(warning) - _ITEM_OVERHEAD_CHARS)
        if full and len(full.text) <= room:
            body = full.text
            excerpt_notice = ""
        else:
            passage = hit.evidence.passage.partition("\n")[2] if hit.evidence else ""  # without the title
            body = passage if len(passage) <= room else f"{passage[: room - 1]}…"
            tool = KINDS[hit.kind].read_with
            excerpt_notice = f"(A part; {tool} has all.)" if tool else "(A part.)"
        return "\n".join(filter(None, [heading.rstrip(), fenced(body) if body else "", excerpt_notice, warning]))

    def _why_not_applicable(self, item: ScoredHit, best_fit: float, applicable: list[ScoredHit]) -> str:
        """Why a hit does not apply, or an empty string if it does. `applicable` has the better hits that apply."""
        hit = item.hit
        if hit.superseded_by:
            return f"superseded by {hit.superseded_by}"
        if item.fit < item.bar:
            return "below the bar"
        if item.fit < min(best_fit, item.bar + 2 * _MARGIN) - _MARGIN and not (item.is_critical or item.is_on_topic):
            return "near the bar, and far behind the best"
        if KINDS[hit.kind].is_fallback and (applicable or len(hit.snippet) < _MIN_ANSWER_CHARS):
            return f"a {hit.kind} counts only when it has an answer and nothing else applies"
        if len(applicable) >= _MAX_RECALLED:
            return "enough others apply"
        return ""

    def choose(self, items: list[ScoredHit]) -> None:
        """Go through the hits from best to worst, and put each into `recall.chosen` or give it a `left_out` reason.

        A hit that the agent has seen already still counts towards the limit, so that no weaker hit takes its place.
        """
        items.sort(
            key=lambda item: (
                item.fit < item.bar,
                KINDS[item.hit.kind].is_fallback,
                not item.is_critical,
                -item.priority,
            )
        )
        best_fit = max(
            (item.fit for item in items if not item.hit.superseded_by and not KINDS[item.hit.kind].is_fallback),
            default=0,
        )
        applicable: list[ScoredHit] = []
        for item in items:
            item.left_out = self._why_not_applicable(item, best_fit, applicable)
            if not item.left_out:
                applicable.append(item)
                try:
                    item.left_out = self._try_to_add(item)
                except Refused:
                    item.left_out = "changed just now"
            if item.left_out and len(self.recall.missed) < _MAX_MISSED:
                self.recall.missed.append(item)

    def _try_to_add(self, item: ScoredHit) -> str:
        """Add a hit to the result and return an empty string, or return the reason why it is left out."""
        full = KINDS[item.hit.kind].full_text(self._store, item.hit)
        key = short_hash(full.text if full and full.text else item.hit.id)
        if (
            key in self._session.shown
            or key in self.recall.keys
            or f"{item.hit.kind} {item.hit.id}:" in self._session.saved
        ):
            return "already in this conversation"
        if full and self._is_in_blocks(full.statement):
            return "already in a block"
        if self._chars_left < _MIN_ROOM_CHARS or len(text := self._format(item, full)) >= self._chars_left:
            return "over the budget"
        self._chars_left -= len(text) + 1
        self.recall.chosen.append(item)
        self.recall.texts.append(text)
        self.recall.keys.append(key)
        return ""


def recall(store: Store, text: str, topics: Mapping[str, Mapping[str, bool]], session: RecallSession) -> Recall:
    """Search for a prompt, and choose what to add to it.

    `text` is the part of the prompt to search for, as `context/prompt.py` extracts it. For each folder of notes,
    `topics` has the topics that the prompt may be about, and whether that is sure.
    """
    prompt_topics = {
        (source_key(NOTE, Path(folder)), name): is_sure
        for folder, folder_topics in topics.items()
        for name, is_sure in folder_topics.items()
    }
    model = store.engine.model
    mode = store.settings.recall.mode
    # A trivial prompt, such as "deploy", can recall notes only through their topics.
    trivial = is_trivial(text)
    if trivial and not any(prompt_topics.values()):
        return Recall()
    query = Query(
        kinds=RECALLED_KINDS,
        limit=_MAX_CANDIDATES,
        session=session.session,
        by_meaning=not trivial and (mode == "meaning" or (mode == "auto" and bool(model and model.is_quick))),
        for_prompt=True,
        topics=list(prompt_topics),
    )
    own_log = store.logs.path(session.host, session.session).name
    scored: list[ScoredHit] = []
    for query_text in search_queries(text):
        hits = store.search(replace(query, text=query_text), skip_file=own_log).hits
        if trivial:
            hits = [hit for hit in hits if prompt_topics.keys() & topics_of(hit)]
        hits_per_topic = Counter(topic for hit in hits for topic in topics_of(hit))
        scored += [score_hit(hit, hit.evidence, prompt_topics, hits_per_topic) for hit in hits if hit.evidence]
    # Several searches may find the same item. The hits are sorted by rising fit, so the dictionary keeps the best.
    scored.sort(key=lambda item: item.fit)
    best_by_item = {(item.hit.id, item.hit.source): item for item in scored}
    chooser = _Chooser(store, session)
    chooser.choose(list(best_by_item.values()))
    return chooser.recall
