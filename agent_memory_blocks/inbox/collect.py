"""Look through the session logs for lessons, whether hooks, an import or a sync wrote the logs."""

from __future__ import annotations

import contextlib
import math
import os
import time
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.hosts.messages import words_of_refusal
from agent_memory_blocks.inbox.detect import lessons_in
from agent_memory_blocks.inbox.lessons import Lesson
from agent_memory_blocks.records.scrub import REPLACEMENT
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.reader import read_header
from agent_memory_blocks.sessions.turns import Session


def _users_words(data: bytes) -> tuple[str, float] | None:
    """The prompt in a log's line, or what the user said on refusing a tool, with its time. Not a subagent's prompt."""
    # Most lines are tool calls, which need not be parsed.
    line = log.parse_line(data) if b'"prompt"' in data or b"the user said" in data else None
    if not (line and log.has_time(line)):
        return None
    text = str(line.get("text", ""))
    words = text if line.get("kind") == "prompt" and not line.get("agent") else words_of_refusal(text)
    return (words, line["time"]) if words else None


def _save_lessons(paths: Paths, session: Session, words: str, when: float) -> None:
    for found in lessons_in(words):
        lesson_id = short_hash(f"{session.id} {found.text}")[:8]
        lesson = Lesson(lesson_id, *found, when, session.host, session.id, session.project, session.project_id)
        earlier = read_json(lesson.path(paths))
        has_moved = earlier.get("status") == "waiting" and earlier.get("project") != lesson.project
        if REPLACEMENT not in found.quote and (has_moved or not earlier):
            lesson.save(paths)


def _read_on(paths: Paths, path: Path, position: object, deadline: float) -> list[int]:
    """Read a log from where the last call stopped. A position is an offset and an inode, which a rewrite changes."""
    session = read_header(path)
    with open(path, "rb") as file:
        inode = os.fstat(file.fileno()).st_ino
        match position:
            case [int(offset), earlier_inode] if earlier_inode == inode:
                file.seek(offset)
            case _:
                offset = 0
        for data in file:
            if time.monotonic() > deadline or not data.endswith(b"\n"):
                break
            if said := _users_words(data):
                _save_lessons(paths, session, *said)
            offset += len(data)
    return [offset, inode]


def collect_lessons(paths: Paths, logs: log.Logs, seconds: float = math.inf) -> None:
    """Read what is new in the logs, the newest log first. After `seconds`, leave the rest for the next call."""
    deadline = time.monotonic() + seconds
    before = read_json(paths.inbox_progress)
    positions = {}
    for file in (file for file in logs.by_age() if file.name.endswith(log.SUFFIX)):
        position = before.get(file.name)
        is_read = isinstance(position, list) and position[:1] == [file.size]
        if not is_read and time.monotonic() < deadline:
            with contextlib.suppress(FileNotFoundError):
                position = _read_on(paths, file.path, position, deadline)
        positions[file.name] = position
    if positions != before:
        write_json(paths.inbox_progress, positions, durable=False)
