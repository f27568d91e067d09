"""What the frame around every page needs, and the route by which any page calls a tool."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Body, Request

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore, server_state
from agent_memory_blocks.servers.http.viewer.common import Json, UserAction, as_json, new_router
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.calls import without_usage

router = new_router()
# Base64 makes a file a third larger, and the request has a few other fields.
_MAX_UPLOAD_BYTES = limits.REQUEST_BYTES * 3 // 4 - limits.PATH_CHARS


def _is_empty(store: Store) -> bool:
    return not (
        any(block.value for block in store.blocks.scan("all")[0])
        or store.notes.all_files()
        or any(store.sessions.log_files())
        or store.search(Query(limit=1, with_lapsed=True)).total
    )


@router.get("/projects")
def projects(request: Request) -> list[dict[str, str]]:
    return server_state(request).projects.choices()


@router.get("/overview")
def overview(store: RequestedStore) -> Json:
    copy = joined_copy(store.paths, store.project)
    return {
        "scopes": store.blocks.all_scopes,
        "hubSpace": copy and copy.space,
        "isEmpty": _is_empty(store),
        "maxUploadBytes": _MAX_UPLOAD_BYTES,
        "lastPurge": str(fingerprint(store.paths.purges)),
    }


@router.post("/tools/{name}")
def tool(action: UserAction, name: str, arguments: Annotated[Any, Body()]) -> Json:
    if name not in registry.TOOLS:
        raise NotFound("There is no such tool.")
    try:
        result = registry.run(action.store, registry.TOOLS[name], arguments)
    except Refused as refusal:  # the tool's name and its list of arguments are for a model
        refusal.args = (without_usage(str(refusal)).removeprefix(f"{name}: "),)
        raise
    return action.done(result.summary(), result.warnings, result=as_json(result))
