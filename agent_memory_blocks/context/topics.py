"""Find the topics that a prompt is about."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Sequence

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.safe_regex import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# After this long, only the patterns that are sure to be quick are still tried.
_SECONDS = 0.3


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
    deadline = time.monotonic() + _SECONDS

    def matches(fields: Any) -> bool:
        pattern = Pattern(*fields)
        with contextlib.suppress(TimeoutError):
            return (pattern.is_quick_on(text) or time.monotonic() < deadline) and pattern.matches(text)
        return False

    matched = {}
    for name, strong_patterns, weak_patterns in topics:
        if any(map(matches, strong_patterns)):
            matched[name] = True
        elif any(map(matches, weak_patterns)):
            matched[name] = False
    return matched
