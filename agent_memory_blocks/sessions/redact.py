"""Turn an event into a log line, without secrets or bulky output. Every event passes through here to be logged."""

from __future__ import annotations

import functools
import os
import posixpath
import re
import time
from collections.abc import Collection
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.secrets import files as secret_files
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import without_escape_codes
from agent_memory_blocks.context.markers import unframed, without_hook_text
from agent_memory_blocks.hosts.event import Event, tool_family
from agent_memory_blocks.sessions import secret_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WITHHELD = "[not kept: it may show a file of secrets]"
HANDOFF_PREFIX = "Work stopped in "
"""The start of a handoff's text. The session id after it is logged, to record which session is being continued."""
_CUT_MARKER = "\n[…]\n"
# A long text is cut with this margin before secrets are hidden, and to its final size afterwards. The margin is longer
# than any secret, so that the second cut can drop a secret that the first cut has split in half.
_CUT_MARGIN_BYTES = 2_000
_MAX_FILES = 100
# What comes before a tool's name or command on our command line: the program, any options, and perhaps `call`.
_OPTIONS = r"""(?:-[\w-]++(?:[ =]++(?!-)(?:"[^"]*+"|'[^']*+'|\S++))?\s++){0,6}"""
_OUR_COMMAND = rf"""agent[-_]memory[\w.@=-]{{0,40}}+["']?[\s\\]++{_OPTIONS}(?:call\s++{_OPTIONS})?["']?"""
# Turns every base64 character into `a`, so that a substring search can find a long run of them without a regex.
_BASE64_AS_A = bytes.maketrans(bytes([*range(48, 58), *range(65, 91), *range(97, 123)]) + b"+/", b"a" * 64)
_MIN_BASE64_CHARS = 60


def _without_base64(text: str) -> str:
    """The text with `[base64]` in place of each long run of base64. Hashes and paths are kept."""

    def replace(run: re.Match[str]) -> str:
        letters = run[0]
        is_hash = len(letters) <= 128 and not letters.strip("0123456789abcdefABCDEF")
        is_path = letters.count("/") * 14 > len(letters) and 4 * sum(map(str.isupper, letters)) < len(letters)
        return letters if is_hash or is_path else "[base64]"

    if b"a" * _MIN_BASE64_CHARS not in text.encode().translate(_BASE64_AS_A):
        return text
    run = f"[A-Za-z0-9+/]{{{_MIN_BASE64_CHARS},}}+"
    return re.sub(rf"{run}(?:(?:\r?\n{run})++(?:\r?\n[A-Za-z0-9+/]++(?=[=\r\n]|\Z))?)?=*", replace, text)


def _cut_middle(text: str, max_bytes: int) -> str:
    """Shorten a text to `max_bytes` by cutting out its middle. Errors are usually at the start or the end."""
    data = text.encode()
    if len(data) <= max_bytes:
        return text
    half = (max_bytes - len(_CUT_MARKER.encode())) // 2
    return data[:half].decode(errors="ignore") + _CUT_MARKER + data[-half:].decode(errors="ignore")


def redact_text(text: str, secrets: Secrets, max_bytes: int) -> str:
    """The text in at most `max_bytes`, without secrets, base64, terminal escape codes or the context that we added."""
    if not text:
        return ""
    text = without_escape_codes(unframed(text.replace("\0", "").encode("utf-8", "replace").decode()))
    # A private key or a private span can be longer than the margin, so a text that has one is searched in full.
    if "PRIVATE KEY" not in text and "<private>" not in text.lower():
        text = _cut_middle(text, max_bytes + 2 * _CUT_MARGIN_BYTES)
    return _cut_middle(_without_base64(secrets.hide(text)), max_bytes).strip()


# An import meets the same tools and paths again and again.
_redact_name = functools.lru_cache(maxsize=1_000)(redact_text)


def project_relative_path(path: str, event: Event, root: Path) -> str:
    """The path with forward slashes: relative to the project's root if it is inside the project, else absolute.

    A path from another machine is handled only as text, without looking at this machine's files.
    """
    if event.remote_root:
        path = path.replace("\\", "/")
        remote_root = event.remote_root.replace("\\", "/")
        cwd = event.cwd.replace("\\", "/") or remote_root
        has_drive_letter = path[1:2] == ":"
        absolute = posixpath.normpath(path if has_drive_letter else posixpath.join(cwd, path))
        return absolute.removeprefix(f"{remote_root.rstrip('/')}/")
    absolute = os.path.realpath(
        os.path.join(event.cwd.replace("\0", "") or root, os.path.expanduser(path.replace("\0", "")))
    )
    return absolute.removeprefix(os.path.join(root, "")).replace(os.sep, "/")


