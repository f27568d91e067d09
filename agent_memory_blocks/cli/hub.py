"""`hub` and its commands for members. Those for the operator are in `hub_server.py` and `hub_accounts.py`."""

from __future__ import annotations

import dataclasses
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import typer

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import count, one_line, quoted
from agent_memory_blocks.cli import hub_accounts, hub_server, terminal
from agent_memory_blocks.cli.sync import AllowDeletes, run_and_report
from agent_memory_blocks.cli.terminal import AsJson, DryRun
from agent_memory_blocks.hub import messages
from agent_memory_blocks.hub.connection import TOKEN_VARIABLE, Connection
from agent_memory_blocks.hub.state import open_state
from agent_memory_blocks.hub.wording import hits_text
from agent_memory_blocks.operations.hub import folders, membership
from agent_memory_blocks.operations.hub.status import hub_status, require_copy
from agent_memory_blocks.operations.sync import run_sync
from agent_memory_blocks.store import Store

app = typer.Typer(help="Share memory across an organisation, through a server.", no_args_is_help=True)

_SEARCH_SECONDS = 15
_OPERATOR_PANEL = "For the operator"
_SHOWN_CHARS = 200


def _connect(context: typer.Context) -> tuple[Store, Connection]:
    store = terminal.open_store(context)
    return store, Connection.of(require_copy(store), store.settings.sync.timeout_seconds)


def _text(argument: str) -> str:
    text = terminal.read_stdin() if argument == "-" else str(terminal.unescape_argument(argument))
    if not text.strip():
        raise BadArguments("The text is empty. Give some words.")
    if len(text) > limits.QUERY_CHARS:
        raise BadArguments(f"Give a text of at most {limits.QUERY_CHARS:,} characters.")
    return text.encode(errors="replace").decode()


def _path(store: Store, argument: str) -> str:
    path_or_id = _text(argument)
    with open_state(require_copy(store)) as state:
        found = (path for path in state.rows() if Path(path).stem == path_or_id)
        return next(found, path_or_id[: limits.PATH_CHARS])


def _update_copy(store: Store) -> None:
    try:
        run_sync(store, "both", dry_run=False, allow_deletes=False, only_with=require_copy(store))
    except Refused as refusal:
        terminal.warn(f"The hub has done it, but this machine's sync was not complete. {refusal}")


@app.command()
def join(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The hub's address")],
    space: Annotated[str, typer.Option(help="The space that --scope team is to mean in this project.")],
    allow_http: Annotated[bool, typer.Option("--allow-http", help="Allow plain HTTP to another machine.")] = False,
    as_json: AsJson = False,
) -> None:
    """Use a space as this project's team memory. The token is taken from AGENT_MEMORY_HUB_TOKEN, and saved."""
    store, token = terminal.open_store(context), variable(TOKEN_VARIABLE)
    with terminal.progress_bars() as progress:
        joined = membership.join_hub(store, url, space, token, allow_http=allow_http, progress=progress)
    terminal.say_result(joined, as_json=as_json)


@app.command()
def leave(context: typer.Context, as_json: AsJson = False) -> None:
    """Stop using the space in this project. Texts that were not sent are kept."""
    terminal.say_result(membership.leave_hub(terminal.open_store(context)), as_json=as_json)


