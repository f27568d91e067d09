"""What the viewer's pages ask for. These routes are its own, and may change."""

from __future__ import annotations

import itertools
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import AfterValidator, Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.files.write import fingerprint, read_json
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.briefing import standing_context
from agent_memory_blocks.operations.health import check_everything
from agent_memory_blocks.operations.history import BlockHistory, list_changes
from agent_memory_blocks.operations.lint import lint_store
from agent_memory_blocks.operations.sync import read_sync_status
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.query import Query, any_project
from agent_memory_blocks.servers.http.api import with_text
from agent_memory_blocks.servers.http.routing import (
    Conflict,
    JsonResponse,
    JsonRoute,
    NotFound,
    RequestedStore,
    server_state,
)
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.blocks import BlockInfo
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.journal import bound, tag_list
from agent_memory_blocks.tools.session_models import SessionInfo, TurnInfo

_PAGE, _MOST_CHANGES, _MOST_TURNS = 30, 30, 100
_OUTPUT_CHARS = 2_000
_VIEWER = Origin("viewer")


Limit = Annotated[int, Field(ge=0), AfterValidator(lambda limit: min(limit, limits.PAGE_ENTRIES))]

router = APIRouter(prefix="/api/view", route_class=JsonRoute, include_in_schema=False)


class Saving(Record):
    scope: Scope
    label: str
    value: str
    version: str


def _version(block: Block) -> str:
    return short_hash(repr(block.data))


def _block(block: Block) -> dict[str, Any]:
    about = BlockInfo(**BlockInfo.fields_of(block)).model_dump(mode="json")
    return about | {"value": block.shown, "version": _version(block), "warnings": list(map(str, block.warnings))}


@router.get("/blocks")
def blocks(store: RequestedStore) -> dict[str, Any]:
    found, broken = store.blocks.scan()
    return {"blocks": list(map(_block, found)), "problems": [file.message for file in broken]}


@router.post("/save")
def save(store: RequestedStore, saving: Saving) -> dict[str, Any]:
    store = store.acting_as(_VIEWER)

    def make(now: Block) -> bytes:
        if _version(now) != saving.version:
            raise Conflict(f"{now.name} was changed while you were editing it, so your text was not saved.")
        return now.edited(now.secrets.reveal(tidy(saving.value.replace("\0", "")), now.value))

    change = store.writer.apply(store.blocks.find(saving.label, saving.scope), Edit("edit", make))
    return _block(change.after)


@router.get("/history")
def history(store: RequestedStore, name: str | None = None) -> BlockHistory:
    return list_changes(store, name, None, _MOST_CHANGES)


@router.post("/tools/{name}")
def tool(store: RequestedStore, name: str, arguments: Annotated[Any, Body()]) -> JsonResponse:
    if name not in registry.TOOLS:
        raise NotFound("There is no such tool.")
    return with_text(registry.run(store.acting_as(_VIEWER), registry.TOOLS[name], arguments))


@router.get("/search")
def search(
    store: RequestedStore,
    text: str = "",
    kind: str = "",
    tag: str = "",
    since: str = "",
    until: str = "",
    everywhere: str = "",
    limit: Limit = _PAGE,
) -> dict[str, Any]:
    """Entries and notes, with the days and the tags of all that match."""
    try:
        tags = tag_list(tag)
    except ValueError as error:
        raise BadArguments(f"`tag` {error}.") from None
    query = Query(
        text.replace("\0", "").strip()[: limits.QUERY_CHARS],
        [kind] if kind in (JOURNAL, NOTE) else [JOURNAL, NOTE],
        tags,
        bound("since", since),
        bound("until", until),
        limit=limit,
        with_counts=True,
    )
    page = store.search(query, any_project if everywhere else None)
    hits = [
        {"kind": hit.kind, "id": hit.id, "title": hit.title, "snippet": hit.snippet, "created": dates.iso(hit.created)}
        | {"tags": hit.tags, "project": hit.project, "supersededBy": hit.superseded_by}
        for hit in page.hits
    ]
    return {"total": page.total, "hits": hits, "days": page.days, "tags": page.tags, "warnings": page.warnings}


@router.get("/sessions")
def sessions(store: RequestedStore, id: str = "", stamp: str = "", limit: Limit = _PAGE) -> dict[str, Any]:
    """Only the stamp, when nothing has changed since the one that is given."""
    now = short_hash(repr([id, limit, *map(fingerprint, itertools.islice(store.sessions.log_files(), limit))]))
    if now == stamp:
        return {"stamp": now}
    listed = list(itertools.islice(store.sessions.newest_first(), limit))
    shown = read_session(store.sessions.find_log(id)) if id else next(iter(listed), None)
    turns = [
        TurnInfo.of(turn).model_dump(mode="json")
        | {"isOver": turn.is_over}
        | {
            "calls": [
                {"tool": c.tool, "what": one_line(c.what, 300), "status": c.status, "output": c.output[-_OUTPUT_CHARS:]}
                for c in turn.calls
            ]
        }
        for turn in (shown.turns[-_MOST_TURNS:] if shown else ())
    ]
    found = [SessionInfo.of(each).model_dump(mode="json") for each in listed]
    return {
        "stamp": now,
        "sessions": found,
        "id": shown and shown.id,
        "turns": turns,
        "capture": store.settings.capture.enabled,
    }


@router.get("/seen")
def seen(store: RequestedStore) -> dict[str, Any]:
    """The standing context, and what this project's last sessions had recalled."""
    recalls = []
    for each in map(read_header, itertools.islice(store.sessions.log_files(), _PAGE)):
        listed = read_json(store.paths.context_of(f"{each.host}:{each.id}")).get("recalls", [])
        recalls += [item | {"host": each.host, "time": dates.iso_of(item["time"])} for item in listed]
    recalls.sort(key=lambda item: item["time"], reverse=True)
    return {
        "context": standing_context(store),
        "maxChars": store.settings.context.max_chars,
        "recalls": recalls[:_PAGE],
    }


@router.get("/health")
def health(store: RequestedStore) -> dict[str, Any]:
    report = lint_store(store, fix=False)
    return {
        "checks": [check._asdict() for check in check_everything(store, Local())],
        "lint": [*report.problems, *report.suggestions],
        "sync": read_sync_status(store) if store.settings.sync.url else None,
    }


@router.get("/projects")
def projects(request: Request) -> list[dict[str, str]]:
    return server_state(request).projects.menu()
