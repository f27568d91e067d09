"""Choose what to add to a prompt, and word it."""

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
from agent_memory_blocks.context.prompt import is_trivial, searches
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.recall.relevance import ScoredHit, score_hit, topics_of
from agent_memory_blocks.search.indexer.sources import source_key
from agent_memory_blocks.search.kinds.kind import FullText
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.registry import KINDS, RECALLED_KINDS
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store

_CANDIDATES, _MOST, _MOST_MISSED = 24, 6, 5
_MARGIN = 0.15
_WHOLE_CHARS, _LEAST_ROOM = 1_200, 200
_IN_BLOCK_SHARE = 0.85


@dataclass
class Recall:
    chosen: list[ScoredHit] = field(default_factory=list)
    missed: list[ScoredHit] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    """By which a session knows that it has been shown these."""

    @property
    def text(self) -> str:
        return "\n".join([guidance("recall"), *self.texts]) if self.texts else ""


@dataclass(frozen=True)
class RecallSession:
    """The conversation that a prompt is in."""

    host: str = ""
    session: str = ""
    shown: Collection[str] = ()
    saved: str = ""


def _significant_words(text: str) -> set[str]:
    return set(text_terms(text)) - STOP_WORDS


class _Chooser:
    def __init__(self, store: Store, session: RecallSession) -> None:
        self._store, self._session, self.recall = store, session, Recall()
        self._room = store.settings.recall.max_chars - len(framed(guidance("recall")))

    @functools.cached_property
    def _blocks(self) -> list[set[str]]:
        """The words of each line, and of each run of two."""
        lines = [line for value in self._store.blocks.values() for line in value.split("\n") if line.strip()]
        return [_significant_words(" ".join(lines[at : at + 2])) for at in range(len(lines))]

    def _is_in_blocks(self, text: str) -> bool:
        said = [words for line in text.split("\n") if (words := _significant_words(line))]
        return bool(said) and all(
            any(len(words & line) >= _IN_BLOCK_SHARE * len(words) for line in self._blocks) for words in said
        )

    def _shown(self, item: ScoredHit, full: FullText | None) -> str:
        warning = full.warning if full else ""
        hit, passage = item.hit, item.hit.evidence.passage.partition("\n")[2] if item.hit.evidence else ""
        about = ", ".join([f"{hit.created:%Y-%m-%d}", *["critical"] * item.is_critical])
        heading = f"- {hit.kind} {quoted(hit.id, 120)} ({about}; {one_line(item.reason, 100)}) "
        heading += quoted(hit.title, 200) if hit.title != hit.id else ""
        room = min(_WHOLE_CHARS, self._room - len(heading) - len(warning) - 70)
        if full and len(full.text) <= room:
            body, more = full.text, ""
        else:
            body = passage if len(passage) <= room else f"{passage[: room - 1]}…"
            reader = KINDS[hit.kind].read_with
            more = f"(A part; {reader} has all.)" if reader else "(A part.)"
        return "\n".join(filter(None, [heading.rstrip(), fenced(body) if body else "", more, warning]))

    def _objection(self, item: ScoredHit, best: float, taken: list[ScoredHit]) -> str:
        hit = item.hit
        if hit.superseded_by:
            return f"superseded by {hit.superseded_by}"
        if item.fit < item.bar:
            return "below the bar"
        if item.fit < min(best, item.bar + 2 * _MARGIN) - _MARGIN and not (item.is_critical or item.by_topic):
            return "near the bar, and far behind the best"
        if KINDS[hit.kind].is_fallback and (taken or len(hit.snippet) < 20):
            return f"a {hit.kind} counts only when it has an answer and nothing else applies"
        return "enough others apply" if len(taken) >= _MOST else ""

    def choose(self, items: list[ScoredHit]) -> None:
        """What is in the context already keeps its place, so that nothing weaker moves up into it."""
        items.sort(
            key=lambda item: (item.fit < item.bar, KINDS[item.hit.kind].is_fallback, not item.is_critical, -item.weight)
        )
        best = max(
            (item.fit for item in items if not item.hit.superseded_by and not KINDS[item.hit.kind].is_fallback),
            default=0,
        )
        taken: list[ScoredHit] = []
        for item in items:
            item.left_out = self._objection(item, best, taken)
            if not item.left_out:
                taken.append(item)
                try:
                    item.left_out = self._add(item)
                except Refused:
                    item.left_out = "changed just now"
            if item.left_out and len(self.recall.missed) < _MOST_MISSED:
                self.recall.missed.append(item)

    def _add(self, item: ScoredHit) -> str:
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
        if self._room < _LEAST_ROOM or len(text := self._shown(item, full)) >= self._room:
            return "over the budget"
        self._room -= len(text) + 1
        self.recall.chosen.append(item)
        self.recall.texts.append(text)
        self.recall.keys.append(key)
        return ""


def recall(store: Store, text: str, topics: Mapping[str, Mapping[str, bool]], session: RecallSession) -> Recall:
    """`text` is what `prompt.asked` gives. `topics` are those that it touches, by folder."""
    touched = {
        (source_key(NOTE, Path(folder)), name): is_sure
        for folder, found in topics.items()
        for name, is_sure in found.items()
    }
    model, mode, trivial = store.engine.model, store.settings.recall.mode, is_trivial(text)
    if trivial and not any(touched.values()):
        return Recall()
    query = Query(
        kinds=RECALLED_KINDS,
        limit=_CANDIDATES,
        session=session.session,
        by_meaning=not trivial and (mode == "meaning" or (mode == "auto" and bool(model and model.is_quick))),
        for_prompt=True,
        topics=list(touched),
    )
    own_log = store.logs.path(session.host, session.session).name
    weighed: list[ScoredHit] = []
    for part in searches(text):
        hits = store.search(replace(query, text=part), skip_file=own_log).hits
        hits = [hit for hit in hits if not trivial or touched.keys() & topics_of(hit)]
        hits_per_topic = Counter(topic for hit in hits for topic in topics_of(hit))
        weighed += [score_hit(hit, hit.evidence, touched, hits_per_topic) for hit in hits if hit.evidence]
    chooser, weighed = _Chooser(store, session), sorted(weighed, key=lambda item: item.fit)
    chooser.choose(list({(item.hit.id, item.hit.source): item for item in weighed}.values()))
    return chooser.recall
