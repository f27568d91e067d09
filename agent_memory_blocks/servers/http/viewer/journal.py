"""One journal entry, and purging: of an entry, a session or a text."""

from __future__ import annotations

from fastapi import Request

from agent_memory_blocks.base.text import count, quoted
from agent_memory_blocks.operations.purge import purge_from_store
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore, server_state
from agent_memory_blocks.servers.http.viewer.common import Json, UserAction, as_json, new_router
from agent_memory_blocks.servers.http.viewer.search import superseded_at
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.journal import JournalRead

router = new_router()


class Purging(Record):
    text: str | None = None
    entry: str | None = None
    session: str | None = None
    dry_run: bool


@router.get("/entry")
def entry(request: Request, store: RequestedStore, id: str) -> Json:
    if not store.journal_with(id).has(id):
        raise NotFound(f"There is no journal entry {quoted(id, 70)}. It may have been purged.")
    found = as_json(registry.run(store, JournalRead, {"id": id}))
    # A correction has to be written in the entry's own project, or that project would not see it.
    known = server_state(request).projects.known()
    project_key = next((project.key for project in known if project.root == found["project"]), None)
    return found | {"supersededAt": superseded_at(store, found["supersededBy"]), "projectKey": project_key}


@router.post("/purge")
def purge(action: UserAction, purging: Purging) -> Json:
    report = purge_from_store(action.store, purging.text, purging.entry, purging.session, dry_run=purging.dry_run)
    if not purging.dry_run:
        return action.done(f"Removed from {count(len(report.places), 'place')} and from the index.", report.warnings)
    findings = [as_json(each) | {"isLeft": each.place not in report.places} for each in report.findings]
    return {"findings": findings, "warnings": report.warnings}
