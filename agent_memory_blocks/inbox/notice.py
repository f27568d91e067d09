"""The line at a session's start that says that lessons are waiting."""

from __future__ import annotations

import contextlib

from agent_memory_blocks.base.files.write import fingerprint, read_json, write_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.inbox.collect import collect_lessons
from agent_memory_blocks.inbox.waiting import waiting_lessons
from agent_memory_blocks.store import Store

_COLLECT_SECONDS = 0.2


def inbox_notice(store: Store, memory_fingerprint: object) -> str:
    """It has no count, so that it stays the same from one session to the next. Empty if nothing waits.

    `memory_fingerprint` changes with the blocks and the notes. Until it or the inbox does, the last answer holds.
    """
    if not store.settings.inbox.enabled:
        return ""
    paths = store.paths
    collect_lessons(paths, store.logs, _COLLECT_SECONDS)
    if not paths.inbox.is_dir():
        return ""
    cache = paths.snapshots / f"{short_hash(f'inbox {store.project.root} {paths.state}')}.json"
    key = short_hash(repr((memory_fingerprint, fingerprint(paths.inbox), store.identity().id)))
    answer = read_json(cache)
    if answer.get("key") != key:
        answer = {"key": key, "is_any_waiting": any(waiting_lessons(store))}
        with contextlib.suppress(OSError):
            write_json(cache, answer, durable=False)
    return guidance("inbox") if answer.get("is_any_waiting") else ""
