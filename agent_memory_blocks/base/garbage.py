"""Garbage collection in a process that stays running."""

from __future__ import annotations

import gc

# Python's own default, since 3.13.
_USUAL_THRESHOLD = 2_000


def resume_collection() -> None:
    """`__main__` puts collection off for a quick start. A server must resume it, or its requests' garbage piles up."""
    gc.freeze()  # what exists by now stays, so no collection needs to look at it
    gc.set_threshold(_USUAL_THRESHOLD)
