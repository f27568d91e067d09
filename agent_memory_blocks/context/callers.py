"""Let a tool find out which conversation is calling it.

Most hosts give the session's id only to the hook that runs before the call. That hook leaves the conversation key in a
file that is named after the tool and its arguments, and the tool picks it up from there.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import short_hash

_MAX_AGE_SECONDS = 24 * 3600


def _file_for_call(folder: Path, tool: str, arguments: object) -> Path:
    return folder / short_hash(json.dumps([tool, arguments or {}], sort_keys=True, default=str))


def record_caller(folder: Path, tool: str, arguments: object, conversation_key: str) -> None:
    """Record that a conversation is about to make this tool call."""
    make_folder(folder)
    _file_for_call(folder, tool, arguments).write_bytes(conversation_key.encode())


def pop_caller(folder: Path, tool: str, arguments: object) -> str | None:
    """The conversation key that was recorded for this call, or None. The record is deleted, so it is used only once."""
    try:
        path = _file_for_call(folder, tool, arguments)
        conversation_key = path.read_bytes().decode()
        path.unlink()
    except (OSError, ValueError, TypeError, RecursionError):
        return None
    # Delete old records. A call that the user rejects never runs, so nothing else would delete its record.
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if time.time() - entry.stat().st_mtime > _MAX_AGE_SECONDS:
                os.unlink(entry)
    return conversation_key or None
