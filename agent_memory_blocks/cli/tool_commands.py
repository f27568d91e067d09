"""A command for each tool, derived from its declaration: required fields are arguments, the rest options."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import typer
from pydantic.fields import FieldInfo

from agent_memory_blocks.cli import terminal
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.tools import blocks, journal, registry
from agent_memory_blocks.tools.declaration import Result, Tool

ALL = registry.TOOLS.values()
_GROUP_HELP = {
    "journal": "Write, read and search the journal.",
    "session": "What agents did, and where they stopped.",
    "commit": "The conversations behind commits.",
}
_FROM_STDIN = ("value", "text", "body", "fact")


def in_command_words(message: str) -> str:
    """Messages name tools, for models. People get the commands."""
    tools = registry.TOOLS
    message = re.sub(r" It takes: .*", "", message)
    return re.sub(rf"\b(?:{'|'.join(tools)})\b", lambda name: f"`agent-memory {tools[name[0]].command}`", message)


def _plain_type(annotation: Any) -> Any:
    """The type as typer understands it: a choice, a number, a flag or text."""
    if typing.get_origin(annotation) is typing.Literal or annotation in (int, bool):
        return annotation
    parts = [_plain_type(part) for part in typing.get_args(annotation)]
    return next((part for part in parts if part is not str), str)


def _parameter(tool: type[Tool], name: str, field: FieldInfo) -> inspect.Parameter:
    described = field.description or ""
    if field.is_required() and name in _FROM_STDIN:
        described = f"{described}. Give - to read standard input".removeprefix(". ")
    kind: Any
    complete = terminal.complete_label if name == "label" else None
    if field.is_required() or name == tool.positional:
        kind = typer.Argument(help=in_command_words(described), show_default=False, autocompletion=complete)
    else:
        kind = typer.Option("--" + name.replace("_", "-"), help=in_command_words(described), autocompletion=complete)
    default = inspect.Parameter.empty if field.is_required() else field.default
    annotation = Annotated[_plain_type(field.annotation), kind]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _size(block: blocks.BlockInfo) -> str:
    return f"{block.chars:,}/{block.limit:,}" + (" read-only" if block.read_only else "")


def _show(result: Result) -> None:
    if isinstance(result, blocks.BlockList):
        rows = [(block.scope, block.label, _size(block), block.description) for block in result.blocks]
        terminal.say_table(("Scope", "Label", "Size", "Description"), rows)
    elif isinstance(result, blocks.Recap):
        rows = [(block.scope, block.label, _size(block), block.preview) for block in result.blocks]
        terminal.say_table(("Scope", "Label", "Size", "Begins"), rows)
    elif type(result) is blocks.BlockContent:
        terminal.say(result.value)
    elif isinstance(result, journal.EntryContent):
        terminal.say(result.heading, result.about, "", result.body)
    else:
        terminal.say(result.summary())
    terminal.warn(*map(in_command_words, result.warnings))


def _command(tool: type[Tool]) -> Callable[..., None]:
    def command(context: typer.Context, as_json: bool, **given: Any) -> None:
        piped = {name: terminal.read_stdin() for name in _FROM_STDIN if given.get(name) == "-"}
        typed = {name: terminal.unshielded(value) for name, value in given.items()}
        result = open_service().run(terminal.open_store(context, remote=True), tool, typed | piped)
        if as_json:
            terminal.say_result_json(result)
        else:
            _show(result)

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter("context", keyword, annotation=typer.Context),
        *(_parameter(tool, name, field) for name, field in tool.model_fields.items()),
        inspect.Parameter("as_json", keyword, default=False, annotation=terminal.AsJson),
    ]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def named_by(arguments: Sequence[str]) -> type[Tool] | None:
    spelled = ((tool, tool.command.split()) for tool in ALL)
    return next((tool for tool, words in spelled if words == list(arguments[: len(words)])), None)


def add_to(app: typer.Typer, tools: Iterable[type[Tool]]) -> None:
    groups: dict[str, typer.Typer] = {}
    for tool in tools:
        group, _, name = tool.command.rpartition(" ")
        if group and group not in groups:
            groups[group] = typer.Typer(help=_GROUP_HELP.get(group), no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        groups.get(group, app).command(name, help=in_command_words(tool.tool_description()))(_command(tool))
