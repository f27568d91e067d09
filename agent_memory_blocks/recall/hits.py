"""Turn the hits of an explicit search from turns into outcomes, and add commits to them."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from dataclasses import replace

from agent_memory_blocks.base.named_paths import named_paths
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall.content import ContentReader, Outcome
from agent_memory_blocks.recall.revisions import correction_of_copy, latest_revision, search_for_revision
from agent_memory_blocks.recall.searcher import RecallSession, Searcher
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Hit, Query
from agent_memory_blocks.store import Store

# For this many of the top hits, a later word is searched for. The others are compared only with the hits.
_MAX_REVISION_SEARCHES = 2
# For this many of the top hits, their files are checked and their neighbours looked up.
_MAX_REMARKED = 10
# A commit's score is multiplied by this, so that what was saved on purpose comes first where both match.
COMMIT_WEIGHT = 0.8
# A commit is left out if it has less than this share of the best score.
_MIN_SHARE_OF_BEST = 0.5
# Commits may take one in this many places from other hits.
_PLACES_PER_COMMIT = 4


def _as_outcome(hit: Hit, reader: ContentReader) -> Hit:
    """A turn's hit with a snippet that says what its task came to."""
    task = reader.task_of(hit)
    if task is None or len(task.turns) == 1:
        return hit  # its snippet is the best part of the only reply
    is_turned_down = task.is_turned_down([turn.id for turn in task.turns].index(hit.id))
    content = reader.content_of(hit)
    if not isinstance(content, Outcome):
        return replace(hit, snippet=f"(Not accepted by the user) {hit.snippet}") if is_turned_down else hit
    snippet = content.snippet()
    # The search may have been for something on the way, such as a command that was run.
    if subject_words(hit.snippet) & reader.wanted_words - subject_words(f"{hit.title} {snippet}"):
        snippet += f" / On the way{', not accepted by the user' if is_turned_down else ''}: {hit.snippet}"
    return replace(hit, snippet=snippet)


def _identity(hit: Hit, reader: ContentReader) -> tuple[str, ...]:
    """The same for all turns of a task."""
    task = reader.task_of(hit) if KINDS[hit.kind].is_conversation else None
    return hit.source, hit.file, task.id if task else hit.id


def _one_for_each_task(hits: Sequence[Hit], reader: ContentReader, limit: int) -> list[Hit]:
    distinct: dict[tuple[str, ...], Hit] = {}
    for hit in hits:
        if len(distinct) < limit:
            distinct.setdefault(_identity(hit, reader), hit)
    return list(distinct.values())


def _with_copies_superseded(hits: Sequence[Hit], reader: ContentReader) -> list[Hit]:
    """The hits, with each copy of a superseded entry marked like that entry, and put after the others."""
    if not any(hit.superseded_by for hit in hits):
        return list(hits)
    kept, copies = [], []
    for hit in hits:
        content = reader.content_of(hit) if hit.kind == JOURNAL and not hit.superseded_by else None
        if content and (correction := correction_of_copy(content, hits, reader)):
            copies.append(replace(hit, superseded_by=correction.hit.id, score=min(hit.score, hits[-1].score)))
        else:
            kept.append(hit)
    return kept + copies


def with_outcomes(store: Store, query: Query, hits: Sequence[Hit], limit: int) -> list[Hit]:
    """Up to `limit` hits, with one for each task. A conversation or an entry comes after the one that overrules it."""
    reader = ContentReader(store, subject_words(query.text))
    hits = _with_copies_superseded(hits, reader)
    if not any(KINDS[hit.kind].is_conversation for hit in hits):
        return list(hits[:limit])
    searcher = Searcher(store, RecallSession(session=query.session), query.as_of)
    distinct = _one_for_each_task(hits, reader, limit + 1)
    ordered: dict[tuple[str, ...], Hit] = {}
    for rank, hit in enumerate(distinct):
        content = reader.content_of(hit) if KINDS[hit.kind].can_be_replaced and not hit.superseded_by else None
        revision = None
        if content and rank < _MAX_REVISION_SEARCHES:
            revision = search_for_revision(content, distinct, searcher, reader)
        elif content:
            revision = latest_revision(content, distinct, reader)
        if revision and revision.overrules:
            later = revision.later.hit
            ordered.setdefault(_identity(later, reader), replace(later, score=max(later.score, hit.score)))
            ordered[_identity(hit, reader)] = replace(hit, superseded_by=later.id)
        else:
            ordered.setdefault(_identity(hit, reader), hit)
    shown = [_as_outcome(hit, reader) if KINDS[hit.kind].is_conversation else hit for hit in ordered.values()]
    # A prompt that got no reply matches the query best, and says nothing.
    return sorted(shown, key=lambda hit: KINDS[hit.kind].is_conversation and not hit.snippet)[:limit]


def with_remarks(store: Store, query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """The hits, each with its `warning` and `neighbours`. Both tell of today, so a search of the past gets neither."""
    reader = ContentReader(store, subject_words(query.text))

    def remarked(hit: Hit) -> Hit:
        # A note may declare files in its header. Of other hits, one that shows no file is not worth reading.
        may_name_files = hit.kind == NOTE or any(named_paths(f"{hit.title}\n{hit.snippet}", str(store.project.top)))
        warning = reader.warning_of(hit) if may_name_files else ""
        return replace(hit, warning=warning, neighbours=KINDS[hit.kind].neighbours(store, hit))

    hits = [replace(hit, added_by=reader.added_by(hit)) if hit.is_team else hit for hit in hits]
    return [
        remarked(hit) if rank < _MAX_REMARKED and not (hit.superseded_by or query.as_of) else hit
        for rank, hit in enumerate(hits)
    ]


def _weighted(commit: Hit) -> Hit:
    explain = commit.explain
    if explain:
        explain = replace(explain, parts=explain.parts | {"commit": round((COMMIT_WEIGHT - 1) * commit.score, 4)})
    return replace(commit, score=round(COMMIT_WEIGHT * commit.score, 4), explain=explain)


def with_commits(hits: Sequence[Hit], commits: Sequence[Hit], limit: int) -> list[Hit]:
    """Up to `limit` hits, with the best commits among them. Commits are many, so they may displace only a few."""
    commits = list(map(_weighted, commits[: max(1, limit // _PLACES_PER_COMMIT, limit - len(hits))]))
    best_score = max((hit.score for hit in [*hits, *commits]), default=0)
    close = [commit for commit in commits if commit.score >= _MIN_SHARE_OF_BEST * best_score]
    return list(heapq.merge(hits, close, key=lambda hit: -hit.score))[:limit]
