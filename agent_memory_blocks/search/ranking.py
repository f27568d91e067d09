"""Combine keywords, meaning and dates into one score, and leave out the items that are not about the query.

The scores are added up. That ranks better than fusing ranks, because a strong match of one sort keeps its lead.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from agent_memory_blocks.search.bm25 import KeywordMatches
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints, Mask
from agent_memory_blocks.search.index.items import LINE, PASSAGE
from agent_memory_blocks.search.semantic import Similarities

# The weights of the parts of a score. The cosines of an item's best passage and best line each have a weight of 1.
_PASSAGE_KEYWORDS_WEIGHT = 0.4
_LINE_KEYWORDS_WEIGHT = 0.4
_ITEM_KEYWORDS_WEIGHT = 0.2
_DATE_WEIGHT = 0.6
_IDENTIFIER_WEIGHT = 2.0
_TOPIC_WEIGHT = 0.3
# What a perfect match by keywords and by meaning gets. Scores are divided by this before they are shown.
_FULL_SCORE = 3

# An item that has this share of the query's terms is relevant, whatever its cosine.
_MIN_COVERAGE = 0.5
FULL_COVERAGE = 0.999
"""An item whose coverage is above this has all of the query's terms. It is below 1 to allow for rounding."""

# A superseded entry keeps this share of its score.
_SUPERSEDED_SHARE = 0.6

# An item starts to count as a repeat of a better hit at this likeness. An exact copy loses `_REPEAT_PENALTY` of its
# score. Only the best `_DIVERSIFIED_ITEMS` are compared.
_REPEAT_LIKENESS = 0.8
_REPEAT_PENALTY = 0.4
_DIVERSIFIED_ITEMS = 30

_RERANKED_ITEMS = 20
_RERANK_WEIGHT = 0.04


def _max_by_group(group_count: int, groups: Ints, values: Floats) -> Floats:
    """The highest value in each group, and at least 0. `groups` gives the group of each value."""
    highest = np.zeros(group_count, np.float32)
    np.maximum.at(highest, groups, values)
    return highest


def top_items(columns: Columns, score: Floats, wanted: Mask, limit: int) -> Ints:
    """Up to `limit` of the wanted items: the best first, and the newest first among those with equal scores."""
    items = np.flatnonzero(wanted).astype(np.int32)
    if len(items) > limit:
        items = items[score[items] >= np.partition(score[items], -limit)[-limit]]
    return items[np.lexsort((-items, -columns.created[items], -score[items]))][:limit]


