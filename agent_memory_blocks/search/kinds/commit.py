"""Git commits: one item for each. They have an index of their own, which `search/commits/` fills and searches."""

from __future__ import annotations

from agent_memory_blocks.search.kinds.kind import Kind

COMMIT = "commit"


class CommitKind(Kind):
    name = COMMIT
    matches_date_phrases = True
    is_recalled = False  # not like a note, and never for an error: `recall/commits.py` judges them
    extra_threshold = 0.3
