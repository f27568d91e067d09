"""The forms that Codex has given to tool calls and to their output."""

from __future__ import annotations

import re
import shlex
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from agent_memory_blocks.hosts.event import tool_family
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.transcripts.fields import Record, object_at, text_at
from agent_memory_blocks.transcripts.lines import parse_record

# The names that Codex's hooks give.
SHELL, PATCH = "Bash", "apply_patch"
_SCRIPT_OPTIONS = ("-lc", "-c", "-Command", "/c")
_HEADER_STARTS = ("Chunk ID: ", "Wall time: ", "Exit code: ")
_EXIT_STATUS = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_PROCESS = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)


class Output(NamedTuple):
    text: str
    status: int | None = None
    process: str = ""
    """The id of the command's process, if it is still running."""


def script_of(command: object) -> str:
    """A command that is a string or a list of words. If the words start a shell, it is the shell's script."""
    if not isinstance(command, list):
        return text_in(command)
    words = list(map(str, command))
    return words[-1] if len(words) > 2 and words[-2] in _SCRIPT_OPTIONS else shlex.join(words)


def folder_of(location: str) -> str:
    """A folder that is given as a path or as a file URL, which another system may have written."""
    if not location.startswith("file:///"):
        return location
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(urlsplit(location).path))


def object_in(text: str) -> Record:
    return parse_record(text.encode("utf-8", "replace")) or {}


def read_call(item: Record) -> tuple[str, Record]:
    """The tool's name and its arguments."""
    tool = text_at(item, "name") or SHELL
    arguments = object_in(text_at(item, "arguments")) or object_at(item, "action") or {"input": item.get("input")}
    if tool_family(tool) != "shell":
        return tool, arguments
    command = arguments.pop("cmd", None) or arguments.get("command")
    script = script_of(command)
    if script.startswith(PATCH):
        return PATCH, {"input": text_in(command)}
    return SHELL, arguments | {"command": script}


def read_output(item: Record) -> Output:
    """A call's output, without the header that Codex puts before it."""
    output = Output(text_in(item.get("output")))
    if output.text.startswith('{"output":') and (wrapped := object_in(output.text)):
        status = object_at(wrapped, "metadata").get("exit_code")
        return Output(text_at(wrapped, "output"), status if isinstance(status, int) else None)
    # A patch that is applied through the shell has two headers, and its status is in the second.
    for _ in range(2):
        if output.status is None and not output.process and output.text.startswith(_HEADER_STARTS):
            header, _, text = output.text.partition("\nOutput:\n")
            status, process = _EXIT_STATUS.search(header), _PROCESS.search(header)
            output = Output(text, int(status[1]) if status else None, process[1] if process else "")
    return output