def own_tool(tool: str, tools: Collection[str]) -> str | None:
    """The name in `tools` that a host's tool name refers to, or None if the tool is not one of ours.

    Hosts put the MCP server's name in front of a tool's name, and one host changes it to lower case.
    """
    bare_name = tool.rpartition("_")[2].lower()
    return next((name for name in tools if name.lower() == bare_name), None)


def runs_scratch(command: str) -> bool:
    """Whether a shell command runs ours to write or read working notes."""
    return "cratch" in command and bool(re.search(rf"{_OUR_COMMAND}(?:scratch|memoryScratch)\b", command))


def _runs_handoff(command: str) -> bool:
    return "andoff" in command and bool(re.search(rf"{_OUR_COMMAND}(?:session\s+handoff|sessionHandoff)\b", command))


def _open_todos(event: Event) -> str:
    """The unfinished items in a call of a to-do list tool, one on each line."""
    items = event.arguments.get("todos") or event.arguments.get("plan")
    unfinished = (
        item.get("content") or item.get("description") or item.get("step")
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict) and item.get("status") not in ("completed", "cancelled")
    )
    return "\n".join(" ".join(str(item).split()) for item in unfinished)


def _loggable_text_and_command(event: Event) -> tuple[str, str]:
    """The text and the shell command to log for a tool event. Nothing from a file of secrets is included."""
    family = tool_family(event.tool)
    command = event.command
    # Working notes stay out of the log. They may be anywhere in the command, as in a pipe or a variable.
    if runs_scratch(command):
        return "", "agent-memory scratch …"
    if _runs_handoff(command):
        event = event._replace(text="")
    secret_file = next(filter(secret_files.is_secret_file, event.files), None) or secret_commands.secret_file_in(
        command
    )
    # A command that writes or searches the file may itself contain a secret, so only its first word is kept.
    if secret_file and any(sign in command.replace("2>", "") for sign in ("=", ">", "<<", "sed ", "grep ")):
        command = f"{command.split()[0].partition('=')[0]} … {secret_file}"
    if event.kind == "call":
        if family == "todo":
            return _open_todos(event), command
        if family == "agent":
            return str(event.arguments.get("prompt") or event.arguments.get("message") or ""), command
        return "", command
    if secret_file or secret_commands.prints_secrets(event.command):
        return WITHHELD, command
    if secret_commands.is_answer_with_secret(event.command, event.text):
        return WITHHELD, command
    # These results are not worth keeping: the files are in the repository, and the to-do list is logged with the call.
    if family in ("read", "edit", "todo") and event.kind == "result":
        return "", command
    output = _cut_middle(event.text, limits.FILE_BYTES // 20)
    return "\n".join(secret_files.lines_outside_secret_files(output)), command


def to_log_line(event: Event, secrets: Secrets, tools: Collection[str], root: Path) -> dict[str, Any]:
    """The log line for an event, without its empty fields.

    The input and output of our own tools are left out, so that what they save or forget is not copied into the log.
    """
    text = event.text
    command = ""
    if event.tool:
        event = event._replace(text=text.encode("utf-8", "replace").decode())
        our_tool = own_tool(event.tool, tools)
        if our_tool == "sessionHandoff":
            text = event.text.partition(HANDOFF_PREFIX)[2].partition(" ")[0][:100]
        elif our_tool:
            text = ""
        else:
            text, command = _loggable_text_and_command(event)
    elif event.kind == "prompt":
        text = without_hook_text(text)
    files = (project_relative_path(path[: limits.PATH_CHARS], event, root) for path in event.files[:_MAX_FILES])
    fields = {
        "kind": event.kind,
        "id": event.id,
        "time": round(event.time or time.time(), 3),
        "agent": event.agent,
        "detail": _redact_name(event.detail, secrets, limits.LINE_CHARS),
        "tool": _redact_name(event.tool, secrets, limits.LINE_CHARS),
        "call": event.call,
        "command": redact_text(command, secrets, limits.OUTPUT_BYTES),
        "files": [_redact_name(path, secrets, limits.PATH_CHARS) for path in files],
        "text": redact_text(text, secrets, limits.OUTPUT_BYTES if event.tool else limits.MESSAGE_BYTES),
    }
    return {key: value for key, value in fields.items() if value}
