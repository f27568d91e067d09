"""Which topics a prompt is about."""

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
    name: str
    sure: Sequence[Any]
    faint: Sequence[Any]
    """Both hold the fields of Patterns."""


def active(topics: Iterable[Topic], text: str) -> dict[str, bool]:
    """Each topic that the text touches, and whether it surely does."""
    budget = TimeBudget(_SECONDS_EACH, _SECONDS_IN_ALL)

    def matches(fields: Any) -> bool:
        with contextlib.suppress(TimeoutError):
            return budget.matches(Pattern(*fields), text)
        return False

    found = {}
    for name, sure, faint in topics:
        if (is_sure := any(map(matches, sure))) or any(map(matches, faint)):
            found[name] = is_sure
    return found
