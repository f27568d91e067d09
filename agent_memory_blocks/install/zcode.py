"""ZCode: hooks and an MCP server in its own config, commands and a skill."""

from __future__ import annotations

from typing import Any

from agent_memory_blocks.base.files.write import read_json
from agent_memory_blocks.base.paths import APP, short_hash
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan, get_nested, set_listed, set_nested
from agent_memory_blocks.tools import registry

_ENABLED_KEYS = ("hooks", "enabled")
_ALLOWED_KEYS = ("permission", "allowedTools")


class ZCodeInstaller(HookInstaller):
    name = "zcode"
    program = "zcode"
    command_form = "markdown"
    hooks_key = ("hooks", "events")
    servers_key = ("mcp", "servers")
    approves_tools = True
    allows_comments = False
    plugin_folder = ".zcode-plugin"

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        return {"type": "process", "command": command[0], "args": command[1:], "timeoutMs": TIMEOUT_SECONDS * 1000}

    def server_entry(self) -> Entry:
        return {"type": "stdio", **super().server_entry(), "alwaysLoad": True}

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.edit_json(self.file, self.description) as settings:
            self._plan_hooks_enabled(plan, settings, wanted=wanted)
            self.put_hooks(settings, wanted=wanted)
            self.put_server(settings, wanted=wanted)
            # A project's `permission` would replace the user's whole one, so there our hook allows the tools instead.
            if not self.setup.project:
                self._allow_tools(settings, wanted=wanted and self.setup.mcp)
        if wanted and self.setup.project:
            plan.notes.append("ZCode will ask you to trust this workspace's hooks.")

    def _allow_tools(self, settings: dict[str, Any], *, wanted: bool) -> None:
        """ZCode takes no patterns, so each tool is named. So are those that the settings may switch on later."""
        names = [f"mcp__{APP}__{name}" for name in registry.TOOLS]
        # A name that the user has taken out of the list stays out.
        if not (wanted and any(name in get_nested(settings, _ALLOWED_KEYS, []) for name in names)):
            set_listed(settings, _ALLOWED_KEYS, names, wanted=wanted)

    def _plan_hooks_enabled(self, plan: Plan, settings: dict[str, Any], *, wanted: bool) -> None:
        """Turn on `hooks.enabled`, which all of ZCode's hooks need. Its old value is saved for uninstall to restore."""
        state_file = self.paths.hooks / f"{self.name}-{short_hash(str(self.file))}.json"
        hooks = get_nested(settings, ("hooks",), {})
        if wanted and hooks.get("enabled") is not True:
            if hooks.get("events") and not self.is_installed():
                plan.notes.append("hooks.enabled is set to true, which also switches on your other hooks in that file.")
            plan.remember(state_file, {"enabled": hooks.get("enabled")})
            set_nested(settings, _ENABLED_KEYS, True)
        elif not wanted:
            # The install may have been made for another store.
            for saved in self.paths.state.parent.glob(f"*/{state_file.relative_to(self.paths.state).as_posix()}"):
                plan.remember(saved, None)
                set_nested(settings, _ENABLED_KEYS, read_json(saved).get("enabled"))


INSTALLER = ZCodeInstaller
