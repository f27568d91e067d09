"""One search over every kind of memory, a page at a time. The Journal page uses it too."""

from __future__ import annotations

import contextlib
import dataclasses
import heapq
from collections import Counter
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends
from pydantic import AwareDatetime

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.recall.hits import COMMIT_WEIGHT
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.kinds.relation import RELATION
from agent_memory_blocks.search.kinds.session import SESSION
from agent_memory_blocks.search.query import Hit, Page, Query, any_project
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, PageNumber, new_router, paging
from agent_memory_blocks.servers.http.viewer.links import note_folders, note_item
from agent_memory_blocks.servers.http.viewer.session_rows import session_row
from agent_memory_blocks.store import Store

router = new_router()


def search_text(text: str) -> str:
    if len(text) > limits.QUERY_CHARS:
        raise BadArguments(f"Search for at most {limits.QUERY_CHARS:,} characters.")
    return text.replace("\0", "").strip()


def _query(
    text: str = "",
    kind: str = "",
    tag: str = "",
    since: AwareDatetime | None = None,
    until: AwareDatetime | None = None,
    as_of: AwareDatetime | None = None,
) -> Query:
    """The times are instants, because the browser's days may not be the server's."""
    kinds = [kind] if kind in KINDS else list(KINDS)
    tags = [tag] if tag else []
    return Query(search_text(text), kinds, tags, since, until, as_of=as_of, with_lapsed=not as_of)


def _search(store: Store, query: Query, page_number: int, *, everywhere: bool) -> tuple[Page, Json]:
    """A page of hits with the counts over all matches, and the figures for its pager.

    Commits have an index of their own. So both indexes are first asked for their rankings, and these are merged. Then
    each is asked for its share of the page, which keeps the last page as quick as the first.
    """
    # Each index's search, with the weight of its scores.
    indexes: list[tuple[Callable[[Query], Page], float]] = [
        (lambda each: store.search(each, any_project if everywhere else None), 1)
    ]
    if COMMIT in query.kinds and (commits := store.commits):
        indexes.append((commits.search, COMMIT_WEIGHT))
    page, rankings = Page(), []
    for number, (search_index, weight) in enumerate(indexes):
        found = search_index(dataclasses.replace(query, limit=0, with_counts=True))
        rankings.append([(score * weight, time, number) for score, time in found.ranked])
        page.times = Counter(page.times) + Counter(found.times)
        page.tags |= found.tags
        page.warnings += [warning for warning in found.warnings if warning not in page.warnings]
    order = [number for _, _, number in heapq.merge(*rankings, reverse=True)]
    part, pager = paging(len(order), page_number)
    shares = {}
    for number in set(order[part]):
        share = dataclasses.replace(query, offset=order[: part.start].count(number), limit=order[part].count(number))
        shares[number] = iter(indexes[number][0](share).hits)
    page.hits = [hit for number in order[part] if (hit := next(shares[number], None))]
    return page, pager


def superseded_at(store: Store, successor_id: str | None) -> str | None:
    """When the entry was written that supersedes another."""
    with contextlib.suppress(Refused):
        if successor_id:
            return dates.iso(store.journal_with(successor_id).read(successor_id).created)
    return None


def _title(hit: Hit) -> str:
    if hit.kind == SESSION and hit.title.startswith("# "):  # a whole plan, on one line
        return hit.title.removeprefix("# ").partition(" ## ")[0]
    return hit.snippet if hit.kind == RELATION else hit.title


def _hit_json(store: Store, folders: dict[str, Folder], hit: Hit) -> Json:
    is_elsewhere = bool(hit.project) and hit.project != str(store.project.root)
    return {
        "kind": hit.kind,
        "id": hit.id,
        "key": f"{hit.source} {hit.file} {hit.id}",
        "title": _title(hit),
        "snippet": "" if hit.kind == RELATION else hit.snippet,
        "created": dates.iso(hit.created) if KINDS[hit.kind].has_date and hit.created.timestamp() else None,
        "tags": hit.tags,
        "project": hit.project if is_elsewhere else "",
        "session": session_row(store.paths.sessions / hit.file)["title"] if hit.kind == SESSION else "",
        "isTeam": hit.is_team,
        "supersededBy": hit.superseded_by,
        "supersededAt": superseded_at(store, hit.superseded_by) if hit.kind == JOURNAL else None,
        "until": dates.iso(hit.until) if hit.until else None,
    } | ((hit.kind == NOTE and note_item(folders, hit.id, hit.source)) or {})


@router.get("/search")
def search(
    store: RequestedStore, query: Annotated[Query, Depends(_query)], everywhere: bool = False, page: PageNumber = 1
) -> Json:
    found, pager = _search(store, query, page, everywhere=everywhere)
    folders = note_folders(store)
    items = [_hit_json(store, folders, hit) for hit in found.hits]
    return pager | {"items": items, "times": found.times, "tags": found.tags, "warnings": found.warnings}


@router.get("/commit")
def commit(store: RequestedStore, id: str) -> Json:
    index = store.commits
    if not (id and index and index.catch_up() and (stored := index.stored(id))):
        raise NotFound("That commit is not in the checked-out history.")
    return stored._asdict()
