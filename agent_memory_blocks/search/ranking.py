"""Add the evidence of words and of meaning into one score, and leave out what is not about the query."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from agent_memory_blocks.index.records import LINE, PASSAGE
from agent_memory_blocks.search.keywords import Matches
from agent_memory_blocks.search.table import Floats, Ints, Mask, Table

_WORDS = 0.6
_COVERAGE_FLOOR = 0.5
_SUPERSEDED = 0.6


@dataclass
class Similarity:
    """The query's cosine with some chunks, in ascending order of their ids."""

    chunks: Ints
    cosines: Floats


def _best(size: int, groups: Ints, values: Floats) -> Floats:
    best = np.zeros(size, np.float32)
    np.maximum.at(best, groups, values)
    return best


def _cosine_floor(chunks: int) -> float:
    """About the highest cosine that chance gives: the more texts there are, the closer the closest unrelated one."""
    return 0.12 + 0.047 * math.sqrt(2 * math.log(max(3, chunks)))


def scores(table: Table, words: Matches, meaning: Similarity | None) -> Floats:
    """For each item; zero where it is not relevant. Scores are added, which ranks better than fusing ranks."""
    size = len(table.alive)
    passages = words.passages * np.float32(_WORDS)
    line = closest = np.zeros(size, np.float32)
    judged = np.zeros(size, np.bool_)
    if meaning:
        items, roles = table.chunk_item[meaning.chunks], table.chunk_role[meaning.chunks]
        judged[items] = True
        whole, single = (roles & PASSAGE) > 0, (roles & LINE) > 0
        passages[table.chunk_unit[meaning.chunks[whole]]] += meaning.cosines[whole]
        line = _best(size, items[single], meaning.cosines[single])
        closest = _best(size, items, meaning.cosines)
    scored = np.flatnonzero(passages)
    total = (_best(size, table.unit_item[scored], passages[scored]) + (_WORDS * words.items + line) / 2) / (
        1.5 + 1.5 * _WORDS
    )
    floor = _cosine_floor(len(meaning.chunks) if meaning else 0)
    relevant = (closest / floor + words.coverage / _COVERAGE_FLOOR / 2 >= 1) | (words.coverage >= _COVERAGE_FLOOR)
    # With no vector to judge by, any shared word is the best evidence that there is.
    relevant |= ~judged & (words.coverage > 0)
    return np.where(relevant, total, np.float32(0))


def prefer_corrections(score: Floats, successors: dict[int, int]) -> None:
    """A correction ranks where the entry that it supersedes would have, and that entry ranks below it."""
    for old, earned in [(old, float(score[old])) for old in successors if score[old]]:
        score[successors[old]] = max(score[successors[old]], earned)
        score[old] = earned * _SUPERSEDED


def order(table: Table, score: Floats, wanted: Mask, most: int) -> list[int]:
    """The first `most` of the wanted items: best first, and newest first among equals."""
    items = np.flatnonzero(wanted)
    if len(items) > most:
        items = items[score[items] >= np.partition(score[items], -most)[-most]]
    return [int(item) for item in items[np.lexsort((-items, -table.created[items], -score[items]))][:most]]
