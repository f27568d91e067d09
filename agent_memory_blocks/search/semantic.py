"""Compare items with a query by meaning: every item in a small store, and a shortlist in a large one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.bm25 import KeywordMatches
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.index.columns import Columns, Floats, Ints, Mask
from agent_memory_blocks.search.index.vectors import VectorMatrix
from agent_memory_blocks.search.kinds.registry import kind_named

EXACT_CHUNKS = 4_000
"""Up to this many vectors, every one is compared with the query. Above it, only a shortlist is."""
# A kind with at most this many vectors is on the shortlist in full.
_SMALL_KIND_CHUNKS = 1_500
# How many chunks are first picked by the signs of their vectors, which is quick but rough.
_BY_SIGNS = 800
# How many of those chunks, the closest by cosine, put their items on the shortlist.
_CLOSEST = 150
# How many of the best keyword matches are put on the shortlist too.
_BY_WORDS = 100
# A query is cut to this length before it is embedded. The model reads no further, and a server may refuse more.
_MAX_QUERY_CHARS = 2_000
# For a number of vectors, about the highest cosine that an unrelated text reaches by chance. It grows with the number.
_FLOORS = {5: 0.18, 40: 0.24, 150: 0.27, 1_000: 0.305, 10_000: 0.36, 100_000: 0.38}


class ChunkVectors(Protocol):
    is_embedded: Mask
    """The items that can be judged by meaning."""

    def vectors(self, chunks: Ints) -> Vectors: ...


@dataclass
class Similarities:
    """The result of comparing a query's vector with the vectors in the index."""

    chunks: Ints
    """The ids of the chunks that were compared, ascending."""
    cosines: Floats
    """The cosine of each of those chunks with the query, on the default model's scale."""
    floors: Floats
    """For each item, the cosine above which a match is unlikely to be chance."""
    matrix: ChunkVectors
    scale: Scale


def _floor(chunk_count: int) -> float:
    """Interpolate in `_FLOORS`, on a logarithmic scale."""
    return float(np.interp(math.log(max(1, chunk_count)), np.log(list(_FLOORS)), list(_FLOORS.values())))


def floors_by_item(columns: Columns, chunks_by_kind: Sequence[int]) -> Floats:
    """Each kind has its own floor, so that a few facts or notes are not held to the floor of a large journal."""
    distinct_counts = (
        count if kind_named(name).has_title else count // 2
        for name, count in zip(columns.kinds, chunks_by_kind, strict=True)
    )
    return np.array(list(map(_floor, distinct_counts)), np.float32)[columns.kind]


def text_to_embed(text: str, period: Period | None) -> str:
    """The query without its date phrase, which is no part of its meaning. Empty if no subject is left."""
    if period:
        text = "" if period.is_only_subject_of(text) else period.removed_from(text)
    return text if any(map(str.isalnum, text)) else ""


def query_vector(model: Model, text: str, significant_text: str, secrets: Secrets) -> Vectors:
    """A word that is in most passages pulls the vector towards all of them.

    Adding up the query's vectors with and without such words makes them count half. Raises Unavailable.
    """
    variants = [text, significant_text] if significant_text != text else [text]
    if model.is_remote:
        variants = [secrets.hide(variant) for variant in variants]
    vector = model.embed([variant[:_MAX_QUERY_CHARS] for variant in variants], query=True).sum(axis=0)
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-12), np.float32)


def _positions_of_highest(values: Floats, limit: int) -> Ints:
    return np.argsort(-values, kind="stable")[:limit].astype(np.int32)


def compare(
    matrix: VectorMatrix,
    scale: Scale,
    query: Vectors,
    keywords: KeywordMatches,
    candidates: Mask,
    on_topic: Mask | None = None,
) -> Similarities:
    """Compare the query with the candidates' vectors. The `on_topic` items are shortlisted, unless they are many."""
    columns = matrix.columns
    wanted_chunks = matrix.usable & candidates[columns.chunk_item]
    total = int(np.count_nonzero(wanted_chunks))
    kinds = columns.kind[candidates]
    if len(kinds) and kinds.min() == kinds.max():  # a shortcut for a search of one kind
        chunks_by_kind = np.zeros(len(columns.kinds), np.int64)
        chunks_by_kind[kinds[0]] = total
    else:
        chunks_by_kind = np.bincount(columns.kind[columns.chunk_item[wanted_chunks]], minlength=len(columns.kinds))
    floors = floors_by_item(columns, chunks_by_kind.tolist())
    if total > EXACT_CHUNKS:
        near_chunks = matrix.nearest_by_signs(wanted_chunks, query, _BY_SIGNS)
        closest_chunks = near_chunks[_positions_of_highest(matrix.cosines(near_chunks, query), _CLOSEST)]
        keyword_items = np.flatnonzero(candidates & (keywords.coverage > 0))
        if len(keyword_items) > _BY_WORDS:
            keyword_items = keyword_items[np.argpartition(-keywords.items[keyword_items], _BY_WORDS)[:_BY_WORDS]]
        shortlist = candidates & (chunks_by_kind <= _SMALL_KIND_CHUNKS)[columns.kind]
        shortlist[columns.chunk_item[closest_chunks]] = True
        if on_topic is not None and np.count_nonzero(on_topic) <= _CLOSEST:
            shortlist |= on_topic
        shortlist[keyword_items] = True
        shortlist[keywords.identifier_items[-_BY_WORDS:]] = True
        wanted_chunks &= shortlist[columns.chunk_item]
    chunks = np.flatnonzero(wanted_chunks).astype(np.int32)
    return Similarities(chunks, scale.to_default_scale(matrix.cosines(chunks, query)), floors, matrix, scale)
