"""Claude Code: hooks in its settings, an MCP server, commands and a skill."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.hosts.claude_code import FOLDER_VARIABLE
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan, get, put

# These only add to the log, and a hook that is waited for always follows them. An async Stop would be killed at exit.
_ASYNC = ("result", "failure", "notice", "task", "task_done")


def _keep_listed(settings: dict[str, Any], keys: tuple[str, ...], item: str, *, wanted: bool) -> None:
    listed = get(settings, keys, [])
    if (item in listed) != wanted:
        put(settings, keys, [*listed, item] if wanted else [each for each in listed if each != item])


class ClaudeCodeInstaller(HookInstaller):
    name = "claude-code"
    program = "claude"
    command_form = "markdown"
    allows_comments = False
    off_switch = (("disableAllHooks",), True)
    plugin_folder = ".claude-plugin"

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        handler = {"type": "command", "command": command[0], "args": command[1:], "timeout": TIMEOUT_SECONDS}
        return handler | ({"async": True} if kind in _ASYNC else {})

    def server_entry(self) -> Entry:
        # Without alwaysLoad, the model would have to search for the tools.
        return {"type": "stdio", **super().server_entry(), "alwaysLoad": True}

    @property
    def server_file(self) -> Path:
        if self.setup.project:
            return self.setup.project / ".mcp.json"
        return (self.folder if os.environ.get(FOLDER_VARIABLE) else Path.home()) / ".claude.json"

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with_tools = wanted and self.setup.mcp
        with plan.json(self.file, "hooks, and permission to use the memory tools unasked") as settings:
            self.put_hooks(settings, wanted=wanted)
            _keep_listed(settings, ("permissions", "allow"), f"mcp__{APP}", wanted=with_tools)
            if self.setup.project:
                _keep_listed(settings, ("enabledMcpjsonServers",), APP, wanted=with_tools)
        with plan.json(self.server_file, "MCP server") as settings:
            self.put_server(settings, ("mcpServers",), wanted=wanted)
        if wanted and self.setup.project:
            plan.notes.append("Claude Code will ask you to trust this folder, if you have not yet.")


INSTALLER = ClaudeCodeInstaller
