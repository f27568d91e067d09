"""Have Linux say which files of a folder changed, so that a large journal is not looked through for each search.

Libraries for this run a thread. Here the events wait in the kernel until a search asks for them.
"""

from __future__ import annotations

import contextlib
import os
import struct
import sys
import weakref
from pathlib import Path

# Others, such as NFS and a container's shared folders, do not report changes that are made from elsewhere.
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800  # inotify(7): all but reads
_LOST_TRACK = 0x400 | 0x800 | 0x2000 | 0x4000 | 0x8000  # the folder went, or the queue overflowed
_EVENT = struct.Struct("iIII")


def _is_local(folder: Path) -> bool:
    lines = Path("/proc/self/mounts").read_text(encoding="utf-8", errors="replace").splitlines()
    mounts = {place.replace("\\040", " "): kind for _, place, kind, *_ in map(str.split, lines)}
    real = folder.resolve()
    return next((mounts[str(each)] for each in (real, *real.parents) if str(each) in mounts), "") in _LOCAL


class Watch:
    def __init__(self, folder: Path, descriptor: int) -> None:
        self._folder, self._descriptor = folder, descriptor
        self.close = weakref.finalize(self, os.close, descriptor)
        self._started_as = self._identity()

    def _identity(self) -> tuple[int, int]:
        # A forked child must not take its parent's events, and another folder may have taken this one's place.
        return os.getpid(), os.stat(self._folder).st_ino

    @classmethod
    def start(cls, folder: Path) -> Watch | None:
        """None where changes cannot be relied on to be reported."""
        with contextlib.suppress(ImportError, OSError, AttributeError, ValueError):
            if sys.platform == "linux" and _is_local(folder):
                import ctypes

                system = ctypes.CDLL(None)
                if (descriptor := system.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)) >= 0:
                    watch = cls(folder, descriptor)
                    return watch if system.inotify_add_watch(descriptor, os.fsencode(folder), _CHANGES) >= 0 else None
        return None

    def changed(self) -> set[str] | None:
        """The names with events since the last call. None when some may have been missed."""
        names: set[str] = set()
        try:
            while self._identity() == self._started_as:
                data, at = os.read(self._descriptor, 65_536), 0
                while at < len(data):
                    _, kind, _, length = _EVENT.unpack_from(data, at)
                    if kind & _LOST_TRACK:
                        return None
                    at += _EVENT.size + length
                    names.add(os.fsdecode(data[at - length : at].rstrip(b"\0")))
        except BlockingIOError:
            return names
        except OSError:
            pass
        return None
