"""The installers: one for each host in `hosts/registry.py`, and one for git."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Iterator, Sequence

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, quoted
from agent_memory_blocks.hosts.registry import HOST_NAMES, module_name
from agent_memory_blocks.install.git import GitInstaller
from agent_memory_blocks.install.installer import Installer, Setup
from agent_memory_blocks.store import Store


def _installer_of(host: str) -> type[Installer]:
    installer: type[Installer] = importlib.import_module(f"agent_memory_blocks.install.{module_name(host)}").INSTALLER
    return installer


INSTALLERS: dict[str, type[Installer]] = {name: _installer_of(name) for name in HOST_NAMES} | {
    GitInstaller.name: GitInstaller
}


def named(names: Sequence[str]) -> list[type[Installer]]:
    for name in names:
        if name not in INSTALLERS:
            raise BadArguments(
                f"There is no installer for {quoted(name, 40)}.{did_you_mean(name, INSTALLERS)}"
                f" Hosts: {', '.join(INSTALLERS)}. Any MCP client can run `agent-memory mcp`."
            )
    return [INSTALLERS[name] for name in dict.fromkeys(names)]


def _checks(kind: type[Installer], store: Store) -> Iterator[Check]:
    user, project = kind(Setup(store)), kind(Setup(store, store.project.top))
    installed = [host for host in {project.file: project, user.file: user}.values() if host.is_installed()]
    for host in installed:
        yield from host.checks()
    if not installed and user.is_present():
        if (store.paths.hooks / kind.name).exists() and user.has_plugin():
            yield Check(kind.name, "ok", f"Wired by its plugin. {user.activity()}")
        else:
            user.plan(wanted=True)  # a file that would refuse the install is the finding
            yield Check(kind.name, "warn", "It is here, but memory is not wired into it.", user.reinstall)
    yield from user.conflicting_plugins()


def _named_checks(kind: type[Installer], store: Store) -> Iterator[Check]:
    try:
        yield from _checks(kind, store)
    except Refused as refusal:
        yield Check(kind.name, "warn", str(refusal))


def all_checks(store: Store) -> list[Callable[[], Iterator[Check]]]:
    return [functools.partial(_named_checks, kind, store) for kind in INSTALLERS.values()]
