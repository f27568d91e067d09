"""Gemini CLI: hooks and an MCP server in its settings, commands and a skill."""

from __future__ import annotations

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Handler, HookInstaller, command_line
from agent_memory_blocks.install.plan import Plan


class Gemini(HookInstaller):
    name, program, command_form = "gemini", "gemini", "toml"
    switch = (("hooksConfig", "enabled"), False)

    def _handler(self, kind: str, command: list[str]) -> Handler:
        return {"name": APP, "type": "command", "command": command_line(command), "timeout": TIMEOUT_SECONDS * 1000}

    def server(self) -> Handler:
        # Under `gemini -p`, only a trusted server's tools are offered.
        return super().server() | {"trust": True}

    def _wire(self, plan: Plan, *, wanted: bool) -> None:
        with plan.json(self.file, "hooks, and an MCP server whose tools run unasked") as settings:
            self._put_hooks(settings, wanted=wanted)
            self._put_server(settings, ("mcpServers",), wanted=wanted)
        if wanted:
            plan.notes.append(
                "Gemini CLI runs hooks and servers only in folders that you trust, and asks in a new one."
            )
