"""Detect a synced folder that was recreated or restored from a backup.

The files that such a folder lacks must not be taken for deletions. So each synced folder holds a generation number that
only grows, and the sync state remembers it. A lower number in the folder shows that it was replaced.
"""

from __future__ import annotations

import contextlib
import time

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.sync.areas import Area
from agent_memory_blocks.sync.state import State

_FILE = ".synced"


def _read_generation(area: Area) -> int:
    """The number in the area's folder, or 0 if there is none."""
    with contextlib.suppress(Unreadable, ValueError):
        return int(read_bytes(area.folder / _FILE, 100) or b"")
    return 0


def was_synced(area: Area) -> bool:
    return _read_generation(area) > 0


def is_replaced(area: Area, state: State) -> bool:
    """Whether the area's folder is older than the one that was last synced."""
    return _read_generation(area) < state.generations.get(area.key, 0)


def advance(area: Area, state: State) -> None:
    """Give the area's folder a higher generation number.

    The file is written before the state, so a kill in between does not make the folder look replaced.
    """
    path = area.folder / _FILE
    if area.kind != "sessions" and area.folder.is_dir() and not path.is_symlink():
        with contextlib.suppress(OSError, Refused):
            if area.scope == "project":
                area.store.project.check_inside(path.with_suffix(".md"))
            number = max(time.time_ns(), _read_generation(area) + 1)
            write_atomic(path, str(number).encode())
            state.generations[area.key] = number
