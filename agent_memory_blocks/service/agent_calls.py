"""Run a tool for an agent, and record in the agent's conversation what it saved."""

from __future__ import annotations

from agent_memory_blocks.context.callers import pop_caller
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.journal import Written


def call_for_agent(store: Store, name: str, arguments: object, conversation_key: str | None = None) -> Result:
    """Run a tool. What it saves is recorded, so that it is not shown to the same conversation again as news.

    Most hosts give no `conversation_key`. It is then taken from the hook that ran before this call, if there was one.
    """
    if conversation_key is None:
        conversation_key = pop_caller(store.paths.calls, name, arguments)
        if conversation_key:
            # The key has the form `host:session` or `host:session/subagent`.
            host, _, session = conversation_key.partition("/")[0].partition(":")
            store = store.acting_as(store.origin._replace(agent=store.origin.agent or host, session=session))
    changes: list[Change] = []
    result = registry.call(store.with_listener(lambda _, new_changes: changes.extend(new_changes)), name, arguments)
    if conversation_key and (changes or isinstance(result, Written)):
        with open_shown_context(store.paths, conversation_key) as shown:
            for change in changes:
                if change.after.is_note:
                    shown.add_saved(f"note {change.after.path.stem}: {change.after.redacted_value}")
                else:
                    shown.record_own_edit(change.after.name, change.before.redacted_value, change.after.redacted_value)
            if isinstance(result, Written):
                shown.add_saved(f"journal {result.id}: {result.title}")
    return result
