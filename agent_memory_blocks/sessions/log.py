"""The logs: JSON Lines, one file for each agent session. The first line says whose it is."""

from __future__ import annotations

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import make_folder, write_atomic
from agent_memory_blocks.base.paths import short_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Line = dict[str, Any]

FORMAT = 1
SUFFIX = ".jsonl"
_TAIL_BYTES = 256_000
_WAIT_SECONDS = 0.5
_FLAGS = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)


def is_allowed() -> bool:
    """By the environment. The settings can switch capture off too."""
    return os.environ.get("AGENT_MEMORY_CAPTURE", "").strip().lower() not in ("0", "off", "false", "no")


def encoded(line: Mapping[str, Any]) -> bytes:
    return json.dumps(line, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


def read(path: Path) -> Iterator[Line]:
    """A line that a crash cut short is passed over."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        for data in file:
            with contextlib.suppress(ValueError, RecursionError):
                if isinstance(line := json.loads(data), dict):
                    yield line


class Logs(NamedTuple):
    folder: Path
    max_days: float
    max_megabytes: float

    @property
    def max_bytes(self) -> int:
        return int(min(self.max_megabytes, 1e9) * 1e6)

    def path(self, host: str, session: str) -> Path:
        return self.folder / f"{host}-{short_hash(session)}{SUFFIX}"

    def held(self, seconds: float = _WAIT_SECONDS) -> contextlib.AbstractContextManager[bool]:
        return try_lock(self.folder.with_suffix(".lock"), seconds)

    def append(self, path: Path, line: Line, header: Callable[[], Line], *, has_unique_id: bool) -> bool:
        """Returns whether it is new. Without a number from the host, only a repeat of the last event is not."""
        make_folder(self.folder)
        with self.held(), open(os.open(path, _FLAGS, 0o600), "r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _TAIL_BYTES))
            tail = file.read()
            if f'"id": "{line["id"]}"'.encode() in (tail if has_unique_id else tail[:-1].rpartition(b"\n")[2]):
                return False
            opening = b"\n" * (tail[-1:] != b"\n") if size else encoded({"format": FORMAT, **header()})
            file.write(opening + encoded(line))
        if size > self.max_bytes // 2:
            self._shorten(path)
        return True

    def rewrite(self, path: Path, lines: list[Line]) -> None:
        """The file keeps its age. Call it while the logs are `held`."""
        status = path.stat()
        write_atomic(path, b"".join(map(encoded, lines)))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _shorten(self, path: Path) -> None:
        """One session may not crowd out all the others. Its oldest tool output goes first, then its oldest events."""
        with self.held():
            header, *lines = read(path)
            kept: list[Line] = []
            room = self.max_bytes // 4
            for line in reversed(lines):
                if line.get("kind") == "result" and room < self.max_bytes // 5:
                    line.pop("text", None)
                if (room := room - len(encoded(line))) < 0 and kept:
                    break
                kept.append(line)
            self.rewrite(path, [header, *reversed(kept)])

    def by_age(self) -> list[tuple[float, int, Path]]:
        """Each file's time, size and path, the newest first."""
        found = []
        with contextlib.suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    found.append((entry.stat().st_mtime, entry.stat().st_size, self.folder / entry.name))
        return sorted(found, reverse=True)

    def newest_first(self, since: float = 0) -> list[Path]:
        return [path for changed, _, path in self.by_age() if path.suffix == SUFFIX and changed >= since]

    def prune(self) -> None:
        """Delete the sessions that are too old, and then the oldest until the rest fit."""
        total, oldest = 0, time.time() - self.max_days * 86_400
        for at, (changed, size, path) in enumerate(self.by_age()):
            total += size
            if changed < oldest or (at and total > self.max_bytes):
                with contextlib.suppress(OSError):
                    path.unlink()
