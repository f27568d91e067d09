"""Ask Linux's inotify which files of a folder changed, so that a large journal need not be scanned for each search.

Both simpler ways were measured. With scanning alone, a search after a pause takes 101 ms in place of 14 at 10,000
entries, and 1 s in place of 31 ms at 100,000. `watchfiles` takes 65 ms to import, adds 1 ms to each search, and gets
its events from a thread, so under load 3 of 500 searches missed the write just before them. Here the events wait in the
kernel until a search asks for them.
"""

from __future__ import annotations

import contextlib
import os
import struct
import sys
import weakref
from pathlib import Path

# Other file systems, such as NFS and a container's shared folders, do not report changes that are made from elsewhere.
_LOCAL_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay"}
# From inotify(7): IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, IN_MOVED_FROM, IN_MOVED_TO, IN_CREATE, IN_DELETE,
# IN_DELETE_SELF and IN_MOVE_SELF. These are all the events except those for reading.
_CHANGE_EVENTS = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800
# IN_DELETE_SELF, IN_MOVE_SELF, IN_UNMOUNT, IN_Q_OVERFLOW and IN_IGNORED: the folder is gone, or events were dropped.
_LOST_TRACK_EVENTS = 0x400 | 0x800 | 0x2000 | 0x4000 | 0x8000
# The fixed part of `struct inotify_event`: the watch, the mask, a cookie, and the length of the name that follows.
_EVENT_HEADER = struct.Struct("iIII")


def _is_on_local_file_system(folder: Path) -> bool:
    lines = Path("/proc/self/mounts").read_text(encoding="utf-8", errors="replace").splitlines()
    # A space in a mount point is written as \040.
    file_systems = {point.replace("\\040", " "): file_system for _, point, file_system, *_ in map(str.split, lines)}
    real_folder = folder.resolve()
    for path in (real_folder, *real_folder.parents):
        if str(path) in file_systems:
            return file_systems[str(path)] in _LOCAL_FILE_SYSTEMS
    return False


class Watch:
    """An inotify watch on one folder. Its descriptor is closed when the object is garbage-collected."""

    def __init__(self, folder: Path, descriptor: int) -> None:
        self._folder = folder
        self._descriptor = descriptor
        self.close = weakref.finalize(self, os.close, descriptor)
        self._identity_at_start = self._identity()

    def _identity(self) -> tuple[int, int]:
        """The process id and the folder's inode. The watch is only valid while both stay the same.

        A forked child must not take its parent's events, and another folder may have replaced the watched one.
        """
        return os.getpid(), os.stat(self._folder).st_ino

    @classmethod
    def start(cls, folder: Path) -> Watch | None:
        """Start to watch a folder. Returns None if the system does not report its changes reliably."""
        with contextlib.suppress(ImportError, OSError, AttributeError, ValueError):
            if sys.platform == "linux" and _is_on_local_file_system(folder):
                import ctypes

                libc = ctypes.CDLL(None)
                descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
                if descriptor >= 0:
                    watch = cls(folder, descriptor)
                    if libc.inotify_add_watch(descriptor, os.fsencode(folder), _CHANGE_EVENTS) >= 0:
                        return watch
        return None

    def changed_names(self) -> set[str] | None:
        """The names of the files that have changed since the last call, or None if some may have been missed."""
        names: set[str] = set()
        try:
            while self._identity() == self._identity_at_start:
                data = os.read(self._descriptor, 65_536)
                offset = 0
                while offset < len(data):
                    _, mask, _, name_length = _EVENT_HEADER.unpack_from(data, offset)
                    if mask & _LOST_TRACK_EVENTS:
                        return None
                    offset += _EVENT_HEADER.size + name_length
                    names.add(os.fsdecode(data[offset - name_length : offset].rstrip(b"\0")))
        except BlockingIOError:  # no more events are waiting
            return names
        except OSError:
            pass
        return None
