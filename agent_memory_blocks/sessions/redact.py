"""What of an event may be kept. Nothing reaches a log but through here."""

from __future__ import annotations

import os
import posixpath
import re
import time
from collections.abc import Collection
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.secrets import files as secret_files
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.context.markers import unframed
from agent_memory_blocks.hosts.event import Event, tool_family

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WITHHELD = "[not kept: it may show a file of secrets]"
HANDED_OFF = "Work stopped in "
"""A handoff begins so. The id that follows is kept, to tell which session this one carries on."""
_CUT = "\n[…]\n"
# More than any one secret is long, so that a cut cannot leave half of one.
_MARGIN = 2_000
_MOST_FILES = 100
_BASE64_AS_A = bytes.maketrans(bytes([*range(48, 58), *range(65, 91), *range(97, 123)]) + b"+/", b"a" * 64)
_BASE64_CHARS = 60


def _without_base64(text: str) -> str:
    def replace(run: re.Match[str]) -> str:
        letters = run[0]
        is_hash = len(letters) <= 128 and not letters.strip("0123456789abcdefABCDEF")
        is_path = letters.count("/") * 14 > len(letters) and 4 * sum(map(str.isupper, letters)) < len(letters)
        return letters if is_hash or is_path else "[base64]"

    if b"a" * _BASE64_CHARS not in text.encode().translate(_BASE64_AS_A):
        return text
    run = f"[A-Za-z0-9+/]{{{_BASE64_CHARS},}}+"
    return re.sub(rf"{run}(?:(?:\r?\n{run})++(?:\r?\n[A-Za-z0-9+/]++(?=[=\r\n]|\Z))?)?=*", replace, text)


def _ends(text: str, most: int) -> str:
    """The first and the last of a text, where errors are, in at most so many bytes."""
    data, half = text.encode(), (most - len(_CUT.encode())) // 2
    return (
        text if len(data) <= most else data[:half].decode(errors="ignore") + _CUT + data[-half:].decode(errors="ignore")
    )


def cleaned(text: str, secrets: Secrets, most: int) -> str:
    text = unframed(text.replace("\0", "").encode("utf-8", "replace").decode())
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    # These two can begin in the part that is cut out.
    if "PRIVATE KEY" not in text and "<private>" not in text.lower():
        text = _ends(text, most + 2 * _MARGIN)
    return _ends(_without_base64(secrets.hide(text)), most).strip()


def relative(path: str, event: Event, root: Path) -> str:
    """From the project's root, with forward slashes, if it is inside. Another machine's paths are only text here."""
    if event.remote_root:
        path, cwd, top = (each.replace("\\", "/") for each in (path, event.cwd or event.remote_root, event.remote_root))
        return posixpath.normpath(path if path[1:2] == ":" else posixpath.join(cwd, path)).removeprefix(
            f"{top.rstrip('/')}/"
        )
    whole = os.path.realpath(
        os.path.join(event.cwd.replace("\0", "") or root, os.path.expanduser(path.replace("\0", "")))
    )
    return whole.removeprefix(os.path.join(root, "")).replace(os.sep, "/")


def own_tool(tool: str, tools: Collection[str]) -> str | None:
    """Which of our tools this is. Hosts put the server's name before it, and one writes it in small letters."""
    last = tool.rpartition("_")[2].lower()
    return next((name for name in tools if name.lower() == last), None)


def _todos(event: Event) -> str:
    items = event.arguments.get("todos") or event.arguments.get("plan")
    left = (
        item.get("content") or item.get("description") or item.get("step")
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict) and item.get("status") not in ("completed", "cancelled")
    )
    return "\n".join(" ".join(str(item).split()) for item in left)


def _said_and_run(event: Event) -> tuple[str, str]:
    kind, command = tool_family(event.tool), event.command
    named = next(filter(secret_files.is_secret_file, event.files), None) or secret_files.touched_by(command)
    if named and any(sign in command.replace("2>", "") for sign in ("=", ">", "<<", "sed ", "grep ")):
        command = f"{command.split()[0].partition('=')[0]} … {named}"
    if event.kind == "call":
        asked = event.arguments.get("prompt") or event.arguments.get("message") or ""
        return _todos(event) if kind == "todo" else str(asked) if kind == "agent" else "", command
    if named or secret_files.prints_environment(event.command):
        return WITHHELD, command
    # The files themselves are in the repository.
    if kind in ("read", "edit", "todo") and event.kind == "result":
        return "", command
    return "\n".join(secret_files.outside_them(_ends(event.text, limits.FILE_BYTES // 20))), command


def record(event: Event, secrets: Secrets, tools: Collection[str], root: Path) -> dict[str, Any]:
    """The line for the log. Our own tools leave only their name: what they save or forget is not copied here."""
    text, command = event.text, ""
    if event.tool:
        event = event._replace(text=text.encode("utf-8", "replace").decode())
        text, command = ("", "") if (ours := own_tool(event.tool, tools)) else _said_and_run(event)
        if ours == "sessionHandoff":
            text = event.text.partition(HANDED_OFF)[2].partition(" ")[0][:100]
    elif event.kind == "prompt":
        text = unframed(text, "<hook_context>", "</hook_context>")
    files = (relative(path[: limits.PATH_CHARS], event, root) for path in event.files[:_MOST_FILES])
    fields = {
        "kind": event.kind,
        "id": event.id,
        "time": round(time.time(), 3),
        "agent": event.agent,
        "detail": cleaned(event.detail, secrets, limits.LINE_CHARS),
        "tool": cleaned(event.tool, secrets, limits.LINE_CHARS),
        "call": event.call,
        "command": cleaned(command, secrets, limits.OUTPUT_BYTES),
        "files": [cleaned(path, secrets, limits.PATH_CHARS) for path in files],
        "text": cleaned(text, secrets, limits.OUTPUT_BYTES if event.tool else limits.MESSAGE_BYTES),
    }
    return {key: value for key, value in fields.items() if value}
