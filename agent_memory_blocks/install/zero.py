"""Zero: a plugin whose tools read their arguments on stdin, and a section in its guideline file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.files.marked_section import section_of, with_section
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import build_briefing, features
from agent_memory_blocks.hooks.standing_file import with_standing_context
from agent_memory_blocks.hosts.zero import HOST
from agent_memory_blocks.install.command_files import prompt_files
from agent_memory_blocks.install.installer import Installer, hook_responds
from agent_memory_blocks.install.plan import Plan, json_or_empty, text_or_empty
from agent_memory_blocks.install.record import InstallRecord
from agent_memory_blocks.install.zero_guard import guarded, unguarded
from agent_memory_blocks.install.zero_sandbox import Sandbox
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

    @property
    def _sandbox(self) -> Sandbox:
        return Sandbox(HOST.user_folder() / "config.json", self.paths, self.install_command)

    def sandbox_question(self) -> str:
        return self._sandbox.question()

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
                {"name": f"memory-{event}", "event": event} | _command_fields(guarded(self.hook_command()))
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
            self._plan_guidelines(plan, wanted=wanted)
            self._plan_removal_from_appdata(plan)
        if wanted:
            sandbox = self._sandbox
            sandbox.plan_opening(plan, may_widen=self.setup.widen_sandbox)
            if sandbox.question() and not self.setup.widen_sandbox:
                plan.notes.append(sandbox.blocked_notice())
            trust = " It loads a project's plugin only once you trust the project." if self.setup.project else ""
            plan.notes.append(f"Zero will ask before it runs a memory tool; a plugin cannot switch that off.{trust}")
        elif (self.setup.project is None or self.is_installed()) and not self._has_other_installs():
            self._sandbox.plan_closing(plan)

    def _plan_guidelines(self, plan: Plan, *, wanted: bool) -> None:
        store = self.setup.store
        path = HOST.guideline_file()
        text = plan.read(path)
        stand_in = None
        if wanted:
            briefing = build_briefing(store)
            text = with_standing_context(HOST, text, store, briefing)
            stand_in = with_standing_context(HOST, "", store, briefing._replace(blocks=[]))
        if wanted or section_of(text):
            text = text if wanted else with_section(text, None)
            plan.write(path, text or None, "the rules and the global blocks, in a marked section")
        if wanted or section_of(text_or_empty(HOST.guideline_stand_in())):
            plan.write(HOST.guideline_stand_in(), stand_in, "plugin")

    def _plan_removal_from_appdata(self, plan: Plan) -> None:
        """On Windows, an earlier release put the plugin beside the config, where Zero does not look."""
        manifest = HOST.user_folder() / "plugins" / APP / self.file.name
        if manifest != self.file and MODULE in text_or_empty(manifest):
            for path in (manifest, *manifest.parent.glob("skills/*/SKILL.md")):
                plan.write(path, None, "a plugin that Zero did not load")

    def _has_other_installs(self) -> bool:
        """Whether another install still needs the sandbox to be open."""
        files = {HOST.hooks_file(project) for project in (None, *InstallRecord(self.paths).projects())}
        return any(MODULE in text_or_empty(file) for file in files - {self.file})

    def leftovers(self) -> Iterator[str]:
        if self.setup.project is None:
            yield from self._sandbox.leftovers()

    def _installed_hooks(self) -> set[tuple[str, ...]]:
        return {(hook["command"], *hook["args"]) for hook in json_or_empty(self.file).get("hooks", [])}

    def hooks_respond(self) -> bool:
        commands = self._installed_hooks()
        return bool(commands) and all(hook_responds(unguarded(command)) for command in commands)

    def _has_outdated_facts(self) -> bool:
        """Whether the guideline file has a line that its block has lost. A tool in the sandbox cannot update it."""
        store = self.setup.store
        section = section_of(text_or_empty(HOST.guideline_file()))
        current = with_standing_context(HOST, "", store, build_briefing(store))
        return any(line.startswith("- ") and line not in current for line in section.splitlines())

    def warnings(self) -> Iterator[Check]:
        if any(unguarded(command) == command for command in self._installed_hooks()):
            yield self.blocking_hooks_warning()
        yield from self._sandbox.problems()
        if self.setup.project is None and self._has_outdated_facts():
            detail = f"{HOST.guideline_file()} still has facts that were changed or forgotten."
            yield Check(self.name, "warn", detail, self.reinstall_advice)


INSTALLER = ZeroInstaller
