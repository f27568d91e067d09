"""`sync` and its subcommands."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.base.text import count, some
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.terminal import AsJson, DryRun

if TYPE_CHECKING:
    from agent_memory_blocks.sync.round import Options, Outcome
    from agent_memory_blocks.sync.run import Syncer

app = typer.Typer(invoke_without_command=True)
AllowDeletes = Annotated[bool, typer.Option("--allow-deletes", help="Go on although most files were deleted.")]


def _syncer(context: typer.Context) -> Syncer:
    from agent_memory_blocks.sync.run import Syncer  # other commands do not pay for it

    return Syncer(terminal.open_store(context))


def _run(context: typer.Context, work: Callable[[Options], Outcome], *, quiet: bool = False, **chosen: bool) -> None:
    """A flag counts before the subcommand as well as after it."""
    from agent_memory_blocks.sync.round import Options

    def flag(name: str) -> bool:
        return any(each and each.params.get(name) for each in (context, context.parent))

    with terminal.progress_bars() as progress:
        options = Options(dry_run=flag("dry_run"), allow_deletes=flag("allow_deletes"), progress=progress)
        outcome = work(options._replace(receive=chosen.get("receive", True), send=chosen.get("send", True)))
    if flag("as_json"):
        terminal.say_json({"dryRun": options.dry_run, **vars(outcome)})
        return
    verbs = ("Would receive", "Would send") if options.dry_run else ("Received", "Sent")
    moved = zip(verbs, (outcome.received, outcome.sent), strict=True)
    lines = [f"{verb} {count(len(paths), 'file')}: {some(paths, 5)}." for verb, paths in moved if paths]
    lines += [f"Deletions among them: {some(outcome.deleted, 10)}."] * bool(outcome.deleted)
    lines += [f"{count(outcome.purges, 'purge')} came from another machine."] * bool(outcome.purges)
    terminal.say(*(lines or ["Up to date."] * (not quiet)), *outcome.conflicts)
    terminal.warn(*outcome.warnings)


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
    """Merge this machine's memory with the remote's, both ways."""
    if context.invoked_subcommand:
        return
    syncer, said = _syncer(context), ""
    if not watch:
        _run(context, syncer.sync, quiet=quiet)
        return
    terminal.warn(f"Syncing with {syncer.url} every {interval:g} s. Ctrl-C stops.")
    while True:
        try:
            _run(context, syncer.sync, quiet=True)
            said = ""
        except Refused as refusal:
            terminal.warn(*[str(refusal)] * (said != str(refusal)))
            said = str(refusal)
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
    _run(context, lambda options: _syncer(context).set_up(url, options))


@app.command()
def push(
    context: typer.Context, allow_deletes: AllowDeletes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Send this machine's changes. A file that changed on both sides is merged first."""
    _run(context, _syncer(context).sync, receive=False)


@app.command()
def pull(
    context: typer.Context, allow_deletes: AllowDeletes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Merge in the remote's changes, and send nothing."""
    _run(context, _syncer(context).sync, send=False)


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the last sync, what is waiting, and recent conflicts, without asking the remote."""
    found = _syncer(context).status()
    if as_json:
        terminal.say_json(found)
        return
    since = f", since {found['waitingSince']}{' (over a day)' * found['isOld']}" if found["waiting"] else ""
    terminal.say(f"Remote: {found['url']}", f"Last sync: {found['lastSync'] or 'never'}")
    terminal.say(f"Waiting to go out: {count(found['waiting'], 'change')}{since}")
    terminal.say(*(f"Last error: {error}" for error in filter(None, [found["error"]])), *found["conflicts"])
    terminal.say(*(f"Left out: {root}, as {why}." for root, why in found["leftOut"].items()))


@app.command()
def log(context: typer.Context, limit: Annotated[int, typer.Option(min=1)] = 20, as_json: AsJson = False) -> None:
    """List the remote's commits as of the last sync, newest first."""
    commits = _syncer(context).log(limit)
    if as_json:
        terminal.say_json(
            {"commits": [dict(zip(("commit", "time", "subject"), each, strict=True)) for each in commits]}
        )
    else:
        terminal.say(*(f"{commit[:10]} {when} {subject}" for commit, when, subject in commits))


@app.command()
def restore(context: typer.Context, commit: str, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Put blocks and notes back as they were in a commit, and bring back its journal entries."""
    dry_run = dry_run or bool(context.parent and context.parent.params["dry_run"])
    changed = _syncer(context).restore(commit, dry_run=dry_run)
    if as_json:
        terminal.say_json({"dryRun": dry_run, "files": changed})
    elif changed:
        terminal.say(f"{'Would restore' if dry_run else 'Restored'} {count(len(changed), 'file')}: {some(changed)}.")
        terminal.say(*["The next sync sends that to the other machines. `undo` takes it back."] * (not dry_run))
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
    moved = [f"{name}={os.environ[name]}" for name in ("XDG_STATE_HOME", "XDG_CACHE_HOME") if name in os.environ]
    terminal.say(f"*/{minutes} * * * * " + shlex.join(["env"] * bool(moved) + moved + command).replace("%", r"\%"))
