"""Codex CLI: a rollout file for each conversation, and one for each subagent.

A rollout has most things twice: as the model saw them, and as events. Prompts and replies are read from the events,
which leave out what the host injected. A call ends with whichever of the two comes first.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.hosts.codex import HOST
from agent_memory_blocks.hosts.event import EXIT_STATUS_KNOWN
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.transcripts import codex_tools
from agent_memory_blocks.transcripts.codex_tools import PATCH, SHELL, Output
from agent_memory_blocks.transcripts.fields import Record, object_at, objects_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import read_records
from agent_memory_blocks.transcripts.reader import Events, Reader, Source

# The types of records, of what the model saw, of events, and of the events' items.
_IGNORED_NAMES = """
    dynamic_tools_updated inter_agent_communication inter_agent_communication_metadata realtime_item
    security_risk_score token_usage_record world_state

    agent_message compaction compaction_summary context_compaction ghost_snapshot image_generation_call message
    reasoning tool_search_call tool_search_output web_search_call

    agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end collab_agent_spawn_end collab_close_end
    collab_resume_end collab_waiting_end context_compacted dynamic_tool_call_request dynamic_tool_call_response
    entered_review_mode error exited_review_mode guardian_assessment image_generation_end item_started
    mcp_tool_call_end sub_agent_activity thread_goal_updated thread_name_updated thread_rolled_back
    thread_settings_applied token_count turn_aborted undo_completed view_image_tool_call web_search_end

    CollabAgentToolCall ContextCompaction DynamicToolCall EnteredReviewMode ExitedReviewMode Extension
    FunctionCallOutput HookPrompt ImageGeneration ImageView McpToolCall Plan Reasoning SubAgentActivity WebSearch
"""
_IGNORED = frozenset(_IGNORED_NAMES.split())
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
# These run a script of the model's, whose commands and edits have events of their own.
_SCRIPT_TOOLS = ("exec", "wait")
_SUMMARY_PREFACE = "Another language model started to solve this problem"
_NOT_DONE = re.compile(
    r"apply_patch verification failed|(?:patch|exec command) rejected|unsupported call|(?:command )?aborted"
    r"|exec_command failed|failed (?:in sandbox|to parse)|Command blocked by"
)
_MAX_WRITE_LAG_SECONDS = 3
_RECORDS_AT_START = 5


class CodexReader(Reader):
    _turn_id = ""
    _prompts = 0
    _is_copy = False
    _is_inherited = False

    @functools.cached_property
    def _running(self) -> dict[str, tuple[str, str]]:
        """For each process that outlived its call, the call's id and the output so far."""
        return {}

    @functools.cached_property
    def _polls(self) -> dict[str, str]:
        """For each call that waits for such a process, the process."""
        return {}

    def read(self, record: Record) -> Events:
        kind, payload = text_at(record, "type"), object_at(record, "payload")
        if kind == "event_msg" and payload.get("type") in ("task_started", "turn_started"):
            self._start_turn(payload, seconds(record.get("timestamp")))
            return
        if self._is_inherited:
            return
        if self._is_copy:
            original = object_at(payload, "internal_chat_message_metadata_passthrough")
            self.time = seconds(original.get("create_time")) or self.time
        else:
            self.time = seconds(record.get("timestamp")) or self.time
        if kind == "event_msg":
            yield from self._read_event(
                object_at(payload, "item") if payload.get("type") == "item_completed" else payload
            )
        elif kind == "response_item":
            yield from self._read_model_item(payload)
        elif kind == "session_meta":
            self._turn_id = text_at(payload, "id")  # a fork repeats its original's header after its own
        elif kind == "turn_context":
            self.cwd = codex_tools.folder_of(text_at(payload, "cwd")) or self.cwd
        elif kind == "compacted":
            summary = text_at(payload, "message")
            if summary := summary.partition("\n")[2] if summary.startswith(_SUMMARY_PREFACE) else summary:
                yield self.event("summary", summary)
        elif kind and "payload" not in record:
            yield from self._read_bare_item(record)
        elif kind:
            self.count_unless_in(kind, _IGNORED)

    def _start_turn(self, event: Record, written: float) -> None:
        """A fork or a subagent may start with copies of its parent's turns, which are stamped with the copy's time."""
        self._turn_id = text_at(event, "turn_id") or self._turn_id
        started = seconds(event.get("started_at"))
        self._is_copy = 0 < started < written - _MAX_WRITE_LAG_SECONDS
        self.time = started if self._is_copy else written or self.time
        self._is_inherited = self.parent is not None and self._turn_id in self.parent.seen
        self.seen.add(self._turn_id)

    def _numbered_prompt(self, *parts: str) -> Events:
        self._prompts += 1
        return self.prompt(f"{self._turn_id or self.source.id} {self._prompts}", *parts)

    def _read_event(self, event: Record) -> Events:
        """Paginated rollouts have items, whose types are capitalized. Others have events with the same content."""
        kind = text_at(event, "type")
        if kind in ("UserMessage", "user_message"):
            yield from self._numbered_prompt(text_at(event, "message"), *_texts_in(event))
        elif kind in ("AgentMessage", "agent_message"):
            self.say(text_at(event, "message") or "".join(_texts_in(event)))
        elif kind in ("task_complete", "turn_complete"):
            self.say(text_at(event, "last_agent_message"))
            yield from self.end_turn()
        elif kind in ("CommandExecution", "exec_command_end"):
            if event.get("source") not in ("user_shell", "unified_exec_interaction"):
                folder = codex_tools.folder_of(text_at(event, "cwd"))
                arguments = {"command": codex_tools.script_of(event.get("command")), "workdir": folder}
                yield from self._end_call(event, SHELL, arguments)
        elif kind in ("FileChange", "patch_apply_end"):
            yield from self._end_call(event, PATCH, {"paths": list(object_at(event, "changes"))})
        elif kind in ("SubAgentActivity", "sub_agent_activity") and event.get("kind") == "started":
            call_id = text_at(event, "event_id") or text_at(event, "id")
            yield from self.result(call_id, "", failed=False, subagent=text_at(event, "agent_thread_id"))
        else:
            self.count_unless_in(kind, _IGNORED)

    def _end_call(self, event: Record, tool: str, arguments: Record) -> Events:
        """A command or an edit that a script of the model's made has no call of its own."""
        call_id = text_at(event, "call_id") or text_at(event, "id")
        if call_id not in self.open_calls:
            if call_id in self.seen:
                return
            yield from self.call(call_id, tool, arguments)
        if tool == PATCH:
            call = self.open_calls[call_id]
            self.open_calls[call_id] = call._replace(tool=PATCH, command="", files=arguments["paths"] or call.files)
        status = event.get("exit_code")
        output = Output(
            text_at(event, "aggregated_output") or text_in(event), status if isinstance(status, int) else None
        )
        failed = event.get("status") in ("failed", "declined") or event.get("success") is False
        yield from self._result(call_id, output, failed=failed)

    def _result(self, call_id: str, output: Output, *, failed: bool = False) -> Events:
        self.seen.add(call_id)
        is_spawn = (call := self.open_calls.get(call_id)) and call.tool == "spawn_agent"
        subagent = text_at(codex_tools.object_in(output.text), "agent_id") if is_spawn else ""
        if output.status is None:
            failed = failed or _NOT_DONE.match(output.text) is not None
        detail = "" if output.status is None else EXIT_STATUS_KNOWN
        # The result of a spawn only names the subagent, so it cannot stand for its reply.
        text = "" if is_spawn and not failed else output.text
        return self.result(call_id, text, failed=failed or bool(output.status), detail=detail, subagent=subagent)

    def _read_model_item(self, item: Record) -> Events:
        kind, call_id = text_at(item, "type"), text_at(item, "call_id")
        if kind in _CALLS:
            tool, arguments = codex_tools.read_call(item)
            if tool == "write_stdin":
                self._polls[call_id] = str(arguments.get("session_id"))
            elif tool not in _SCRIPT_TOOLS:
                yield from self.call(call_id, tool, arguments)
        elif kind not in _OUTPUTS:
            self.count_unless_in(kind, _IGNORED)
        elif call_id in self.open_calls or call_id in self._polls:
            call_id, earlier = self._running.pop(self._polls.pop(call_id, ""), (call_id, ""))
            output = codex_tools.read_output(item)
            if output.process:
                self._running[output.process] = call_id, (earlier + output.text)[-limits.OUTPUT_BYTES :]
            else:
                yield from self._result(call_id, output._replace(text=earlier + output.text))

    def _read_bare_item(self, item: Record) -> Events:
        """The earliest rollouts have only what the model saw."""
        if item["type"] != "message":
            yield from self._read_model_item(item)
        elif item.get("role") == "user":
            yield from self._numbered_prompt(*_texts_in(item))
        elif item.get("role") == "assistant":
            self.say("".join(_texts_in(item)))


