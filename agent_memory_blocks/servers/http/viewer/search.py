"""One search over every kind of memory, a page at a time. The Journal page uses it too."""

from __future__ import annotations

import contextlib
import dataclasses
import heapq
import itertools
from collections import Counter
from typing import Annotated

from fastapi import Depends
from pydantic import AwareDatetime

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.recall.hits import weighted_commit
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Hit, Page, Query, any_project
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import PAGE_SIZE, Json, PageNumber, new_router, paging
from agent_memory_blocks.servers.http.viewer.links import note_folders, note_item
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
    return Query(search_text(text), kinds, tags, since, until, as_of=as_of, with_counts=True, with_lapsed=not as_of)


def _search(store: Store, query: Query, *, everywhere: bool) -> Page:
    """Commits have an index of their own, so the two rankings are merged from their tops down to the page."""
    in_project = any_project if everywhere else None
    from_top = dataclasses.replace(query, offset=0, limit=query.offset + query.limit)
    commit_index = store.commits if COMMIT in query.kinds else None
    commits = commit_index.search(from_top) if commit_index else Page()
    page = store.search(from_top if commits.hits else query, in_project)
    if commits.hits:
        merged = heapq.merge(
            page.hits, map(weighted_commit, commits.hits), key=lambda hit: (hit.score, hit.created), reverse=True
        )
        page.hits = list(itertools.islice(merged, query.offset, from_top.limit))
    page.total += commits.total
    page.times = Counter(page.times) + Counter(commits.times)
    page.warnings = list(dict.fromkeys([*page.warnings, *commits.warnings]))
    return page


def superseded_at(store: Store, successor_id: str | None) -> str | None:
    """When the entry was written that supersedes another."""
    with contextlib.suppress(Refused):
        if successor_id:
            return dates.iso(store.journal_with(successor_id).read(successor_id).created)
    return None


def _hit_json(store: Store, folders: dict[str, Folder], hit: Hit) -> Json:
    is_elsewhere = bool(hit.project) and hit.project != str(store.project.root)
    return {
        "kind": hit.kind,
        "id": hit.id,
        "key": f"{hit.source} {hit.file} {hit.id}",
        "title": hit.title,
        "snippet": hit.snippet,
        "created": dates.iso(hit.created) if KINDS[hit.kind].has_date and hit.created.timestamp() else None,
        "tags": hit.tags,
        "project": hit.project if is_elsewhere else "",
        "isTeam": hit.is_team,
        "supersededBy": hit.superseded_by,
        "supersededAt": superseded_at(store, hit.superseded_by) if hit.kind == JOURNAL else None,
        "until": dates.iso(hit.until) if hit.until else None,
    } | ((hit.kind == NOTE and note_item(folders, hit.id, hit.source)) or {})


@router.get("/search")
def search(
    store: RequestedStore, query: Annotated[Query, Depends(_query)], everywhere: bool = False, page: PageNumber = 1
) -> Json:
    query = dataclasses.replace(query, offset=(page - 1) * PAGE_SIZE, limit=PAGE_SIZE)
    found = _search(store, query, everywhere=everywhere)
    part, pager = paging(found.total, page)
    if part.start != query.offset:
        found = _search(store, dataclasses.replace(query, offset=part.start), everywhere=everywhere)
    folders = note_folders(store)
    items = [_hit_json(store, folders, hit) for hit in found.hits]
    return pager | {"items": items, "times": found.times, "tags": found.tags, "warnings": found.warnings}


@router.get("/commit")
def commit(store: RequestedStore, id: str) -> Json:
    index = store.commits
    if not (id and index and index.catch_up() and (stored := index.stored(id))):
        raise NotFound("That commit is not in the checked-out history.")
    return stored._asdict()
