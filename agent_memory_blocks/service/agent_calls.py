"""Run a tool for an agent, and let its session know what it saved."""

from __future__ import annotations

from agent_memory_blocks.context.callers import caller
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.journal import Written


def call_for_agent(store: Store, name: str, arguments: object, conversation_key: str | None = None) -> Result:
    """Without a `conversation_key`, the hook that ran before this call may have left one."""
    if conversation_key is None and (conversation_key := caller(store.paths.calls, name, arguments)):
        host, _, session = conversation_key.partition("/")[0].partition(":")
        store = store.acting_as(store.origin._replace(agent=store.origin.agent or host, session=session))
    changes: list[Change] = []
    result = registry.call(store.with_listener(lambda _, more: changes.extend(more)), name, arguments)
    if conversation_key and (changes or isinstance(result, Written)):
        with open_shown_context(store.paths, conversation_key) as session_state:
            for change in changes:
                if change.after.is_note:
                    session_state.add_saved(f"note {change.after.path.stem}: {change.after.shown}")
                else:
                    session_state.edited(change.after.name, change.before.shown, change.after.shown)
            if isinstance(result, Written):
                session_state.add_saved(f"journal {result.id}: {result.title}")
    return result
