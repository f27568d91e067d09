"""Choose what to add to a prompt, and word it."""

from __future__ import annotations

import functools
import os
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.base.text import fenced, one_line, quoted
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.context.prompt import is_trivial, searches
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.recall.relevance import ScoredHit, score_hit
from agent_memory_blocks.search.indexer import sources
from agent_memory_blocks.search.query import Hit, Query
from agent_memory_blocks.store import Store

_CANDIDATES, _MOST, _MOST_MISSED = 24, 6, 5
_MARGIN = 0.15
_WHOLE_CHARS, _LEAST_ROOM = 1_200, 200
_IN_BLOCK_SHARE = 0.85
_READERS = {"note": "memoryNote", "journal": "journalRead", "session": "sessionHistory"}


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

    def _content(self, hit: Hit) -> tuple[str, str, str]:
        """Its whole text, what it says besides its headings, and a warning."""
        store = self._store
        if hit.kind == "journal":
            body = store.journal.read(hit.id).body
            return body, body or hit.title, ""
        if hit.path and (note := store.notes.read(store.notes.folder_of(hit.path), hit.path)):
            gone = [path for path in store.notes.paths_to_verify(note) if not os.path.lexists(store.project.top / path)]
            return (
                note.text,
                note.body or note.text,
                f"Warning: {quoted(gone[0])} is gone, so check this before you rely on it." if gone else "",
            )
        return "", "", ""

    def _shown(self, item: ScoredHit, whole: str, warning: str) -> str:
        hit, passage = item.hit, item.hit.evidence.passage.partition("\n")[2] if item.hit.evidence else ""
        about = ", ".join([f"{hit.created:%Y-%m-%d}", *["critical"] * item.is_critical])
        heading = f"- {hit.kind} {quoted(hit.id, 120)} ({about}; {one_line(item.reason, 100)}) "
        heading += quoted(hit.title, 200) if hit.title != hit.id else ""
        room = min(_WHOLE_CHARS, self._room - len(heading) - len(warning) - 70)
        is_whole = hit.kind != "session" and len(whole) <= room
        body = whole if is_whole else passage if len(passage) <= room else f"{passage[: room - 1]}…"
        more = "" if is_whole else f"(A part; {_READERS[hit.kind]} has all.)"
        return "\n".join(filter(None, [heading.rstrip(), fenced(body) if body else "", more, warning]))

    def _objection(self, item: ScoredHit, best: float, taken: list[ScoredHit]) -> str:
        hit = item.hit
        if hit.superseded_by:
            return f"superseded by {hit.superseded_by}"
        if item.fit < item.bar:
            return "below the bar"
        if item.fit < min(best, item.bar + 2 * _MARGIN) - _MARGIN and not (
            item.is_critical or item.reason.startswith("topic")
        ):
            return "near the bar, and far behind the best"
        if hit.kind == "session" and (taken or len(hit.snippet) < 20):
            return "a session counts only when it has an answer and nothing else applies"
        return "enough others apply" if len(taken) >= _MOST else ""

    def choose(self, items: list[ScoredHit]) -> None:
        """What is in the context already keeps its place, so that nothing weaker moves up into it."""
        items.sort(
            key=lambda item: (item.fit < item.bar, item.hit.kind == "session", not item.is_critical, -item.weight)
        )
        best = max((item.fit for item in items if not item.hit.superseded_by and item.hit.kind != "session"), default=0)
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
        whole, said, warning = self._content(item.hit)
        key = short_hash(whole or item.hit.id)
        if (
            key in self._session.shown
            or key in self.recall.keys
            or f"{item.hit.kind} {item.hit.id}:" in self._session.saved
        ):
            return "already in this conversation"
        if self._is_in_blocks(said):
            return "already in a block"
        if self._room < _LEAST_ROOM or len(text := self._shown(item, whole, warning)) >= self._room:
            return "over the budget"
        self._room -= len(text) + 1
        self.recall.chosen.append(item)
        self.recall.texts.append(text)
        self.recall.keys.append(key)
        return ""


def recall(store: Store, text: str, topics: Mapping[str, Mapping[str, bool]], session: RecallSession) -> Recall:
    """`text` is what `prompt.asked` gives. `topics` are those that it touches, by folder."""
    tags = {sources.topic_tag(folder, name): sure for folder, found in topics.items() for name, sure in found.items()}
    settings, engine, trivial = store.settings, store.engine, is_trivial(text)
    if trivial and not any(tags.values()):
        return Recall()
    mode = settings.recall.mode
    query = Query(
        text,
        in_project=store.identity().owns,
        limit=_CANDIDATES,
        journal=settings.journal.enabled,
        sources=store.sources(),
        skip=[[sources.MEMORY_TURN], [sources.OPEN_TURN], [sources.session_tag(session.session)]],
        by_meaning=not trivial
        and (mode == "meaning" or (mode == "auto" and bool(engine.model and engine.model.is_quick))),
        for_prompt=True,
        favoured=list(tags),
        leave=store.logs.path(session.host, session.session).name,
    )
    weighed: list[ScoredHit] = []
    for part in searches(text):
        hits = [hit for hit in engine.search(replace(query, text=part)).hits if not trivial or tags.keys() & hit.tags]
        crowds = Counter(tag for hit in hits for tag in hit.tags)
        weighed += [score_hit(hit, hit.evidence, tags, crowds) for hit in hits if hit.evidence]
    chooser, weighed = _Chooser(store, session), sorted(weighed, key=lambda item: item.fit)
    chooser.choose(list({(item.hit.id, item.hit.path): item for item in weighed}.values()))
    return chooser.recall
