"""Keep the last result of each slow report, so that a page has something to show while the report is made again."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.servers.http.viewer.common import Json
from agent_memory_blocks.store import Store

Report = Callable[[Store], list[Json]]
_Key = tuple[Report, Path]


class _Run(NamedTuple):
    started: float
    purges: int | None
    """The fingerprint of the log of purges at its start."""
    result: list[Json]


_locks: defaultdict[_Key, threading.Lock] = defaultdict(threading.Lock)
_last: dict[_Key, _Run] = {}


def run_report(report: Report, store: Store, *, only_last: bool) -> list[Json] | None:
    """With `only_last`, the last result. There is none after a purge, because it may quote what was purged."""
    key, asked = (report, store.project.root), time.monotonic()
    if only_last:
        run = _last.get(key)
        return run.result if run and run.purges == fingerprint(store.paths.purges) else None
    with _locks[key]:
        # The requests that have waited for one run share the next.
        if key not in _last or _last[key].started <= asked:
            _last[key] = _Run(time.monotonic(), fingerprint(store.paths.purges), report(store))
        return _last[key].result
