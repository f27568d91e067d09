"""Cursor: hooks, an MCP server and skills."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.install.flat_hooks import FlatHookInstaller
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry
from agent_memory_blocks.install.shell_line import command_line


class CursorInstaller(FlatHookInstaller):
    name = "cursor"
    program = "cursor-agent"
    command_form = "skills"

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        # On Windows, Cursor puts PowerShell's call operator in front of the line itself.
        return {"command": command_line(command).removeprefix("& "), "timeout": TIMEOUT_SECONDS}

    def server_entry(self) -> Entry:
        return {"type": "stdio", **super().server_entry(), "env": {self.host.project_variable: "${workspaceFolder}"}}

    @property
    def server_file(self) -> Path:
        return self.folder / "mcp.json"


INSTALLER = CursorInstaller
