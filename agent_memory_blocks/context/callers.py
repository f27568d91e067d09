"""Tell a tool which session calls it. Most hosts say that only to the hook that runs before the call."""

from __future__ import annotations

import contextlib
import json
import os
import time
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import short_hash

_KEPT_SECONDS = 24 * 3600


def _path(folder: Path, tool: str, arguments: object) -> Path:
    return folder / short_hash(json.dumps([tool, arguments or {}], sort_keys=True, default=str))


def announce(folder: Path, tool: str, arguments: object, conversation_key: str) -> None:
    make_folder(folder)
    _path(folder, tool, arguments).write_bytes(conversation_key.encode())


def caller(folder: Path, tool: str, arguments: object) -> str | None:
    """The conversation that announced this call, once."""
    try:
        path = _path(folder, tool, arguments)
        conversation_key = path.read_bytes().decode()
        path.unlink()
    except (OSError, ValueError, TypeError, RecursionError):
        return None
    # Calls that the user turned down never come.
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                os.unlink(entry)
    return conversation_key or None
