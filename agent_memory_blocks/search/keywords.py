"""BM25 for items and for their passages, from one list of occurrences for each term.

FTS5's own bm25() gives next to no weight to a term that half the rows have, which is most terms in a small store.
"""

from __future__ import annotations

import math
import sqlite3
from dataclasses import dataclass

import numpy as np

from agent_memory_blocks.index import records
from agent_memory_blocks.index.terms import query_terms
from agent_memory_blocks.search.table import Floats, Ints, Table

_K1, _B = 1.2, 0.75
_MOST_TERMS = 64


@dataclass
class Matches:
    """Scores are shares of what a text of average length would get for having every term once."""

    items: Floats
    passages: Floats
    coverage: Floats
    """For each item, the share of the query's weight that it has at all."""
    terms: list[tuple[float, Ints]]
    """The weight of each term, and the units that have it."""


class _Level:
    """Units grouped into items, or into passages."""

    def __init__(self, group: Ints, lengths: Ints) -> None:
        self.group = group
        totals = np.bincount(group, lengths)
        self.count = max(1, int(np.count_nonzero(totals)))
        self.damping = (_K1 * (1 - _B + _B * totals * self.count / max(1, totals.sum()))).astype(np.float32)

    def score(self, units: Ints) -> tuple[Ints, Floats, float]:
        """The groups that hold these occurrences, the score of each, and the term's rarity."""
        groups = self.group[units]
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        times = np.diff(starts, append=len(groups)).astype(np.float32)
        groups = groups[starts]
        rarity = math.log(1 + (self.count - len(groups) + 0.5) / (max(1, len(groups)) + 0.5))
        scores = np.asarray(rarity * (_K1 + 1) * times / (times + self.damping[groups]), np.float32)
        return groups, scores, rarity


class Keywords:
    """Valid for one version of the table."""

    def __init__(self, table: Table) -> None:
        self.table, self.version = table, table.version
        lengths = table.unit_length * table.alive[table.unit_item]
        self._items = _Level(table.unit_item, lengths)
        self._passages = _Level(table.unit_passage, lengths)

    def match(self, sql: sqlite3.Connection, query: str) -> Matches:
        items = np.zeros(len(self.table.alive), np.float32)
        found = Matches(items, np.zeros(len(self.table.unit_item), np.float32), np.zeros_like(items), [])
        item_total = passage_total = 0.0
        for stem in dict.fromkeys(records.stems(sql, query_terms(query)[:_MOST_TERMS])):
            units = np.fromstring(records.occurrences(sql, stem), np.int32, sep=",")
            units = units[units < len(self.table.unit_item)]
            groups, scores, rarity = self._items.score(units)
            found.items[groups] += scores
            found.coverage[groups] += rarity
            item_total += rarity
            groups, scores, rarity = self._passages.score(units)
            found.passages[groups] += scores
            passage_total += rarity
            found.terms.append((rarity, units))
        if found.terms:
            found.items /= item_total
            found.coverage /= item_total
            found.passages /= passage_total
        return found
