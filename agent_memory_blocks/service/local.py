"""Run a tool for an agent, and let its session know what it saved."""

from __future__ import annotations

import os
import threading

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.context.callers import caller
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.hit_models import everything
from agent_memory_blocks.tools.journal import Written

_WARM_UP_SECONDS = 2


def serve_call(
    store: Store, origin: Origin, name: str, arguments: object, conversation_key: str | None = None
) -> Result:
    """With no `listener`, the hook that ran before this call may have named one."""
    if conversation_key is None and (conversation_key := caller(store.paths.calls, name, arguments)):
        host, _, session = conversation_key.partition("/")[0].partition(":")
        origin = origin._replace(agent=origin.agent or host, session=session)
    changes: list[Change] = []
    result = registry.call(store.acting_as(origin, changes.append), name, arguments)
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


def warm_up(store: Store, *, recalls: bool) -> None:
    """Keep the index ready for prompts, from a process that lasts as long as the host. `recalls`: it answers them."""

    def work() -> None:
        try:
            wanted = store.settings.recall
            if wanted.enabled and wanted.mode != "keywords" and any(map(os.path.isdir, folders)):
                store.engine.warm_up(everything(store), load=recalls)
        except Exception as error:  # nobody is waiting for this thread
            faults.keep(store.paths.faults, "indexing", error)

    folders = [store.paths.journal, store.paths.sessions, *(folder.path for folder in store.notes.folders)]
    # A moment later, so that the host's first requests are answered first.
    timer = threading.Timer(_WARM_UP_SECONDS, work)
    timer.daemon = True
    timer.start()
