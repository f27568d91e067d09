"""Replace a file only if it is unchanged since it was read. This guards against editors, which take no lock."""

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

# How long an editor may take to save a file.
_IN_USE_SECONDS = 1
_SAVE_SECONDS = 0.5


@functools.cache
def _exchange_system_call() -> Callable[[bytes, bytes], int] | None:
    """The system call that swaps two files atomically, or None if this platform has none."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import ctypes  # slow to import, and only writers need it

        if sys.platform == "linux":
            renameat2 = ctypes.CDLL(None).renameat2
            at_fdcwd, rename_exchange = -100, 2  # the C constants AT_FDCWD and RENAME_EXCHANGE
            return lambda first, second: int(renameat2(at_fdcwd, first, at_fdcwd, second, rename_exchange))
        if sys.platform == "darwin":
            renamex = ctypes.CDLL(None).renamex_np
            rename_swap = 2  # the C constant RENAME_SWAP
            return lambda first, second: int(renamex(first, second, rename_swap))
    return None


def _exchange(first: Path, second: Path) -> bool:
    """Swap two files atomically. Returns False if that failed or is not supported."""
    call = _exchange_system_call()
    return call is not None and call(os.fsencode(first), os.fsencode(second)) == 0


def wait_for_editor(path: Path) -> None:
    """Wait briefly if an editor seems to be saving the file.

    Editors empty a file, or rename it to `name~`, a moment before they write the new content.
    """

    def is_being_saved() -> bool:
        for candidate in (path, Path(f"{path}~")):
            with contextlib.suppress(OSError):
                status = os.stat(candidate)
                return (candidate != path or not status.st_size) and time.time() - status.st_ctime < _SAVE_SECONDS
        return False

    deadline = time.monotonic() + _SAVE_SECONDS
    while is_being_saved() and time.monotonic() < deadline:
        time.sleep(0.002)


def _do_if_unchanged(action: Callable[[], None], path: Path, expected: bytes | None, max_bytes: int) -> bool:
    """Windows refuses to replace or delete a file that is open. Whoever has it may write, so each try checks anew."""
    deadline = time.monotonic() + (_IN_USE_SECONDS if sys.platform == "win32" else 0)
    while read_bytes(path, max_bytes) == expected:
        try:
            action()
            return True
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
        time.sleep(0.025)
    return False


def replace_if_unchanged(
    path: Path,
    expected: bytes | None,
    data: bytes | None,
    temporary_name: str | None = None,
    max_bytes: int = limits.FILE_BYTES,
) -> bool:
    """Write `data` to the file if it still holds `expected`, and return whether that was done.

    An `expected` of None means that the file must not exist, and a `data` of None deletes it. If another writer has
    changed the file, that writer's version stays in place.
    """
    if data is None:
        if not _do_if_unchanged(lambda: path.unlink(missing_ok=True), path, expected, max_bytes):
            return False
        flush_folder(path.parent)
        return True
    with staged(path, data, temporary_name) as (temporary, target):
        if read_bytes(target, max_bytes) != expected:
            return False
        if expected is None:
            try:
                os.link(temporary, target)
            except FileExistsError:
                return False
            except OSError:
                rename(temporary, target)  # a file system without hard links
        elif not _exchange(temporary, target):
            if not _do_if_unchanged(lambda: os.replace(temporary, target), target, expected, max_bytes):
                return False
        elif temporary.read_bytes() != expected:
            # Someone saved the file between our check and the swap, so swap their version back. If that takes out
            # something other than our data, they have saved again, and a third swap restores that newer version.
            if _exchange(temporary, target) and temporary.read_bytes() != data:
                _exchange(temporary, target)
            return False
    return True
