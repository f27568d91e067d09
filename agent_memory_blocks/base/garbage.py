"""Keep the memory of a process that stays running level."""

from __future__ import annotations

import contextlib
import functools
import gc
import sys
import time

# Python's own default, since 3.13.
_USUAL_THRESHOLD = 2_000
# From glibc's malloc.h.
_M_ARENA_MAX = -8
_SECONDS_BETWEEN_TRIMS = 2


@functools.cache
def return_free_memory() -> None:
    """Have glibc use one heap, and return its free pages to the system. Call this before any thread is started.

    By itself glibc gives each thread a heap of its own, whose end cannot be trimmed.
    """
    if sys.platform != "linux":
        return
    with contextlib.suppress(ImportError, OSError, AttributeError):  # another C library
        import ctypes

        library = ctypes.CDLL(None)
        trim = library.malloc_trim
        library.mallopt(_M_ARENA_MAX, 1)
        last_trim = time.monotonic()

        def after_collection(phase: str, details: object) -> None:
            nonlocal last_trim
            if phase == "stop" and time.monotonic() - last_trim > _SECONDS_BETWEEN_TRIMS:
                last_trim = time.monotonic()
                trim(ctypes.c_size_t(0))

        gc.callbacks.append(after_collection)


def resume_collection() -> None:
    """`__main__` puts collection off for a quick start. A server must resume it, or its requests' garbage piles up."""
    gc.freeze()  # what exists by now stays, so no collection needs to look at it
    gc.set_threshold(_USUAL_THRESHOLD)
    return_free_memory()
