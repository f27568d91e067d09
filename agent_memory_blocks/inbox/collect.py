"""Look through the session logs for lessons, whether hooks, an import or a sync wrote the logs."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.hosts.messages import words_of_refusal
from agent_memory_blocks.inbox.detect import lessons_in
from agent_memory_blocks.inbox.lessons import Lesson
from agent_memory_blocks.records.scrub import REPLACEMENT
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.reader import read_header


def _users_words(path: Path) -> Iterator[tuple[str, float]]:
    """Each prompt of a log and what the user said on refusing a tool, with its time. A subagent's prompt is not."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        # Most lines are tool calls, which need not be parsed.
        lines = (log.parse_line(data) for data in file if b'"prompt"' in data or b"the user said" in data)
        for line in (line for line in lines if line and log.has_time(line)):
            text = str(line.get("text", ""))
            is_prompt = line.get("kind") == "prompt" and not line.get("agent")
            if words := text if is_prompt else words_of_refusal(text):
                yield words, line["time"]


def _collect_from(paths: Paths, path: Path) -> None:
    session = read_header(path)
    for words, when in _users_words(path):
        for found in lessons_in(words):
            lesson_id = short_hash(f"{session.id} {found.text}")[:8]
            lesson = Lesson(lesson_id, *found, when, session.host, session.id, session.project, session.project_id)
            if REPLACEMENT not in found.quote and not lesson.path(paths).exists():
                lesson.save(paths)


def collect_lessons(paths: Paths, logs: log.Logs, seconds: float | None = None) -> None:
    """Read the logs that have changed since the last call, newest first. After `seconds`, leave the rest for later."""
    deadline = None if seconds is None else time.monotonic() + seconds
    record = paths.inbox_progress
    before = read_json(record)
    files = [file for file in logs.by_age() if file.path.suffix == log.SUFFIX]
    sizes = {file.path.name: file.size for file in files if before.get(file.path.name) == file.size}
    for file in (file for file in files if file.path.name not in sizes):
        if deadline and time.monotonic() > deadline:
            break
        _collect_from(paths, file.path)
        sizes[file.path.name] = file.size
    if sizes != before:
        write_json(record, sizes)
