"""`sync` and its subcommands."""

from __future__ import annotations

import functools
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Annotated

import typer

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import all_copies
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.terminal import AsJson, DryRun
from agent_memory_blocks.hub.connection import Connection
from agent_memory_blocks.operations.sync import SyncReport, read_sync_log, read_sync_status, run_sync, set_up_sync
from agent_memory_blocks.sync.run import Syncer

app = typer.Typer(invoke_without_command=True)
AllowDeletes = Annotated[bool, typer.Option("--allow-deletes", help="Go on although most files were deleted.")]


def _flag(context: typer.Context, name: str) -> bool:
    """Whether a flag was given, either before the subcommand or after it."""
    return any(level and level.params.get(name) for level in (context, context.parent))


def run_and_report(context: typer.Context, work: Callable[..., SyncReport], *, quiet: bool = False) -> None:
    """Run a sync with the command's flags and a progress bar, and print its report."""
    with terminal.progress_bars() as progress:
        report = work(
            dry_run=_flag(context, "dry_run"), allow_deletes=_flag(context, "allow_deletes"), progress=progress
        )
    if _flag(context, "as_json"):
        terminal.say_result_json(report)
        return
    if not (quiet and report.is_empty):
        terminal.say(report.summary())
    terminal.warn(*report.warnings)


@app.callback()
def sync(
    context: typer.Context,
    watch: Annotated[bool, typer.Option("--watch", help="Keep syncing until interrupted.")] = False,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between syncs, with --watch.")] = 30,
    quiet: Annotated[bool, typer.Option("--quiet", help="Say nothing when there was nothing to do.")] = False,
    allow_deletes: AllowDeletes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Merge this machine's memory with the git remote's, and with each hub's, both ways."""
    if context.invoked_subcommand:
        return
    store = terminal.open_store(context)
    both_ways = functools.partial(run_sync, store, "both", is_unattended=quiet or watch)
    if not watch:
        run_and_report(context, both_ways, quiet=quiet)
        return
    hubs = [Connection.of(copy).url for copy in all_copies(store.paths, store.project)]
    remotes = hubs if hubs and not store.settings.sync.url else [Syncer(store).url, *hubs]
    terminal.warn(f"Syncing with {', '.join(dict.fromkeys(remotes))} every {interval:g} s. Ctrl-C stops.")
    last_error = ""
    while True:
        try:
            run_and_report(context, both_ways, quiet=True)
            last_error = ""
        except Refused as refusal:
            if str(refusal) != last_error:  # an error that persists is printed only once
                terminal.warn(str(refusal))
            last_error = str(refusal)
        sys.stdout.flush()
        time.sleep(interval)


@app.command()
def init(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="A private git repository: an empty one, or that of your other machine")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Set up sync with a remote, and sync once. What either side has is kept."""
    run_and_report(context, functools.partial(set_up_sync, terminal.open_store(context), url))


@app.command()
def push(
    context: typer.Context, allow_deletes: AllowDeletes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Send this machine's changes. A file that changed on both sides is merged first."""
    run_and_report(context, functools.partial(run_sync, terminal.open_store(context), "push"))


@app.command()
def pull(
    context: typer.Context, allow_deletes: AllowDeletes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Merge in the remote's changes, and send nothing."""
    run_and_report(context, functools.partial(run_sync, terminal.open_store(context), "pull"))


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the last sync, what is waiting, and recent conflicts, without asking the remote."""
    sync_status = read_sync_status(terminal.open_store(context))
    if as_json:
        terminal.say_result_json(sync_status)
    else:
        terminal.say(sync_status.summary())


@app.command()
def log(context: typer.Context, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False) -> None:
    """List the remote's commits as of the last sync, newest first."""
    commits = read_sync_log(terminal.open_store(context), limit)
    if as_json:
        terminal.say_json({"commits": commits})
    else:
        terminal.say(*(f"{each['commit'][:10]} {dates.minute(each['time'])} {each['subject']}" for each in commits))


@app.command()
def restore(context: typer.Context, commit: str, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Put blocks and notes back as they were in a commit, and bring back its journal entries."""
    dry_run = _flag(context, "dry_run")
    changed = Syncer(terminal.open_store(context)).restore(commit, dry_run=dry_run)
    if as_json:
        terminal.say_json({"dryRun": dry_run, "files": changed})
    elif changed:
        terminal.say(
            f"{'Would restore' if dry_run else 'Restored'} {count(len(changed), 'file')}: {join_first_few(changed)}."
        )
        if not dry_run:
            terminal.say("The next sync sends that to the other machines. `undo` takes it back.")
    else:
        terminal.say("Everything is as it was then.")


@app.command()
def schedule(context: typer.Context, minutes: Annotated[int, typer.Option(min=1, max=59)] = 15) -> None:
    """Print a line for cron, or on Windows for Task Scheduler, that syncs at intervals."""
    command = our_command("--home", str(terminal.open_store(context).paths.home), "sync", "--quiet")
    if sys.platform == "win32":
        task = ["schtasks", "/Create", "/TN", "agent-memory", "/SC", "MINUTE", "/MO", str(minutes), "/TR"]
        terminal.say(subprocess.list2cmdline([*task, subprocess.list2cmdline(command)]))
        return
    # cron does not have the shell's environment, so the variables that move the state and the cache are passed on.
    variables = [f"{name}={os.environ[name]}" for name in ("XDG_STATE_HOME", "XDG_CACHE_HOME") if name in os.environ]
    if variables:
        command = ["env", *variables, *command]
    # cron reads an unescaped % as a newline.
    terminal.say(f"*/{minutes} * * * * " + shlex.join(command).replace("%", r"\%"))
