"""Tell whether a later text disagrees with an earlier one."""

from __future__ import annotations

from agent_memory_blocks.context.subject import subject_words


def disagreement(earlier: str, later: str, likeness: float | None = None) -> float:
    """0 if the texts are compatible, unrelated or copies. Otherwise a strength for ranking."""
    old, new = ({word for word in text.split() if word.strip(".,").isdigit()} for text in (earlier, later))
    shared = subject_words(earlier) & subject_words(later)
    return float(bool(old and new and old.isdisjoint(new) and shared))
