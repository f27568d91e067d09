"""Recall for a prompt in a hook. Search is slow to load, so cheap checks first rule out prompts that need none."""

from __future__ import annotations

import contextlib
import os
import time

from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.context.shown import ShownContext
from agent_memory_blocks.context.topics import match_topics
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event

# How many of the latest recalled items a conversation keeps a record of, with the reason for each.
_KEPT_RECALLS = 30


def _has_anything_to_recall(hook_store: HookStore, event: Event) -> bool:
    """Whether any folder that recall searches has a file, apart from hidden files and this session's own log."""
    own_log = hook_store.logs.path(event.host, event.session).name
    for folder in hook_store.snapshot.recall_folders:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            if any(entry.name != own_log and not entry.name.startswith(".") for entry in entries):
                return True
    return False


def recall_for_event(hook_store: HookStore, event: Event, shown: ShownContext) -> str:
    """The text of the items that apply to the event's prompt. They are recorded in `shown`, so none comes twice."""
    text = searchable_text(event.text)
    if not (text and hook_store.snapshot.recall_enabled and _has_anything_to_recall(hook_store, event)):
        return ""
    topics = {folder: match_topics(folder_topics, text) for folder, folder_topics in hook_store.snapshot.topics.items()}
    has_sure_topic = any(any(is_sure_by_name.values()) for is_sure_by_name in topics.values())
    if is_trivial(text) and not has_sure_topic:
        return ""
    from agent_memory_blocks.recall.select import RecallSession, recall  # slow: it loads numpy, and perhaps the model

    session = RecallSession(event.host, event.session, shown.recalled, " ".join(shown.saved))
    result = recall(hook_store.store, text, topics, session)
    shown.recalled += result.keys
    for item in result.chosen:
        shown.recalls.append({"time": time.time(), "kind": item.hit.kind, "id": item.hit.id, "reason": item.reason})
    del shown.recalls[:-_KEPT_RECALLS]
    return result.text
