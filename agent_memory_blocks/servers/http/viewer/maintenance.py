"""Sync, import and export, for the Maintenance page and for the hub on the Team page."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import Response
from pydantic import Base64Bytes, Field

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count
from agent_memory_blocks.operations.hub.membership import leave_hub
from agent_memory_blocks.operations.hub.status import require_copy
from agent_memory_blocks.operations.sync import Direction, read_sync_log, read_sync_status, run_sync
from agent_memory_blocks.operations.transfer import export_memories, import_memories
from agent_memory_blocks.records.block import Scope, is_device_name
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import PAGE_SIZE, Json, UserAction, as_json, new_router
from agent_memory_blocks.sync.run import Syncer
from agent_memory_blocks.tools.declaration import Record

router = new_router(is_slow=True)
_MAX_NAME_CHARS = 60


class Syncing(Record):
    direction: Direction
    allow_deletes: bool
    dry_run: bool


class Restoring(Record):
    commit: Annotated[str, Field(pattern="^[0-9a-f]{7,64}$")]
    dry_run: bool


class Upload(Record):
    """A file to import. Its content is sent, because a request may not name a path on the server's machine."""

    name: str
    content: Base64Bytes
    scope: Scope | None
    dry_run: bool


@router.get("/sync")
def sync_status(store: RequestedStore) -> Json:
    return {"status": as_json(read_sync_status(store)) if store.settings.sync.url else None}


@router.get("/sync/log")
def sync_log(store: RequestedStore, limit: int = PAGE_SIZE) -> list[dict[str, str]]:
    return read_sync_log(store, max(1, limit))


# Sync carries out what was decided on other machines, so it may remove hidden text, and gets the plain store.
@router.post("/sync")
def sync(store: RequestedStore, given: Syncing) -> Json:
    report = run_sync(store, given.direction, dry_run=given.dry_run, allow_deletes=given.allow_deletes)
    return {"text": report.summary(), "warnings": report.warnings, "isEmpty": report.is_empty}


@router.post("/hub/sync")
def sync_with_hub(store: RequestedStore) -> Json:
    report = run_sync(store, "both", dry_run=False, allow_deletes=False, only_with=require_copy(store))
    return {"text": report.summary(), "warnings": report.warnings}


@router.post("/hub/leave")
def leave(store: RequestedStore) -> Json:
    return {"text": leave_hub(store).summary(), "warnings": []}


@router.post("/sync/restore")
def restore(store: RequestedStore, given: Restoring) -> Json:
    files = Syncer(store).restore(given.commit, dry_run=given.dry_run)
    return {
        "text": f"Restored {count(len(files), 'file')}. The next sync sends that to the other machines.",
        "files": files,
    }


@router.post("/import")
def import_file(action: UserAction, upload: Upload) -> Json:
    # The name tells some formats apart, so it is kept as far as every file system allows.
    name = re.sub(r"[^\w.-]", "_", upload.name)[-_MAX_NAME_CHARS:].strip(".")
    if not name or is_device_name(name.partition(".")[0]):
        name = f"upload-{name}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, name)
        path.write_bytes(upload.content)
        try:
            report = import_memories(action.store, path, upload.scope, dry_run=upload.dry_run)
        except Refused as refusal:
            raise Refused(str(refusal).replace(str(path), name)) from None
    return action.done(report.summary().replace(str(path), name), report.warnings, isEmpty=not report.items)


@router.post("/export")
def export(store: RequestedStore, sessions: bool = False) -> Response:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = export_memories(store, Path(folder), agents_md=False, scope=None, sessions=sessions).path
        return Response(path.read_bytes(), media_type="application/zip", headers={"X-File-Name": path.name})


@router.post("/export/markdown")
def export_markdown(action: UserAction) -> Json:
    report = export_memories(action.store, None, agents_md=True, scope="project", sessions=False)
    return action.done(report.summary(), report.warnings)
