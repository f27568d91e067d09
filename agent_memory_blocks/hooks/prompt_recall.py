"""Recall for a prompt, if there is any point in loading the search for it."""

from __future__ import annotations

import contextlib
import os
import time

from agent_memory_blocks.context.prompt import asked, is_trivial
from agent_memory_blocks.context.shown import ShownContext
from agent_memory_blocks.context.topics import active
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event

_KEPT_RECALLS = 30


def _has_anything(hook_store: HookStore, event: Event) -> bool:
    own = hook_store.logs.path(event.host, event.session).name
    for folder in hook_store.snapshot.recall_folders:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            if any(entry.name != own and not entry.name.startswith(".") for entry in entries):
                return True
    return False


def recalled(hook_store: HookStore, event: Event, session: ShownContext) -> str:
    text = asked(event.text)
    if not (text and hook_store.snapshot.recall_enabled and _has_anything(hook_store, event)):
        return ""
    topics = {folder: active(listed, text) for folder, listed in hook_store.snapshot.topics.items()}
    if is_trivial(text) and not any(any(found.values()) for found in topics.values()):
        return ""
    from agent_memory_blocks.recall.select import RecallSession, recall  # numpy, and perhaps the model

    found = recall(
        hook_store.store,
        text,
        topics,
        RecallSession(event.host, event.session, session.recalled, " ".join(session.saved)),
    )
    session.recalled += found.keys
    for each in found.chosen:
        session.recalls.append({"time": time.time(), "kind": each.hit.kind, "id": each.hit.id, "reason": each.reason})
    del session.recalls[:-_KEPT_RECALLS]
    return found.text
