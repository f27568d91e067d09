"""OpenCode 1 and 2. Our plugin, `install/opencode.js`, sends its events to `servers/opencode.py`."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base.paths import xdg
from agent_memory_blocks.hosts.host import COMMON_EVENTS, LIFECYCLE_EVENTS, Host


class OpenCode(Host):
    name = "opencode"
    events = {
        **COMMON_EVENTS,
        **LIFECYCLE_EVENTS,
        "PostToolUseFailure": "failure",
        "PostCompact": "summary",
        "Notification": "notice",
        "TaskCreated": "task",
        "TaskCompleted": "task_done",
        "Request": "context",
    }
    standing_via = "request"
    takes_context_for_compaction = True
    can_ask = False
    has_session_end = False
    expands_commands = True
    mcp_session_key = "ai.opencode/sessionID"

    def user_folder(self) -> Path:
        return xdg("XDG_CONFIG_HOME", ".config") / "opencode"

    def hooks_file(self, project: Path | None = None) -> Path:
        return self.folder(project) / "plugins/agent-memory-blocks.js"


HOST = OpenCode()
