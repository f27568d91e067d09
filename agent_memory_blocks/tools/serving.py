"""Run a tool for an agent, and let its session know what it saved."""

from __future__ import annotations

from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.context.calls import caller
from agent_memory_blocks.context.session import open_session
from agent_memory_blocks.memory import Store
from agent_memory_blocks.store.writer import Change
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.journal import Written


def serve_call(store: Store, origin: Origin, name: str, arguments: object, listener: str | None = None) -> Result:
    """With no `listener`, the hook that ran before this call may have named one."""
    if listener is None and (listener := caller(store.paths.calls, name, arguments)):
        host, _, session = listener.partition("/")[0].partition(":")
        origin = origin._replace(agent=origin.agent or host, session=session)
    changes: list[Change] = []
    result = registry.call(store.acting_as(origin, changes.append), name, arguments)
    if listener and (changes or isinstance(result, Written)):
        with open_session(store.paths, listener) as session_state:
            for change in changes:
                session_state.edited(change.after.name, change.before.shown, change.after.shown)
            if isinstance(result, Written):
                session_state.add_saved(f"journal {result.id}: {result.title}")
    return result
