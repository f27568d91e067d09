"""BM25 scores for items, passages and lines, all computed from one list of occurrences for each term.

FTS5's own bm25() gives next to no weight to a term that half the rows have, which is most terms in a small store.
"""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from agent_memory_blocks.base.terms import STOP_WORDS, joined_terms, query_terms, text_terms
from agent_memory_blocks.search.index import lookups
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints

# BM25's k1 is lower than usual, so repeats count for less: in a note, one mention is as significant as five.
_K1 = 0.7
# BM25's b, which says how much a text is penalised for its length. The first is for items and passages.
_B = 0.75
_LINE_B = 0.3
_MAX_TERMS = 64
# An optional term weighs at most this share of an average required term.
_OPTIONAL_SHARE = 0.2
_MAX_CACHED_OCCURRENCES = 500_000
# With fewer passages than this, no word is treated as common.
_MIN_PASSAGES = 20
# A term's rarity is worked out as if this many more passages lacked it. Two of three do not make a word common.
_UNSEEN_PASSAGES = 100


class Term(NamedTuple):
    """A term of the query, and where it occurs."""

    word: str
    units: Ints
    """The id of the unit of each occurrence, ascending."""
    rarity: float
    """The term's inverse document frequency among passages, as a share of the highest possible."""


@dataclass
class KeywordMatches:
    """How well the indexed texts match a query's words.

    A score of 1 is what a text of average length would get for having every term once.
    """

    items: Floats
    """The score of each item."""
    passages: Floats
    """The score of each passage, stored at the id of its first unit."""
    lines: Floats
    """The score of each unit."""
    coverage: Floats
    """For each item, the share of the query's required terms that it contains, weighted by their rarity."""
    terms: list[Term] = field(default_factory=list)
    identifier_items: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """The items that contain the whole query as one identifier, such as `parseDate` for "parse date"."""
    identifier_confidence: float = 1
    """Lower for a query of two words, which spell an identifier by chance more often than three words do."""


class Totals(NamedTuple):
    """The size of a collection, of which only a part is scored."""

    items: int
    passages: int
    units: int
    length: int
    """The number of terms."""


class QueryStems(NamedTuple):
    terms: list[str]
    """The required terms come first, because the weight of the others is capped by their total."""
    stems: list[str]
    """One for each term."""
    required_count: int
    has_whole_query: bool
    """Whether the last term is the whole query as one identifier."""


def query_stems(sql: sqlite3.Connection, query: str, optional: str) -> QueryStems:
    terms = query_terms(query)[:_MAX_TERMS]
    optional_terms = text_terms(optional)
    required = [term for term in terms if term not in optional_terms] or terms
    whole_query, joined = joined_terms(query.lower().replace(optional, " ") if optional else query)
    all_terms = [*required, *terms, *joined[:_MAX_TERMS], *whole_query]
    return QueryStems(all_terms, lookups.stems(sql, all_terms), len(required), bool(whole_query))


def without_common_words(
    sql: sqlite3.Connection, query: str, passage_count: int, is_in_most_passages: Callable[[str], bool]
) -> str:
    """The query without the words that most passages contain, such as the project's name.

    The query is returned unchanged if all of its words are that common.
    """
    if passage_count < _MIN_PASSAGES:
        return query
    words = {word: terms[0] for word in query.split()[:_MAX_TERMS] if (terms := text_terms(word))}
    words = {word: term for word, term in words.items() if term not in STOP_WORDS}
    stems = zip(words, lookups.stems(sql, list(words.values())), strict=False)
    common = {word for word, stem in stems if is_in_most_passages(stem)}
    if 0 < len(common) < len(words):
        return " ".join(word for word in query.split() if word not in common)
    return query


def idf(text_count: int, texts_with_term: int) -> float:
    """The inverse document frequency of a term. It is always positive, and higher for a rarer term."""
    return math.log(1 + max(0.5, text_count - texts_with_term + 0.5) / (max(1, texts_with_term) + 0.5))


class _Level:
    """BM25's length statistics for one size of text: single units, or units grouped into passages or items."""

    def __init__(self, group_of_unit: Ints | None, unit_lengths: Ints, b: float, count: int, length: int) -> None:
        """`count` and `length` are the numbers of texts and of terms in the collection, or 0 if these units are all."""
        self._group_of_unit = group_of_unit
        lengths = unit_lengths if group_of_unit is None else np.bincount(group_of_unit, unit_lengths)
        self.count = count or max(1, int(np.count_nonzero(lengths)))
        relative_lengths = lengths * (self.count / (length or max(1, int(lengths.sum()))))
        self._damping = (_K1 * (1 - b + b * relative_lengths)).astype(np.float32)

    def term_scores(self, units: Ints) -> tuple[Ints, Floats]:
        """The texts that contain these occurrences of a term, and BM25's term-frequency factor for each text."""
        groups = units if self._group_of_unit is None else self._group_of_unit[units]
        # The occurrences are sorted, so each text's occurrences form one run, whose length is the term frequency.
        is_boundary = np.ones(len(groups) + 1, np.bool_)
        is_boundary[1:-1] = groups[1:] != groups[:-1]
        starts = np.flatnonzero(is_boundary)
        frequencies = (starts[1:] - starts[:-1]).astype(np.float32)
        groups = groups[starts[:-1]]
        return groups, np.asarray((_K1 + 1) * frequencies / (frequencies + self._damping[groups]), np.float32)


