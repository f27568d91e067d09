"""A tool's arguments on the command line of `agent-memory call`."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.cli.terminal import read_stdin
from agent_memory_blocks.tools.calls import parse_json_arguments


def parse_call_arguments(words: Sequence[str]) -> object:
    """Parse one JSON object, or words of the form `name=value`. Raises BadArguments.

    A name that is repeated gives a list, and the value `-` is read from standard input.
    Windows PowerShell 5.1 drops the double quotes from a program's arguments, so JSON does not get through it.
    """
    pairs = [word.partition("=") for word in words]
    stray = next((name + sign + value for name, sign, value in pairs if not (sign and name.isidentifier())), None)
    if stray is None:
        values: dict[str, list[str]] = {}
        for name, _, value in pairs:
            values.setdefault(name, []).append(read_stdin() if value == "-" else value)
        return {name: given if len(given) > 1 else given[0] for name, given in values.items()}
    if len(words) > 1:
        raise BadArguments(f"{quoted(stray, 60)} has no name. Write name='value', with single quotes around the value.")
    try:
        return parse_json_arguments(stray)
    except BadArguments as error:
        raise BadArguments(f"{error} Or write each argument as name='value'.") from None
