"""`purge`: show where something is, ask, and remove it for good."""

from __future__ import annotations

from typing import Annotated

import typer

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.cli import terminal


def _confirm() -> None:
    terminal.confirm("Remove it for good? This cannot be undone.", "Nothing was removed.")


def purge(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Give - to read it from standard input", show_default=False)
    ] = None,
    entry_id: Annotated[str | None, typer.Option("--id", help="A journal entry, in place of a text.")] = None,
    session: Annotated[str | None, typer.Option(help="A captured session, in place of a text.")] = None,
    yes: terminal.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show where it is.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Remove a text, a journal entry or a session for good, from files, history and index. It asks first."""
    from agent_memory_blocks.operations.purge import PurgeReport, purge_from_store  # other commands do not need it

    if [text, entry_id, session].count(None) != 2:
        raise BadArguments("Give a text, or --id with the id of a journal entry, or --session with a session's id.")
    already_shown: list[str] = []

    def show(preview: PurgeReport) -> None:
        # With --json, standard output must hold nothing but the JSON.
        print_lines = terminal.warn if as_json else terminal.say
        print_lines(*(f"{finding.place}: {finding.detail}" for finding in preview.findings))
        terminal.warn(*preview.warnings)
        already_shown.extend(preview.warnings)

    store = terminal.open_store(context)
    if text is not None:
        text = terminal.read_stdin() if text == "-" else str(terminal.unescape_argument(text))
    report = purge_from_store(
        store, text, entry_id, session, dry_run=dry_run, on_preview=show, confirm=None if yes else _confirm
    )
    if as_json:
        terminal.say_result_json(report)
    elif not (dry_run and report.findings):
        terminal.say(report.summary())
    terminal.warn(*(warning for warning in report.warnings if warning not in already_shown))
    if report.left and not dry_run:
        raise typer.Exit(1)
