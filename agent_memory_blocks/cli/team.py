"""`team` and its commands."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from agent_memory_blocks.cli import team_check, team_export, terminal
from agent_memory_blocks.operations.team import items, share, start

app = typer.Typer(help="Share memory with a team, through its repository.", no_args_is_help=True)

Item = Annotated[str, typer.Argument(metavar="ID_OR_TEXT", help="An id, or some of its words", show_default=False)]


def _text(argument: str) -> str:
    return str(terminal.unescape_argument(argument))


@app.command()
def init(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """Make the folder .agent-memory in this repository. Committing it is up to you."""
    terminal.say_result(start.start_team(terminal.open_store(context)), as_json=as_json)


@app.command("share")
def share_(
    context: typer.Context,
    item: Item,
    yes: terminal.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be shared.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Move one of your own facts, notes or entries to the team. In a terminal it shows the text and asks first."""

    def confirm(preview: share.Shared) -> None:
        terminal.say_result(preview, as_json=False)
        terminal.confirm("Share it?", "Nothing was shared.")

    asks = sys.stdin.isatty() and not (yes or as_json or dry_run)
    result = share.share(terminal.open_store(context), _text(item), dry_run=dry_run, confirm=confirm if asks else None)
    if asks:
        terminal.say(f"Shared as {result.id}.{result.how_shared}")
        terminal.warn(*result.warnings)
    else:
        terminal.say_result(result, as_json=as_json)


@app.command("list")
def list_(
    context: typer.Context,
    muted: Annotated[bool, typer.Option("--muted", help="Only what you have muted.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """List the team's facts, notes, rules and entries, with who added each and when."""
    result = items.list_team(terminal.open_store(context), only_muted=muted)
    if muted and not (result.items or as_json):
        terminal.say("You have muted nothing here.")
    else:
        terminal.say_result(result, as_json=as_json)


@app.command()
def mute(context: typer.Context, item: Item, as_json: terminal.AsJson = False) -> None:
    """Keep one of the team's items from your own agents. Nothing changes for anybody else."""
    terminal.say_result(items.mute(terminal.open_store(context), _text(item)), as_json=as_json)


@app.command()
def unmute(context: typer.Context, item: Item, as_json: terminal.AsJson = False) -> None:
    """Give a muted item to your agents again."""
    terminal.say_result(items.unmute(terminal.open_store(context), _text(item)), as_json=as_json)


app.command()(team_check.check)
app.command()(team_export.export)
