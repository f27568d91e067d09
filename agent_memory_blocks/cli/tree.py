"""The tree of commands."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.cli import terminal, tool_commands, tool_runs
from agent_memory_blocks.cli.names import COMMANDS, GROUPS
from agent_memory_blocks.tools.registry import TOOLS


def _print_version(requested: bool) -> None:
    if requested:
        terminal.say(f"{APP} {__version__}")
        raise typer.Exit


def _global_options(
    directory: Annotated[
        Path | None, typer.Option("--directory", "-C", help="Work on the project of this folder.")
    ] = None,
    home: Annotated[
        Path | None, typer.Option(help="The store. Default: $AGENT_MEMORY_HOME, else ~/.config/opencode.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Memory for coding agents: blocks that are always in the prompt, and a journal searched by meaning."""


def _load(place: str) -> Any:
    module, _, name = place.partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), name)


def _from_command_on(arguments: Sequence[str]) -> Sequence[str]:
    """The arguments without the global options that have a value."""
    while arguments and arguments[0] in ("-C", "--directory", "--home"):
        arguments = arguments[2:]
    return arguments


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """Build the command tree. If the arguments name a command, only that command is imported and built.

    Building every command takes longer than running most of them.
    """
    arguments = _from_command_on(arguments)
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        add_completion=not arguments or arguments[0].startswith("-"),
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    if tool := tool_runs.tool_for_arguments(arguments):
        tool_commands.add_to(app, [tool])
        return app
    requested = next((name for name in arguments[:1] if name in COMMANDS or name in GROUPS), None)
    for name, panel in GROUPS.items():
        if requested in (None, name):
            app.add_typer(_load(f"{name}.app"), name=name, rich_help_panel=panel)
    if requested is None:
        tool_commands.add_to(app, TOOLS.values())
    for name, (place, panel) in COMMANDS.items():
        if requested in (None, name):
            command = _load(place)
            app.command(name, rich_help_panel=panel, hidden=not command.__doc__)(command)
    return app
