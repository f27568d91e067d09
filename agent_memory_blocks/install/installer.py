"""What the installer and `doctor` need from a host."""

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
from agent_memory_blocks.base.launch import MODULE, our_command
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import features
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.install.command_files import MARK, CommandForm, prompt_files
from agent_memory_blocks.install.plan import Plan, text_of
from agent_memory_blocks.store import Store

_PROBE_SECONDS = 30
_FAULT_SECONDS = 30 * 24 * 3600


class Setup(NamedTuple):
    store: Store
    project: Path | None = None
    """For one project only; else for the user."""
    mcp: bool = True
    pin_home: bool = False
    """Whether the host is told which store to use, or finds it as every command does."""
    as_plugin: bool = False


def answer_of(command: Sequence[str], request: str) -> object:
    """The JSON that a program of ours replies with, or None. Whatever else a config file names is never run."""
    is_ours = list(command[1:5]) == our_command()[1:]
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        if is_ours:
            done = subprocess.run(command, input=request.encode(), capture_output=True, timeout=_PROBE_SECONDS)
            return json.loads(done.stdout)
    return None


def is_answering(hook: Sequence[str]) -> bool:
    return answer_of([*hook, "--probe", "yes"], "") == {"probe": "ok"}


class Installer(ABC):
    """Writes one host's configuration, removes it again, and checks it for `doctor`."""

    name: ClassVar[str]
    """The host's name in `hosts/registry.py`."""
    program: ClassVar[str]
    """The host's executable, by which we tell that it is on this machine."""
    command_form: ClassVar[CommandForm | None] = None
    """The kind of file in which the host takes slash commands. None writes no commands."""
    is_always_per_project: ClassVar[bool] = False
    """True if the hooks are in the project's folder even without `--project`."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.paths = setup, setup.store.paths

    @property
    def host(self) -> Host:
        return get_host(self.name)

    @property
    def folder(self) -> Path:
        return self.host.folder(self.setup.project)

    @property
    def file(self) -> Path:
        """The one that holds our hooks."""
        return self.host.hooks_file(self.setup.project)

    def command(self, *arguments: str) -> list[str]:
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
        return MODULE in text_of(self.file)

    def plan(self, *, wanted: bool) -> Plan:
        """To install, or else to remove what an install wrote. Raises Refused."""
        plan = Plan(self.setup.project)
        self.plan_wiring(plan, wanted=wanted)
        self._place_prompts(plan, wanted=wanted)
        return plan

    @abstractmethod
    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None: ...

    @abstractmethod
    def hooks_respond(self) -> bool:
        """Whether every installed hook replies when it is started as the host would start it."""

    def has_plugin(self) -> bool:
        """Whether its settings name our marketplace plugin."""
        return f'"{APP}@' in text_of(self.file)

    def conflicting_plugins(self) -> Iterator[Check]:
        """Other memory plugins that get in the way."""
        yield from ()

    def warnings(self) -> Iterator[Check]:
        yield from ()

    @property
    def commands_folder(self) -> Path:
        return self.folder

    def _place_prompts(self, plan: Plan, *, wanted: bool) -> None:
        folder = self.commands_folder
        named = prompt_files(features(self.setup.store), self.command_form) if wanted else {}
        files = {folder / name: text for name, text in named.items()}
        for path in sorted({*files, *folder.glob("commands/*"), *folder.glob("skills/*/SKILL.md")}):
            if MARK in text_of(path) or not path.exists():
                plan.write(path, files.get(path), "commands" if path.parent.name == "commands" else "skills")
            elif path in files:
                plan.notes.append(f"{path} is yours, so it was left as it is.")

    def activity(self) -> str:
        try:
            success = dates.iso_of((self.paths.hooks / self.name).stat().st_mtime)
        except OSError:
            success = "none yet"
        found = [each for each in faults.recent(self.paths.faults, _FAULT_SECONDS) if each[1].startswith(self.name)]
        fault = f"{dates.iso_of(found[-1][0])}, {found[-1][1].rstrip('.')}" if found else "none"
        return f"Last success: {success}. Last fault: {fault}."

    @property
    def reinstall(self) -> str:
        return f"Run `agent-memory install {self.name}{' --project' * bool(self.setup.project)}`."

    def _as_installed(self) -> Installer:
        """With the options that the install was made with."""
        return type(self)(self.setup._replace(pin_home="--home" in text_of(self.file)))

    def checks(self) -> Iterator[Check]:
        """Of an install that is there."""
        current = self._as_installed()
        stale = list(current.plan(wanted=True).changes)
        is_stale = self.file in stale
        # A project's file may have come with a clone, and name any program.
        if is_stale and (self.setup.project or self.is_always_per_project):
            yield Check(self.name, "warn", f"{self.file} is from another version or machine.", self.reinstall)
        elif not self.hooks_respond():
            detail = f"The Python that {self.file} names does not answer. {self.activity()}"
            yield Check(self.name, "fail", detail, self.reinstall)
        elif stale and (is_stale or stale[0].suffix != ".md"):
            yield Check(self.name, "warn", f"{stale[0]} is out of date. {self.activity()}", self.reinstall)
        else:
            yield Check(self.name, "ok", f"The hooks in {self.file} answer. {self.activity()}")
        yield from self.warnings()
