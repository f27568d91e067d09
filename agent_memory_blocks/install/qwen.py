"""Qwen Code: hooks and an MCP server in its settings, commands and a skill."""

from __future__ import annotations

import sys

from agent_memory_blocks.install.hook_installer import Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan


class QwenInstaller(HookInstaller):
    name = "qwen"
    program = "qwen"
    command_form = "qwen"
    approves_tools = True
    off_switch = (("disableAllHooks",), True)

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        # On Windows the default shell is cmd, and our line is for PowerShell.
        return super().hook_entry(kind, command) | ({"shell": "powershell"} if sys.platform == "win32" else {})

    def server_entry(self) -> Entry:
        # Without alwaysLoadTools, the model would have to search for the tools.
        return super().server_entry() | {"trust": True, "alwaysLoadTools": True}

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        super().plan_wiring(plan, wanted=wanted)
        if wanted and self.setup.project:
            plan.notes.append("Qwen Code runs a project's hooks and servers only if you trust them, and may ask.")


INSTALLER = QwenInstaller
