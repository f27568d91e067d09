"""Claude Code: a JSON Lines file for each conversation, and one for each subagent."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.hosts.claude_code import HOST
from agent_memory_blocks.hosts.event import NOT_FINISHED, tool_family
from agent_memory_blocks.hosts.messages import typed_text, words_of_refusal
from agent_memory_blocks.hosts.payload import is_unfinished, text_in
from agent_memory_blocks.transcripts.fields import Record, object_at, parts_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import read_object, read_records
from agent_memory_blocks.transcripts.reader import Events, Reader, Source

_IGNORED_NAMES = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route api-request-shape
    atis-latch attachment attribution-snapshot bridge-session call-started content-replacement cost-state custom-title
    file-history-delta file-history-snapshot last-prompt mode permission-mode pr-link progress queue-operation summary
    system tag tools-used worktree-state
"""
_IGNORED = frozenset(_IGNORED_NAMES.split())
_MAX_UNKNOWN_AT_START = 20
_SUMMARY_ENDS = (
    "\nIf you need specific details from before compaction",
    "\nPlease continue the conversation from where",
    "\nContinue the conversation from where",
)
_AGENT_ID = re.compile(r"\bagentId: (\w+)")


def _summary_in(text: str) -> str:
    """The model's part of the message that follows a compaction."""
    summary = typed_text(text.partition("\n")[2])
    for end in _SUMMARY_ENDS:
        summary = summary.partition(end)[0]
    return summary.rpartition("\nSummary:\n")[2].removeprefix("Summary:").strip()


def _is_from_host(record: Record) -> bool:
    origin = object_at(record, "origin").get("kind")
    return bool(record.get("isMeta")) or record.get("promptSource") == "system" or origin == "task-notification"


class ClaudeCodeReader(Reader):
    # A slash command is a prompt only if the model answers it. The host handles others, such as /clear, itself.
    _command: tuple[str, str, float] | None = None

    def read(self, record: Record) -> Events:
        kind = text_at(record, "type")
        if kind == "attachment" and object_at(record, "attachment").get("type") == "queued_command":
            read = self._read_queued
        elif kind in ("user", "assistant"):
            read = self._read_user if kind == "user" else self._read_assistant
        else:
            self.count_unless_in(kind, _IGNORED)
            if kind == "system" and record.get("subtype") in ("turn_duration", "stop_hook_summary"):
                yield from self.end_turn()
            return
        # Early versions kept a subagent's records in its parent's file. Some write a record again on a resume.
        uuid = text_at(record, "uuid")
        if (record.get("isSidechain") and not self.parent) or (uuid and not self.seen.add(uuid)):
            return
        self.time = seconds(record.get("timestamp")) or self.time
        self.cwd = text_at(record, "cwd") or self.cwd
        yield from read(record, uuid or str(self.time))

    def _read_queued(self, record: Record, key: str) -> Events:
        queued = object_at(record, "attachment")
        if queued.get("commandMode", "prompt") == "prompt" and not _is_from_host(queued):
            yield from self.prompt(key, *(text_at(part, "text") for part in parts_at(queued, "prompt")))

    def _read_user(self, record: Record, key: str) -> Events:
        texts = []
        for part in parts_at(object_at(record, "message"), "content"):
            if part.get("type") == "tool_result":
                yield from self._read_result(part, record.get("toolUseResult"))
            elif text := text_at(part, "text"):
                texts.append(text)
        if not texts or record.get("isMeta"):
            return
        self._command = None
        if record.get("isCompactSummary"):
            yield self.event("summary", _summary_in(texts[0]))
        elif _is_from_host(record):
            yield from self.prompt(key)
        elif texts[-1].lstrip().startswith(("<command-name>", "<command-message>")):
            self._command = key, typed_text(texts[-1]), self.time
        else:
            yield from self.prompt(key, *texts)

    def _read_assistant(self, record: Record, key: str) -> Events:
        message = object_at(record, "message")
        if message.get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        if self._command:
            now = self.time
            key, command, self.time = self._command
            yield from self.prompt(key, command)
            self._command, self.time = None, now
        for part in parts_at(message, "content"):
            if part.get("type") == "tool_use":
                yield from self.call(text_at(part, "id"), text_at(part, "name"), part.get("input"))
            elif part.get("type") == "text":
                self.say(text_at(part, "text"))

    def _read_result(self, part: Record, details: object) -> Events:
        call_id = text_at(part, "tool_use_id")
        if not (call := self.open_calls.get(call_id)):
            return
        details = details if isinstance(details, dict) else {}
        failed = bool(part.get("is_error"))
        text = text_in(details if "stdout" in details and not failed else part.get("content"))
        subagent = ""
        if tool_family(call.tool) == "agent":
            named = _AGENT_ID.search(text)
            subagent = text_at(details, "agentId") or (named[1] if named else f"{self.session}-{call_id}")
        detail = NOT_FINISHED if is_unfinished(details) else ""
        yield from self.result(call_id, text, failed=failed, detail=detail, subagent=subagent)
        if failed:
            yield from self.refusal(words_of_refusal(text))
        elif call.tool == "TaskCreate" and (task := object_at(details, "task")):
            yield self.event("task", text_at(task, "subject"), str(task.get("id")))
        elif call.tool == "TaskUpdate" and call.arguments.get("status") in ("completed", "deleted"):
            yield self.event("task_done", detail=str(call.arguments.get("taskId")))


def usual_files() -> Iterator[Path]:
    projects = HOST.user_folder() / "projects"
    return itertools.chain(projects.glob("*/*.jsonl"), projects.glob("*/*/subagents/**/agent-*.jsonl"))


def _subagent_files(path: Path) -> Iterator[Path]:
    return itertools.chain(path.with_suffix("").glob("subagents/**/agent-*.jsonl"), path.parent.glob("agent-*.jsonl"))


def is_bookkeeping(record: Record) -> bool:
    """Whether this is one of the records that the host writes before any message, and even if none follows."""
    return str(record.get("type")) in _IGNORED


def read_start(path: Path, records: Iterable[Record]) -> FileStart | None:
    candidates = itertools.islice(itertools.filterfalse(is_bookkeeping, records), _MAX_UNKNOWN_AT_START)
    first = next((record for record in candidates if record.get("type") in ("user", "assistant")), {})
    session = text_at(first, "sessionId")
    if not (session and "uuid" in first and "content" in object_at(first, "message")):
        return None
    started = seconds(first.get("timestamp"))
    source = Source(HOST.name, session, text_at(first, "cwd"), started, functools.partial(read_records, path))
    if first.get("isSidechain"):
        # The result of a call that was interrupted does not name its subagent.
        call_id = read_object(path.with_suffix(".meta.json")).get("toolUseId")
        source = source._replace(id=text_at(first, "agentId") or path.stem)
        return FileStart(ClaudeCodeReader, source, parent=session, alias=f"{session}-{call_id}" if call_id else "")
    if path.parent.parent.name == "projects" and re.fullmatch(r"[0-9a-f-]{36}", path.stem):
        source = source._replace(id=path.stem)  # in early versions, a resumed copy starts with its original's id
    subagent_files = functools.partial(_subagent_files, path)
    return FileStart(ClaudeCodeReader, source, text_at(first, "gitBranch"), subagent_files=subagent_files)
