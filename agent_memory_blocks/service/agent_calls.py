"""Run a tool for an agent, and record in the agent's conversation what it saved."""

from __future__ import annotations

from agent_memory_blocks.context.callers import pop_caller, session_of
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.journal import Written
from agent_memory_blocks.tools.scratch import take_over_notes

_last_session: str | None = None
"""The session of the last call. A process that a host has started is likely to get its next call from there too."""


def call_for_agent(
    store: Store, name: str, arguments: object, conversation_key: str | None = None, *, started: float = 0
) -> Result:
    """Run a tool. What it saves is recorded, so that it is not shown to the same conversation again as news.

    Most hosts give no `conversation_key`. It is then taken from the hook that ran before this call, if there was one.
    A host starts its server before it calls a tool, so a hook from before the time `started` is another host's.
    """
    global _last_session
    origin = store.origin
    if conversation_key is None:
        has_one_client = store.mode == "agent"
        conversation_key = pop_caller(
            store.paths.calls,
            name,
            arguments,
            named_session=origin.session,
            last_session=_last_session if has_one_client else None,
            since=started if has_one_client else 0,
        )
        if conversation_key:
            _last_session = session_of(conversation_key)
            origin = origin._replace(agent=origin.agent or conversation_key.partition(":")[0], session=_last_session)
    store = store.acting_as(origin._replace(conversation=conversation_key))
    changes: list[Change] = []
    result = registry.call(store.with_listener(lambda _, new_changes: changes.extend(new_changes)), name, arguments)
    if name == "sessionHandoff":
        take_over_notes(store, result)
    if conversation_key and (changes or isinstance(result, Written)):
        with open_shown_context(store.paths, conversation_key) as shown:
            for change in changes:
                if change.after.is_note:
                    shown.add_saved(f"note {change.after.path.stem}: {change.after.redacted_value}")
                elif change.after.is_in_prompt:
                    shown.record_own_edit(change.after.name, change.before.current_value, change.after.current_value)
            if isinstance(result, Written):
                shown.add_saved(f"journal {result.id}: {result.title}")
    return result
