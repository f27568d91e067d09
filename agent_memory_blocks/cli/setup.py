"""The commands that set memory up and keep it working."""

from __future__ import annotations

from typing import Annotated

import typer

from agent_memory_blocks.base.errors import Refused, explain_os_error
from agent_memory_blocks.base.text import count
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.doctor import capture_notice
from agent_memory_blocks.hosts.registry import HOST_NAMES
from agent_memory_blocks.install import registry as installers
from agent_memory_blocks.install.installer import Setup
from agent_memory_blocks.service.connect import open_service

HostNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[HOST]...", help=", ".join(installers.INSTALLERS), autocompletion=lambda: list(installers.INSTALLERS)
    ),
]
_NEXT_STEP = "To start from your past conversations and commits, run `agent-memory init` in a project."

ForProject = Annotated[bool, typer.Option("--project", help="For this project only, in its own folder.")]


def _apply_to_hosts(setup: Setup, names: list[str] | None, *, wanted: bool, dry_run: bool) -> tuple[int, int]:
    """Install into the hosts, or uninstall if `wanted` is False. Returns how many succeeded and how many failed.

    Without `names`, an install covers every host that is found, and an uninstall every host that has an install. A
    failure for one host does not stop the others.
    """
    candidates = [installer(setup) for installer in installers.find_installers(names or list(installers.INSTALLERS))]
    chosen = [
        installer
        for installer in candidates
        if names or (installer.is_present() if wanted else installer.is_installed())
    ]
    refused = 0
    for installer in chosen:
        try:
            plan = installer.plan(wanted=wanted)
            if not dry_run:
                plan.apply()
        except (Refused, OSError) as error:
            terminal.warn(f"{installer.name}: {explain_os_error(error) if isinstance(error, OSError) else error}")
            refused += 1
            continue
        report = list(plan.report(dry_run=dry_run)) or ["up to date." if wanted else "nothing to remove."]
        terminal.say(*(f"{installer.name}: {line}" for line in [*report, *plan.notes]))
    return len(chosen) - refused, refused


def install(
    context: typer.Context,
    names: HostNames = None,
    project: ForProject = False,
    no_mcp: Annotated[bool, typer.Option("--no-mcp", help="Hooks and commands only, with no MCP server.")] = False,
    dry_run: terminal.DryRun = False,
) -> None:
    """Wire memory into the named hosts, or into every host that is found. `git` links commits to sessions."""
    store = terminal.open_store(context, remote=True)
    pin_home = context.find_root().params["home"] is not None
    setup = Setup(store, store.project.top if project else None, not no_mcp, pin_home)
    done, refused = _apply_to_hosts(setup, names, wanted=True, dry_run=dry_run)
    if done:
        terminal.say(capture_notice(store))
        if project:
            terminal.say("These files name this machine's Python, so keep them out of git.")
        if dry_run or names != ["git"]:
            terminal.say("No host was changed." if dry_run else f"Agents that are running need a restart. {_NEXT_STEP}")
    elif not refused:
        terminal.say(
            f"No host was found. Name one (`agent-memory install {HOST_NAMES[0]}`),"
            " or give an MCP client `agent-memory mcp`."
        )
    raise typer.Exit(1 if refused else 0)


def uninstall(
    context: typer.Context, names: HostNames = None, project: ForProject = False, dry_run: terminal.DryRun = False
) -> None:
    """Take memory out of the named hosts, or out of all. What is remembered stays."""
    store = terminal.open_store(context, remote=True)
    setup = Setup(store, store.project.top if project else None)
    _, refused = _apply_to_hosts(setup, names, wanted=False, dry_run=dry_run)
    other_setup = Setup(store, None if project else store.project.top)
    if still_installed := [
        installer.name
        for installer in installers.find_installers(names or list(installers.INSTALLERS))
        if installer(other_setup).is_installed() and not dry_run
    ]:
        hint = "for the user; leave out --project" if project else "for this project; add --project"
        terminal.say(f"Still installed {hint} to remove: {', '.join(still_installed)}.")
    terminal.say(f"Your memories stay in {store.paths.home} and in each project's .opencode/memory.")
    if store.paths.sessions.is_dir():
        terminal.say(f"Captured sessions stay in {store.paths.sessions}.")
    raise typer.Exit(1 if refused else 0)


def doctor(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Say what works and how to fix what does not. Exits with 1 when a check fails."""
    from agent_memory_blocks.operations.health import check_everything  # other commands do not need it

    checks = check_everything(terminal.open_store(context, quiet=True, remote=True), open_service())
    healthy = all(check.status != "fail" for check in checks)
    if as_json:
        terminal.say_json({"ok": healthy, "checks": [check._asdict() for check in checks]})
    else:
        terminal.say(*(f"{check.status:<4}  {check.name:<12}  {check.detail} {check.fix}".rstrip() for check in checks))
    raise typer.Exit(0 if healthy else 1)


def reindex(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Download the model if needed, and bring the index up to date. Waits until everything is embedded."""
    store = terminal.open_store(context)
    engine = store.engine
    with terminal.progress_bars() as progress:
        status = store.reindex(progress)
    terminal.warn(*status.unreadable)
    model = engine.model.name if engine.model else None
    if as_json:
        terminal.say_json({"entries": status.entries, "model": model, "warnings": status.unreadable})
    else:
        terminal.say(f"{count(status.entries, 'entry', 'entries')} indexed, for search by {model or 'keyword'}.")
