"""Keep the latest used logs in memory, parsed. Recall reads several for a prompt, and a server answers many prompts."""

from __future__ import annotations

import functools
import os
import threading
from pathlib import Path

from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.sessions.outcomes import Task, split_into_tasks
from agent_memory_blocks.sessions.reader import read_session

MAX_BYTES = 10_000_000
"""The total size of the logs that are kept."""


class ParsedLog:
    """A session with its tasks. They are shared, so they must not be changed."""

    def __init__(self, path: Path) -> None:
        self.fingerprint = fingerprint(path)
        self.size = os.path.getsize(path) if self.fingerprint else 0
        self.session = read_session(path)

    @functools.cached_property
    def tasks(self) -> list[Task]:
        return split_into_tasks(self.session)


_lock = threading.Lock()
_kept: dict[Path, ParsedLog] = {}
"""The least recently used comes first."""


def parsed_log(path: Path) -> ParsedLog:
    parsed = _kept.get(path)
    if parsed is None or parsed.fingerprint != fingerprint(path):
        parsed = ParsedLog(path)
    with _lock:
        _kept.pop(path, None)
        if parsed.size:
            _kept[path] = parsed
        excess = sum(each.size for each in _kept.values()) - MAX_BYTES
        while excess > 0:
            excess -= _kept.pop(next(iter(_kept))).size
    return parsed
