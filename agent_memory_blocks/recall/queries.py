"""Recall for a prompt in a process that has the store open. A hook takes the same steps from its snapshot."""

from __future__ import annotations

from agent_memory_blocks.context.prompt import asked
from agent_memory_blocks.context.topics import active
from agent_memory_blocks.recall.select import Recall, RecallSession, recall
from agent_memory_blocks.records.topics import topics_by_folder
from agent_memory_blocks.store import Store


def recall_for_prompt(store: Store, prompt: str, session: RecallSession | None = None) -> Recall:
    """By default the prompt counts as the first of the session that `store.origin` names."""
    text = asked(prompt)
    topics = {folder: active(listed, text) for folder, listed in topics_by_folder(store.notes).items()}
    return recall(store, text, topics, session or RecallSession(session=store.origin.session or ""))
