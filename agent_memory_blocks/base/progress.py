"""How a long job reports its progress."""

from __future__ import annotations

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of the current stage, how much of it is done, and its total."""


def no_progress(stage: str, done: int, total: int) -> None:
    """For a caller that shows none."""
