"""Which items of the index a query may return, before any ranking."""

from __future__ import annotations

from collections.abc import Collection

from agent_memory_blocks.search.index.columns import Columns, Mask
from agent_memory_blocks.search.query import Query


def matching_items(table: Columns, query: Query, sources: Collection[str]) -> Mask:
    """The items of these sources that pass the query's filters, in any project."""
    mask = table.searchable_in(sources)
    if query.tags:
        mask &= table.with_tags(query.tags)
    if query.since:
        mask &= table.created >= query.since.timestamp()
    if query.until:
        mask &= table.created <= query.until.timestamp()
    mask[[*table.retracts, *table.retractions()]] = False
    own_turns = table.by_session.get(query.session, [])
    if query.for_prompt:
        mask[[*own_turns, *table.unfinished, *table.about_memory]] = False
    elif own_turns:
        mask[list(set(own_turns).intersection(table.unfinished))] = False
    return mask
