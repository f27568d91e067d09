"""Zero: a plugin whose tools read their arguments on stdin, and a section in its guideline file."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.files.marked_section import section_of, with_section
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import brief, features
from agent_memory_blocks.hooks.zero_guideline import guideline_file, with_guideline
from agent_memory_blocks.hosts.registry import ZERO
from agent_memory_blocks.install.command_files import prompt_files
from agent_memory_blocks.install.installer import Installer, is_answering
from agent_memory_blocks.install.plan import Plan, json_of
from agent_memory_blocks.tools import registry


def _run(command: list[str]) -> dict[str, Any]:
    return {"command": command[0], "args": command[1:]}


class Zero(Installer):
    name, program, command_form = "zero", "zero", "skills"

    @property
    def _prompts_folder(self) -> Path:
        return self.file.parent

    def _manifest(self) -> dict[str, Any]:
        store = self.setup.store
        tools = [
            {"name": name, "description": tool.tool_description(), "inputSchema": tool.input_schema()}
            | _run(self.command("call", name))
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
            "hooks": [{"name": f"memory-{event}", "event": event} | _run(self.hook_command()) for event in ZERO.events],
            "skills": [{"name": path.split("/")[1], "path": path} for path in prompt_files(features(store), "skills")],
        }

    def _wire(self, plan: Plan, *, wanted: bool) -> None:
        if self.is_installed() or not self.file.exists():
            plan.write(self.file, json.dumps(self._manifest(), indent=2) + "\n" if wanted else None, "plugin")
        elif wanted:
            raise plan.refusal(self.file, "it is another plugin of the same name")
        if self.setup.project is None:
            store, text = self.setup.store, plan.read(guideline_file())
            if wanted or section_of(text):
                text = with_guideline(text, store, brief(store)) if wanted else with_section(text, None)
                plan.write(guideline_file(), text or None, "the rules and the global blocks, in a marked section")
        if wanted:
            trust = " It loads a project's plugin only once you trust the project." * bool(self.setup.project)
            plan.notes.append(f"Zero will ask before it runs a memory tool; a plugin cannot switch that off.{trust}")

    def _answers(self) -> bool:
        commands = {(hook["command"], *hook["args"]) for hook in json_of(self.file).get("hooks", [])}
        return bool(commands) and all(map(is_answering, commands))
