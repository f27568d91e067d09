"""Try a command against the rules, and allow a rule once."""

from __future__ import annotations

from agent_memory_blocks.operations.rules import allow_rule_once, try_command
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import (
    Json,
    UserAction,
    as_json,
    new_router,
)
from agent_memory_blocks.servers.http.viewer.links import item_at
from agent_memory_blocks.servers.http.viewer.notes import NoteName, require_note
from agent_memory_blocks.tools.declaration import Record

router = new_router()


class Command(Record):
    command: str
    is_powershell: bool = False


@router.post("/rules/test")
def test_command(store: RequestedStore, given: Command) -> Json:
    result = try_command(store, given.command, str(store.project.top), is_powershell=given.is_powershell)
    rules = [as_json(rule) | {"item": item_at(store, rule.path)} for rule in result.rules]
    return {"verdict": result.verdict, "rules": rules, "warnings": result.warnings}


@router.post("/rules/allow-once")
def allow_once(action: UserAction, name: NoteName) -> Json:
    found = require_note(action.store, name)
    return action.done(allow_rule_once(action.store, found.note.id, found.folder.scope).message)
