"""Turn the hits of an explicit search from turns into outcomes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall.content import ContentReader, Outcome
from agent_memory_blocks.recall.revisions import latest_revision
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Hit
from agent_memory_blocks.store import Store


def _as_outcome(hit: Hit, reader: ContentReader) -> Hit:
    """A turn's hit with a snippet that says what its task came to."""
    task = reader.task_of(hit)
    if task is None or len(task.turns) == 1:
        return hit
    is_turned_down = task.is_turned_down([turn.id for turn in task.turns].index(hit.id))
    content = reader.content_of(hit)
    if not isinstance(content, Outcome):
        return replace(hit, snippet=f"(Not accepted by the user) {hit.snippet}") if is_turned_down else hit
    snippet = content.snippet()
    # The search may have been for something on the way, such as a command that was run.
    if subject_words(hit.snippet) & reader.wanted_words - subject_words(f"{hit.title} {snippet}"):
        snippet += f" / On the way{', not accepted by the user' if is_turned_down else ''}: {hit.snippet}"
    return replace(hit, snippet=snippet)


def with_outcomes(store: Store, query: str, hits: Sequence[Hit], limit: int) -> list[Hit]:
    """Up to `limit` hits, with one for each task. A conversation or an entry comes after the one that overrules it."""
    reader = ContentReader(store, subject_words(query))
    by_task: dict[object, Hit] = {}
    for number, hit in enumerate(hits):
        if len(by_task) == limit + 2:  # a later word that just missed the limit may still move up
            break
        task = reader.task_of(hit) if KINDS[hit.kind].is_conversation else None
        by_task.setdefault(task.id if task else number, hit)
    distinct = list(by_task.values())
    has_conversation = any(KINDS[hit.kind].is_conversation for hit in distinct)
    ordered: list[Hit] = []
    successors: dict[str, str] = {}
    for hit in distinct:
        is_compared = has_conversation and KINDS[hit.kind].can_be_replaced and not hit.superseded_by
        content = reader.content_of(hit) if is_compared else None
        revision = latest_revision(content, distinct, reader) if content else None
        if revision and revision.overrules:
            successors[hit.id] = revision.later.hit.id
            ordered += [revision.later.hit] if revision.later.hit not in ordered else []
        ordered += [hit] if hit not in ordered else []
    shown = (_as_outcome(hit, reader) if KINDS[hit.kind].is_conversation else hit for hit in ordered[:limit])
    return [replace(hit, superseded_by=successors.get(hit.id, hit.superseded_by)) for hit in shown]