class KeywordScorer:
    """Scores queries with BM25. Its statistics and its cache are valid for only one version of `columns`."""

    def __init__(self, columns: Columns, totals: Totals | None = None) -> None:
        items, passages, units, length = totals or (0, 0, 0, 0)
        self.columns = columns
        self.version = columns.version
        lengths = columns.unit_length * columns.alive[columns.unit_item]
        self._items = _Level(columns.unit_item, lengths, _B, items, length)
        self._passages = _Level(columns.unit_passage, lengths, _B, passages, length)
        self._lines = _Level(None, lengths, _LINE_B, units, length)
        self._cache: dict[str, Ints] = {}
        self._cache_size = 0
        self._last_match: tuple[tuple[str, str], KeywordMatches] | None = None

    def _occurrences(self, sql: sqlite3.Connection, stem: str) -> Ints:
        """The id of the unit of each occurrence of a stem. Units that are newer than `columns` are left out."""
        if stem not in self._cache:
            if self._cache_size > _MAX_CACHED_OCCURRENCES:
                self._cache = {}
                self._cache_size = 0
            units = np.fromstring(lookups.occurrences(sql, stem), np.int32, sep=",")
            self._cache[stem] = units[units < len(self.columns.unit_item)]
            self._cache_size += len(units) + 100  # an entry takes memory even if it is empty
        return self._cache[stem]

    def _texts_with(self, stem: str, items: Ints, passages: Ints) -> tuple[int, int]:
        """How many items and passages of the collection have a stem, given those in `columns` that do."""
        return len(items), len(passages)

    def without_common_words(self, sql: sqlite3.Connection, query: str) -> str:
        half = self._passages.count / 2

        def is_in_most_passages(stem: str) -> bool:
            units = self._occurrences(sql, stem)
            return len(units) > half and len(self._passages.term_scores(units)[0]) > half

        return without_common_words(sql, query, self._passages.count, is_in_most_passages)

    def match(self, sql: sqlite3.Connection, query: str, optional: str = "") -> KeywordMatches:
        """Score every item, passage and line against the query.

        `optional` is a part of the query, such as a date phrase. Its words add a little to the score of a text that
        has them, and cost nothing in a text that lacks them.

        Recall searches several kinds for one prompt, so the last result is kept. Callers must not change it.
        """
        if self._last_match is None or self._last_match[0] != (query, optional):
            self._last_match = (query, optional), self._match(sql, query, optional)
        return self._last_match[1]

    def _match(self, sql: sqlite3.Connection, query: str, optional: str) -> KeywordMatches:
        per_item = np.zeros(len(self.columns.alive), np.float32)
        per_unit = np.zeros(len(self.columns.unit_item), np.float32)
        matches = KeywordMatches(per_item, per_unit, np.zeros_like(per_unit), np.zeros_like(per_item))
        all_terms, stems, required_count, has_whole_query = query_stems(sql, query, optional)
        optional_terms = text_terms(optional)
        item_total = passage_total = 0.0
        for stem in dict.fromkeys(stems):
            position = stems.index(stem)
            units = self._occurrences(sql, stem)
            is_required = position < required_count
            if not is_required and not len(units):
                continue
            items, item_scores = self._items.term_scores(units)
            passages, passage_scores = self._passages.term_scores(units)
            items_with_stem, passages_with_stem = self._texts_with(stem, items, passages)
            item_weight = idf(self._items.count, items_with_stem)
            passage_weight = idf(self._passages.count, passages_with_stem)
            if is_required:
                matches.coverage[items] += item_weight
                item_total += item_weight
                passage_total += passage_weight
            else:
                # However rare this term is, it counts for no more than an average required term.
                share = (_OPTIONAL_SHARE if all_terms[position] in optional_terms else 1) / max(1, required_count)
                item_weight = min(item_weight, share * item_total)
                passage_weight = min(passage_weight, share * passage_total)
            matches.items[items] += item_weight * item_scores
            matches.passages[passages] += passage_weight * passage_scores
            lines, line_scores = self._lines.term_scores(units)
            matches.lines[lines] += passage_weight * line_scores
            passage_count = self._passages.count + _UNSEEN_PASSAGES
            rarity = idf(passage_count, passages_with_stem) / idf(passage_count, 1)
            matches.terms.append(Term(all_terms[position], units, rarity))
            if has_whole_query and stem == stems[-1]:
                matches.identifier_items = items
                matches.identifier_confidence = 0.5 if len(query.split()) == 2 else 1
        if item_total:
            matches.items /= item_total
            matches.coverage /= item_total
            matches.passages /= passage_total
            matches.lines /= passage_total
        return matches
