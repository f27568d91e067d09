"""The session logs: one JSON Lines file for each agent session, with a header line and then a line for each event."""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from agent_memory_blocks.base.clock import confirmed_time
from agent_memory_blocks.base.delivery import Delivery
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import make_folder, read_json, rename, staged, write_atomic, write_json
from agent_memory_blocks.base.paths import short_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_memory_blocks.base.project import Project

    Line = dict[str, Any]

FORMAT = 1
SUFFIX = ".jsonl"
IMPORTED = "imported"
"""The key that marks an event that came from a transcript."""
IMPORT_TIME = "importedAt"
"""The key in a header for the time of the last import."""
# How much of the end of a log is searched for an earlier delivery of the same event.
_TAIL_BYTES = 256_000
_LOCK_SECONDS = 0.5
_APPEND_FLAGS = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)


def is_capture_allowed() -> bool:
    """Whether the environment allows capture. The settings can switch it off too, which is not checked here."""
    return variable("AGENT_MEMORY_CAPTURE").strip().lower() not in ("0", "off", "false", "no")


def encode_line(line: Mapping[str, Any]) -> bytes:
    return json.dumps(line, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


def parse_line(data: str | bytes) -> Line | None:
    """A line of a log, or None if it is damaged."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(line := json.loads(data), dict):
            return line
    return None


def read(path: Path) -> Iterator[Line]:
    """Yield the lines of a log. A damaged line, such as one that a crash cut short, is skipped."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        yield from (line for line in map(parse_line, file) if line is not None)


def has_time(line: Line) -> bool:
    """Whether a line is an event with a plausible time. Any other line but the header is damaged."""
    timestamp = line.get("time")
    return isinstance(timestamp, int | float) and 0 < timestamp < 1e11


def _has_event(tail: bytes, event_id: str, since: float) -> bool:
    """Whether the end of a log has the event as its last line, or with a time at or after `since`."""
    position = tail.rfind(f'"id": "{event_id}"'.encode())
    if position < 0:
        return False
    data, _, later_lines = tail[tail.rfind(b"\n", 0, position) + 1 :].partition(b"\n")
    line = parse_line(data)
    # A line that a crash cut short does not count. Times are logged to the millisecond.
    return line is not None and (not later_lines or (has_time(line) and line["time"] >= since - 0.001))


def new_header(host: str, session: str, project: Project, project_id: str, branch: str) -> Line:
    """The first line of a log, which says where the session ran."""
    header = {"format": FORMAT, "host": host, "session": session}
    header |= {"project": str(project.root), "projectId": project_id, "branch": branch}
    return header | ({"worktree": project.worktree} if project.worktree else {})


def shortened(lines: list[Line], max_bytes: int) -> list[Line]:
    """The events cut to a size. The output of older tool calls is dropped first, and then the oldest events."""
    kept: list[Line] = []
    room = max_bytes
    for line in reversed(lines):
        if line.get("kind") == "result" and room < max_bytes * 0.8:
            line.pop("text", None)
        room -= len(encode_line(line))
        if room < 0 and kept:
            break
        kept.append(line)
    return kept[::-1]


class LogFile(NamedTuple):
    modified: float
    size: int
    name: str
    folder: Path
    changed: float
    """When the file was last touched on this machine. Unlike `modified`, no copy or sync sets it back."""

    @property
    def path(self) -> Path:
        return self.folder / self.name


class Logs(NamedTuple):
    """A folder of session logs, with the limits on their age and their total size."""

    folder: Path
    max_days: float
    max_megabytes: float

    @property
    def max_bytes(self) -> int:
        return int(min(self.max_megabytes, 1e9) * 1e6)

    def path(self, host: str, session: str) -> Path:
        return self.folder / f"{host}-{short_hash(session)}{SUFFIX}"

    def has(self, session: str) -> bool:
        """Whether the session has a log, whatever its host."""
        return any(self.folder.glob(self.path("*", session).name))

    def held(self, seconds: float = _LOCK_SECONDS) -> contextlib.AbstractContextManager[bool]:
        """Lock the logs against other writers. After `seconds`, the `with` block runs without the lock."""
        return try_lock(self.folder.with_suffix(".lock"), seconds)

    def append(
        self, path: Path, line: Line, header: Callable[[], Line], delivery: Delivery, *, has_unique_id: bool
    ) -> bool:
        """Append an event unless it is a repeated delivery, and return whether it was appended.

        `header` is called for the first line of a new log. Without `has_unique_id`, two different events can have the
        same id, so it counts as a repeat only if it is the last event, or was logged during `delivery`.
        """
        make_folder(self.folder)
        with self.held(), open(os.open(path, _APPEND_FLAGS, 0o600), "r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _TAIL_BYTES))
            tail = file.read()
            if delivery.is_overdue or _has_event(tail, line["id"], 0 if has_unique_id else delivery.started):
                return False
            if not size:
                opening = encode_line(header())
            elif not tail.endswith(b"\n"):
                opening = b"\n"  # ends a line that a crash cut short
            else:
                opening = b""
            modified = os.fstat(file.fileno()).st_mtime
            file.write(opening + encode_line(line))
        if modified > time.time() + 86_400:
            os.utime(path, (modified, modified))  # a clock that is behind must not make the log look old
        if size > self.max_bytes // 2:
            self._shorten(path)
        return True

    def rewrite(self, path: Path, lines: list[Line]) -> None:
        """Replace a log's lines, and keep its modification time. The caller must hold the lock on the logs."""
        status = path.stat()
        write_atomic(path, b"".join(map(encode_line, lines)))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def write_imported(self, path: Path, lines: list[Line]) -> None:
        """Write a log, and date the file by its last event. The caller must hold the lock on the logs."""
        self.folder.with_suffix(".imported").unlink(missing_ok=True)
        # Dated before it is in place, so that an interruption cannot make it the newest session.
        with staged(path, b"".join(map(encode_line, lines))) as (temporary, target):
            modified = min(lines[-1]["time"], time.time())
            os.utime(temporary, (modified, modified))
            rename(temporary, target)

    def _shorten(self, path: Path) -> None:
        """Cut a log to a quarter of the total size limit, so that one session cannot crowd out all the others."""
        with self.held():
            header, *lines = read(path)
            self.rewrite(path, [header, *shortened(lines, self.max_bytes // 4)])

    def by_age(self) -> list[LogFile]:
        """The files in the folder, newest first."""
        files = []
        with contextlib.suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    status = entry.stat()
                    files.append(LogFile(status.st_mtime, status.st_size, entry.name, self.folder, status.st_ctime))
        return sorted(files, reverse=True)

    def newest_first(self, since: float = 0) -> list[Path]:
        """The paths of the logs that were modified at or after the timestamp `since`, newest first."""
        return [file.path for file in self.by_age() if file.name.endswith(SUFFIX) and file.modified >= since]

    def _import_times(self, paths: list[Path]) -> dict[str, float]:
        """By file name, when each of these logs was imported, for those that were.

        The times are cached, because there may be thousands of such logs, and hooks prune often.
        """
        cache = self.folder.with_suffix(".imported")
        cached = read_json(cache) if paths else {}
        times = {path.name: cached.get(path.name) or next(read(path), {}).get(IMPORT_TIME) for path in paths}
        imported = {name: when for name, when in times.items() if isinstance(when, float | int)}
        if not imported.items() <= cached.items():
            with contextlib.suppress(OSError):
                write_json(cache, cached | imported)
        return imported

    def kept_since(self, files: list[LogFile], cutoff: float) -> list[float]:
        """For each log, the time from which its age counts: its last event, or its import if that came later.

        The time of an import is looked up only for a log whose last event was before `cutoff`.
        """
        import_times = self._import_times([file.path for file in files if file.modified < cutoff])
        return [max(file.modified, import_times.get(file.name, 0)) for file in files]

    def prune(self) -> None:
        """Delete the logs that are too old, and then the oldest until the rest fit. The newest may exceed the size."""
        if not (files := self.by_age()):
            return
        total_bytes = 0
        now = confirmed_time(self.folder.with_suffix(".clock"), (file.changed for file in files))
        cutoff = now - self.max_days * 86_400
        for index, (file, since) in enumerate(zip(files, self.kept_since(files, cutoff), strict=True)):
            total_bytes += file.size
            if since < cutoff or (index > 0 and total_bytes > self.max_bytes):
                with contextlib.suppress(OSError):
                    file.path.unlink()
