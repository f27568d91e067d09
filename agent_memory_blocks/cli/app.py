"""The command tree, and the one place where an error becomes a message and an exit code."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks import __version__
from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.paths import APP, Paths
from agent_memory_blocks.cli import agents, edit, history, setup, terminal, tool_commands, upkeep

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


def _print_version(asked: bool) -> None:
    if asked:
        terminal.say(f"{APP} {__version__}")
        raise typer.Exit


@app.callback()
def _options(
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


tool_commands.add_to(app)
app.command()(edit.edit)
_command: Callable[..., None]
for _command in (history.history, history.diff, history.revert, upkeep.lint, upkeep.purge):
    app.command(rich_help_panel="History and upkeep")(_command)
_for_agents = functools.partial(app.command, rich_help_panel="For scripts and agents")
_for_agents()(agents.call)
_for_agents("context")(agents.print_context)
_for_agents()(agents.mcp)
for _command in (setup.install, setup.uninstall, setup.doctor, setup.reindex):
    app.command(rich_help_panel="Set-up")(_command)
app.command(hidden=True)(agents.opencode_bridge)


def run(arguments: list[str]) -> None:
    try:
        # Windows would otherwise expand `*`, `~` and `%NAME%` in the user's text.
        app([terminal.shielded(each) for each in arguments], prog_name=APP, windows_expand_args=False)
    except Exception as error:  # no traceback reaches a user
        message = faults.report(Paths().faults, "command line", error)
        terminal.warn(message if "call" in arguments else tool_commands.in_command_words(message))
        sys.exit(2 if isinstance(error, BadArguments) else 1)
