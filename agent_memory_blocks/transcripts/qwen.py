"""Qwen Code: a log of records for each conversation, and one for each subagent."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.context.markers import unframed
from agent_memory_blocks.hosts.host import folder_from
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.hosts.qwen import HOST, command_output
from agent_memory_blocks.transcripts import skips
from agent_memory_blocks.transcripts.fields import Record, object_at, objects_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import read_object, read_records
from agent_memory_blocks.transcripts.reader import Events, Reader, Source

# A message in the user's role with any other subtype was written by the host.
_TYPED_SUBTYPES = ("", "mid_turn_user_message")
_NOT_TYPED = ("<qwen:", "--- Content from referenced files ---")


def _texts(parts: list[Record]) -> list[str]:
    return [text for part in parts if not part.get("thought") and (text := text_at(part, "text"))]


class QwenReader(Reader):
    def read(self, record: Record) -> Events:
        kind, key, subtype = text_at(record, "type"), text_at(record, "uuid"), text_at(record, "subtype")
        details = object_at(record, "systemPayload")
        if kind == "system" and subtype != "chat_compression":
            return
        self.time = seconds(record.get("timestamp")) or self.time
        self.cwd = text_at(record, "cwd") or self.cwd
        parts = objects_at(object_at(record, "message"), "parts")
        if kind == "user":
            if subtype in _TYPED_SUBTYPES:
                shown = text_at(details, "displayText")
                typed = itertools.takewhile(lambda text: not text.lstrip().startswith(_NOT_TYPED), _texts(parts))
                yield from self.prompt(key, *([shown] if shown else typed))
        elif kind == "assistant":
            self.say("".join(_texts(parts)))
            for call in filter(None, (object_at(part, "functionCall") for part in parts)):
                yield from self.call(text_at(call, "id"), text_at(call, "name"), call.get("args"))
        elif kind == "tool_result":
            for result in filter(None, (object_at(part, "functionResponse") for part in parts)):
                call_id, response = text_at(result, "id"), object_at(result, "response")
                output = unframed(command_output(text_in(response.get("error") or response))).rstrip()
                subagent = f"{self.session}-{call_id}"
                yield from self.result(call_id, output, failed="error" in response, subagent=subagent)
        elif kind == "system":
            # The history that replaces the conversation starts with its summary.
            for message in objects_at(details, "compressedHistory")[:1]:
                yield self.event("summary", "".join(_texts(objects_at(message, "parts"))[:1]))
        else:
            self.skipped[skips.UNKNOWN_RECORDS] += 1


def usual_files() -> Iterator[Path]:
    projects = folder_from("QWEN_RUNTIME_DIR", HOST.user_folder()).expanduser() / "projects"
    return itertools.chain(projects.glob("*/chats/**/*.jsonl"), projects.glob("*/subagents/*/agent-*.jsonl"))


def read_start(path: Path, records: Iterable[Record]) -> FileStart | None:
    first = next(iter(records))
    message = first.get("message")
    has_content = "systemPayload" in first or (isinstance(message, dict) and {"role", "parts"} <= message.keys())
    if not (has_content and "uuid" in first and (session := text_at(first, "sessionId"))):
        return None
    started = seconds(first.get("timestamp"))
    source = Source(HOST.name, session, text_at(first, "cwd"), started, functools.partial(read_records, path))
    if first.get("isSidechain"):
        # A subagent's id is its type, and the id of the call that started it.
        agent = text_at(first, "agentId").removeprefix(f"{text_at(first, 'agentName')}-")
        call_id = read_object(path.with_suffix(".meta.json")).get("toolUseId") or agent
        return FileStart(QwenReader, source._replace(id=f"{session}-{call_id}"), parent=session)
    subagent_files = functools.partial(path.parent.parent.glob, "subagents/*/agent-*.jsonl")
    return FileStart(QwenReader, source, text_at(first, "gitBranch"), subagent_files=subagent_files)
