"""Which topics a prompt is about."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Sequence

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.safe_regex import Pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SECONDS = 0.3


class Topic(NamedTuple):
    name: str
    sure: Sequence[Any]
    faint: Sequence[Any]
    """Both hold the fields of Patterns."""


def active(topics: Iterable[Topic], text: str) -> dict[str, bool]:
    """Each topic that the text touches, and whether it surely does."""
    deadline = time.monotonic() + _SECONDS

    def matches(fields: Any) -> bool:
        pattern = Pattern(*fields)
        with contextlib.suppress(TimeoutError):
            return (pattern.is_quick_on(text) or time.monotonic() < deadline) and pattern.matches(text)
        return False

    found = {}
    for name, sure, faint in topics:
        if (is_sure := any(map(matches, sure))) or any(map(matches, faint)):
            found[name] = is_sure
    return found
