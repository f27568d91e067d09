"""The Team page, and sharing from any page."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.base.team_folder import TEAM_FOLDER
from agent_memory_blocks.base.text import fold
from agent_memory_blocks.operations.hub.status import hub_status
from agent_memory_blocks.operations.team.check import check_team
from agent_memory_blocks.operations.team.export import export_team
from agent_memory_blocks.operations.team.items import mute, team_items, unmute, with_authors
from agent_memory_blocks.operations.team.share import Shared, share
from agent_memory_blocks.operations.team.start import start_team
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, PageNumber, UserAction, as_json, new_router, paging
from agent_memory_blocks.servers.http.viewer.links import item_at
from agent_memory_blocks.tools.declaration import Record

router = new_router()


class Muting(Record):
    id: str
    muted: bool


class Sharing(Record):
    item: str
    """An id, or the text of a fact."""
    path: Path | None = None
    """Tells equal ids and facts apart. It is only compared with the paths of the user's own files."""
    shown: str | None = None
    """The text of the preview that the user agreed to. Without it, only the preview is returned."""


@router.get("/team")
def team(store: RequestedStore, text: str = "", page: PageNumber = 1) -> Json:
    copy = joined_copy(store.paths, store.project)
    hub = copy and as_json(hub_status(copy))
    if not store.team:
        return paging(0, page)[1] | {"hasTeam": False, "items": [], "hub": hub}
    items = [item for item in team_items(store) if fold(text) in fold(f"{item.text}\n{item.body}")]
    part, pager = paging(len(items), page)
    rows = [
        as_json(item) | {"item": None if item.muted else item_at(store, item.path)}
        for item in with_authors(store, items[part])
    ]
    return pager | {"hasTeam": True, "items": rows, "hub": hub}


@router.post("/team/start")
def start(action: UserAction) -> Json:
    started = start_team(action.store)
    return action.done(f"Made {started.path}. Commit {TEAM_FOLDER}/ as you would code.", started.warnings)


@router.post("/team/mute")
def set_muted(action: UserAction, muting: Muting) -> Json:
    (mute if muting.muted else unmute)(action.store, muting.id)
    return action.done("Muted for your agents alone." if muting.muted else "Your agents get it again.")


@router.post("/team/share")
def share_item(action: UserAction, sharing: Sharing) -> Json:
    def require_same_text(preview: Shared) -> None:
        if preview.text != sharing.shown:
            raise Refused("Nothing was shared: it was changed just now. Read it over again.")

    is_preview = sharing.shown is None
    shared = share(action.store, sharing.item, dry_run=is_preview, confirm=require_same_text, path=sharing.path)
    if is_preview:
        return as_json(shared)
    done = action.done(f"Shared this {shared.kind} with the team.{shared.how_shared}", shared.warnings, id=shared.id)
    return done | {"changes": done["changes"][-1:]}  # undoing the second half of a move undoes the first too


@router.post("/team/check")
def check(store: RequestedStore) -> Json:
    return as_json(check_team(store))


@router.post("/team/export")
def export(action: UserAction) -> Json:
    exported = export_team(action.store)
    return action.done(exported.summary(), exported.warnings)
