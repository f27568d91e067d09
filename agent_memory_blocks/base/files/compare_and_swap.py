"""Replace a file only if it still holds what was read, against writers that take no lock, such as editors."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.files.write import flush_folder, rename, staged

_SAVE_SECONDS = 0.5


@functools.cache
def _exchanger() -> Callable[[bytes, bytes], int] | None:
    """The system call that makes two names trade places in one step, where there is one."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import ctypes  # readers do not pay for it

        if sys.platform == "linux":
            renameat2, here, exchange = ctypes.CDLL(None).renameat2, -100, 2
            return lambda one, other: int(renameat2(here, one, here, other, exchange))
        if sys.platform == "darwin":
            renamex, swap = ctypes.CDLL(None).renamex_np, 2
            return lambda one, other: int(renamex(one, other, swap))
    return None


def _exchange(one: Path, other: Path) -> bool:
    call = _exchanger()
    return call is not None and call(os.fsencode(one), os.fsencode(other)) == 0


def wait_for_editor(path: Path) -> None:
    """Editors empty a file, or rename it to `name~`, a moment before they write it."""

    def is_being_saved() -> bool:
        for candidate in (path, Path(f"{path}~")):
            with contextlib.suppress(OSError):
                status = os.stat(candidate)
                return (candidate != path or not status.st_size) and time.time() - status.st_ctime < _SAVE_SECONDS
        return False

    deadline = time.monotonic() + _SAVE_SECONDS
    while is_being_saved() and time.monotonic() < deadline:
        time.sleep(0.002)


def replace_if_unchanged(
    path: Path,
    expected: bytes | None,
    data: bytes | None,
    temporary_name: str | None = None,
    most_bytes: int = limits.FILE_BYTES,
) -> bool:
    """None stands for no file. Returns False, with the other writer's file in place, if it has changed."""
    if data is None:
        if read_bytes(path, most_bytes) != expected:
            return False
        path.unlink(missing_ok=True)
        flush_folder(path.parent)
        return True
    with staged(path, data, temporary_name) as (temporary, target):
        if read_bytes(target, most_bytes) != expected:
            return False
        if expected is None:
            try:
                os.link(temporary, target)
            except FileExistsError:
                return False
            except OSError:
                rename(temporary, target)  # a file system without hard links
        elif not _exchange(temporary, target):
            if read_bytes(target, most_bytes) != expected:
                return False
            rename(temporary, target)
        elif temporary.read_bytes() != expected:
            # A save came between the look and the exchange. It goes back, unless a newer one has come since.
            if _exchange(temporary, target) and temporary.read_bytes() != data:
                _exchange(temporary, target)
            return False
    return True
