"""The routes under /v1. Each needs a token, and its description says which role."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.hub import messages
from agent_memory_blocks.hub.messages import MAX_VERSION, Mark, Role, Text, Version
from agent_memory_blocks.servers.hub import accounts, changes, purges
from agent_memory_blocks.servers.hub.routing import TheCaller, TheHub, UserRoute
from agent_memory_blocks.servers.hub.space import Space, spaces_of_caller

router = APIRouter(
    prefix="/v1",
    route_class=UserRoute,
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # only for the OpenAPI document
    responses={"default": {"model": messages.Error}},
)


@router.get("/me")
def me(hub: TheHub, caller: TheCaller) -> messages.Me:
    """The token's user, and their role in each space."""
    with hub.database.as_user(caller) as sql:
        return messages.Me(user=caller.name, spaces={name: row.role for name, row in spaces_of_caller(sql).items()})


@router.post("/search")
async def search(hub: TheHub, caller: TheCaller, wanted: messages.Search) -> messages.Hits:
    """Search by words and by meaning. For readers."""
    return await hub.search(caller, wanted)


@router.get("/spaces/{space}/files")
def files(hub: TheHub, caller: TheCaller, space: str, after: Version = 0, mark: Mark = "") -> messages.Files:
    """The files that have changed after a cursor. For readers."""
    with hub.reading(caller, space) as opened:
        opened.check_knows(mark)
        return opened.files_after(after)


@router.get("/spaces/{space}/file")
def file(hub: TheHub, caller: TheCaller, space: str, path: Text) -> messages.File:
    """One file. For readers."""
    with hub.reading(caller, space) as opened:
        return opened.require_file(path)


@router.post("/spaces/{space}/changes")
def change(hub: TheHub, caller: TheCaller, space: str, sent: messages.Changes) -> messages.Outcomes:
    """Write or remove files. Each change is applied once, however often it is sent. For writers."""
    with hub.writing(caller, space) as opened:
        opened.check_knows(sent.mark)
        outcomes = changes.apply_changes(opened, sent.changes, hub.secrets)
    for outcome in outcomes:
        hub.metrics.changes.labels(outcome.status).inc()
    return messages.Outcomes(outcomes=outcomes, mark=opened.mark)


@router.get("/spaces/{space}/log")
def log(
    hub: TheHub,
    caller: TheCaller,
    space: str,
    before: Version = MAX_VERSION,
    limit: Annotated[int, Query(ge=1, le=limits.HUB_CHANGES)] = 20,
    path: Text = "",
) -> messages.Log:
    """The audit log. For readers."""
    with hub.reading(caller, space) as opened:
        return messages.Log(changes=opened.log(before, limit, path))


@router.post("/spaces/{space}/reverts")
def revert(hub: TheHub, caller: TheCaller, space: str, wanted: messages.Revert) -> messages.LogEntry:
    """Take a change back. For writers."""
    with hub.writing(caller, space) as opened:
        return changes.revert(opened, wanted.version, hub.secrets)


@router.post("/spaces/{space}/purges")
def purge(hub: TheHub, caller: TheCaller, space: str, wanted: messages.Purge) -> messages.Purged:
    """Remove a text or a file for good. For admins."""
    with hub.writing(caller, space, "admin") as opened:
        return purges.purge(opened, wanted)


@router.get("/spaces/{space}/members")
def members(hub: TheHub, caller: TheCaller, space: str) -> messages.Members:
    """Who has which role. For admins."""
    with hub.reading(caller, space, "admin") as opened:
        return messages.Members(members=opened.members())


def _set_role(space: Space, user: str, role: Role | None) -> messages.Members:
    if user == space.user and role != "admin":
        raise Refused("An admin cannot lower their own role, so that a space keeps one. Ask another admin.")
    space.set_role(accounts.user_id(space.sql, user), user, role)
    return messages.Members(members=space.members())


@router.put("/spaces/{space}/members/{user}")
def set_role(hub: TheHub, caller: TheCaller, space: str, user: str, given: messages.Membership) -> messages.Members:
    """Give one of the hub's users a role. For admins."""
    with hub.writing(caller, space, "admin") as opened:
        return _set_role(opened, user, given.role)


@router.delete("/spaces/{space}/members/{user}")
def remove_member(hub: TheHub, caller: TheCaller, space: str, user: str) -> messages.Members:
    """Take a user's role away. For admins."""
    with hub.writing(caller, space, "admin") as opened:
        return _set_role(opened, user, None)
