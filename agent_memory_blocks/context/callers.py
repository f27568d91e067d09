"""Let a tool find out which conversation is calling it.

Most hosts give the session's id only to the hook that runs before the call. That hook leaves the conversation key in a
file that is named after the tool and its arguments, and the tool picks it up from there. Several conversations may be
about to make the same call, so each has a file of its own. A call that the user rejects never picks its file up, and
until its conversation moves on, it looks like one that waits for approval.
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
# A call that waits for no approval arrives within this time.
_PROMPT_SECONDS = 30
_SHELL = "shell"
_ENDED = "ended"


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


def forget_calls(folder: Path, conversation_key: str, *, has_ended: bool) -> None:
    """Delete the records of a conversation that has moved on, and of its subagents too if it `has_ended`."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with contextlib.suppress(OSError, ValueError):
                key = Path(entry).read_bytes().decode()
                if conversation_key == (key.partition("/")[0] if has_ended else key):
                    os.unlink(entry)
    if has_ended:
        record_caller(folder, _ENDED, session_of(conversation_key), conversation_key)


def _callers(folder: Path, tool: str, arguments: object, max_seconds: float) -> dict[str, float]:
    """The keys that are recorded for this call, the latest first, with their ages. Old records are deleted."""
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
    return {key: age for age, key in sorted(found) if key}


def pop_caller(
    folder: Path,
    tool: str,
    arguments: object,
    *,
    named_session: str | None = None,
    last_session: str | None = None,
    since: float = 0,
) -> str | None:
    """The conversation key that was recorded for this call, or None. The record is deleted, so it is used only once.

    A record of the session that the caller names comes first. Otherwise the latest is taken, or that of the caller's
    `last_session` if it is about as new. Another session's record has to be from after `since`. If the caller names a
    session that goes on, it also has to be very new: a host may name a session other than its hooks do.
    """
    ages = _callers(folder, tool, arguments, _MAX_AGE_SECONDS)
    max_age = time.time() - since
    if named_session and last_session in (None, named_session):
        has_ended = _callers(folder, _ENDED, named_session, _MAX_AGE_SECONDS)
        max_age = max_age if has_ended else min(max_age, _PROMPT_SECONDS)
    others = [key for key, age in ages.items() if age <= max_age]
    named = [key for key in ages if session_of(key) == named_session]
    last = [key for key in others if session_of(key) == last_session and ages[key] <= ages[others[0]] + _PROMPT_SECONDS]
    for key in [*named, *last, *others]:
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
