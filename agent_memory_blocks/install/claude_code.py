"""Claude Code: hooks in its settings, an MCP server, commands and a skill."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.hosts.claude_code import FOLDER_VARIABLE
from agent_memory_blocks.install.hook_installer import Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan, set_listed
from agent_memory_blocks.install.shell_line import command_line, lines_by_shell

# Claude Code need not wait for these hooks: they only add to the log, and a hook that it does wait for always follows.
# Stop is not among them, because an async hook is killed when Claude Code exits.
_ASYNC_KINDS = ("result", "failure", "notice", "task", "task_done")
# It must wait after a shell command, though, or the fix for an error would reach the model one request late.
_SHELL_TOOLS = "Bash|PowerShell"


class ClaudeCodeInstaller(HookInstaller):
    name = "claude-code"
    program = "claude"
    command_form = "markdown"
    allows_comments = False
    off_switch = (("disableAllHooks",), True)
    plugin_folder = ".claude-plugin"

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        """Copilot CLI, VS Code and Cursor run these entries too. They ignore `args`, and may stop if a hook fails."""
        entry = super().hook_entry(kind, command)
        if self.setup.as_plugin:
            # It is for every system, and plain words mean the same to every shell.
            entry |= {"command": " ".join(command), **lines_by_shell(command)}
        elif sys.platform == "win32":
            # A line would go to Git Bash or to PowerShell, whichever is there.
            entry |= {"command": command[0], "args": command[1:], "powershell": command_line(command)}
        return entry | ({"async": True} if kind in _ASYNC_KINDS else {})

    def hook_groups(self) -> dict[str, list[Any]]:
        groups = super().hook_groups()
        for event, kind in self.host.events.items():
            if kind in ("result", "failure"):
                (entry,) = groups[event][0]["hooks"]
                awaited = {key: value for key, value in entry.items() if key != "async"}
                groups[event] = [
                    {"matcher": _SHELL_TOOLS, "hooks": [awaited]},
                    {"matcher": f"^(?!(?:{_SHELL_TOOLS})$).*", "hooks": [entry]},
                ]
        return groups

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
        with plan.edit_json(self.file, "hooks, and permission to use the memory tools without asking") as settings:
            self.put_hooks(settings, wanted=wanted)
            set_listed(settings, ("permissions", "allow"), [f"mcp__{APP}"], wanted=with_tools)
            if self.setup.project:
                set_listed(settings, ("enabledMcpjsonServers",), [APP], wanted=with_tools)
        with plan.edit_json(self.server_file, "MCP server") as settings:
            self.put_server(settings, wanted=wanted)
        if wanted and self.setup.project:
            plan.notes.append("Claude Code will ask you to trust this folder, if you have not yet.")


INSTALLER = ClaudeCodeInstaller
