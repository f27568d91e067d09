"""BM25 for items, passages and lines, from one list of occurrences for each term.

FTS5's own bm25() gives next to no weight to a term that half the rows have, which is most terms in a small store.
"""

from __future__ import annotations

import math
import sqlite3
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from agent_memory_blocks.base.terms import STOP_WORDS, joined_terms, query_terms, text_terms
from agent_memory_blocks.search.index import lookups
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints

# Repeating a word counts for less than usual: in a note, one mention is as telling as five.
_K1 = 0.7
_B, _LINE_B = 0.75, 0.3
_MOST_TERMS = 64
_OPTIONAL_SHARE = 0.2
_KEPT_OCCURRENCES = 500_000
_LEAST_PASSAGES = 20


class Term(NamedTuple):
    word: str
    units: Ints


@dataclass
class Matches:
    """Scores are shares of what a text of average length would get for having every term once."""

    items: Floats
    passages: Floats
    lines: Floats
    coverage: Floats
    """For each item, the share of the query's weight that it has at all."""
    terms: list[Term] = field(default_factory=list)
    exact: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """The items that have the whole query as one identifier."""
    sureness: float = 1
    """Two plain words spell an identifier by chance more often than three do."""


def _rarity(among: int, having: int) -> float:
    return math.log(1 + max(0.5, among - having + 0.5) / (max(1, having) + 0.5))


class _Level:
    """Units by themselves, or grouped into passages or items."""

    def __init__(self, group: Ints | None, lengths: Ints, length_weight: float) -> None:
        self._group = group
        totals = lengths if group is None else np.bincount(group, lengths)
        self.count = max(1, int(np.count_nonzero(totals)))
        relative = totals * (self.count / max(1, int(totals.sum())))
        self._damping = (_K1 * (1 - length_weight + length_weight * relative)).astype(np.float32)

    def strengths(self, units: Ints) -> tuple[Ints, Floats]:
        """The groups that hold these occurrences, and how strongly each has the term."""
        groups = units if self._group is None else self._group[units]
        edges = np.ones(len(groups) + 1, np.bool_)
        edges[1:-1] = groups[1:] != groups[:-1]
        starts = np.flatnonzero(edges)
        times, groups = (starts[1:] - starts[:-1]).astype(np.float32), groups[starts[:-1]]
        return groups, np.asarray((_K1 + 1) * times / (times + self._damping[groups]), np.float32)


class Keywords:
    """Valid for one version of the table."""

    def __init__(self, table: Columns) -> None:
        self.table, self.version = table, table.version
        lengths = table.unit_length * table.alive[table.unit_item]
        self._items = _Level(table.unit_item, lengths, _B)
        self._passages = _Level(table.unit_passage, lengths, _B)
        self._lines = _Level(None, lengths, _LINE_B)
        self._occurrences: dict[str, Ints] = {}
        self._kept = 0

    def _units(self, sql: sqlite3.Connection, stem: str) -> Ints:
        if stem not in self._occurrences:
            if self._kept > _KEPT_OCCURRENCES:
                self._occurrences, self._kept = {}, 0
            units = np.fromstring(lookups.occurrences(sql, stem), np.int32, sep=",")
            self._occurrences[stem] = units[units < len(self.table.unit_item)]
            self._kept += len(units) + 100
        return self._occurrences[stem]

    def without_common_words(self, sql: sqlite3.Connection, query: str) -> str:
        """The query less the words that most passages have, such as the project's name."""
        if self._passages.count < _LEAST_PASSAGES:
            return query
        words = {word: terms[0] for word in query.split()[:_MOST_TERMS] if (terms := text_terms(word))}
        words = {word: term for word, term in words.items() if term not in STOP_WORDS}
        half, common = self._passages.count / 2, set()
        for word, stem in zip(words, lookups.stems(sql, list(words.values())), strict=False):
            units = self._units(sql, stem)
            if len(units) > half and len(self._passages.strengths(units)[0]) > half:
                common.add(word)
        return " ".join(word for word in query.split() if word not in common) if 0 < len(common) < len(words) else query

    def match(self, sql: sqlite3.Connection, query: str, optional: str = "") -> Matches:
        """The words of `optional`, a part of the query, add a little to a score and are not missed when absent."""
        items, units = (np.zeros(len(column), np.float32) for column in (self.table.alive, self.table.unit_item))
        found = Matches(items, units, np.zeros_like(units), np.zeros_like(items))
        terms, spare = query_terms(query)[:_MOST_TERMS], text_terms(optional)
        needed = [term for term in terms if term not in spare] or terms
        whole, joined = joined_terms(query.lower().replace(optional, " ") if optional else query)
        asked = [*needed, *terms, *joined[:_MOST_TERMS], *whole]
        stems = lookups.stems(sql, asked)
        item_total = passage_total = 0.0
        for stem in dict.fromkeys(stems):
            at = stems.index(stem)
            places, is_needed = self._units(sql, stem), at < len(needed)
            if not is_needed and not len(places):
                continue
            in_items, in_passages = self._items.strengths(places), self._passages.strengths(places)
            item_weight = _rarity(self._items.count, len(in_items[0]))
            weight = _rarity(self._passages.count, len(in_passages[0]))
            if is_needed:
                found.coverage[in_items[0]] += item_weight
                item_total, passage_total = item_total + item_weight, passage_total + weight
            else:
                # However rare it is, it counts no more than an average one of the words that are needed.
                share = (_OPTIONAL_SHARE if asked[at] in spare else 1) / max(1, len(needed))
                item_weight, weight = min(item_weight, share * item_total), min(weight, share * passage_total)
            found.items[in_items[0]] += item_weight * in_items[1]
            found.passages[in_passages[0]] += weight * in_passages[1]
            lines, strengths = self._lines.strengths(places)
            found.lines[lines] += weight * strengths
            found.terms.append(Term(asked[at], places))
            if whole and stem == stems[-1]:
                found.exact, found.sureness = in_items[0], 0.5 if len(query.split()) == 2 else 1
        if item_total:
            found.items /= item_total
            found.coverage /= item_total
            found.passages /= passage_total
            found.lines /= passage_total
        return found
