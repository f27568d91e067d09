"""Zero: a plugin whose tools read their arguments on stdin, and a section in its guideline file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.files.marked_section import section_of, with_section
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import build_briefing, features
from agent_memory_blocks.hooks.standing_file import with_standing_context
from agent_memory_blocks.install.command_files import prompt_files
from agent_memory_blocks.install.installer import Installer, hook_responds
from agent_memory_blocks.install.plan import Plan, json_or_empty
from agent_memory_blocks.tools import registry


def _command_fields(command: list[str]) -> dict[str, Any]:
    return {"command": command[0], "args": command[1:]}


class ZeroInstaller(Installer):
    name = "zero"
    program = "zero"
    command_form = "skills"

    @property
    def commands_folder(self) -> Path:
        return self.file.parent

    def _manifest(self) -> dict[str, Any]:
        store = self.setup.store
        tools = [
            {"name": name, "description": tool.tool_description(), "inputSchema": tool.input_schema()}
            | _command_fields(self.command("call", name))
            | {"permission": "prompt"}
            for name, tool in registry.offered(store.settings).items()
        ]
        return {
            "schemaVersion": 1,
            "id": APP,
            "name": APP,
            "version": __version__,
            "description": "Long-term memory: saved facts, a journal and earlier sessions.",
            "tools": tools,
            "hooks": [
                {"name": f"memory-{event}", "event": event} | _command_fields(self.hook_command())
                for event in self.host.events
            ],
            "skills": [{"name": path.split("/")[1], "path": path} for path in prompt_files(features(store), "skills")],
        }

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        if self.is_installed() or not self.file.exists():
            plan.write(self.file, json.dumps(self._manifest(), indent=2) + "\n" if wanted else None, "plugin")
        elif wanted:
            raise plan.refusal(self.file, "it is another plugin of the same name")
        if self.setup.project is None:
            store = self.setup.store
            path = self.host.standing_file()
            text = plan.read(path)
            if wanted or section_of(text):
                if wanted:
                    text = with_standing_context(self.host, text, store, build_briefing(store))
                else:
                    text = with_section(text, None)
                plan.write(path, text or None, "the rules and the global blocks, in a marked section")
        if wanted:
            trust = " It loads a project's plugin only once you trust the project." if self.setup.project else ""
            plan.notes.append(f"Zero will ask before it runs a memory tool; a plugin cannot switch that off.{trust}")

    def hooks_respond(self) -> bool:
        commands = {(hook["command"], *hook["args"]) for hook in json_or_empty(self.file).get("hooks", [])}
        return bool(commands) and all(map(hook_responds, commands))


INSTALLER = ZeroInstaller
