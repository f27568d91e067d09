"""The SQL that picks the items worth scoring: by words with the full-text index, and by meaning with HNSW.

`spaces` is always an array literal of ids. `times` makes a shortlist that many times as long.
"""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from agent_memory_blocks.search.bm25 import Totals, idf
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.servers.hub.database import Sql, array_literal
from agent_memory_blocks.servers.hub.indexing import lexeme

# Up to this many chunks, all are compared with the query. The graph would mostly offer those of other spaces.
EXACT_CHUNKS = 25_000
_BY_MEANING = 100
_GRAPH_CANDIDATES = 200
_BY_WORDS = 50
_BY_DATE = 100
_MAX_STEMS = 10
# The index is asked for the rarest stems, until they occur in this share of the items, or in this many if that is more.
_ASKED_SHARE, _ASKED_ITEMS = 0.1, 1_000
# One of the rarest stems is enough to have an item looked at, while they occur in this many items together.
_RARE_ITEMS = 400
# Other stems count only together: in groups that, all told, would meet by chance in about this many items.
_ITEMS_BY_CHANCE = 400


class Statistics(NamedTuple):
    """Of the searched spaces together."""

    totals: Totals
    chunks_by_kind: Mapping[str, int]
    texts_with: Mapping[str, tuple[int, int]]
    """For each of the query's stems that occurs, how many items and passages have it."""


def statistics(sql: Sql, spaces: str, stems: Collection[str]) -> Statistics:
    kinds = sql.execute(
        "SELECT kind, sum(items)::bigint AS items, sum(passages)::bigint AS passages, sum(units)::bigint AS units,"
        " sum(length)::bigint AS length, sum(chunks)::bigint AS chunks"
        " FROM totals WHERE space_id = ANY (%s::integer[]) GROUP BY kind",
        (spaces,),
    ).fetchall()
    terms = sql.execute(
        "SELECT stem, sum(items) AS items, sum(passages) AS passages FROM term_counts"
        " WHERE stem = ANY (%b) AND space_id + 0 = ANY (%s::integer[]) GROUP BY stem",
        (list(stems), spaces),
    )
    return Statistics(
        Totals(*(sum(getattr(kind, field) for kind in kinds) for field in Totals._fields)),
        {kind.kind: kind.chunks for kind in kinds},
        {stem: (items, passages) for stem, items, passages in terms},
    )


def _telling_groups(shares: Sequence[tuple[str, float]], items: float, most: float) -> list[str]:
    """Clauses for the smallest groups of terms that at `most` that many of the `items` would have by chance."""
    clauses = []
    for position, (term, share) in enumerate(shares, 1):
        if items * share <= most:
            clauses.append(term)
        elif others := _telling_groups(shares[position:], items * share, most):
            clauses.append(f"{term} & ({' | '.join(others)})")
    return clauses


def _word_queries(frequencies: Mapping[str, int], items: int, *, has_vector: bool) -> list[str]:
    """Ever wider queries for these terms, which come with the rarest first. The first ones read few rows."""
    terms, totals = list(frequencies), list(itertools.accumulate(frequencies.values()))
    rare = sum(total <= _RARE_ITEMS for total in totals)
    asked = max(2, sum(total <= max(_ASKED_ITEMS, _ASKED_SHARE * items) for total in totals))
    shares = [(term, frequencies[term] / items) for term in terms[rare:asked]]
    groups = _telling_groups(shares, items, _ITEMS_BY_CHANCE / max(1, math.comb(len(shares), 2)))
    queries = [" | ".join([*terms[:rare], *groups])]
    # Where all of a query's words are common, its vector finds the same items sooner.
    if not has_vector or items <= _ASKED_ITEMS:
        queries += [" & ".join(terms[:2]), " | ".join(terms)]
    elif terms and totals[0] <= _ASKED_ITEMS:
        queries.append(terms[0])
    return list(filter(None, dict.fromkeys(queries)))


def by_words(
    sql: Sql, spaces: str, stems: Sequence[str], counts: Statistics, times: int, *, has_vector: bool
) -> set[int]:
    """The items with the most telling of these stems."""
    occurring = sorted({(counts.texts_with[stem][0], lexeme(stem)) for stem in stems if stem in counts.texts_with})
    frequencies = {term: frequency for frequency, term in occurring[:_MAX_STEMS]}
    weights = [idf(counts.totals.items, frequency) for frequency in frequencies.values()]
    found: set[int] = set()
    for query in _word_queries(frequencies, counts.totals.items, has_vector=has_vector):
        if len(found) < (_BY_WORDS / 5 if has_vector else _BY_WORDS):
            best = sql.execute(
                "SELECT ARRAY(SELECT best_by_words(%s, %s, %s::tsquery[], %s, %s)) AS ids",
                (spaces, query, list(frequencies), array_literal(weights), _BY_WORDS * times),
            )
            found.update(best.fetchall()[0].ids)
    return found


def by_meaning(sql: Sql, spaces: str, vector: str, counts: Statistics, times: int) -> list[int]:
    """The items of the closest chunks."""
    distance = "embedding <#> %s::halfvec"
    if sum(counts.chunks_by_kind.values()) <= EXACT_CHUNKS:
        distance = f"({distance}) + 0"  # the graph does not know this expression
    else:
        # The scan goes on until it has enough chunks of these spaces. Without sorting, the planner has to choose it.
        sql.execute(
            f"SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = {_GRAPH_CANDIDATES};"
            " SET LOCAL enable_sort = off"
        )
    found = sql.execute(
        "SELECT ARRAY(SELECT item_id FROM chunks WHERE space_id = ANY (%s::integer[]) AND embedding IS NOT NULL"
        f" ORDER BY {distance} LIMIT {_BY_MEANING * times}) AS ids",
        (spaces, vector),
    ).fetchall()
    return list(found[0].ids)


def by_date(sql: Sql, spaces: str, period: Period) -> list[int]:
    """The newest entries of a period."""
    rows = sql.execute(
        "SELECT id FROM items WHERE space_id = ANY (%s::integer[]) AND kind = %s AND created >= %s AND created < %s"
        " ORDER BY created DESC LIMIT %s",
        (spaces, JOURNAL, *(time.mktime(bound.timetuple()) for bound in (period.start, period.end)), _BY_DATE),
    )
    return [row.id for row in rows]


def with_corrections(sql: Sql, items: Collection[int]) -> set[int]:
    """The items, and all that correct, retract or end one of them, or one of those."""
    found = sql.execute(
        """
        WITH RECURSIVE keys AS (
            SELECT space_id, key FROM items WHERE id = ANY (%s) AND key IS NOT NULL
            UNION
            SELECT items.space_id, items.key FROM keys, LATERAL (
                SELECT item_id FROM links WHERE space_id = keys.space_id AND key = keys.key OFFSET 0
            ) linking, LATERAL (SELECT space_id, key FROM items WHERE id = linking.item_id OFFSET 0) items
        )
        SELECT ARRAY(
            SELECT item_id FROM keys, LATERAL (
                SELECT item_id FROM links WHERE space_id = keys.space_id AND key = keys.key OFFSET 0
            ) linking
        ) AS ids
        """,
        (array_literal(items),),
    )
    return {*items, *found.fetchall()[0].ids}
