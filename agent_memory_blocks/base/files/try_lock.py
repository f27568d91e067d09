"""A file lock for hooks. It is cheap to import, and stops waiting after a timeout because a hook must not block."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextlib.contextmanager
def try_lock(path: Path, seconds: float) -> Iterator[bool]:
    """Wait up to `seconds` for the lock, and yield whether it was acquired. The `with` block runs either way."""
    with contextlib.ExitStack() as stack:
        held = False
        with contextlib.suppress(OSError):
            make_folder(path.parent)
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
            stack.callback(os.close, descriptor)
            deadline = time.monotonic() + seconds
            while not (held := _try_lock(descriptor)) and time.monotonic() < deadline:
                time.sleep(0.005)
        yield held
