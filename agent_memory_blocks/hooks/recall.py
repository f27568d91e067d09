"""Recall in a hook. Search is slow to load, so cheap checks first rule out the prompts and results that need none."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence

from agent_memory_blocks.base.commit_state import commit_folder, read_state
from agent_memory_blocks.base.error_lines import ErrorLine
from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.context.shown import ShownContext
from agent_memory_blocks.context.topics import match_topics
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event


def _has_anything_to_recall(hook_store: HookStore, event: Event) -> bool:
    """Whether recall is on, and a folder that it searches has a file other than hidden ones and this session's log."""
    own_log = hook_store.logs.path(event.host, event.session).name
    for folder in hook_store.snapshot.recall_folders if hook_store.snapshot.recall_enabled else ():
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            if any(entry.name != own_log and not entry.name.startswith(".") for entry in entries):
                return True
    return False


def _has_commits_to_recall(hook_store: HookStore) -> bool:
    """Whether recall and commits are on, and a commit that gives a reason is indexed. A hook never indexes them."""
    snapshot = hook_store.snapshot
    setting_values = snapshot.settings[0]
    if not (snapshot.recall_enabled and setting_values.get("commits.enabled", True)):
        return False
    state = read_state(commit_folder(hook_store.paths, hook_store.project))
    return bool(state and state.has_reasons)


def recall_for_event(hook_store: HookStore, event: Event, shown: ShownContext) -> str:
    """The text of the items that apply to the event's prompt. They are recorded in `shown`, so none comes twice."""
    text = searchable_text(event.text)
    if not (text and (_has_anything_to_recall(hook_store, event) or _has_commits_to_recall(hook_store))):
        return ""
    topics = {folder: match_topics(folder_topics, text) for folder, folder_topics in hook_store.snapshot.topics.items()}
    has_sure_topic = any(any(is_sure_by_name.values()) for is_sure_by_name in topics.values())
    if is_trivial(text) and not has_sure_topic:
        return ""
    from agent_memory_blocks.recall import select  # slow: it loads numpy, and perhaps the model

    return select.recall(
        hook_store.store, text, topics, select.RecallSession.of(shown, event.host, event.session)
    ).record_in(shown)


def fixes_for_event(hook_store: HookStore, event: Event, errors: Sequence[ErrorLine], shown: ShownContext) -> str:
    """The text of what solved these errors before. It is recorded in `shown`, so that it comes only once."""
    if not _has_anything_to_recall(hook_store, event):
        return ""
    from agent_memory_blocks.recall import select  # slow: it loads numpy

    session = select.RecallSession.of(shown, event.host, event.session)
    return select.recall_fixes(hook_store.store, errors, event.command, session).record_in(shown)
