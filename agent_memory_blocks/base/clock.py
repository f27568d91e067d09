"""The time by which things expire, which a clock that is wrong for a while cannot move."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json

_DAY_SECONDS = 86_400


def confirmed_time(readings_file: Path, file_times: Iterable[float]) -> float:
    """The latest time that the clock is known to have shown at least a day ago.

    So a clock that jumps ahead counts only once it has stayed ahead for a day. What it showed is known from
    `file_times` and from earlier calls, which leave their readings in a file. If nothing is a day old, it is now.
    """
    now = time.time()
    saved = read_json(readings_file).get("readings", [])
    readings = [reading for reading in saved if reading <= now]
    if not readings or now - readings[-1] >= _DAY_SECONDS:
        readings = [*readings[-1:], now]
    if readings != saved:
        with contextlib.suppress(OSError):
            write_json(readings_file, {"readings": readings})
    return max((seen for seen in (*file_times, *readings) if seen <= now - _DAY_SECONDS), default=now)
