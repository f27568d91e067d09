"""What the viewer's routes share: how a page of a list is asked for, and how an action is made and reported."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel

from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.operations.drafts import Conflict
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.servers.http.routing import JsonResponse, JsonRoute, RequestedStore
from agent_memory_blocks.store import Store

PAGE_SIZE = 30
Json = dict[str, Any]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


class _SlowRoute(JsonRoute):
    takes_turns = False


def new_router(*, is_slow: bool = False) -> APIRouter:
    """A route that `is_slow` may take minutes, so other requests, such as those of agents, never queue behind it."""
    return APIRouter(route_class=_SlowRoute if is_slow else JsonRoute)


def as_json(record: BaseModel) -> Json:
    return record.model_dump(mode="json")


def paging(total: int, page: int, size: int = PAGE_SIZE) -> tuple[slice, Json]:
    """The part of a list that is on a page, and the figures for its pager. A page past the end is the last one."""
    pages = max(1, -(-total // size))
    page = min(page, pages)
    return slice((page - 1) * size, page * size), {"total": total, "page": page, "pages": pages, "size": size}


class _UserAction:
    """One request that changes memory. Write through its `store`, and answer with `done`."""

    def __init__(
        self, store: RequestedStore, drops_hidden: Annotated[bool, Query(alias="dropsHidden")] = False
    ) -> None:
        self._changes: list[Change] = []
        store = store.acting_as(Origin("viewer")).with_listener(lambda _, changes: self._changes.extend(changes))
        self.store: Store = store if drops_hidden else store.keeping_hidden_text()

    def done(self, text: str, warnings: Sequence[str] = (), **more: object) -> Json:
        """What to tell the user. `changes` has each version that was added to the history, so that it can be undone."""
        changes = [{"name": each.after.name, "version": each.version} for each in self._changes if each.version]
        for_team = [each for each in self._changes if each.after.scope == "team"]
        if for_team and (team := self.store.team) and team.how_shared not in text:
            text += team.how_shared
        warnings = list(dict.fromkeys([*warnings, *(warning for each in for_team for warning in each.warnings)]))
        return {"text": text, "warnings": warnings, "changes": changes, **more}


UserAction = Annotated[_UserAction, Depends()]


def conflict_response(conflict: Conflict) -> JsonResponse:
    drafts = {"current": conflict.current, "both": conflict.both, "mine": conflict.mine}
    return JsonResponse({"error": str(conflict)} | {name: each and as_json(each) for name, each in drafts.items()}, 409)
