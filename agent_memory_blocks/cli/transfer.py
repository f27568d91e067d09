"""`init`, `import` and `export`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks.cli import terminal
from agent_memory_blocks.records.block import Scope


def init(
    context: typer.Context,
    yes: terminal.Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what there is.")] = False,
    every_project: Annotated[bool, typer.Option("--all", help="Every project, not only this one.")] = False,
    no_files: Annotated[bool, typer.Option("--no-files", help="Leave instruction and memory files out.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Start with what you have: past conversations, commits, and instruction and memory files. It asks first."""
    from agent_memory_blocks.operations.first_day import InitReport, initialize  # other commands do not need it

    def approve(found: InitReport) -> None:
        # With --json, standard output must hold nothing but the JSON.
        (terminal.warn if as_json else terminal.say)(found.summary(), *found.warnings, "")
        if not yes and found.needs_consent:
            terminal.confirm("Bring this in?", "Nothing was changed.")

    try:
        with terminal.progress_bars() as progress:
            report = initialize(
                terminal.open_store(context),
                every_project=every_project,
                with_files=not no_files,
                dry_run=dry_run,
                approve=approve,
                progress=progress,
            )
    except KeyboardInterrupt:
        terminal.warn("Stopped. Whatever was brought in is kept. Run `agent-memory init` again for the rest.")
        raise
    terminal.say_result(report, as_json=as_json)


def import_(
    context: typer.Context,
    path: Annotated[
        Path, typer.Argument(help="A transcript, another tool's file or folder, or an archive from `export`")
    ],
    scope: Annotated[Scope | None, typer.Option(help="Default: as the format suggests")] = None,
    dry_run: terminal.DryRun = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Bring in past conversations, another tool's memories, or an archive. Nothing is overwritten, or added twice."""
    from agent_memory_blocks.operations.transfer import import_memories  # other commands do not need it

    with terminal.progress_bars() as progress:
        report = import_memories(terminal.open_store(context), path, scope, dry_run=dry_run, progress=progress)
    terminal.say_result(report, as_json=as_json)


def index_sessions(context: typer.Context) -> None:
    # Without a docstring it is hidden. An import starts it: see `transfer/indexing.py`.
    store = terminal.open_store(context, quiet=True)
    while os.read(sys.stdin.fileno(), 65_536):
        store.index_sessions()


def export(
    context: typer.Context,
    path: Annotated[Path | None, typer.Argument(help="Default: agent-memory-<date>.zip, or AGENTS.md")] = None,
    agents_md: Annotated[
        bool, typer.Option("--agents-md", help="Write the blocks into a markdown file instead.")
    ] = False,
    scope: Annotated[
        Scope | None, typer.Option(help="Which blocks go into the markdown file. Default: all your own")
    ] = None,
    no_sessions: Annotated[bool, typer.Option("--no-sessions", help="Leave captured sessions out.")] = False,
) -> None:
    """Write your memory to one archive that `import` restores, or the blocks to a section of AGENTS.md."""
    from agent_memory_blocks.operations.transfer import export_memories  # other commands do not need it

    report = export_memories(
        terminal.open_store(context), path, agents_md=agents_md, scope=scope, sessions=not no_sessions
    )
    terminal.say(report.summary())
    terminal.warn(*report.warnings)
