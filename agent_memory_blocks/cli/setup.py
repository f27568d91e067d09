"""The commands that set memory up and keep it working."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks.base.errors import Refused, explain_os_error
from agent_memory_blocks.base.text import count
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.doctor import capture_notice
from agent_memory_blocks.embed.backend import NoRuntime, model_folder
from agent_memory_blocks.hosts.registry import HOST_NAMES
from agent_memory_blocks.install import registry as installers
from agent_memory_blocks.install.installer import Installer, Setup
from agent_memory_blocks.install.record import InstallRecord
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.store import Store

HostNames = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[HOST]...", help=", ".join(installers.INSTALLERS), autocompletion=lambda: list(installers.INSTALLERS)
    ),
]
_NEXT_STEP = "To start from your past conversations and commits, run `agent-memory init` in a project."

ForProject = Annotated[bool, typer.Option("--project", help="For this project only, in its own folder.")]


def _apply(chosen: Iterable[Installer], record: InstallRecord, *, wanted: bool, dry_run: bool) -> tuple[int, int]:
    """Install, or uninstall if `wanted` is False. Returns how many succeeded and how many failed.

    A failure for one host does not stop the others.
    """
    done = refused = 0
    for installer in chosen:
        try:
            plan = installer.plan(wanted=wanted)
            if wanted and not dry_run:
                record.add(plan, installer.project_folder)
            if not dry_run:
                plan.apply()
        except (Refused, OSError) as error:
            terminal.warn(f"{installer.name}: {explain_os_error(error) if isinstance(error, OSError) else error}")
            refused += 1
            continue
        report = list(plan.report(dry_run=dry_run)) or ["up to date." if wanted else "nothing to remove."]
        terminal.say(*(f"{installer.name}: {line}" for line in [*report, *plan.notes]))
        done += 1
    return done, refused


def _with_consent(installer: Installer) -> Installer:
    """Ask the user, if there is a terminal, whether the host's sandbox may be widened."""
    question = "" if installer.setup.widen_sandbox else installer.sandbox_question()
    if question and sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(Refused):
            terminal.confirm(question, "")
            return type(installer)(installer.setup._replace(widen_sandbox=True))
    return installer


def install(
    context: typer.Context,
    names: HostNames = None,
    project: ForProject = False,
    no_mcp: Annotated[bool, typer.Option("--no-mcp", help="Hooks and commands only, with no MCP server.")] = False,
    widen_sandbox: Annotated[
        bool, typer.Option("--widen-sandbox", help="Let a host's sandbox write the memory's folders, without asking.")
    ] = False,
    dry_run: terminal.DryRun = False,
) -> None:
    """Wire memory into the named hosts, or into every host that is found. `git` links commits to sessions."""
    store = terminal.open_store(context, remote=True)
    pin_home = context.find_root().params["home"] is not None
    setup = Setup(store, store.project.top if project else None, not no_mcp, pin_home, widen_sandbox=widen_sandbox)
    candidates = [installer(setup) for installer in installers.find_installers(names or list(installers.INSTALLERS))]
    found = (installer for installer in candidates if names or installer.is_present())
    chosen = found if dry_run else map(_with_consent, found)
    done, refused = _apply(chosen, InstallRecord(store.paths), wanted=True, dry_run=dry_run)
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


def _in_every_place(store: Store, record: InstallRecord) -> list[Installer]:
    """An installer for each file in which a host may have our hooks, for the user or for a project."""
    by_file: dict[Path, Installer] = {}
    for place in (None, store.project.top, *record.projects()):
        for kind in installers.INSTALLERS.values():
            installer = kind(Setup(store, place))
            by_file.setdefault(installer.file, installer)
    return list(by_file.values())


def _remaining_installs(remaining: list[Installer], store: Store) -> Iterator[str]:
    """A line for each place that still has installs."""
    for place in dict.fromkeys(installer.project_folder for installer in remaining):
        names = ", ".join(installer.name for installer in remaining if installer.project_folder == place)
        if place is None:
            yield f"Still installed for the user; leave out --project to remove: {names}."
        elif place == store.project.top:
            yield f"Still installed for this project; add --project to remove: {names}."
        else:
            yield f"Still installed for {place}; add --everywhere to remove: {names}."


def _what_is_left(
    store: Store, named: list[Installer], tried: list[Installer], remaining: list[Installer]
) -> Iterator[str]:
    """For the hosts that were named: their installs in other places, and what is not ours to remove."""
    tried_files = {installer.file for installer in tried}
    yield from _remaining_installs(
        [each for each in named if each in remaining and each.file not in tried_files], store
    )
    for installer in (installer for installer in named if installer not in remaining):
        yield from (f"{installer.name}: {line}" for line in installer.leftovers())


def _remaining_data(store: Store) -> Iterator[str]:
    paths = store.paths
    yield f"Your memories stay in {paths.home} and in each project's .opencode/memory."
    if paths.sessions.is_dir():
        yield f"Captured sessions stay in {paths.sessions}."
    folders = {
        paths.state.parent: "undo history and logs",
        paths.usual_cache.parent: "the search index",
        model_folder(): "models, which other programs may use too",
    }
    if left := [f"{folder} ({what})" for folder, what in folders.items() if folder.is_dir()]:
        yield f"Also left: {', '.join(left)}."


def uninstall(
    context: typer.Context,
    names: HostNames = None,
    project: ForProject = False,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="For the user, and for every project.")] = False,
    dry_run: terminal.DryRun = False,
) -> None:
    """Take memory out of the named hosts, or out of all. What is remembered stays."""
    store = terminal.open_store(context, remote=True)
    record = InstallRecord(store.paths)
    kinds = installers.find_installers(names or list(installers.INSTALLERS))
    here = [kind(Setup(store, store.project.top if project else None)) for kind in kinds]
    anywhere = _in_every_place(store, record)
    named = [installer for installer in anywhere if type(installer) in kinds]
    candidates = named if everywhere else here
    chosen = (each for each in candidates if (names and not everywhere) or each.has_anything_to_remove())
    _, refused = _apply(chosen, record, wanted=False, dry_run=dry_run)
    if not dry_run:
        remaining = [installer for installer in anywhere if installer.has_anything_to_remove()]
        terminal.say(*_what_is_left(store, named, candidates, remaining))
        for folder in record.tidy({folder for each in remaining if (folder := each.project_folder)}):
            terminal.say(f"{folder} had an install and is gone. If it was moved, run `uninstall --project` there.")
    terminal.say(*_remaining_data(store))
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
    model = engine.model.name if engine.model else None
    try:
        with terminal.progress_bars() as progress:
            status = store.reindex(progress)
    except Refused as refusal:
        if not isinstance(refusal.__cause__, NoRuntime):
            raise
        status, model = store.index_status(), None
        status.unreadable.append(str(refusal))
    terminal.warn(*status.unreadable)
    if as_json:
        terminal.say_json({"entries": status.entries, "model": model, "warnings": status.unreadable})
    else:
        terminal.say(f"{count(status.entries, 'entry', 'entries')} indexed, for search by {model or 'keyword'}.")
