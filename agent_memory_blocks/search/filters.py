"""Which items of the index a query may return, before any ranking."""

from __future__ import annotations

import time
from collections.abc import Collection

from agent_memory_blocks.search.index.columns import Columns, Mask
from agent_memory_blocks.search.query import Query


def matching_items(columns: Columns, query: Query, sources: Collection[str]) -> Mask:
    """The items of these sources that pass the query's filters, in any project."""
    mask = columns.searchable_in(sources)
    if query.tags:
        mask &= columns.with_tags(query.tags)
    if query.since:
        mask &= columns.created >= query.since.timestamp()
    if query.until:
        mask &= columns.created <= query.until.timestamp()
    if query.as_of:
        then = query.as_of.timestamp()
        mask &= columns.begun(then) & ~columns.lapsed(then)
        mask[list(columns.successors(then))] = False
    elif columns.until and not query.with_lapsed:
        mask &= ~columns.lapsed(time.time())
    mask[[columns.files[source].get(file, 0) for source, file in query.without_files]] = False
    # Neither a retracted entry nor the marker that retracts it is ever a hit.
    mask[[*columns.retracts, *columns.retractions()]] = False
    own_turns = columns.by_session.get(query.session, [])
    if query.for_prompt:
        mask[[*own_turns, *columns.never_recalled]] = False
    elif own_turns:
        mask[list(set(own_turns).intersection(columns.unfinished))] = False
    return mask
