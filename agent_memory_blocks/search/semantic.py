"""How close items are to a query in meaning: all of them in a small store, the likely ones in a large one."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.search.bm25 import Matches
from agent_memory_blocks.search.index.columns import Floats, Ints, Mask
from agent_memory_blocks.search.index.vectors import Matrix
from agent_memory_blocks.search.kinds.registry import kind_named

EXACT_CHUNKS = 4_000
"""Up to this many vectors, every one is compared with the query."""
_FEW = 1_500
_BY_SIGNS, _CLOSEST, _BY_WORDS = 800, 150, 100
# By the number of vectors, about the highest cosine that chance gives: the more, the closer the closest stranger.
_FLOORS = {5: 0.18, 40: 0.24, 150: 0.27, 1_000: 0.305, 10_000: 0.36, 100_000: 0.38}


@dataclass
class Meaning:
    chunks: Ints
    """Ascending."""
    cosines: Floats
    """On the default model's scale."""
    floors: Floats
    """For each item."""
    matrix: Matrix
    scale: Scale


def _floor(chunks: int) -> float:
    return float(np.interp(math.log(max(1, chunks)), np.log(list(_FLOORS)), list(_FLOORS.values())))


def _top(values: Floats, most: int) -> Ints:
    return np.argsort(-values, kind="stable")[:most].astype(np.int32)


def measure(
    matrix: Matrix, scale: Scale, query: Vectors, words: Matches, among: Mask, sure: Mask | None = None
) -> Meaning:
    table = matrix.table
    wanted = matrix.usable & among[table.chunk_item]
    total = int(np.count_nonzero(wanted))
    # Each kind has its own floor, so that a few facts or notes are not held to that of a large journal.
    kinds = table.kind[among]
    if len(kinds) and kinds.min() == kinds.max():
        counts = np.zeros(len(table.kinds), np.int64)
        counts[kinds[0]] = total
    else:
        counts = np.bincount(table.kind[table.chunk_item[wanted]], minlength=len(table.kinds))
    distinct = (
        count if kind_named(name).has_title else count // 2
        for name, count in zip(table.kinds, counts.tolist(), strict=True)
    )
    floors = np.array(list(map(_floor, distinct)), np.float32)[table.kind]
    if total > EXACT_CHUNKS:
        near = matrix.nearest(wanted, query, _BY_SIGNS)
        worded = np.flatnonzero(among & (words.coverage > 0))
        strength = words.items[worded]
        if len(worded) > _BY_WORDS:
            worded = worded[np.argpartition(-strength, _BY_WORDS)[:_BY_WORDS]]
        likely = among & (counts <= _FEW)[table.kind]
        likely[table.chunk_item[near[_top(matrix.cosines(near, query), _CLOSEST)]]] = True
        likely |= sure if sure is not None and np.count_nonzero(sure) <= _CLOSEST else False
        likely[worded] = likely[words.exact[-_BY_WORDS:]] = True
        wanted &= likely[table.chunk_item]
    chunks = np.flatnonzero(wanted).astype(np.int32)
    return Meaning(chunks, scale.standard(matrix.cosines(chunks, query)), floors, matrix, scale)
