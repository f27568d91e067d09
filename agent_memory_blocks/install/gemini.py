"""Gemini CLI: hooks and an MCP server in its settings, commands and a skill."""

from __future__ import annotations

from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan
from agent_memory_blocks.install.shell_line import command_line


class GeminiInstaller(HookInstaller):
    name = "gemini"
    program = "gemini"
    command_form = "toml"
    approves_tools = True
    off_switch = (("hooksConfig", "enabled"), False)
    stops_if_hook_fails = True

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        return {"name": APP, "type": "command", "command": command_line(command), "timeout": TIMEOUT_SECONDS * 1000}

    def server_entry(self) -> Entry:
        # Under `gemini -p`, only a trusted server's tools are offered.
        return super().server_entry() | {"trust": True}

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        super().plan_wiring(plan, wanted=wanted)
        if wanted:
            plan.notes.append(
                "Gemini CLI runs hooks and servers only in folders that you trust, and asks in a new one."
            )


INSTALLER = GeminiInstaller
