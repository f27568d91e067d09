"""The installers: one for each host in `hosts/registry.py`, and one for git."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Iterator, Sequence

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, quoted
from agent_memory_blocks.hosts.registry import all_hosts, module_name
from agent_memory_blocks.install.git import GitInstaller
from agent_memory_blocks.install.installer import Installer, Setup
from agent_memory_blocks.store import Store


def _installer_of(host_name: str) -> type[Installer]:
    module = importlib.import_module(f"agent_memory_blocks.install.{module_name(host_name)}")
    installer_class: type[Installer] = module.INSTALLER
    return installer_class


INSTALLERS: dict[str, type[Installer]] = {
    host.name: _installer_of(host.name) for host in all_hosts() if host.has_installer
} | {GitInstaller.name: GitInstaller}


def find_installers(names: Sequence[str]) -> list[type[Installer]]:
    """The installers with these names, each once. Raises BadArguments for an unknown name."""
    for name in names:
        if lenders := [lender for host in all_hosts() if host.name == name for lender, _ in host.borrowed_hooks]:
            if name not in INSTALLERS:
                raise BadArguments(f"{name} runs the hooks of other hosts. Run `agent-memory install {lenders[0]}`.")
        elif name not in INSTALLERS:
            raise BadArguments(
                f"There is no installer for {quoted(name, 40)}.{did_you_mean(name, INSTALLERS)}"
                f" Hosts: {', '.join(INSTALLERS)}. Any MCP client can run `agent-memory mcp`."
            )
    return [INSTALLERS[name] for name in dict.fromkeys(names)]


def _checks(installer_class: type[Installer], store: Store) -> Iterator[Check]:
    for_user = installer_class(Setup(store))
    for_project = installer_class(Setup(store, store.project.top))
    by_file = {for_project.file: for_project, for_user.file: for_user}  # the two may use the same file
    installed = [installer for installer in by_file.values() if installer.is_installed()]
    for installer in installed:
        yield from installer.checks()
    if not installed and for_user.is_present():
        if (store.paths.hooks / installer_class.name).exists() and for_user.has_plugin():
            yield Check(installer_class.name, "ok", f"Wired by its plugin. {for_user.activity()}")
        else:
            for_user.plan(wanted=True)  # raises Refused if a file would block the install, which is then reported
            yield Check(
                installer_class.name, "warn", "It is here, but memory is not wired into it.", for_user.reinstall_advice
            )
    yield from for_user.conflicting_plugins()


def _checks_or_refusal(installer_class: type[Installer], store: Store) -> Iterator[Check]:
    try:
        yield from _checks(installer_class, store)
    except Refused as refusal:
        yield Check(installer_class.name, "warn", str(refusal))


def all_checks(store: Store) -> list[Callable[[], Iterator[Check]]]:
    """A function for each installer that yields its checks for `doctor`."""
    return [functools.partial(_checks_or_refusal, installer_class, store) for installer_class in INSTALLERS.values()]
