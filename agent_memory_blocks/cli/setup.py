"""The commands that set memory up and keep it working."""

from __future__ import annotations

from typing import Annotated

import typer

from agent_memory_blocks import hosts
from agent_memory_blocks.base.text import count
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.tools.ranked import everything
from agent_memory_blocks.upkeep.doctor import examine

HostNames = Annotated[
    list[str] | None,
    typer.Argument(metavar="[HOST]...", help=", ".join(hosts.HOSTS), autocompletion=lambda: list(hosts.HOSTS)),
]


def install(context: typer.Context, names: HostNames = None) -> None:
    """Wire memory into the named hosts, or into every host that is found."""
    paths = terminal.open_store(context).paths
    candidates = [host(paths) for host in hosts.named(names or list(hosts.HOSTS))]
    chosen = [host for host in candidates if names or host.is_present()]
    for host in chosen:
        terminal.say(*host.install())
    if not chosen:
        terminal.say(
            "No host was found. Name one (`agent-memory install opencode`), or give an MCP client `agent-memory mcp`."
        )


def uninstall(context: typer.Context, names: HostNames = None) -> None:
    """Take memory out of the named hosts, or out of all. What is remembered stays."""
    paths = terminal.open_store(context).paths
    for host in hosts.named(names or list(hosts.HOSTS)):
        terminal.say(*host(paths).uninstall())
    terminal.say(f"Your memories stay in {paths.home} and in each project's .opencode/memory.")


def doctor(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Say what works and how to mend what does not. Exits with 1 when a check fails."""
    store = terminal.open_store(context, quiet=True)
    checks = examine(store, [host(store.paths).checks for host in hosts.HOSTS.values()])
    healthy = all(check.status != "fail" for check in checks)
    if as_json:
        terminal.say_json({"ok": healthy, "checks": [check._asdict() for check in checks]})
    else:
        terminal.say(*(f"{c.status:<4}  {c.name:<12}  {c.detail} {c.fix}".rstrip() for c in checks))
    raise typer.Exit(0 if healthy else 1)


def reindex(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Fetch the model if need be, and bring the index up to date. Returns when every vector is in place."""
    store = terminal.open_store(context)
    engine = store.engine
    with terminal.progress_bars() as progress:
        status = engine.reindex(everything(store), progress)
    terminal.warn(*status.unreadable)
    model = engine.model.name if engine.model else None
    if as_json:
        terminal.say_json({"entries": status.entries, "model": model, "warnings": status.unreadable})
    else:
        terminal.say(f"{count(status.entries, 'entry', 'entries')} indexed, for search by {model or 'keyword'}.")
