"""Read the fields of a hook's JSON payload. Hosts spell them differently, so each is looked for under several keys."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping

from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.hosts.event import NOT_FINISHED, UNKNOWN_SESSION, Event, safe_id, tool_family
from agent_memory_blocks.shell.writers import files_in_patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_memory_blocks.hosts.event import EventKind

    Payload = Mapping[str, Any]
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "paths")
_OUTPUT_KEYS = ("stdout", "stderr", "output", "llmContent", "content", "text", "message")
_NOT_FINISHED_KEYS = ("run_in_background", "is_background", "isBackground", "backgroundTaskId", "interrupted")
_REPLY_KEYS = ("last_assistant_message", "responseText", "prompt_response", "responsePreview")
_DETAIL_KEYS = ("source", "reason", "trigger", "repeat_with", "task_id", "notification_type", "agent_type")
# A payload that has one of these differs from that of every other event.
_UNIQUE_KEYS = ("prompt_id", "turn_id", "turnId", "tool_use_id", "toolCallId", "timestamp")
# A record of a transcript may hold a command's output, and so can be long.
_TAIL_BYTES = 1_000_000


def _first_text(source: Payload, *keys: str) -> str:
    """The first non-empty string or non-zero integer under one of the keys, as a string. Empty if there is none."""
    for key in keys:
        if (value := source.get(key)) and type(value) in (str, int):
            return str(value)
    return ""


def event_name(payload: Payload) -> str:
    return _first_text(payload, "hook_event_name", "hookEventName", "event")


def borrowing_host(payload: Payload) -> str:
    """Which of the hosts that run the hook lines of others sent this payload. Empty if none of them did.

    The environment alone cannot tell, because one host may have been started from another's terminal.
    """
    if "cursor_version" in payload:
        return "cursor"
    transcript = _first_text(payload, "transcript_path", "transcriptPath").lower().replace("\\", "/").split("/")
    if "timestamp" not in payload or "permission_mode" in payload or transcript[-3:-2] == ["projects"]:
        return ""  # as Claude Code sends it
    if "github.copilot-chat" in transcript:
        return "vscode"
    if variable("COPILOT_CLI"):
        return "copilot"
    return "vscode" if "hookEventName" in payload or variable("VSCODE_CWD") or variable("VSCODE_PID") else ""


def tool_response(payload: Payload) -> object:
    return payload.get("tool_response") or payload.get("toolResponse")


def text_in(value: object, depth: int = 0) -> str:
    """All the text of a tool's result or of a message, which may be nested in objects and lists."""
    if isinstance(value, str):
        return value
    parts = [value.get(key) for key in _OUTPUT_KEYS] if isinstance(value, dict) else value
    if not isinstance(parts, list) or depth >= 5:
        return ""
    return "\n".join(filter(None, (text_in(part, depth + 1) for part in parts)))


def reports_error(payload: Payload) -> bool:
    """Whether a field of the payload says that the tool call failed."""
    response = tool_response(payload)
    keys = ("error", "isError", "exit", "exitCode", "exit_code")
    return payload.get("status") == "error" or (isinstance(response, dict) and any(map(response.get, keys)))


def is_failing_status(text: str) -> bool:
    """Whether the text starts with an exit status other than 0."""
    return text[:1] in tuple("-123456789")


def is_unfinished(fields: Payload) -> bool:
    """Whether a tool's arguments or result say that it was interrupted, or goes on in the background."""
    return any(map(fields.get, _NOT_FINISHED_KEYS))


def last_records(path: object, *signs: str) -> Iterator[Payload]:
    """The JSON lines near the end of a host's transcript that contain all the signs, last first."""
    lines = []
    with contextlib.suppress(OSError, ValueError):
        if isinstance(path, str) and os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                lines = file.read().split(b"\n")
    wanted = [sign.encode("utf-8", "replace") for sign in signs]
    for line in reversed(lines):
        if all(sign in line for sign in wanted):
            with contextlib.suppress(ValueError, RecursionError):
                if isinstance(record := json.loads(line), dict):
                    yield record


def read_event(host: str, kind: EventKind, payload: Payload) -> Event:
    """Build the Event for a payload whose kind the host has already determined."""
    # The event's id is a hash of the payload, without the transcript's path, which can differ between two deliveries.
    stable = {key: value for key, value in payload.items() if not key.lower().startswith("transcript")}
    text_keys = ("prompt",) if kind == "prompt" else (*_REPLY_KEYS, "compact_summary", "task_subject", "message")
    event = Event(
        host=host,
        name=event_name(payload),
        kind=kind,
        session=safe_id(_first_text(payload, "session_id", "sessionId")) or UNKNOWN_SESSION,
        cwd=_first_text(payload, "cwd"),
        id=short_hash(json.dumps(stable, sort_keys=True)),
        has_unique_id=bool(_first_text(payload, *_UNIQUE_KEYS)),
        agent=safe_id(_first_text(payload, "agent_id", "agentId")),
        detail=_first_text(payload, *_DETAIL_KEYS)[:100],
        text=_first_text(payload, *text_keys),
    )
    return with_tool_call(event, payload) if kind in ("call", "result", "failure") else event


def with_tool_call(event: Event, payload: Payload) -> Event:
    """The event with the tool's name, arguments, command, files and output filled in from the payload."""
    tool_input = payload.get("tool_input") or payload.get("toolInput") or payload.get("args")
    if isinstance(tool_input, dict):
        arguments = tool_input
    elif isinstance(tool_input, str):
        arguments = {"command": tool_input}
    else:
        arguments = {}
    tool = _first_text(payload, "tool_name", "toolName", "tool")
    words = arguments.get("command")
    command = _first_text(arguments, "command", "cmd")
    if isinstance(words, list):
        import shlex  # few hosts send a list

        command = (shlex.join if tool_family(tool) == "shell" else " ".join)(map(str, words))
    files: list[str] = []
    for value in [*(arguments.get(key) for key in _PATH_KEYS), payload.get("changedFiles")]:
        paths = value if isinstance(value, list) else [value]
        files += [path for path in paths if isinstance(path, str)]
    if tool_family(tool) == "edit":
        files += files_in_patch(command or _first_text(arguments, "patchText", "patch", "input"))
    response = tool_response(payload)
    error = payload.get("error") or (response.get("error") if isinstance(response, dict) else None)
    # A shell tool can be told to run in another folder. Codex has that in `cwd` already.
    folder = _first_text(arguments, "workdir", "dir_path", "directory") if tool_family(tool) == "shell" else ""
    flags = {**arguments, **response} if isinstance(response, dict) else arguments
    return event._replace(
        detail=NOT_FINISHED if is_unfinished(flags) else event.detail,
        cwd=os.path.join(event.cwd, folder) if folder else event.cwd,
        tool=tool,
        call=safe_id(_first_text(payload, "tool_use_id", "toolCallId")),
        arguments=arguments,
        command=command if tool_family(tool) == "shell" else "",
        files=list(dict.fromkeys(filter(None, files))),
        text=text_in(error or response),
    )
