"""The line at a session's start that says that lessons are waiting."""

from __future__ import annotations

from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.inbox.collect import collect_lessons
from agent_memory_blocks.inbox.waiting import waiting_lessons
from agent_memory_blocks.store import Store

_COLLECT_SECONDS = 0.2


def inbox_notice(store: Store) -> str:
    """It has no count, so that it stays the same from one session to the next. Empty if nothing waits."""
    if not store.settings.inbox.enabled:
        return ""
    collect_lessons(store.paths, store.logs, _COLLECT_SECONDS)
    return guidance("inbox") if any(waiting_lessons(store)) else ""
