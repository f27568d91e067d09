"""The base class of the installers, which `install`, `uninstall` and `doctor` use."""

from __future__ import annotations

import contextlib
import json
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from agent_memory_blocks.base import dates, faults
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.launch import MODULE, our_command
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import features
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.install.command_files import MARK, CommandForm, prompt_files
from agent_memory_blocks.install.plan import Plan, text_or_empty
from agent_memory_blocks.store import Store

_PROBE_SECONDS = 30
_MAX_FAULT_AGE_SECONDS = 30 * 24 * 3600


class Setup(NamedTuple):
    """The options of an install."""

    store: Store
    project: Path | None = None
    """The project's folder if the install is for one project, or None if it is for the user."""
    mcp: bool = True
    """Whether to register the MCP server."""
    pin_home: bool = False
    """Whether the installed commands get `--home`. Without it, they find the store as any other command does."""
    as_plugin: bool = False
    """True for the marketplace plugin, whose commands find `agent-memory` on the PATH."""
    widen_sandbox: bool = False
    """Whether the user has agreed to let a host's sandbox write our folders."""


def run_for_json(command: Sequence[str], request: str) -> object:
    """Run one of our own commands with `request` as its input, and return its JSON reply, or None if it fails.

    The command comes from a config file, so it is not run unless it starts with our own arguments.
    """
    is_ours = list(command[1:5]) == our_command()[1:]
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        if is_ours:
            process = subprocess.run(command, input=request.encode(), capture_output=True, timeout=_PROBE_SECONDS)
            return json.loads(process.stdout)
    return None


def hook_responds(hook: Sequence[str]) -> bool:
    """Whether a hook's command starts and replies to a probe."""
    return run_for_json([*hook, "--probe", "yes"], "") == {"probe": "ok"}


