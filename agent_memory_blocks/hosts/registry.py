"""What sets the agent hosts apart: their events, their limits and where their hooks are configured."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.paths import xdg

_COMMON = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "call",
    "PostToolUse": "result",
    "Stop": "reply",
}
_FAILURE = {"PostToolUseFailure": "failure"}
_LIFECYCLE = {
    "PreCompact": "compact",
    "SubagentStart": "subagent_start",
    "SubagentStop": "subagent_stop",
    "SessionEnd": "end",
}
_CLAUDE = {"PostCompact": "summary", "Notification": "notice", "TaskCreated": "task", "TaskCompleted": "task_done"}
_GEMINI = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeTool": "call",
    "AfterTool": "result",
    "AfterAgent": "reply",
    # Its PreCompress fires before every request, so only a summary in the request shows that there was a compaction.
    "BeforeModel": "request",
    "Notification": "notice",
    "SessionEnd": "end",
}
_ZERO = {"sessionStart": "start", "beforeTool": "call", "afterTool": "result", "sessionEnd": "end"}


class Dialect(NamedTuple):
    name: str
    events: Mapping[str, str]
    """The kind of each event that we listen to, by the host's name for it."""
    most_chars: int = sys.maxsize
    """In one hook's text, counted in UTF-16."""
    most_bytes: int = sys.maxsize
    """In one hook's text, as JSON."""
    parts: int = 1
    """How many hooks share the standing context."""
    keeps_context: bool = False
    """Whether a resumed session still has what it was given at its start."""
    hears_compaction: bool = False
    """Whether the summariser is shown what we say before a compaction."""
    hears_before_calls: bool = True
    """Whether a hook before a tool call can add text. If not, that goes with the call's result."""
    can_ask: bool = True

    def fits(self, text: str) -> bool:
        if len(text.encode("utf-16-le", "replace")) > 2 * self.most_chars:
            return False
        return len(json.dumps(text, ensure_ascii=False).encode("utf-8", "replace")) <= self.most_bytes


CLAUDE_CODE = Dialect(
    "claude-code", _COMMON | _FAILURE | _LIFECYCLE | _CLAUDE, 10_000, parts=6, keeps_context=True, hears_compaction=True
)
# Its hooks are installed with their limit of about 10,000 bytes lifted.
CODEX = Dialect("codex", _COMMON | _LIFECYCLE, keeps_context=True, can_ask=False)
# It can ask in its terminal UI, but told to under `-p` it waits for ever, and a hook cannot tell which is running.
GEMINI = Dialect("gemini", _GEMINI, hears_before_calls=False, can_ask=False)
# Any event outside its seven makes its whole config file invalid.
ZCODE = Dialect("zcode", _COMMON | _FAILURE | {"PermissionRequest": "notice"}, 23_500, 32_500)
ZERO = Dialect("zero", _ZERO, hears_before_calls=False, can_ask=False)
# Its plugin puts events into Claude Code's shape, and asks for the standing context with every request.
OPENCODE = Dialect("opencode", {**CLAUDE_CODE.events, "Request": "context"}, hears_compaction=True, can_ask=False)
DIALECTS = {dialect.name: dialect for dialect in (OPENCODE, CLAUDE_CODE, CODEX, GEMINI, ZCODE, ZERO)}


def _moved(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def user_folder(host: str) -> Path:
    """Where a host keeps the user's configuration."""
    home, config = Path.home(), xdg("XDG_CONFIG_HOME", ".config")
    return {
        "opencode": config / "opencode",
        "claude-code": _moved("CLAUDE_CONFIG_DIR", home / ".claude"),
        "codex": _moved("CODEX_HOME", home / ".codex"),
        "gemini": _moved("GEMINI_CLI_HOME", home) / ".gemini",
        "zcode": home / ".zcode",
        "zero": (_moved("APPDATA", config) if sys.platform == "win32" else config) / "zero",
    }[host]


def host_folder(host: str, project: Path | None) -> Path:
    return project / f".{host.removesuffix('-code')}" if project else user_folder(host)


def hooks_file(host: str, project: Path | None = None) -> Path:
    """The file that holds our hooks, for the user or for one project."""
    names = {
        "opencode": "plugins/agent-memory-blocks.js",
        "claude-code": "settings.local.json" if project else "settings.json",
        "codex": "hooks.json",
        "gemini": "settings.json",
        "zcode": "config.json" if project else "cli/config.json",
        "zero": "plugins/agent-memory/plugin.json",
    }
    return host_folder(host, project) / names[host]


def is_overruled(host: str, via: str, project: Path) -> bool:
    """One install answers for a host: the user's before a project's, and either before the plugin."""
    before: dict[str, list[Path | None]] = {"project": [None], "plugin": [None, project]}
    for place in before.get(via, []):
        try:
            path = hooks_file(host, place)
            if path.is_file() and b"agent_memory_blocks" in path.read_bytes():
                return True
        except OSError:
            continue
    return False
