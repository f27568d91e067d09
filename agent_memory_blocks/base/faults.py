"""The fault log. It records errors that must not interrupt the agent, so that `doctor` can show them later."""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Refused, explain_os_error
from agent_memory_blocks.base.files.write import append_json

_MAX_LOG_BYTES = 200_000

logged_count = 0
"""How many faults this process has logged."""


def describe(error: Exception) -> str:
    """The error's type and place. Its own text may quote what the user stored, so that stays out of any log."""
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    location = f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}" if frame else ""
    return f"{type(error).__name__}{location}"


def report(log: Path, where: str, error: Exception) -> str:
    """Return the message to show for `error`, and log the error unless it is a `Refused`."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, OSError):
        message = fault = explain_os_error(error)
    else:
        fault = describe(error)
        message = f"agent-memory failed unexpectedly ({fault}). Run `agent-memory doctor`."
    log_fault(log, where, fault)
    return message


def log_error(log: Path, where: str, error: Exception) -> None:
    """Log an error that will not be shown to anyone. Unlike `report`, this logs a `Refused` too."""
    if isinstance(error, Refused):
        log_fault(log, where, str(error))
    else:
        report(log, where, error)


def log_fault(log: Path, where: str, fault: str) -> None:
    """Append a fault's description to the log, which starts over when it gets too large. Write errors are ignored."""
    global logged_count
    logged_count += 1
    with contextlib.suppress(OSError):
        if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
            log.unlink()
        append_json(log, {"time": time.time(), "where": where, "fault": fault})


def recent(log: Path, seconds: float) -> list[tuple[float, str]]:
    """The time and text of each fault in the last `seconds`, oldest first."""
    faults = []
    with contextlib.suppress(OSError):
        for line in log.read_bytes().splitlines():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                record = json.loads(line)
                if record["time"] > time.time() - seconds:
                    faults.append((record["time"], f"{record['where']}: {record['fault']}"))
    return faults


@contextlib.contextmanager
def logging_errors(path: Path, where: str) -> Iterator[None]:
    """Log and swallow any error in one step of handling an event, so that the other steps still run."""
    try:
        yield
    except Exception as error:  # a fault in memory must never break the agent
        log_error(path, where, error)
