"""Run a command. This is the one place where an error becomes a message and an exit code."""

from __future__ import annotations

import os
import sys
import types

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.paths import APP, Paths
from agent_memory_blocks.cli import output, tool_runs

_INTERRUPTED = 130


def _skip_pydantic_plugins() -> None:
    """Even with plugins switched off, pydantic's loader imports `importlib.metadata`, which takes a Python start."""
    if os.environ.get("PYDANTIC_DISABLE_PLUGINS") == "1":
        loader = types.ModuleType("pydantic.plugin._loader")
        vars(loader)["get_plugins"] = tuple
        sys.modules.setdefault(loader.__name__, loader)


def _run_with_typer(arguments: list[str]) -> None:
    # Imported here, because typer takes a fifth of the time of a short command.
    from agent_memory_blocks.cli.terminal import escape_argument
    from agent_memory_blocks.cli.tree import build

    # Windows would otherwise expand `*`, `~` and `%NAME%` in the user's text.
    build(arguments)(list(map(escape_argument, arguments)), prog_name=APP, windows_expand_args=False)


def run(arguments: list[str]) -> None:
    """Run a command, and exit. An error is printed as a message, with exit code 2 for bad arguments and 1 otherwise."""
    _skip_pydantic_plugins()
    try:
        tool = tool_runs.tool_for_arguments(arguments)
        if tool and (given := tool_runs.plain_arguments(tool, arguments)) is not None:
            tool_runs.run_plainly(tool, given)
            sys.stdout.flush()
        else:
            _run_with_typer(arguments)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:  # no traceback reaches a user
        message = faults.report(Paths().faults, "command line", error)
        # `call` prints what a model would read, so its errors keep the tools' names.
        output.warn(message if "call" in arguments else tool_runs.with_command_names(message))
        sys.exit(2 if isinstance(error, BadArguments) else 1)
    sys.exit(0)
