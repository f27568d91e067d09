"""Add the evidence of words, meaning and dates into one score, and leave out what is not about the query.

Scores are added, which ranks better than fusing ranks: a strong match in one keeps its lead.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from agent_memory_blocks.search.bm25 import Matches
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints, Mask
from agent_memory_blocks.search.index.items import LINE, PASSAGE
from agent_memory_blocks.search.semantic import Meaning

# Beside a cosine, which counts once for the best passage and once for the best line.
_PASSAGE_WORDS, _LINE_WORDS, _ITEM_WORDS, _DATE, _IDENTIFIER = 0.4, 0.4, 0.2, 0.6, 2.0
_TOPIC = 0.3
_SCALE = 3
_COVERAGE_FLOOR = 0.5
_SUPERSEDED = 0.6
_ALIKE, _REPEAT_PENALTY, _DIVERSE = 0.8, 0.4, 30
_RERANKED, _RERANK_WEIGHT = 20, 0.04


def _best(size: int, groups: Ints, values: Floats) -> Floats:
    best = np.zeros(size, np.float32)
    np.maximum.at(best, groups, values)
    return best


def first(table: Columns, score: Floats, wanted: Mask, most: int) -> Ints:
    """The first `most` of the wanted items: best first, and newest first among equals."""
    items = np.flatnonzero(wanted).astype(np.int32)
    if len(items) > most:
        items = items[score[items] >= np.partition(score[items], -most)[-most]]
    return items[np.lexsort((-items, -table.created[items], -score[items]))][:most]


class Ranking:
    """`parts` add up to `score`, for every item that is `relevant`."""

    def __init__(
        self, table: Columns, among: Mask, words: Matches, meaning: Meaning | None, dated: Floats | None
    ) -> None:
        self.table, self.words, self.meaning, self._among = table, words, meaning, among
        size = len(table.alive)
        self.passages, self.lines = words.passages * np.float32(_PASSAGE_WORDS), words.lines * np.float32(_LINE_WORDS)
        self.closest, judged, evidence = np.zeros(size, np.float32), np.zeros(size, np.bool_), words.coverage.copy()
        if meaning:
            units, roles = table.chunk_unit[meaning.chunks], table.chunk_role[meaning.chunks]
            for scores, role in ((self.passages, PASSAGE), (self.lines, LINE)):
                scores[units[roles & role > 0]] += meaning.cosines[roles & role > 0]
            self.closest, judged = _best(size, table.chunk_item[meaning.chunks], meaning.cosines), meaning.matrix.judged
            evidence += self.closest / meaning.floors
        self.judged = judged
        self.parts = {"passage": self._best_of(self.passages), "line": self._best_of(self.lines)}
        self.parts["words"] = words.items * np.float32(_ITEM_WORDS)
        if meaning:
            # Where there is no vector, words stand in for it, so that such an item can still come first.
            self.parts["no vector"] = np.where(judged | (self.closest > 0), np.float32(0), words.coverage)
        if len(words.exact):
            self._part("identifier")[words.exact] = _IDENTIFIER * words.sureness
            evidence[words.exact] = 1
        if dated is not None:
            self.parts["date"] = dated * np.float32(_DATE)
            evidence += dated / 5
        self.score: Floats = np.sum(list(self.parts.values()), axis=0)
        # With no vector to judge by, any shared word is the best evidence that there is.
        by_words = (words.coverage >= _COVERAGE_FLOOR) | (~judged & (words.coverage > 0))
        self.relevant: Mask = among & ((evidence >= 1) | by_words)

    @functools.cached_property
    def passage_cosines(self) -> Floats:
        """For each item, the best among its passages."""
        if self.meaning is None:
            return self.closest
        chosen = self.table.chunk_role[self.meaning.chunks] & PASSAGE > 0
        return _best(
            len(self.closest), self.table.chunk_item[self.meaning.chunks[chosen]], self.meaning.cosines[chosen]
        )

    @functools.cached_property
    def sizes(self) -> Ints:
        """For each kind, how many lines and passages were searched."""
        items = self.table.chunk_item
        return np.bincount(self.table.kind[items[self._among[items]]], minlength=len(self.table.kinds)).astype(np.int32)

    def favour(self, items: Mask) -> None:
        self._adjust("topic", np.flatnonzero(items).astype(np.int32), _TOPIC)
        self.relevant |= items

    def _best_of(self, unit_scores: Floats) -> Floats:
        scored = np.flatnonzero(unit_scores > 0)
        return _best(len(self.table.alive), self.table.unit_item[scored], unit_scores[scored])

    def _part(self, name: str) -> Floats:
        return self.parts.setdefault(name, np.zeros(len(self.table.alive), np.float32))

    def _adjust(self, name: str, items: Ints | int, change: Floats | float) -> None:
        self._part(name)[items] += change
        self.score[items] += change

    def top(self, most: int) -> Ints:
        return first(self.table, self.score, self.relevant, most)

    def keep_to_period(self, inside: Mask) -> None:
        """For a query that names only a time: what was written then, followed by what has all its words."""
        self._adjust("date", np.flatnonzero(inside).astype(np.int32), _SCALE - _DATE)
        self.relevant = self._among & (inside | (self.words.coverage > 0.999))

    def rerank(self, judge: Callable[[Ints], Floats]) -> None:
        """`judge` gives a cross-encoder's logits. Nothing is taken away, so the reranked stay ahead of the rest."""
        if len(items := self.top(_RERANKED)) > 1:
            logits = judge(items)
            self._adjust("reranker", items, (logits - logits.min()) * np.float32(_RERANK_WEIGHT))

    def diversify(self) -> None:
        """An item that says what a better one already said makes way for other answers."""
        if self.meaning is None or len(items := self.top(_DIVERSE)) < 3:
            return
        chunks, table = self.meaning.chunks, self.table
        chosen = np.zeros_like(self.relevant)
        chosen[items] = True
        chunks = chunks[chosen[table.chunk_item[chunks]] & (table.chunk_role[chunks] & PASSAGE > 0)]
        ascending = chunks[np.argsort(self.passages[table.chunk_unit[chunks]], kind="stable")]
        best_passage = dict(zip(table.chunk_item[ascending].tolist(), ascending.tolist(), strict=True))
        if len(items := items[[item in best_passage for item in items.tolist()]]):
            vectors = self.meaning.matrix.vectors(np.array([best_passage[item] for item in items.tolist()]))
            alike = np.tril(self.meaning.scale.likeness(np.einsum("ik,jk->ij", vectors, vectors)), -1).max(axis=1)
            share = np.clip((alike - _ALIKE) / (1 - _ALIKE), 0, 1) * _REPEAT_PENALTY
            self._adjust("repeats a better hit", items, -share * self.score[items])

    def prefer_corrections(self, successors: dict[int, int]) -> None:
        """A correction ranks where the entry that it supersedes would have, and that entry ranks below it."""
        for old, earned in [(old, float(self.score[old])) for old in successors if self.relevant[old]]:
            new = successors[old]
            self._adjust("corrects a hit", new, max(0, earned - float(self.score[new])))
            self._adjust("superseded", old, earned * _SUPERSEDED - float(self.score[old]))
            self.relevant[new] = self._among[new]

    def shown_score(self, item: int) -> float:
        return round(float(self.score[item]) / _SCALE, 4)

    def shown_parts(self, item: int) -> dict[str, float]:
        return {name: share for name, part in self.parts.items() if (share := round(float(part[item]) / _SCALE, 4))}
