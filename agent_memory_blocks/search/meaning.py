"""How close items are to a query in meaning: all of them in a small store, the likely ones in a large one."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.search.keywords import Matches
from agent_memory_blocks.search.table import Floats, Ints, Mask
from agent_memory_blocks.search.vectors import Matrix

EXACT_CHUNKS = 4_000
"""Up to this many vectors, every one is compared with the query."""
_BY_SIGNS, _CLOSEST, _BY_WORDS = 800, 150, 100


@dataclass
class Meaning:
    chunks: Ints
    """Ascending."""
    cosines: Floats
    """On the default model's scale."""
    floor: float
    matrix: Matrix
    scale: Scale


def _floor(chunks: int) -> float:
    """About the highest cosine that chance gives: the more texts there are, the closer the closest unrelated one."""
    return min(0.35, 0.06 + 0.066 * math.sqrt(2 * math.log(max(5, chunks))))


def _top(values: Floats, most: int) -> Ints:
    return np.argsort(-values, kind="stable")[:most].astype(np.int32)


def measure(matrix: Matrix, scale: Scale, query: Vectors, words: Matches, among: Mask) -> Meaning:
    table = matrix.table
    wanted = matrix.usable & among[table.chunk_item]
    total = int(np.count_nonzero(wanted))
    if total > EXACT_CHUNKS:
        near = matrix.nearest(wanted, query, _BY_SIGNS)
        worded = np.flatnonzero(among & (words.coverage > 0))
        strength = words.items[worded]
        if len(worded) > _BY_WORDS:
            worded = worded[np.argpartition(-strength, _BY_WORDS)[:_BY_WORDS]]
        likely = np.zeros_like(among)
        likely[table.chunk_item[near[_top(matrix.cosines(near, query), _CLOSEST)]]] = True
        likely[worded] = likely[words.exact[-_BY_WORDS:]] = True
        wanted &= likely[table.chunk_item]
    chunks = np.flatnonzero(wanted).astype(np.int32)
    return Meaning(chunks, scale.standard(matrix.cosines(chunks, query)), _floor(total), matrix, scale)
