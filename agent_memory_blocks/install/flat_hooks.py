"""The base class for hosts with a file for hooks alone, which lists each event's entries without groups."""

from __future__ import annotations

from abc import abstractmethod
from pathlib import Path
from typing import Any

from agent_memory_blocks.install.hook_installer import HookInstaller
from agent_memory_blocks.install.plan import Plan


class FlatHookInstaller(HookInstaller):
    @property
    @abstractmethod
    def server_file(self) -> Path:
        """The file in which the MCP server is registered, which is not that of the hooks."""

    def hook_groups(self) -> dict[str, list[Any]]:
        return {event: group["hooks"] for event, (group,) in super().hook_groups().items()}

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.edit_json(self.file, "hooks") as settings:
            had_hooks = self.is_installed()
            if wanted:
                settings.setdefault("version", 1)
            self.put_hooks(settings, wanted=wanted)
            if had_hooks and settings.keys() == {"version"}:
                settings.clear()
        with plan.edit_json(self.server_file, "MCP server") as settings:
            self.put_server(settings, wanted=wanted)
