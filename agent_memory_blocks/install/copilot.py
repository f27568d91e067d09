"""GitHub Copilot CLI: a file of hooks, which VS Code runs too, an MCP server and skills."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.flat_hooks import FlatHookInstaller
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry
from agent_memory_blocks.install.plan import Plan, json_or_empty
from agent_memory_blocks.install.shell_line import command_in, lines_by_shell

_OFF_SWITCH = "disableAllHooks"


class CopilotInstaller(FlatHookInstaller):
    name = "copilot"
    program = "copilot"
    command_form = "skills"
    off_switch = ((_OFF_SWITCH,), True)

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        # Both lines, because a project's file may reach another system, where a failed hook would deny every call.
        return {"type": "command", **lines_by_shell(command), "timeoutSec": TIMEOUT_SECONDS}

    def command_of(self, entry: Entry) -> tuple[str, ...]:
        return command_in(str(entry.get("powershell" if sys.platform == "win32" else "bash", "")))

    def server_entry(self) -> Entry:
        return {"type": "stdio", **super().server_entry(), "tools": ["*"]}

    @property
    def server_file(self) -> Path:
        return self.folder / ("mcp.json" if self.setup.project else "mcp-config.json")

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        super().plan_wiring(plan, wanted=wanted)
        if wanted and self.setup.mcp:
            plan.notes.append(f"Copilot CLI asks before it uses a memory tool. Under -p, pass `--allow-tool {APP}`.")
        if wanted and self.setup.project:
            plan.notes.append(f"{self.file} names this machine's Python, so keep it out of git.")

    def warnings(self) -> Iterator[Check]:
        yield from super().warnings()
        in_project = self.host.project_folder(self.setup.store.project.top) / "copilot"
        user_settings = self.host.user_folder() / "settings.json"
        for path in (user_settings, in_project / "settings.json", in_project / "settings.local.json"):
            if json_or_empty(path).get(_OFF_SWITCH) is True:
                yield Check(self.name, "warn", f"`{_OFF_SWITCH}` in {path} switches all hooks off.", "Remove it.")


INSTALLER = CopilotInstaller
