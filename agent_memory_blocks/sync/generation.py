"""Tell a folder that sync has kept up from one that was made anew, or put back from a backup.

What such a folder lacks was not deleted by anyone. So each holds a number that only grows, which the state remembers.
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


def _number(area: Area) -> int:
    with contextlib.suppress(Unreadable, ValueError):
        return int(read_bytes(area.folder / _FILE, 100) or b"")
    return 0


def is_broken(area: Area, state: State) -> bool:
    return _number(area) < state.generations.get(area.key, 0)


def renew(area: Area, state: State) -> None:
    """The file comes before the state, so a kill in between breaks nothing."""
    path = area.folder / _FILE
    if area.kind != "sessions" and area.folder.is_dir() and not path.is_symlink():
        with contextlib.suppress(OSError, Refused):
            if area.scope == "project":
                area.store.project.check_inside(path.with_suffix(".md"))
            number = max(time.time_ns(), _number(area) + 1)
            write_atomic(path, str(number).encode())
            state.generations[area.key] = number
