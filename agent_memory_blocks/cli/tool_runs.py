"""Find and run the tool of a command, and print its result. This does not import typer."""

from __future__ import annotations

import contextlib
import re
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.cli import output
from agent_memory_blocks.cli.names import COMMANDS, GROUPS
from agent_memory_blocks.service import opening
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.store import Mode, Store
from agent_memory_blocks.tools.calls import without_usage
from agent_memory_blocks.tools.registry import TOOLS, settings_warnings

if TYPE_CHECKING:
    from agent_memory_blocks.tools.blocks import BlockInfo
    from agent_memory_blocks.tools.declaration import Tool


def open_store(directory: Path | None, home: Path | None, *, mode: Mode = "command", quiet: bool = False) -> Store:
    """Open the store for a command. `quiet` leaves out the warnings about the settings."""
    store = opening.open_store(directory, home, mode=mode).acting_as(Origin("cli"))
    if not quiet:
        output.warn(*map(str, settings_warnings(store)))
    return store


def with_command_names(message: str) -> str:
    """Reword a message for the command line: tool names become commands, and the list of arguments is dropped."""
    message = without_usage(message)
    message = re.sub(r"`(replaces|supersedes)`", r"`--\1`", message)
    return re.sub(rf"\b(?:{'|'.join(TOOLS)})\b", lambda name: f"`agent-memory {TOOLS[name[0]].command}`", message)


def plain_type(annotation: Any) -> Any:
    """The type as typer understands it: a choice, a number, a flag or text."""
    if typing.get_origin(annotation) is typing.Literal or annotation in (int, bool):
        return annotation
    parts = [plain_type(part) for part in typing.get_args(annotation)]
    return next((part for part in parts if part is not str), str)


def tool_for_arguments(arguments: Sequence[str]) -> type[Tool] | None:
    """The tool whose command the arguments start with, if any."""
    if not arguments or arguments[0] in COMMANDS or arguments[0] in GROUPS or arguments[0].startswith("-"):
        return None
    # Each tool that is tried has to be imported, so those with the first word in their name go first.
    names = sorted(TOOLS, key=lambda name: arguments[0] not in name.lower())
    commands = ((TOOLS[name], TOOLS[name].command.split()) for name in names)
    return next((tool for tool, words in commands if words == list(arguments[: len(words)])), None)


def _size(block: BlockInfo) -> str:
    return f"{block.chars:,}/{block.limit:,}" + (" read-only" if block.read_only else "")


def print_result(command: str, result: Any) -> None:
    """Print a result for a person: lists of blocks as tables, and stored text without the fence that a model gets."""
    if command == "list":
        rows = [(block.scope, block.label, _size(block), block.description) for block in result.blocks]
        output.say_table(("Scope", "Label", "Size", "Description"), rows)
    elif command == "recap":
        rows = [(block.scope, block.label, _size(block), block.preview) for block in result.blocks]
        output.say_table(("Scope", "Label", "Size", "Begins"), rows)
    elif command == "get":
        output.say(result.value)
    elif command == "journal read":
        output.say(result.heading, result.about, "", result.body)
    elif getattr(result, "outdated", None):
        *lines, advice = result.summary().split("\n")
        output.say(*lines, advice if advice.startswith("- ") else with_command_names(advice))
    else:
        output.say(result.summary())
    output.warn(*map(with_command_names, result.warnings))


def positional_fields(tool: type[Tool]) -> list[str]:
    return [name for name, field in tool.model_fields.items() if field.is_required() or name == tool.positional]


def plain_arguments(tool: type[Tool], arguments: Sequence[str]) -> dict[str, str] | None:
    """The tool's arguments, if its command is followed by just the texts that it takes. Anything else needs typer."""
    words = arguments[len(tool.command.split()) :]
    fields = tool.model_fields
    given = dict(zip(positional_fields(tool), words, strict=False))
    is_complete = len(given) == len(words) and all(name in given for name in fields if fields[name].is_required())
    are_texts = all(plain_type(fields[name].annotation) is str and word[:1] != "-" for name, word in given.items())
    return given if is_complete and are_texts else None


def run_plainly(tool: type[Tool], arguments: Mapping[str, str]) -> None:
    with contextlib.closing(open_store(None, None)) as store:
        print_result(tool.command, open_service().run(store, tool, arguments))