def _texts_in(message: Record) -> list[str]:
    return [text_at(part, "text") for part in objects_at(message, "content")]


def usual_files() -> Iterator[Path]:
    for name in ("sessions", "archived_sessions"):
        yield from (HOST.user_folder() / name).rglob("rollout-*.jsonl*")


def _later_files(path: Path) -> Iterator[Path]:
    """A rollout's name starts with its time. In `sessions`, there are folders for the year, the month and the day."""
    sessions = next((folder for folder in path.parents[:4] if folder.name == "sessions"), None)
    files = sessions.rglob("rollout-*.jsonl*") if sessions else path.parent.glob("rollout-*.jsonl*")
    day = path.name[: len("rollout-YYYY-MM-DD")]
    return (file for file in files if file.name >= day)


def _parent_of(header: Record) -> str:
    """Empty for the user's own conversation. The host's reviews and its work on memories may name no parent."""
    origin = header.get("source")
    if not (isinstance(origin, dict) and origin.keys() & {"subagent", "internal"}):
        return text_at(header, "parent_thread_id")
    spawn = origin["subagent"].get("thread_spawn") if isinstance(origin.get("subagent"), dict) else None
    return text_at(spawn if isinstance(spawn, dict) else header, "parent_thread_id") or HOST.name


def read_start(path: Path, records: Iterable[Record]) -> FileStart | None:
    records = iter(records)
    first = next(records, {})
    is_bare = {"id", "timestamp", "instructions"} <= first.keys()
    header = first if is_bare else object_at(first, "payload") if first.get("type") == "session_meta" else {}
    if not text_at(header, "id"):
        return None
    folder, started = text_at(header, "cwd"), seconds(header.get("timestamp"))
    if is_bare or header.get("forked_from_id"):
        for record in itertools.islice(records, _RECORDS_AT_START):
            if record.get("type") == "session_meta":
                started = seconds(object_at(record, "payload").get("timestamp")) or started
            elif not folder and (named := re.search("<cwd>(.*)</cwd>", text_in(record))):
                folder = named[1]
    source = Source(
        HOST.name, header["id"], codex_tools.folder_of(folder), started, functools.partial(read_records, path)
    )
    branch = text_at(object_at(header, "git"), "branch")
    return FileStart(
        CodexReader, source, branch, _parent_of(header), subagent_files=functools.partial(_later_files, path)
    )
