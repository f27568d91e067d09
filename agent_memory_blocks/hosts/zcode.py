"""ZCode."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.hosts.host import COMMON_EVENTS, Host


class ZCode(Host):
    name = "zcode"
    # ZCode has only these seven events. A hook for any other makes its whole config file invalid.
    events = {**COMMON_EVENTS, "PostToolUseFailure": "failure", "PermissionRequest": "notice"}
    max_chars = 23_500
    max_bytes = 32_500
    # ZCode may have our hooks but no MCP server, so the model is told how to call the tools from the shell.
    extra_guidance = "shell"
    has_session_end = False

    def hooks_file(self, project: Path | None = None) -> Path:
        return self.folder(project) / ("config.json" if project else "cli/config.json")


HOST = ZCode()