class Installer(ABC):
    """Writes one host's configuration, removes it again, and checks it for `doctor`."""

    name: ClassVar[str]
    """The host's name in `hosts/registry.py`."""
    program: ClassVar[str]
    """The host's executable, which shows that the host is on this machine if it is on the PATH."""
    command_form: ClassVar[CommandForm | None] = None
    """The kind of file in which the host takes slash commands. None writes no commands."""
    is_always_per_project: ClassVar[bool] = False
    """True if the hooks are in the project's folder even without `--project`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.paths = setup.store.paths

    @property
    def host(self) -> Host:
        return get_host(self.name)

    @property
    def folder(self) -> Path:
        return self.host.folder(self.setup.project)

    @property
    def file(self) -> Path:
        """The file that holds our hooks."""
        return self.host.hooks_file(self.setup.project)

    @property
    def project_folder(self) -> Path | None:
        """The project that the install belongs to, or None if it is for the user."""
        return self.setup.project or (self.setup.store.project.top if self.is_always_per_project else None)

    def command(self, *arguments: str) -> list[str]:
        """The command line with which the host runs agent-memory with these arguments."""
        if self.setup.as_plugin:
            return [APP, *arguments, "--via", "plugin"]
        home = ["--home", str(self.paths.home)] if self.setup.pin_home else []
        return our_command(*home, *arguments)

    def hook_command(self, *arguments: str) -> list[str]:
        return self.command("hook", self.name, *arguments, *(["--via", "project"] if self.setup.project else []))

    def is_present(self) -> bool:
        """Whether the user seems to have this host."""
        return shutil.which(self.program) is not None or self.host.user_folder().is_dir()

    def is_installed(self) -> bool:
        return MODULE in text_or_empty(self.file)

    @property
    def _shares_the_users_folder(self) -> bool:
        """Whether this is an install for a project that is the user's home folder."""
        return bool(self.setup.project) and not self.is_always_per_project and self.folder == self.host.user_folder()

    def has_anything_to_remove(self) -> bool:
        """Whether any part of an install is there, even if its hooks are gone."""
        if self._shares_the_users_folder:
            return self.file != self.host.hooks_file() and self.is_installed()
        try:
            return not self.plan(wanted=False).is_empty
        except (Refused, OSError):
            return self.is_installed()

    def sandbox_question(self) -> str:
        """What to ask the user before `Setup.widen_sandbox` is set. Empty if nothing needs that."""
        return ""

    def leftovers(self) -> Iterator[str]:
        """A message for each thing that an uninstall has left, because it is not ours to remove."""
        if self.has_plugin():
            yield f"{self.file} names the {APP} plugin. Remove that with {self.name}'s own plugin command."

    def plan(self, *, wanted: bool) -> Plan:
        """Plan an install, or its removal if `wanted` is False. Raises Refused."""
        plan = Plan(self.setup.project)
        self.plan_wiring(plan, wanted=wanted)
        if wanted and self._is_tied_to_a_store and not self.setup.pin_home:
            plan.notes.append(
                "The hooks no longer name a store. To keep them tied to one, install again with `--home`."
            )
        if not self._shares_the_users_folder:
            self._plan_prompt_files(plan, wanted=wanted)
        return plan

    @abstractmethod
    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        """Plan to add our hooks and tools to the host's configuration, or to remove them if `wanted` is False."""

    @abstractmethod
    def hooks_respond(self) -> bool:
        """Whether every installed hook replies when it is started as the host would start it."""

    def has_plugin(self) -> bool:
        """Whether the host's settings name our marketplace plugin."""
        return f'"{APP}@' in text_or_empty(self.file)

    def conflicting_plugins(self) -> Iterator[Check]:
        """A warning for each other memory plugin that conflicts with ours."""
        yield from ()

    def warnings(self) -> Iterator[Check]:
        """A warning for each thing that would keep the host from running hooks that are installed correctly."""
        yield from ()

    @property
    def commands_folder(self) -> Path:
        """The folder that holds `commands/` and `skills/`."""
        return self.folder

    def _plan_prompt_files(self, plan: Plan, *, wanted: bool) -> None:
        """Plan to write the commands and skills, and delete those not needed. Files without MARK are the user's."""
        folder = self.commands_folder
        relative_files = prompt_files(features(self.setup.store), self.command_form) if wanted else {}
        files = {folder / name: text for name, text in relative_files.items()}
        for path in sorted({*files, *folder.glob("commands/*"), *folder.glob("skills/*/SKILL.md")}):
            if MARK in text_or_empty(path) or not path.exists():
                plan.write(path, files.get(path), "commands" if path.parent.name == "commands" else "skills")
            elif path in files:
                plan.notes.append(f"{path} is yours, so it was left as it is.")

    def activity(self) -> str:
        """A message that says when a hook of this host last worked, and what its last fault was."""
        try:
            success = dates.minute((self.paths.hooks / self.name).stat().st_mtime)
        except OSError:
            success = "none yet"
        recent = faults.recent(self.paths.faults, _MAX_FAULT_AGE_SECONDS)
        host_faults = [(time, message) for time, message in recent if message.startswith(self.name)]
        fault = "none"
        if host_faults:
            time, message = host_faults[-1]
            fault = f"{dates.minute(time)}, {message.rstrip('.')}"
        return f"Last success: {success}. Last fault: {fault}."

    @property
    def install_command(self) -> str:
        return f"agent-memory install {self.name}{' --project' if self.setup.project else ''}"

    @property
    def reinstall_advice(self) -> str:
        if self._is_tied_to_a_store:
            return f"They name a store. Give that folder as `--home` to `doctor` and `{self.install_command}`."
        return f"Run `{self.install_command}`."

    @property
    def _is_tied_to_a_store(self) -> bool:
        return self.is_installed() and "--home" in text_or_empty(self.file)

    def blocking_hooks_warning(self) -> Check:
        """The warning for hooks of an earlier release that do not fail open."""
        detail = f"The hooks in {self.file} stop {self.name} whenever our Python cannot start."
        return Check(self.name, "warn", detail, self.reinstall_advice)

    def _as_installed(self) -> Installer:
        """An installer with the options that the existing install was made with."""
        return type(self)(self.setup._replace(pin_home=self._is_tied_to_a_store))

    def checks(self) -> Iterator[Check]:
        """The checks of an existing install, for `doctor`."""
        current = self._as_installed()
        stale_files = list(current.plan(wanted=True).changes)
        has_stale_hooks = self.file in stale_files
        # A project's file may have come with a clone and could name any program, so it is run only if it is current.
        if has_stale_hooks and (self.setup.project or self.is_always_per_project):
            yield Check(self.name, "warn", f"{self.file} is from another version or machine.", self.reinstall_advice)
        elif not self.hooks_respond():
            detail = f"The Python that {self.file} names does not answer. {self.activity()}"
            yield Check(self.name, "fail", detail, self.reinstall_advice)
        elif stale_files and (has_stale_hooks or stale_files[0].suffix != ".md"):
            yield Check(self.name, "warn", f"{stale_files[0]} is out of date. {self.activity()}", self.reinstall_advice)
        else:
            yield Check(self.name, "ok", f"The hooks in {self.file} answer. {self.activity()}")
        yield from self.warnings()
