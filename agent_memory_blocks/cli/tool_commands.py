"""A command for each tool, derived from its declaration: required fields are arguments, the rest options."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.tool_runs import plain_type, positional_fields, print_result, with_command_names
from agent_memory_blocks.service.connect import open_service

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from agent_memory_blocks.tools.declaration import Tool

_GROUP_HELP = {
    "journal": "Write, read and search the journal.",
    "session": "What agents did, and where they stopped.",
    "commit": "The conversations behind commits.",
}
# For these fields, the value `-` means to read standard input.
_STDIN_FIELDS = ("value", "text", "body", "fact")


def _parameter(tool: type[Tool], name: str, field: FieldInfo) -> inspect.Parameter:
    """The typer argument or option for one of a tool's fields."""
    help_text = field.description or ""
    if field.is_required() and name in _STDIN_FIELDS:
        help_text = f"{help_text}. Give - to read standard input".removeprefix(". ")
    typer_info: Any
    complete = terminal.complete_label if name == "label" else None
    if name in positional_fields(tool):
        typer_info = typer.Argument(help=with_command_names(help_text), show_default=False, autocompletion=complete)
    else:
        option = name.replace("_", "-")
        flags = f"--{option}/--no-{option}" if field.default is True else f"--{option}"
        typer_info = typer.Option(flags, help=with_command_names(help_text), autocompletion=complete)
    default = inspect.Parameter.empty if field.is_required() else field.default
    is_repeatable = "list[" in str(field.annotation) and isinstance(typer_info, typer.models.OptionInfo)
    annotation = Annotated[list[str] if is_repeatable else plain_type(field.annotation), typer_info]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _make_command(tool: type[Tool]) -> Callable[..., None]:
    """Build the function that runs a tool, with a signature from which typer derives the arguments and options."""

    def command(context: typer.Context, as_json: bool, **given: Any) -> None:
        given = {name: ", ".join(value) if isinstance(value, list) else value for name, value in given.items()}
        piped = {name: terminal.read_stdin() for name in _STDIN_FIELDS if given.get(name) == "-"}
        typed = {name: terminal.unescape_argument(value) for name, value in given.items()}
        result = open_service().run(terminal.open_store(context, remote=True), tool, typed | piped)
        if as_json:
            terminal.say_result_json(result)
        else:
            print_result(tool.command, result)

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter("context", keyword, annotation=typer.Context),
        *(_parameter(tool, name, field) for name, field in tool.model_fields.items()),
        inspect.Parameter("as_json", keyword, default=False, annotation=terminal.AsJson),
    ]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def add_to(app: typer.Typer, tools: Iterable[type[Tool]]) -> None:
    """Add a command for each tool. A name of two words, such as `journal write`, becomes a subcommand of a group."""
    groups: dict[str, typer.Typer] = {}
    for tool in tools:
        group, _, name = tool.command.rpartition(" ")
        if group and group not in groups:
            groups[group] = typer.Typer(help=_GROUP_HELP.get(group), no_args_is_help=True)
            app.add_typer(groups[group], name=group)
        groups.get(group, app).command(name, help=with_command_names(tool.tool_description()))(_make_command(tool))
