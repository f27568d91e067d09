"""The base class for hosts whose settings list hooks by event, in the same shape as Claude Code's."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.launch import HOOK_PATTERN, MODULE
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.installer import Installer, hook_responds
from agent_memory_blocks.install.plan import Plan, get_nested, json_or_empty, set_nested, text_or_empty
from agent_memory_blocks.install.shell_line import command_in, command_line, is_failing_open

Entry = dict[str, Any]

TIMEOUT_SECONDS = 15
_KINDS_WITH_STANDING_CONTEXT = ("start", "subagent_start")


def _is_ours(handler: object) -> bool:
    """Whether an entry in a host's settings runs our hook command."""
    return isinstance(handler, dict) and bool(re.search(HOOK_PATTERN, json.dumps(handler)))


def _without_ours(groups: list[Any]) -> Iterator[Any]:
    """An event's groups of hooks with our hooks taken out. A group that held only our hooks is dropped."""
    for group in groups:
        handlers = group.get("hooks") if isinstance(group, dict) else None
        if handlers is None and _is_ours(group):
            continue  # some hosts list hooks without groups
        if not isinstance(handlers, list) or not any(map(_is_ours, handlers)):
            yield group
        elif others := [handler for handler in handlers if not _is_ours(handler)]:
            yield group | {"hooks": others}


class HookInstaller(Installer):
    """By default, it puts the hooks and our MCP server into the one JSON file that `Host.hooks_file` names."""

    hooks_key: ClassVar[tuple[str, ...]] = ("hooks",)
    """The path of keys to the object that lists the hooks by event."""
    servers_key: ClassVar[tuple[str, ...]] = ("mcpServers",)
    """The path of keys to the object that lists MCP servers."""
    allows_comments: ClassVar[bool] = True
    """False if the host ignores a settings file that has comments or trailing commas."""
    approves_tools: ClassVar[bool] = False
    """Whether the install lets the memory tools run without asking."""
    off_switch: ClassVar[tuple[tuple[str, ...], bool] | None] = None
    """The path of keys to a setting that switches all hooks off, and the value that does so."""
    stops_if_hook_fails: ClassVar[bool] = False
    """True if the host blocks the prompt or the tool call when a hook cannot start."""
    plugin_folder: ClassVar[str] = ""
    """For a host that can install our marketplace plugin: the folder in which it looks for the plugin's manifest."""

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        """The entry in the host's settings that runs `command` on events of this kind."""
        return {"type": "command", "command": command_line(command), "timeout": TIMEOUT_SECONDS}

    def command_of(self, entry: Entry) -> tuple[str, ...]:
        """The program and the arguments that an entry from `hook_entry` runs."""
        if "args" in entry:
            return (entry["command"], *entry["args"])
        return command_in(entry["command"])

    @property
    def description(self) -> str:
        """What the settings file gets, for the installer's report."""
        if not self.setup.mcp:
            return "hooks"
        return (
            "hooks, and an MCP server whose tools run without asking" if self.approves_tools else "hooks and MCP server"
        )

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.edit_json(self.file, self.description) as settings:
            self.put_hooks(settings, wanted=wanted)
            self.put_server(settings, wanted=wanted)

    @property
    def server_file(self) -> Path:
        """The file in which the MCP server is registered."""
        return self.file

    def hook_groups(self) -> dict[str, list[Any]]:
        """Our groups of hooks for each event, as they are written in the host's settings."""
        host = self.host
        groups = {}
        for event, kind in host.events.items():
            commands = [self.hook_command()]
            if kind in _KINDS_WITH_STANDING_CONTEXT:
                commands += [self.hook_command("--part", str(part)) for part in range(2, host.standing_parts + 1)]
            groups[event] = [{"hooks": [self.hook_entry(kind, command) for command in commands]}]
        return groups

    def server_entry(self) -> Entry:
        """The entry in the host's settings that starts our MCP server."""
        program, *arguments = self.command("mcp", "--hooked", self.name)
        return {"command": program, "args": arguments}

    def put_hooks(self, settings: dict[str, Any], *, wanted: bool) -> None:
        """Add, update or remove our hooks in `settings`, and keep all other hooks."""
        our_groups = self.hook_groups() if wanted else {}
        for event in dict.fromkeys([*get_nested(settings, self.hooks_key, {}), *our_groups]):
            keys = (*self.hooks_key, event)
            if event in our_groups or isinstance(get_nested(settings, self.hooks_key, {})[event], list):
                groups = get_nested(settings, keys, [])
                other_groups = list(_without_ours(groups))
                # Hooks that are up to date are not moved, because Codex ties its approval to a hook's position.
                if [group for group in groups if group not in other_groups] != our_groups.get(event, []):
                    set_nested(settings, keys, other_groups + our_groups.get(event, []))

    def put_server(self, settings: dict[str, Any], *, wanted: bool) -> None:
        """Add, update or remove our MCP server in the settings. An update keeps keys that the user added."""
        keys = self.servers_key
        existing = get_nested(settings, (*keys, APP), {})
        if wanted and self.setup.mcp:
            set_nested(settings, (*keys, APP), existing | self.server_entry())
        elif MODULE in json.dumps(existing):
            set_nested(settings, (*keys, APP), None)

    def plan(self, *, wanted: bool) -> Plan:
        plan = super().plan(wanted=wanted)
        plan.notes += [f"{check.detail} {check.fix}" for check in HookInstaller.warnings(self) if wanted]
        return plan

    def _as_installed(self) -> Installer:
        has_server = "--hooked" in text_or_empty(self.server_file) or f"mcp__{APP}" in text_or_empty(self.file)
        return type(self)(super()._as_installed().setup._replace(mcp=has_server))

    def warnings(self) -> Iterator[Check]:
        text = text_or_empty(self.file)
        if not self.allows_comments and jsonc.to_strict_json(text) != text:
            detail = f"{self.file} has comments or trailing commas, so {self.name} ignores it, and our hooks with it."
            yield Check(self.name, "warn", detail, "Remove them.")
        if not self.off_switch:
            return
        keys, off_value = self.off_switch
        with contextlib.suppress(ValueError):
            if get_nested(json_or_empty(self.file), keys, not off_value) is off_value:
                detail = f"`{'.'.join(keys)}` in {self.file} switches all hooks off."
                yield Check(self.name, "warn", detail, "Remove it.")

    def checks(self) -> Iterator[Check]:
        yield from super().checks()
        lines = [entry.get("command") for *_, entry in self._installed_hooks() if "args" not in entry]
        if self.stops_if_hook_fails and any(isinstance(line, str) and not is_failing_open(line) for line in lines):
            yield self.blocking_hooks_warning()

    def _installed_hooks(self) -> Iterator[tuple[str, int, int, Entry]]:
        """For each of our hooks in the file: its event, its group's index, its index in that group, and its entry."""
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            for event, groups in get_nested(json_or_empty(self.file), self.hooks_key, {}).items():
                for group_index, group in enumerate(groups if isinstance(groups, list) else ()):
                    for hook_index, entry in enumerate(group.get("hooks", [group])):
                        if _is_ours(entry):
                            yield event, group_index, hook_index, entry

    def hooks_respond(self) -> bool:
        commands = {self.command_of(entry) for *_, entry in self._installed_hooks()}
        return all(map(hook_responds, commands))
