"""Cursor: a log of messages for each conversation, and one for each subagent.

It has no results of tools, and a time only in some prompts. Its conversation and its folder are named by its path.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.hosts.cursor import HOST
from agent_memory_blocks.hosts.event import NOT_FINISHED
from agent_memory_blocks.transcripts.fields import Record, object_at, parts_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import read_object, read_records
from agent_memory_blocks.transcripts.reader import Events, Reader, Source

_FOLDER = "agent-transcripts"
_IGNORED = frozenset(("turn_ended", "error", "metadata"))
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# Such as `Tuesday, Aug 4, 2026, 3:28 PM (UTC-7)`.
_TIME = re.compile(
    rf"<timestamp>\w+, ({'|'.join(_MONTHS)}) (\d\d?), (\d{{4}}), (\d\d?):(\d\d)\s([AP])M"
    r" \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)"
)


def _text_of(record: Record) -> str:
    return "\n".join(text_at(part, "text") for part in parts_at(object_at(record, "message"), "content")).strip()


def _time_in(message: str) -> float:
    if not (found := _TIME.search(message)):
        return 0
    month, day, year, hour, minute, half, sign, zone_hours, zone_minutes = found.groups("")
    clock = f"{int(hour) % 12 + (12 if half == 'P' else 0):02}:{minute}"
    zone = f"{sign or '+'}{zone_hours:0>2}:{zone_minutes:0>2}"
    return seconds(f"{year}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{clock}{zone}")


def _query_in(message: str) -> str:
    """What the user typed. A message that has only other tags was written by the host."""
    _, has_query, rest = message.partition("<user_query>")
    if has_query:
        return rest.rsplit("</user_query>", 1)[0].strip()
    return "" if message.startswith("<") else message


def _subagent_alias(session: str, prompt: str) -> str:
    """Only its prompt links a subagent to the call that started it."""
    return short_hash(f"{session} {prompt.strip()}")


class CursorReader(Reader):
    _records = 0

    def read(self, record: Record) -> Events:
        self._records += 1
        role, key = text_at(record, "role"), f"{self.source.id}-{self._records}"
        if role == "user":
            message = _text_of(record)
            self.time = _time_in(message) or self.time
            yield from self.prompt(key, _query_in(message))
        elif role == "assistant":
            self.say(_text_of(record).replace("[REDACTED]", ""))  # that stands for the model's thoughts
            for number, part in enumerate(parts_at(object_at(record, "message"), "content")):
                if part.get("type") == "tool_use":
                    yield from self._read_call(f"{key}-{number}", text_at(part, "name"), part.get("input"))
        else:
            self.count_unless_in(text_at(record, "type"), _IGNORED)

    def _read_call(self, call_id: str, tool: str, arguments: object) -> Events:
        """An edit is taken to have worked. How a command ended stays unknown."""
        yield from self.call(call_id, tool, arguments)
        call = self.open_calls[call_id]
        subagent = _subagent_alias(self.session, str(call.arguments.get("prompt")))
        yield from self.result(
            call_id, "", failed=False, detail=NOT_FINISHED if call.command else "", subagent=subagent
        )


def usual_files() -> Iterator[Path]:
    return (HOST.user_folder() / "projects").glob(f"*/{_FOLDER}/**/*.jsonl")


def _slug(name: str) -> str:
    return re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")


def _folders_with_slug(slug: str, below: str) -> Iterator[str]:
    """A slug has a hyphen for each separator, dot or space, so the folders that exist decide what it stands for."""
    names = []
    with contextlib.suppress(OSError):
        names = sorted(os.listdir(below))
    for name in names:
        path, start = os.path.join(below, name), _slug(name)
        if start and f"{slug}-".startswith(f"{start}-") and os.path.isdir(path):
            yield from [path] if start == slug else _folders_with_slug(slug[len(start) + 1 :], path)


def _workspace_of(project: Path) -> str:
    if isinstance(named := read_object(project / ".workspace-trusted").get("workspacePath"), str):
        return named
    slug, root = _slug(project.name), "/"
    if sys.platform == "win32":
        drive, _, slug = slug.partition("-")
        root = f"{drive.upper()}:\\"
    return next(_folders_with_slug(slug, root), "")


def read_start(path: Path, records: Iterable[Record]) -> FileStart | None:
    first = next(iter(records))
    folder = next((parent for parent in path.parents[:3] if parent.name == _FOLDER), None)
    if first.get("role") not in ("user", "assistant") or not isinstance(first.get("message"), dict):
        return None
    message = _text_of(first)
    if not (folder or "<user_query>" in message):
        return None
    workspace = _workspace_of(folder.parent) if folder else ""
    source = Source(HOST.name, path.stem, workspace, _time_in(message), functools.partial(read_records, path))
    if path.parent.name == "subagents":
        parent = path.parent.parent.name
        return FileStart(CursorReader, source, parent=parent, alias=_subagent_alias(parent, _query_in(message)))
    return FileStart(CursorReader, source, subagent_files=functools.partial(path.parent.glob, "subagents/*.jsonl"))
