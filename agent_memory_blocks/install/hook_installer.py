"""Hosts whose settings list hooks by event, in the shape that Claude Code set."""

from __future__ import annotations

import contextlib
import json
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.installer import Installer, is_answering
from agent_memory_blocks.install.plan import Plan, get, json_of, put, text_of

Entry = dict[str, Any]

TIMEOUT_SECONDS = 15
_WITH_CONTEXT = ("start", "subagent_start")


def command_line(command: Sequence[str]) -> str:
    """For a host that only takes a shell's line. On Windows that shell is PowerShell."""
    if sys.platform != "win32":
        return shlex.join(command)
    words = [word.replace("\\", "/") for word in command]
    quoted = [word if re.fullmatch(r"[\w./:-]+", word) else "'" + word.replace("'", "''") + "'" for word in words]
    return "& " * (quoted[0] != words[0]) + " ".join(quoted)


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(re.search(rf"-m\W+{MODULE}\b.*\bhook\b", json.dumps(handler)))


def _without_ours(groups: list[Any]) -> Iterator[Any]:
    for group in groups:
        handlers = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(handlers, list) or not any(map(_is_ours, handlers)):
            yield group
        elif theirs := [handler for handler in handlers if not _is_ours(handler)]:
            yield group | {"hooks": theirs}


class HookInstaller(Installer):
    """By default, it puts the hooks and our MCP server into the one JSON file that `Host.hooks_file` names."""

    hooks_key: ClassVar[tuple[str, ...]] = ("hooks",)
    allows_comments: ClassVar[bool] = True
    off_switch: ClassVar[tuple[tuple[str, ...], bool] | None] = None
    """A setting that stops every hook, with the value that does so."""

    plugin_folder: ClassVar[str] = ""
    """For a host that can install our marketplace plugin: the folder in which it looks for the plugin's manifest."""

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        """The entry in the host's settings that runs `command` on events of this kind."""
        return {"type": "command", "command": command_line(command), "timeout": TIMEOUT_SECONDS}

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.json(self.file, "hooks and MCP server" if self.setup.mcp else "hooks") as settings:
            self.put_hooks(settings, wanted=wanted)
            self.put_server(settings, ("mcpServers",), wanted=wanted)

    @property
    def server_file(self) -> Path:
        return self.file

    def groups(self) -> dict[str, list[Any]]:
        """Ours, by event."""
        host, found = self.host, {}
        for event, kind in host.events.items():
            parts = (
                [["--part", str(part)] for part in range(2, host.standing_parts + 1)] if kind in _WITH_CONTEXT else []
            )
            found[event] = [{"hooks": [self.hook_entry(kind, self.hook_command(*part)) for part in [[], *parts]]}]
        return found

    def server_entry(self) -> Entry:
        program, *arguments = self.command("mcp", "--hooked", self.name)
        return {"command": program, "args": arguments}

    def put_hooks(self, settings: dict[str, Any], *, wanted: bool) -> None:
        ours = self.groups() if wanted else {}
        for event in dict.fromkeys([*get(settings, self.hooks_key, {}), *ours]):
            keys = (*self.hooks_key, event)
            if event in ours or isinstance(get(settings, self.hooks_key, {})[event], list):
                groups = get(settings, keys, [])
                theirs = list(_without_ours(groups))
                # Ours stay where they are: Codex ties its approval to a hook's place in the list.
                if [group for group in groups if group not in theirs] != ours.get(event, []):
                    put(settings, keys, theirs + ours.get(event, []))

    def put_server(self, settings: dict[str, Any], keys: tuple[str, ...], *, wanted: bool) -> None:
        """Keys that the user has added to our entry stay."""
        present = get(settings, (*keys, APP), {})
        if wanted and self.setup.mcp:
            put(settings, (*keys, APP), present | self.server_entry())
        elif MODULE in json.dumps(present):
            put(settings, (*keys, APP), None)

    def plan(self, *, wanted: bool) -> Plan:
        plan = super().plan(wanted=wanted)
        plan.notes += [f"{check.detail} {check.fix}" for check in HookInstaller.warnings(self) if wanted]
        return plan

    def _as_installed(self) -> Installer:
        has_server = "--hooked" in text_of(self.server_file) or f"mcp__{APP}" in text_of(self.file)
        return type(self)(super()._as_installed().setup._replace(mcp=has_server))

    def warnings(self) -> Iterator[Check]:
        """What would keep the host from running hooks that are in order."""
        text = text_of(self.file)
        if not self.allows_comments and jsonc.plain(text) != text:
            detail = f"{self.file} has comments or trailing commas, so {self.name} ignores it, and our hooks with it."
            yield Check(self.name, "warn", detail, "Take them out.")
        with contextlib.suppress(ValueError):
            if (
                self.off_switch
                and get(json_of(self.file), self.off_switch[0], not self.off_switch[1]) is self.off_switch[1]
            ):
                detail = f"`{'.'.join(self.off_switch[0])}` in {self.file} switches all hooks off."
                yield Check(self.name, "warn", detail, "Remove it.")

    def _installed(self) -> Iterator[tuple[str, int, int, Entry]]:
        """Each hook of ours: its event, its group's place in the list, its place in that group, and itself."""
        with contextlib.suppress(ValueError, TypeError, AttributeError):
            for event, groups in get(json_of(self.file), self.hooks_key, {}).items():
                for at, group in enumerate(groups if isinstance(groups, list) else ()):
                    yield from ((event, at, *each) for each in enumerate(group.get("hooks", [])) if _is_ours(each[1]))

    def hooks_respond(self) -> bool:
        commands = {
            (each["command"], *each["args"])
            if "args" in each
            else tuple(shlex.split(each["command"].removeprefix("& ")))
            for *_, each in self._installed()
        }
        return all(map(is_answering, commands))
