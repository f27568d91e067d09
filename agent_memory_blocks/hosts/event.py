"""One kind of event, from any host's payload."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.hosts.registry import Dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FAMILIES = {
    "shell": "bash shell powershell runshellcommand execcommand localshell shellcommand",
    "edit": "edit write multiedit notebookedit applypatch patch writefile editfile replace",
    "read": "read readfile readmanyfiles notebookread",
    "agent": "agent task subagent spawnagent invokeagent",
    "todo": "todowrite writetodos updateplan",
}
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "+++ b/")
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "paths")
_OUTPUT_KEYS = ("stdout", "stderr", "output", "llmContent", "content", "text", "message")
_SUMMARY_START, _SUMMARY_END = "<state_snapshot>", "</state_snapshot>"


def family(tool: str) -> str:
    """`shell`, `edit`, `read`, `agent` or `todo`, whatever the host calls it. Other tools keep their name."""
    plain = tool.lower().replace("_", "")
    return next((name for name, members in _FAMILIES.items() if plain in members.split()), tool.lower())


class Event(NamedTuple):
    """As it came: nothing is redacted yet."""

    host: str
    name: str
    """The host's name for it."""
    kind: str
    session: str
    cwd: str = ""
    id: str = ""
    """The same for two deliveries of one event."""
    is_numbered: bool = False
    """Whether the host gave it an id or a time, without which two events can look the same."""
    agent: str = ""
    """The subagent that it happened in."""
    detail: str = ""
    """Why a session started or ended, a subagent's type, or a task's id."""
    text: str = ""
    tool: str = ""
    call: str = ""
    arguments: Mapping[str, Any] = {}
    command: str = ""
    files: Sequence[str] = ()
    top: str = ""
    """The project's root where it happened, if that was on another machine."""

    @property
    def conversation_key(self) -> str:
        """Names the conversation that hears our answer. A subagent has one of its own."""
        return f"{self.host}:{self.session}" + (f"/{self.agent}" if self.agent else "")


def _text(source: Mapping[str, Any], *keys: str) -> str:
    found = (source.get(key) for key in keys)
    return next((str(value) for value in found if value and type(value) in (str, int)), "")


def plain_name(text: str) -> str:
    """An id that can stand in a key or in a line of a prompt."""
    bare = text.replace("-", "").replace("_", "").replace(".", "")
    return text if not text or (bare.isalnum() and len(text) <= 100) else short_hash(text)


def _output(value: object, depth: int = 0) -> str:
    if isinstance(value, str):
        return value
    parts = [value.get(key) for key in _OUTPUT_KEYS] if isinstance(value, dict) else value
    return (
        "\n".join(filter(None, (_output(p, depth + 1) for p in parts))) if isinstance(parts, list) and depth < 5 else ""
    )


def _has_failed(payload: Mapping[str, Any], response: Mapping[str, Any], output: str) -> bool:
    if payload.get("status") == "error" or any(
        map(response.get, ("error", "isError", "exit", "exitCode", "exit_code"))
    ):
        return True
    # Gemini CLI ends a shell's output with its status, and Codex begins that of a patch with it.
    status = (
        output[-200:].rpartition("\nExit Code: ") if "llmContent" in response else output[:12].partition("Exit code: ")
    )
    return bool(status[1]) and status[2][:1] in tuple("-123456789")


def _with_tool(event: Event, payload: Mapping[str, Any]) -> Event:
    given = payload.get("tool_input") or payload.get("toolInput") or payload.get("args")
    arguments = given if isinstance(given, dict) else {"command": given} if isinstance(given, str) else {}
    tool = _text(payload, "tool_name", "toolName", "tool")
    words = arguments.get("command")
    command = " ".join(map(str, words)) if isinstance(words, list) else _text(arguments, "command", "cmd")
    named = [*(arguments.get(key) for key in _PATH_KEYS), payload.get("changedFiles")]
    files = [
        each for value in named for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)
    ]
    if family(tool) == "edit":
        patch = (command or _text(arguments, "patchText", "patch", "input")).split("\n")
        files += [line[len(head) :].strip() for line in patch for head in _PATCH_HEADS if line.startswith(head)]
    returned = payload.get("tool_response") or payload.get("toolResponse")
    response = returned if isinstance(returned, dict) else {}
    output = _output(payload.get("error") or response.get("error") or returned)
    failed = event.kind == "result" and _has_failed(payload, response, output)
    if output.startswith("<untrusted_context>"):
        output = re.sub(r"</?untrusted_context>|(?m:^Output: |^Process Group PGID: \d+$)", "", output).strip()
    return event._replace(
        kind="failure" if failed else event.kind,
        tool=tool,
        call=plain_name(_text(payload, "tool_use_id", "toolCallId")),
        arguments=arguments,
        command=command if family(tool) == "shell" else "",
        files=list(dict.fromkeys(filter(None, files))),
        text=output,
    )


def _with_summary(event: Event, request: Any) -> Event | None:
    """Gemini CLI puts its summary where the compacted messages were."""
    messages = request.get("messages") if isinstance(request, dict) else None
    for message in messages[:3] if isinstance(messages, list) else ():
        text = _output(message)
        if _SUMMARY_START in text and text.rstrip().endswith(_SUMMARY_END):
            summary = text.rpartition(_SUMMARY_START)[2].rstrip().removesuffix(_SUMMARY_END).strip()
            return event._replace(kind="summary", text=summary, id=short_hash(summary), is_numbered=True)
    return None


def read_event(dialect: Dialect, payload: Mapping[str, Any]) -> Event | None:
    """None for an event that is of no use to us."""
    name = _text(payload, "hook_event_name", "hookEventName", "event")
    kind = dialect.events.get(name)
    detail = _text(payload, "source", "reason", "trigger", "repeat_with", "task_id", "notification_type", "agent_type")
    # Claude Code reports its summariser as a subagent with no type.
    if kind is None or (kind == "subagent_stop" and payload.get("agent_type") == ""):
        return None
    steady = {key: value for key, value in payload.items() if not key.lower().startswith("transcript")}
    said = ("last_assistant_message", "responseText", "prompt_response", "responsePreview") if kind != "prompt" else ()
    event = Event(
        host=dialect.name,
        name=name,
        kind=kind,
        session=plain_name(_text(payload, "session_id", "sessionId")) or "unknown",
        cwd=_text(payload, "cwd"),
        id=short_hash(json.dumps(steady, sort_keys=True)) if kind != "request" else "",
        is_numbered=bool(_text(payload, "prompt_id", "turn_id", "turnId", "tool_use_id", "toolCallId", "timestamp")),
        agent=plain_name(_text(payload, "agent_id", "agentId")),
        detail=detail[:100],
        text=_text(payload, *said, "compact_summary", "task_subject", "message") if said else _text(payload, "prompt"),
    )
    if kind == "request":
        return _with_summary(event, payload.get("llm_request"))
    return _with_tool(event, payload) if kind in ("call", "result", "failure") else event
