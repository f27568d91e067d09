"""OpenCode 1 and 2: one database for all conversations. A subagent's run is a session with a parent."""

from __future__ import annotations

import functools
import os
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.paths import xdg
from agent_memory_blocks.hosts.event import safe_id
from agent_memory_blocks.hosts.opencode import HOST, unquoted
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.transcripts import skips
from agent_memory_blocks.transcripts.fields import Record, object_at, objects_at, seconds, text_at
from agent_memory_blocks.transcripts.opencode_database import list_sessions, read_messages
from agent_memory_blocks.transcripts.reader import Events, Reader, Source
from agent_memory_blocks.transcripts.transcript import SkipCounts, Transcript

# The types of messages, and of their parts.
_IGNORED_NAMES = """
    agent-switched location-switched model-switched shell skill synthetic system
    agent compaction file patch reasoning retry snapshot step-finish step-start subtask
"""
_IGNORED = frozenset(_IGNORED_NAMES.split())
_DATABASES = "opencode*.db"
# To measure a session would mean to read all of it.
_USUAL_MESSAGE_BYTES = 5_000
_SUBAGENT_PREFACE = "You are a subagent spawned by another session.\n"
_REFUSAL = "The user rejected permission to use this specific tool call with the following feedback: "
_DENIALS = ("Permission denied", "This non-interactive run")


def _words_of_refusal(error: object) -> str:
    """Version 2 stores the user's words alone, under the same type of error as a rule's denial."""
    message = text_in(error).removeprefix("Error: ")
    if message.startswith(_REFUSAL):
        return message.removeprefix(_REFUSAL)
    is_rejected = isinstance(error, dict) and error.get("type") == "permission.rejected"
    return message if is_rejected and not message.startswith(_DENIALS) else ""


class OpenCodeReader(Reader):
    def read(self, record: Record) -> Events:
        kind = text_at(record, "type")
        self.time = seconds(object_at(record, "time").get("created")) or self.time
        if kind == "user":
            # A fork gives the messages that it copies new ids, and keeps their times.
            yield from self.prompt(str(self.time), unquoted(text_at(record, "text").removeprefix(_SUBAGENT_PREFACE)))
        elif kind == "assistant":
            self.cwd = text_at(object_at(record, "path"), "cwd") or self.cwd
            for part in objects_at(record, "content"):
                yield from self._read_part(part)
        elif kind == "compaction":
            if summary := text_at(record, "summary"):
                yield self.event("summary", summary)
        elif kind == "idle":
            yield from self.end_turn()
        else:
            self.count_unless_in(kind, _IGNORED)

    def _read_part(self, part: Record) -> Events:
        kind = text_at(part, "type")
        if kind == "tool":
            yield from self._read_call(part)
        elif kind != "text":
            self.count_unless_in(kind, _IGNORED)
        elif not part.get("synthetic"):
            self.say(text_at(part, "text"))

    def _read_call(self, part: Record) -> Events:
        """Of each two names here, the first is that of version 1."""
        state = object_at(part, "state")
        call_id = text_at(part, "callID") or text_at(part, "id")
        times = object_at(state, "time") or object_at(part, "time")
        self.time = seconds(times.get("start") or times.get("created")) or self.time
        yield from self.call(call_id, text_at(part, "tool") or text_at(part, "name"), state.get("input"))
        if state.get("status") in ("completed", "error"):
            self.time = seconds(times.get("end") or times.get("completed")) or self.time
            metadata, error = object_at(state, "metadata"), state.get("error")
            failed = state["status"] == "error" or bool(metadata.get("exit"))
            subagent = text_in(metadata.get("sessionId") or metadata.get("sessionID"))
            yield from self.result(call_id, text_in(error or state), failed=failed, subagent=subagent)
            yield from self.refusal(_words_of_refusal(error))


def usual_files() -> Iterator[Path]:
    """Builds that are not releases have their own databases."""
    folder = xdg("XDG_DATA_HOME", ".local/share") / HOST.name
    yield from folder.glob(_DATABASES)
    if (chosen := os.environ.get("OPENCODE_DB")) and os.path.isfile(folder / chosen):
        yield folder / chosen


def is_named_as_usual(path: Path) -> bool:
    return path.match(_DATABASES)


def transcripts_in(path: Path, skipped: SkipCounts) -> Iterator[Transcript]:
    """Nothing is counted for a database that may be another tool's."""
    try:
        rows = list_sessions(path)
    except (sqlite3.Error, OSError):
        if is_named_as_usual(path):
            skipped[skips.UNREADABLE_DATABASES] += 1
        return
    if rows is None and is_named_as_usual(path):
        skipped[skips.UNKNOWN_FILES] += 1
    sources: dict[str, Source] = {}
    messages: Counter[str] = Counter()
    for row in rows or ():
        records = functools.partial(read_messages, path, row.id)
        sources[row.id] = Source(HOST.name, row.id, row.folder, row.started or row.updated, records)
        messages[row.parent or row.id] += row.messages
    for row in rows or ():
        if not row.parent:
            source, size = sources[row.id], messages[row.id] * _USUAL_MESSAGE_BYTES
            events = functools.partial(OpenCodeReader.events_of, source, sources.get)
            yield Transcript(
                HOST.name, safe_id(row.id), row.folder, "", path, size, source.started, row.updated, events
            )
