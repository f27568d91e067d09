"""Find the topics that a prompt is about."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.safe_regex import Pattern, TimeBudget

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECONDS_EACH, _SECONDS_IN_ALL = 0.05, 0.3


class Topic(NamedTuple):
    """A topic and the patterns that detect it. Each pattern is a `Pattern`, or its fields as a list from JSON."""

    name: str
    strong_patterns: Sequence[Any]
    """A match means that the text is certainly about the topic."""
    weak_patterns: Sequence[Any]
    """A match means that the text may be about the topic."""


def match_topics(topics: Iterable[Topic], text: str) -> dict[str, bool]:
    """Map the name of each topic that matches the text to whether one of its strong patterns matched.

    A pattern that runs out of time counts as not matching.
    """
    budget = TimeBudget(_SECONDS_EACH, _SECONDS_IN_ALL)

    def matches(fields: Any) -> bool:
        with contextlib.suppress(TimeoutError):
            return budget.matches(Pattern(*fields), text)
        return False

    matched = {}
    for name, strong_patterns, weak_patterns in topics:
        if any(map(matches, strong_patterns)):
            matched[name] = True
        elif any(map(matches, weak_patterns)):
            matched[name] = False
    return matched
