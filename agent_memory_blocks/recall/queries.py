"""Recall for a prompt in a process that has the store open. A hook takes the same steps from its snapshot."""

from __future__ import annotations

from agent_memory_blocks.context.prompt import searchable_text
from agent_memory_blocks.context.topics import match_topics
from agent_memory_blocks.recall.chooser import Recall
from agent_memory_blocks.recall.searcher import RecallSession
from agent_memory_blocks.recall.select import recall
from agent_memory_blocks.records.topics import topics_by_folder
from agent_memory_blocks.store import Store


def recall_for_prompt(store: Store, prompt: str, session: RecallSession | None = None) -> Recall:
    """What to add to a prompt. Without a `session`, it counts as the first prompt of the session in `store.origin`."""
    text = searchable_text(prompt)
    topics = {
        folder: match_topics(folder_topics, text) for folder, folder_topics in topics_by_folder(store.notes).items()
    }
    # Unlike a hook, this caller can wait for git. It comes second, because its thread would use up the topics' time.
    if commits := store.commits:
        commits.warm_up()
    return recall(store, text, topics, session or RecallSession(session=store.origin.session or ""))