class Ranking:
    """The score of every item for one query, and which of the candidates are relevant enough to be hits."""

    def __init__(
        self,
        columns: Columns,
        candidates: Mask,
        keywords: KeywordMatches,
        similarities: Similarities | None,
        date_nearness: Floats | None,
    ) -> None:
        self.columns = columns
        self.keywords = keywords
        self.similarities = similarities
        self._candidates = candidates
        item_count = len(columns.alive)
        self.passage_scores = keywords.passages * np.float32(_PASSAGE_KEYWORDS_WEIGHT)
        """The score of each passage by keywords and meaning together, stored at the id of its first unit."""
        self.line_scores = keywords.lines * np.float32(_LINE_KEYWORDS_WEIGHT)
        """The score of each unit by keywords and meaning together."""
        self.best_cosines = np.zeros(item_count, np.float32)
        """For each item, the highest cosine among its lines and passages."""
        self.is_embedded = np.zeros(item_count, np.bool_)
        """The items that can be judged by meaning in this search."""
        self._likeness_rows: dict[int, Floats] = {}
        """For each of the best items, how alike it is to each of them, in the same order. `diversify` fills it in."""
        # Keywords, meaning and dates each add to an item's evidence. The item is relevant if that reaches 1.
        evidence = keywords.coverage.copy()
        if similarities:
            chunks, cosines = similarities.chunks, similarities.cosines
            units, roles = columns.chunk_unit[chunks], columns.chunk_role[chunks]
            for scores, role in ((self.passage_scores, PASSAGE), (self.line_scores, LINE)):
                has_role = roles & role > 0
                scores[units[has_role]] += cosines[has_role]
            self.best_cosines = _max_by_group(item_count, columns.chunk_item[chunks], cosines)
            self.is_embedded = similarities.matrix.is_embedded
            evidence += self.best_cosines / similarities.floors
        self.parts = {
            "passage": self._max_by_item(self.passage_scores),
            "line": self._max_by_item(self.line_scores),
            "words": keywords.items * np.float32(_ITEM_KEYWORDS_WEIGHT),
        }
        """The parts that add up to `score`, under the names that an explanation shows."""
        if similarities:
            # For an item with no vector, keyword coverage stands in for the cosine, so that it can still come first.
            has_vector = self.is_embedded | (self.best_cosines > 0)
            self.parts["no vector"] = np.where(has_vector, np.float32(0), keywords.coverage)
        if len(keywords.identifier_items):
            self._part("identifier")[keywords.identifier_items] = _IDENTIFIER_WEIGHT * keywords.identifier_confidence
            evidence[keywords.identifier_items] = 1
        if date_nearness is not None:
            self.parts["date"] = date_nearness * np.float32(_DATE_WEIGHT)
            evidence += date_nearness / 5
        self.score: Floats = np.sum(list(self.parts.values()), axis=0)
        # With no vector to judge by, any shared word is the best evidence that there is.
        by_keywords = (keywords.coverage >= _MIN_COVERAGE) | (~self.is_embedded & (keywords.coverage > 0))
        self.relevant: Mask = candidates & ((evidence >= 1) | by_keywords)

    @functools.cached_property
    def best_passage_cosines(self) -> Floats:
        """For each item, the highest cosine among its passages. Single lines do not count."""
        if self.similarities is None:
            return self.best_cosines
        chunks, cosines = self.similarities.chunks, self.similarities.cosines
        is_passage = self.columns.chunk_role[chunks] & PASSAGE > 0
        return _max_by_group(len(self.best_cosines), self.columns.chunk_item[chunks[is_passage]], cosines[is_passage])

    @functools.cached_property
    def searched_chunks_by_kind(self) -> Ints:
        """For the code of each kind, how many lines and passages were searched."""
        items = self.columns.chunk_item
        kinds = self.columns.kind[items[self._candidates[items]]]
        return np.bincount(kinds, minlength=len(self.columns.kinds)).astype(np.int32)

    def boost_by_topic(self, items: Mask) -> None:
        """Make these items hits and raise their scores, because they have one of the query's topics."""
        self._adjust("topic", np.flatnonzero(items).astype(np.int32), _TOPIC_WEIGHT)
        self.relevant |= items

    def _max_by_item(self, unit_scores: Floats) -> Floats:
        units = np.flatnonzero(unit_scores > 0)
        return _max_by_group(len(self.columns.alive), self.columns.unit_item[units], unit_scores[units])

    def _part(self, name: str) -> Floats:
        return self.parts.setdefault(name, np.zeros(len(self.columns.alive), np.float32))

    def _adjust(self, part_name: str, items: Ints | int, change: Floats | float) -> None:
        """Add to the scores of these items, and record the change under the named part."""
        self._part(part_name)[items] += change
        self.score[items] += change

    def top(self, limit: int) -> Ints:
        return top_items(self.columns, self.score, self.relevant, limit)

    def restrict_to_period(self, in_period: Mask) -> None:
        """Rank for a query that names only a period: first the items of that period, then those with all its words."""
        self._adjust("date", np.flatnonzero(in_period).astype(np.int32), _FULL_SCORE - _DATE_WEIGHT)
        self.relevant = self._candidates & (in_period | (self.keywords.coverage > FULL_COVERAGE))

    def rerank(self, get_logits: Callable[[Ints], Floats]) -> None:
        """Reorder the best items by a cross-encoder's logits. Scores only rise, so they stay ahead of the others."""
        items = self.top(_RERANKED_ITEMS)
        if len(items) > 1:
            logits = get_logits(items)
            self._adjust("reranker", items, (logits - logits.min()) * np.float32(_RERANK_WEIGHT))

    def diversify(self) -> None:
        """Lower the score of an item that repeats a better hit, to make room for other answers."""
        if self.similarities is None:
            return
        items = self.top(_DIVERSIFIED_ITEMS)
        hit_count = len(items)
        if hit_count < 2:
            return
        columns = self.columns
        is_compared = np.zeros_like(self.relevant)
        is_compared[items] = True
        chunks = self.similarities.chunks
        chunks = chunks[is_compared[columns.chunk_item[chunks]] & (columns.chunk_role[chunks] & PASSAGE > 0)]
        # The passages are sorted by rising score, so the dictionary ends up with each item's best one.
        ascending = chunks[np.argsort(self.passage_scores[columns.chunk_unit[chunks]], kind="stable")]
        best_passage = dict(zip(columns.chunk_item[ascending].tolist(), ascending.tolist(), strict=True))
        items = items[[item in best_passage for item in items.tolist()]]
        if len(items):
            vectors = self.similarities.matrix.vectors(np.array([best_passage[item] for item in items.tolist()]))
            pair_likeness = self.similarities.scale.likeness(np.einsum("ik,jk->ij", vectors, vectors))
            self._likeness_rows = dict(zip(items.tolist(), pair_likeness, strict=True))
            if hit_count < 3:  # there is no other hit to move up
                return
            # The lower triangle compares each item with only those that rank above it.
            likeness = np.tril(pair_likeness, -1).max(axis=1)
            penalty = np.clip((likeness - _REPEAT_LIKENESS) / (1 - _REPEAT_LIKENESS), 0, 1) * _REPEAT_PENALTY
            self._adjust("repeats a better hit", items, -penalty * self.score[items])

    def likeness_to_others(self, item: int) -> dict[int, float]:
        """How alike an item is to each of the best items. Empty if it is not one of them, or has no vector."""
        row = self._likeness_rows.get(item)
        return {} if row is None else dict(zip(self._likeness_rows, row.tolist(), strict=True))

    def prefer_corrections(self, successors: dict[int, int]) -> None:
        """Rank a correction at least as high as the entry that it supersedes, and rank that entry lower."""
        original_scores = {old: float(self.score[old]) for old in successors if self.relevant[old]}
        for old, original_score in original_scores.items():
            new = successors[old]
            self._adjust("corrects a hit", new, max(0, original_score - float(self.score[new])))
            self._adjust("superseded", old, original_score * _SUPERSEDED_SHARE - float(self.score[old]))
            self.relevant[new] = self._candidates[new]

    def shown_score(self, item: int) -> float:
        return round(float(self.score[item]) / _FULL_SCORE, 4)

    def shown_parts(self, item: int) -> dict[str, float]:
        """The parts of an item's score that are not zero, on the scale of `shown_score`."""
        shares = {name: round(float(part[item]) / _FULL_SCORE, 4) for name, part in self.parts.items()}
        return {name: share for name, share in shares.items() if share}
