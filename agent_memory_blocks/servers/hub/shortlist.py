"""The SQL that picks the items worth scoring: by words with the full-text index, and by meaning with HNSW."""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from agent_memory_blocks.search.bm25 import Totals, idf
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.servers.hub.database import Sql
from agent_memory_blocks.servers.hub.indexing import lexeme

# Up to this many chunks, all are compared with the query. The graph would mostly offer those of other spaces.
EXACT_CHUNKS = 30_000
_BY_MEANING = 150
_BY_WORDS = 60
_BY_DATE = 100
# An item is looked at for one of the rarest stems alone while they are in this many items together.
_RARE_ITEMS = 300
_MAX_STEMS = 12


class Statistics(NamedTuple):
    """Of the searched spaces together."""

    totals: Totals
    chunks_by_kind: Mapping[str, int]
    texts_with: Mapping[str, tuple[int, int]]
    """For each of the query's stems that occurs, how many items and passages have it."""


def statistics(sql: Sql, spaces: list[int], stems: Collection[str]) -> Statistics:
    kinds = sql.execute(
        "SELECT kind, sum(items)::bigint AS items, sum(passages)::bigint AS passages, sum(units)::bigint AS units,"
        " sum(length)::bigint AS length, sum(chunks)::bigint AS chunks"
        " FROM totals WHERE space_id = ANY (%b::integer[]) GROUP BY kind",
        (spaces,),
    ).fetchall()
    terms = sql.execute(
        "SELECT stem, sum(items) AS items, sum(passages) AS passages FROM term_counts"
        " WHERE stem = ANY (%b) AND space_id + 0 = ANY (%b::integer[]) GROUP BY stem",
        (list(stems), spaces),
    )
    return Statistics(
        Totals(*(sum(getattr(kind, field) for kind in kinds) for field in Totals._fields)),
        {kind.kind: kind.chunks for kind in kinds},
        {stem: (items, passages) for stem, items, passages in terms},
    )


def by_words(sql: Sql, spaces: list[int], stems: Sequence[str], counts: Statistics, needed: int) -> list[int]:
    """The items with the most telling of these stems.

    To read few rows, an item needs a rare stem or two common ones. Only if fewer than `needed` have that will one do.
    """
    frequencies = {stem: counts.texts_with[stem][0] for stem in stems if stem in counts.texts_with}
    rarest = sorted(frequencies, key=frequencies.__getitem__)[:_MAX_STEMS]
    terms = list(map(lexeme, rarest))
    weights = [idf(counts.totals.items, frequencies[stem]) for stem in rarest]
    rare_count = sum(total <= _RARE_ITEMS for total in itertools.accumulate(map(frequencies.__getitem__, rarest)))
    pairs = (f"{terms[first]} & ({' | '.join(terms[first + 1 :])})" for first in range(rare_count, len(terms) - 1))
    found: list[int] = []
    for query in filter(None, dict.fromkeys([" | ".join([*terms[:rare_count], *pairs]), " | ".join(terms)])):
        found = sql.execute(
            "SELECT ARRAY(SELECT best_by_words(%b::integer[], %s::tsquery, %s::tsquery[], %s::real[], %s)) AS ids",
            (spaces, query, terms, weights, _BY_WORDS),
        ).fetchall()[0][0]
        if len(found) >= needed:
            break
    return found


def by_meaning(sql: Sql, spaces: list[int], vector: str, counts: Statistics) -> list[int]:
    """The items of the closest chunks."""
    distance = "embedding <#> %s::halfvec"
    if sum(counts.chunks_by_kind.values()) <= EXACT_CHUNKS:
        distance = f"({distance}) + 0"  # the index does not know this expression
    else:
        # The scan goes on until it has enough chunks of these spaces. Without sorting, the planner has to choose it.
        sql.execute(f"SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = {_BY_MEANING}")
        sql.execute("SET LOCAL enable_sort = off")
    found = sql.execute(
        "SELECT ARRAY(SELECT item_id FROM chunks WHERE space_id = ANY (%b::integer[]) AND embedding IS NOT NULL"
        f" ORDER BY {distance} LIMIT {_BY_MEANING}) AS ids",
        (spaces, vector),
        prepare=False,
    ).fetchall()
    sql.execute("SET LOCAL enable_sort = on")
    return list(found[0].ids)


def by_date(sql: Sql, spaces: list[int], period: Period) -> list[int]:
    """The newest entries of a period."""
    rows = sql.execute(
        "SELECT id FROM items WHERE space_id = ANY (%b::integer[]) AND kind = %s AND created >= %s AND created < %s"
        " ORDER BY created DESC LIMIT %s",
        (spaces, JOURNAL, *(time.mktime(bound.timetuple()) for bound in (period.start, period.end)), _BY_DATE),
    )
    return [row.id for row in rows]


def with_later_word(sql: Sql, items: Collection[int]) -> list[int]:
    """The items, and all that correct, retract or end one of them, or one of those."""
    found = sql.execute(
        """
        WITH RECURSIVE found (id) AS (
            SELECT unnest(%b::bigint[])
            UNION
            SELECT linking.item_id FROM found, LATERAL (
                SELECT item_id FROM items JOIN links USING (space_id, key) WHERE items.id = found.id OFFSET 0
            ) linking
        )
        SELECT array_agg(id) AS ids FROM found
        """,
        (list(items),),
    )
    return list(found.fetchall()[0].ids or ())
