"""Let a tool find out which conversation is calling it.

Most hosts give the session's id only to the hook that runs before the call. That hook leaves the conversation key in a
file that is named after the tool and its arguments, and the tool picks it up from there. Several conversations may be
about to make the same call, so each has a file of its own.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.paths import short_hash

_MAX_AGE_SECONDS = 24 * 3600
# A command that was rejected has no result, and its record must not claim what a person types later.
_MAX_SHELL_SECONDS = 300
_SHELL = "shell"


def _name_of_call(tool: str, arguments: object) -> str:
    return short_hash(json.dumps([tool, arguments or {}], sort_keys=True, default=str))


def _file_for_call(folder: Path, tool: str, arguments: object, conversation_key: str) -> Path:
    return folder / f"{_name_of_call(tool, arguments)}-{short_hash(conversation_key)}"


def session_of(conversation_key: str) -> str:
    """The session's id in a key, which has the form `host:session` or `host:session/subagent`."""
    return conversation_key.partition("/")[0].partition(":")[2]


def record_caller(folder: Path, tool: str, arguments: object, conversation_key: str) -> None:
    """Record that a conversation is about to make this tool call."""
    make_folder(folder)
    _file_for_call(folder, tool, arguments, conversation_key).write_bytes(conversation_key.encode())


def _callers(folder: Path, tool: str, arguments: object, max_seconds: float) -> list[str]:
    """The keys that are recorded for this call, the latest first.

    Old records are deleted on the way. A call that the user rejects never runs, so nothing else would delete its one.
    """
    found = []
    with contextlib.suppress(OSError, ValueError, TypeError, RecursionError), os.scandir(folder) as entries:
        name = _name_of_call(tool, arguments)
        for entry in entries:
            with contextlib.suppress(OSError, ValueError):
                age = time.time() - entry.stat().st_mtime
                if age > _MAX_AGE_SECONDS:
                    os.unlink(entry)
                elif entry.name.startswith(name) and age <= max_seconds:
                    found.append((age, Path(entry).read_bytes().decode()))
    return [key for _, key in sorted(found) if key]


def pop_caller(folder: Path, tool: str, arguments: object, likely_sessions: Sequence[str | None] = ()) -> str | None:
    """The conversation key that was recorded for this call, or None. The record is deleted, so it is used only once.

    Of several, one of the `likely_sessions` is taken, or else the latest.
    """
    keys = _callers(folder, tool, arguments, _MAX_AGE_SECONDS)
    for key in [*(key for session in likely_sessions for key in keys if session_of(key) == session), *keys]:
        with contextlib.suppress(OSError):  # another process has just taken it
            _file_for_call(folder, tool, arguments, key).unlink()
            return key
    return None


def record_shell_caller(folder: Path, project: Path, conversation_key: str, *, is_running: bool) -> None:
    """Record that a conversation starts, or has ended, a shell command that runs ours."""
    if is_running:
        record_caller(folder, _SHELL, project, conversation_key)
    else:
        _file_for_call(folder, _SHELL, project, conversation_key).unlink(missing_ok=True)


def shell_caller(folder: Path, project: Path, sessions: Sequence[str]) -> str:
    """The key of the conversation whose shell is running our command, if any. Any `sessions` narrow the choice."""
    keys = _callers(folder, _SHELL, project, _MAX_SHELL_SECONDS)
    return next((key for key in keys if not sessions or session_of(key) in sessions), "")