@app.command()
def status(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the space, your role, what is waiting, and recent conflicts and refusals, without asking the hub."""
    terminal.say_result(hub_status(require_copy(terminal.open_store(context))), as_json=as_json)


@app.command()
def sync(
    context: typer.Context,
    quiet: Annotated[bool, typer.Option("--quiet", help="Say nothing when there was nothing to do.")] = False,
    allow_deletes: AllowDeletes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Sync only with this project's space."""
    store = terminal.open_store(context)
    work = functools.partial(run_sync, store, "both", only_with=require_copy(store), is_unattended=quiet)
    run_and_report(context, work, quiet=quiet)


@app.command()
def search(
    context: typer.Context,
    query: str,
    space: Annotated[list[str] | None, typer.Option(help="Only in this space. May be repeated.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=limits.HUB_HITS)] = 10,
    as_json: AsJson = False,
) -> None:
    """Search all the spaces that you may read, on the hub."""
    wanted = messages.Search(query=_text(query), spaces=space or [], limit=limit)
    found = dataclasses.replace(_connect(context)[1], seconds=_SEARCH_SECONDS).ask("search", messages.Hits, wanted)
    terminal.say_model(found, hits_text(found), as_json=as_json)
    terminal.warn(*([] if as_json else found.warnings))


def _log_line(change: messages.LogEntry) -> str:
    words = [str(change.version), dates.minute(change.time), change.author, change.action, change.path, change.detail]
    text = f"\n  {quoted(change.text, _SHOWN_CHARS)}" if change.text else ""
    return one_line(" ".join(filter(None, words))) + text


@app.command()
def log(
    context: typer.Context,
    path: Annotated[str, typer.Option(help="Only the changes to the file with this path or id.")] = "",
    before: Annotated[int | None, typer.Option(min=1, help="Only versions below this one.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=limits.HUB_CHANGES)] = 20,
    as_json: AsJson = False,
) -> None:
    """List the space's changes with their versions, times and authors, newest first."""
    store, connection = _connect(context)
    found = connection.ask(
        connection.in_space("log"), messages.Log, path=path and _path(store, path), before=before, limit=limit
    )
    terminal.say_model(found, "\n".join(map(_log_line, found.changes)) or "No changes.", as_json=as_json)


@app.command()
def revert(
    context: typer.Context,
    version: Annotated[int, typer.Argument(min=1, max=messages.MAX_VERSION, help="From `hub log`")],
    as_json: AsJson = False,
) -> None:
    """Take one change back, for everybody. Later changes stay."""
    store, connection = _connect(context)
    change = connection.ask(connection.in_space("reverts"), messages.LogEntry, messages.Revert(version=version))
    _update_copy(store)
    terminal.say_model(change, _log_line(change), as_json=as_json)


@app.command()
def purge(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Give - to read it from standard input", show_default=False)
    ] = None,
    path: Annotated[str | None, typer.Option(help="A whole file, by its path or id, in place of a text.")] = None,
    yes: terminal.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show where it is.")] = False,
    as_json: AsJson = False,
) -> None:
    """For admins: remove a text or a file for good, from the space, its log, its index and every member's copy."""
    store, connection = _connect(context)
    wanted = messages.Purge(text=text and _text(text), path=path and _path(store, path), dry_run=True)
    found = connection.ask(connection.in_space("purges"), messages.Purged, wanted)
    places = f"{count(len(found.files), 'file')} and {count(found.versions, 'version')} in the log"
    summary = "\n".join([f"It is in {places}.", *(f"{one_line(path)}: {place}" for path, place in found.files.items())])
    if not dry_run:
        if not yes:
            terminal.warn(summary)
            terminal.confirm("Remove it for everybody, for good? This cannot be undone.", "Nothing was removed.")
        found = connection.ask(
            connection.in_space("purges"), messages.Purged, wanted.model_copy(update={"dry_run": False})
        )
        _update_copy(store)
        summary = (
            f"Removed from {places}. Each member's copy loses it at their next sync.\n"
            f"It is also kept out of later writes, until an admin runs `agent-memory hub revert {found.version}`.\n"
            + "".join(f"The rule {one_line(path)} no longer stops the same.\n" for path in found.rules)
            + "Backups, exports and members' own sessions may still have it. If it is a secret, replace it."
        )
    terminal.say_model(found, summary, as_json=as_json)


def _say_members(found: messages.Members, *, as_json: bool) -> None:
    terminal.say_model(found, "\n".join(f"{user}: {role}" for user, role in found.members.items()), as_json=as_json)


@app.command()
def members(context: typer.Context, as_json: AsJson = False) -> None:
    """For admins: list who has which role in the space."""
    connection = _connect(context)[1]
    _say_members(connection.ask(connection.in_space("members"), messages.Members), as_json=as_json)


@app.command()
def role(
    context: typer.Context, user: str, role: Literal["reader", "writer", "admin", "none"], as_json: AsJson = False
) -> None:
    """For admins: give one of the hub's users a role in the space, or take it away."""
    connection = _connect(context)[1]
    route = connection.in_space(f"members/{quote(user, safe='', errors='replace')}")
    given, method = (None, "DELETE") if role == "none" else (messages.Membership(role=role), "PUT")
    _say_members(connection.ask(route, messages.Members, given, method), as_json=as_json)


@app.command()
def export(context: typer.Context, folder: Path, as_json: AsJson = False) -> None:
    """Write the space's files to a new folder, in the format of .agent-memory."""
    terminal.say_result(folders.export_space(terminal.open_store(context), folder), as_json=as_json)


def _share_files(work: Callable[..., folders.SpaceImported], *, asks: bool, dry_run: bool, as_json: bool) -> None:
    if asks and sys.stdin.isatty() and not (dry_run or as_json) and (preview := work(dry_run=True)).added:
        terminal.say(preview.summary())
        terminal.confirm("Share them with everybody in the space?", "Nothing was shared.")
    terminal.say_result(result := work(dry_run=dry_run), as_json=as_json)
    if result.left_out:
        raise typer.Exit(1)


@app.command("import")
def import_(
    context: typer.Context, folder: Path, yes: terminal.Yes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Add a folder in the format of .agent-memory to the space. Exits with 1 if a file is left out."""
    work = functools.partial(folders.import_space, terminal.open_store(context), folder)
    _share_files(work, asks=not yes, dry_run=dry_run, as_json=as_json)


@app.command()
def resend(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Option("--from", help="Those kept for the space at an earlier address.")
    ] = None,
    yes: terminal.Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Share the texts that were kept when the hub refused or lost them. Exits with 1 if a file is left out."""
    work = functools.partial(folders.resend_kept, terminal.open_store(context), folder)
    _share_files(work, asks=not yes, dry_run=dry_run, as_json=as_json)


app.command(rich_help_panel=_OPERATOR_PANEL)(hub_server.serve)
app.command("try", rich_help_panel=_OPERATOR_PANEL)(hub_server.try_)
app.command(rich_help_panel=_OPERATOR_PANEL)(hub_server.reindex)
app.add_typer(hub_accounts.users, name="user", rich_help_panel=_OPERATOR_PANEL)
app.add_typer(hub_accounts.tokens, name="token", rich_help_panel=_OPERATOR_PANEL)
