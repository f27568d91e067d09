"""Copilot CLI: one log of events for each conversation, with those of its subagents. VS Code's has the same format."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.hosts.copilot import HOST, output_and_status, usual_tool_name
from agent_memory_blocks.hosts.event import NOT_FINISHED
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.transcripts.fields import Record, object_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import read_lines, records_in
from agent_memory_blocks.transcripts.reader import Events, Reader, Source
from agent_memory_blocks.transcripts.transcript import SkipCounts

# A record's type is one of these, and mostly a dot and a second word.
_KNOWN_GROUPS = frozenset(
    (
        "abort",
        "assistant",
        "external_tool",
        "hook",
        "permission",
        "session",
        "skill",
        "subagent",
        "system",
        "tool",
        "user",
    )
)
_HOOK_TEXT = "Additional guidance from postToolUse"
_FEEDBACK = "The user provided the following feedback: "


def _records_of(path: Path, agent: str, skipped: SkipCounts) -> Iterator[Record]:
    """The records of one subagent, or of the main agent. The file's faults are counted only for that one."""
    faults = SkipCounts() if agent else skipped
    wanted = agent.encode("utf-8", "replace")
    lines = (line for line in read_lines(path, faults) if wanted in line or b'"subagent.started"' in line)
    for record in records_in(lines, faults):
        data = record.get("data")
        # Early versions name a subagent only by the call that started it.
        owner = record.get("agentId") or (data.get("parentToolCallId") if isinstance(data, dict) else None) or ""
        if owner == agent or record.get("type") == "subagent.started":
            yield record


class CopilotReader(Reader):
    @functools.cached_property
    def _subagents(self) -> dict[str, str]:
        """The subagent that each open call has started."""
        return {}

    def read(self, record: Record) -> Events:
        kind, data = text_at(record, "type"), object_at(record, "data")
        self.count_unless_in(kind.partition(".")[0], _KNOWN_GROUPS)
        self.time = seconds(record.get("timestamp")) or self.time
        call_id = text_at(data, "toolCallId")
        if kind == "user.message":
            if self.parent or text_at(data, "source") in ("", "user"):  # any other source is the host's
                yield from self.prompt(text_at(record, "id"), text_at(data, "content"))
        elif kind == "assistant.message":
            self.say(text_at(data, "content"))
        elif kind == "tool.execution_start":
            arguments = data.get("arguments")
            yield from self.call(call_id, usual_tool_name(text_at(data, "toolName"), arguments), arguments)
        elif kind == "tool.execution_complete":
            yield from self._read_result(call_id, data)
        elif kind == "subagent.started" and call_id in self.open_calls:
            self._subagents[call_id] = text_at(record, "agentId") or call_id
        elif kind == "session.compaction_complete" and (summary := text_at(data, "summaryContent")):
            yield self.event("summary", summary)
        elif kind == "session.context_changed":
            self.cwd = text_at(data, "cwd") or self.cwd

    def _read_result(self, call_id: str, data: Record) -> Events:
        text, has_hook_text, _ = text_in(data.get("error") or data.get("result")).partition(_HOOK_TEXT)
        output = text.rpartition("\n\n")[0] if has_hook_text else text
        failed, detail = data.get("success") is False, ""
        if not failed and (call := self.open_calls.get(call_id)) and call.command:
            output, status = output_and_status(output)
            failed, detail = bool(status), NOT_FINISHED if status is None else ""
        subagent = self._subagents.pop(call_id, "")
        yield from self.result(call_id, output, failed=failed, detail=detail, subagent=subagent)
        if data.get("success") is False:
            yield from self.refusal(output.partition(_FEEDBACK)[2])


def usual_files() -> Iterator[Path]:
    sessions = HOST.user_folder() / "session-state"
    yield from sessions.glob("*/events.jsonl")
    yield from sessions.glob("*.jsonl")  # early versions


def read_start(path: Path, records: Iterable[Record]) -> FileStart | None:
    first = next(iter(records))
    data = object_at(first, "data") if first.get("type") == "session.start" else {}
    if not (session := text_at(data, "sessionId")):
        return None
    context = object_at(data, "context")
    host = "vscode" if "vscodeVersion" in data else HOST.name
    started = seconds(data.get("startTime"))
    source = Source(host, session, text_at(context, "cwd"), started, functools.partial(_records_of, path, ""))

    def subagent(agent: str) -> Source:
        return source._replace(id=agent, records=functools.partial(_records_of, path, agent))

    return FileStart(CopilotReader, source, text_at(context, "branch"), inner_subagent=subagent)
