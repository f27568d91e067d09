"""The command tree, and the one place where an error becomes a message and an exit code."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks import __version__
from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.paths import APP, Paths
from agent_memory_blocks.cli import terminal, tool_commands

_MACHINES_PANEL = "Other machines and tools"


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


def _other_commands() -> dict[str | None, dict[str, Callable[..., None]]]:
    """The commands besides the tools, `inbox`, `rule` and `sync`, by their panel in the help and then by name."""
    # Imported here, because a tool's command needs none of these modules.
    from agent_memory_blocks.cli import agents, edit, history, purge, reports, setup, transfer, web

    def by_name(*commands: Callable[..., None]) -> dict[str, Callable[..., None]]:
        # `print_context` becomes `context`, `import_` becomes `import`, and `opencode_bridge` gets a hyphen.
        return {command.__name__.removeprefix("print_").rstrip("_").replace("_", "-"): command for command in commands}

    return {
        None: by_name(edit.edit, web.view),
        "History": by_name(history.history, history.diff, history.revert, purge.purge),
        "Upkeep": by_name(reports.lint, reports.stale, reports.digest, reports.eval_),
        _MACHINES_PANEL: by_name(transfer.import_, transfer.export, transfer.index_sessions),
        "For scripts and agents": by_name(
            agents.call, agents.print_context, agents.mcp, web.serve, agents.hook, agents.opencode_bridge
        ),
        "Set-up": by_name(setup.install, transfer.init, setup.uninstall, setup.doctor, setup.reindex),
    }


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """Build the command tree. If the arguments start with a command's name, only that command is built.

    Building every command takes longer than running most of them.
    """
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        add_completion=not arguments or arguments[0].startswith("-"),
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    if tool := tool_commands.tool_for_arguments(arguments):
        tool_commands.add_to(app, [tool])
        return app
    panels = _other_commands()
    requested = next((name for commands in panels.values() for name in commands if [name] == arguments[:1]), None)
    if requested is None:
        from agent_memory_blocks.cli import inbox, rule, sync

        app.add_typer(inbox.app, name="inbox")
        app.add_typer(rule.app, name="rule")
        app.add_typer(sync.app, name="sync", rich_help_panel=_MACHINES_PANEL)
        if arguments[:1] in (["inbox"], ["rule"], ["sync"]):
            return app
        tool_commands.add_to(app, tool_commands.ALL)
    for panel, commands in panels.items():
        for name, command in commands.items():
            if requested in (None, name):
                app.command(name, rich_help_panel=panel, hidden=not command.__doc__)(command)
    return app


def run(arguments: list[str]) -> None:
    """Run a command. An error is printed as a message, with exit code 2 for bad arguments and 1 otherwise."""
    escaped = [terminal.escape_argument(argument) for argument in arguments]
    try:
        # Windows would otherwise expand `*`, `~` and `%NAME%` in the user's text.
        build(arguments)(escaped, prog_name=APP, windows_expand_args=False)
    except Exception as error:  # no traceback reaches a user
        message = faults.report(Paths().faults, "command line", error)
        # `call` prints what a model would read, so its errors keep the tools' names.
        terminal.warn(message if "call" in arguments else tool_commands.with_command_names(message))
        sys.exit(2 if isinstance(error, BadArguments) else 1)
