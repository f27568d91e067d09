"""Keep the last result of each slow report, so that a page has something to show while the report is made again."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.servers.http.viewer.common import Json
from agent_memory_blocks.store import Store

Report = Callable[[Store], list[Json]]
_Key = tuple[Report, Path]

_locks: defaultdict[_Key, threading.Lock] = defaultdict(threading.Lock)
_last: dict[_Key, tuple[int | None, list[Json]]] = {}
"""For each report and project: the fingerprint of the log of purges when the report was made, and its result."""


def run_report(report: Report, store: Store, *, only_last: bool) -> list[Json] | None:
    """With `only_last`, the last result. There is none after a purge, because it may quote what was purged."""
    key, purges = (report, store.project.root), fingerprint(store.paths.purges)
    if only_last:
        its_purges, result = _last.get(key, (None, None))
        return result if its_purges == purges else None
    with _locks[key]:
        _last[key] = purges, report(store)
        return _last[key][1]
