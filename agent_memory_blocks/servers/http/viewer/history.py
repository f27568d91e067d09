"""The History page: the versions of blocks, notes and relations."""

from __future__ import annotations

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.operations.history import BlockChange, revert_block
from agent_memory_blocks.records import undo
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, PageNumber, UserAction, as_json, new_router, paging
from agent_memory_blocks.servers.http.viewer.links import item_at
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.undo import undo_change

router = new_router()


class ChosenVersion(Record):
    name: str
    """The file's scope and label, such as `global/human` or `project/notes/deploys`."""
    version: int
    latest: int | None = None
    """The last version that the page has shown."""


@router.get("/history")
def history(store: RequestedStore, name: str = "", page: PageNumber = 1) -> Json:
    timelines = undo.timelines(store.blocks, name, None)
    steps = undo.steps(timelines)
    part, pager = paging(len(steps), page)
    changes = []
    for timeline, version in steps[part]:
        undoable = timeline.log.undoable()
        details = {
            "name": timeline.name,
            "item": item_at(store, timeline.path) if timeline.path.exists() else None,
            "canUndo": bool(undoable and undoable[0].number == version.number),
            "isLatest": timeline.log.next_number() == version.number + 1,
        }
        changes.append(as_json(BlockChange.of(timeline, version)) | details)
    return pager | {"items": changes, "versions": timelines[0].log.numbers() if name and timelines else []}


@router.get("/history/compare")
def compare(store: RequestedStore, name: str, first: int | None = None, second: int | None = None) -> Json:
    """The difference between two versions. One that is not given is the latest."""
    timeline = next(iter(undo.timelines(store.blocks, name, None)), None)
    numbers = timeline.log.numbers() if timeline else []
    if not (timeline and numbers and {first, second} <= {None, *numbers}):
        raise Refused("That version is not kept. Choose one from the list.")
    first, second = first or numbers[-1], second or numbers[-1]
    is_deleted = (version := timeline.log.get(second)) is not None and version.text is None
    return {"diff": timeline.compare(first, second), "latest": numbers[-1], "isDeleted": is_deleted}


@router.post("/history/undo")
def undo_chosen(action: UserAction, chosen: ChosenVersion) -> Json:
    change, _ = undo_change(action.store, chosen.name, None, chosen.version)
    # A second undo would go further back, and not take this one back. So none is offered.
    return action.done(f"Undid the change to {change.after.name}.", change.warnings, changes=[])


@router.post("/history/restore")
def restore(action: UserAction, chosen: ChosenVersion) -> Json:
    reverted = revert_block(action.store, chosen.name, None, chosen.version, chosen.latest)
    return action.done(reverted.summary(), reverted.warnings)
