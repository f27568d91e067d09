"""`purge`: show where something is, ask, and remove it for good."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import count, some
from agent_memory_blocks.cli import terminal


def purge(
    context: typer.Context,
    text: Annotated[
        str | None, typer.Argument(help="Give - to read it from standard input", show_default=False)
    ] = None,
    entry_id: Annotated[str | None, typer.Option("--id", help="A journal entry, in place of a text.")] = None,
    session: Annotated[str | None, typer.Option(help="A captured session, in place of a text.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show where it is.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Remove a text, a journal entry or a session for good, from files, history and index. It asks first."""
    from agent_memory_blocks.upkeep.purge import (
        EntryPurge,
        Purge,
        SessionPurge,
        TextPurge,
        carry_out,
        unsearched,
    )  # loaded on use

    if [text, entry_id, session].count(None) != 2:
        raise BadArguments("Give a text, or --id with the id of a journal entry, or --session with that of a session.")
    store = terminal.open_store(context)
    wanted = terminal.read_stdin() if text == "-" else str(terminal.unshielded(text))
    if entry_id is None and store.journal.has(wanted):
        entry_id = wanted
    job: Purge
    if session is not None:
        job = SessionPurge(store, session)
    else:
        job = TextPurge(store, wanted) if entry_id is None else EntryPurge(store, entry_id)
    found = list(job.findings())
    (terminal.warn if as_json else terminal.say)(*(f"{finding.place}: {finding.detail}" for finding in found))
    if isinstance(job, TextPurge) and (moved := unsearched(store)):
        terminal.warn(f"Not searched, as moved or deleted: {some(moved)}. If one was moved, run the purge there too.")
    if found and not dry_run:
        if not yes:
            print("Remove it for good? This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise Refused("Nothing was removed. Answer y, or give --yes.")
        found = carry_out(store, job)
    elif not dry_run:
        store.engine.scrub(store.index_sources())  # the text may have been taken out of the files by hand
    if store.settings.sync.url and not dry_run and (found or yes):
        from agent_memory_blocks.sync.run import Syncer

        terminal.warn(Syncer(store).announce(job))
    places = [finding.place for finding in found if finding.remove]
    left = [finding.place for finding in found if not finding.remove]
    if as_json:
        terminal.say_json({"dryRun": dry_run, "places": places, "left": left})
    elif not found:
        terminal.say("It is not stored anywhere.")
    elif not dry_run:
        terminal.say(
            f"Removed from {count(len(places), 'place')} and from the index.",
            "Backups, git history and your agents' own transcripts may still have it. If it is a secret, replace it.",
        )
    if left and not dry_run:
        raise Refused(f"It is still in: {', '.join(left)}.")
