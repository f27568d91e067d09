"""Wire memory into agent hosts, one module a host."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, quoted
from agent_memory_blocks.doctor import Check
from agent_memory_blocks.install.claude_code import ClaudeCode
from agent_memory_blocks.install.codex import Codex
from agent_memory_blocks.install.gemini import Gemini
from agent_memory_blocks.install.git import Git
from agent_memory_blocks.install.installer import Installer, Setup
from agent_memory_blocks.install.opencode import OpenCode
from agent_memory_blocks.install.zcode import ZCode
from agent_memory_blocks.install.zero import Zero
from agent_memory_blocks.store import Store

_ALL: tuple[type[Installer], ...] = (OpenCode, ClaudeCode, Codex, Gemini, ZCode, Zero, Git)
HOSTS = {host.name: host for host in _ALL}


def named(names: Sequence[str]) -> list[type[Installer]]:
    for name in names:
        if name not in HOSTS:
            raise BadArguments(
                f"There is no installer for {quoted(name, 40)}.{did_you_mean(name, HOSTS)} Hosts: {', '.join(HOSTS)}. "
                "Any MCP client can run `agent-memory mcp`."
            )
    return [HOSTS[name] for name in dict.fromkeys(names)]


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
    yield from user.rivals()


def _named_checks(kind: type[Installer], store: Store) -> Iterator[Check]:
    try:
        yield from _checks(kind, store)
    except Refused as refusal:
        yield Check(kind.name, "warn", str(refusal))


def all_checks(store: Store) -> list[Callable[[], Iterator[Check]]]:
    return [functools.partial(_named_checks, kind, store) for kind in _ALL]
