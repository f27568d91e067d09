"""The commands that scripts and agent hosts run."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from agent_memory_blocks.base.garbage import resume_collection
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.call_arguments import parse_call_arguments
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.calls import parse_json_arguments


def call(
    context: typer.Context,
    tool: Annotated[str, typer.Argument(help="Such as memoryRemember", autocompletion=lambda: list(registry.TOOLS))],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(help="name=value, repeated for a list; or one JSON object. Default: JSON on standard input"),
    ] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Run a tool by name, and print what a model would read."""
    if arguments and arguments != ["-"]:
        parsed = parse_call_arguments(arguments)
    else:
        # Do not wait for input from a terminal, or for a tool that does not exist.
        skip_input = tool not in registry.TOOLS or (sys.stdin and sys.stdin.isatty())
        parsed = parse_json_arguments("" if skip_input else terminal.read_stdin())
    store = terminal.open_store(context, remote=True)
    result = open_service().call(store, tool, parsed)
    if as_json:
        terminal.say_result_json(result)
    else:
        terminal.say(str(result))


def print_context(context: typer.Context) -> None:
    """Print the standing context for this folder: the rules and blocks that an agent is given."""
    if text := open_service().standing_context(terminal.open_store(context, remote=True)):
        terminal.say(text)


def hook(context: typer.Context, host: Annotated[str, typer.Argument(help=", ".join([*HOST_NAMES, "git"]))]) -> None:
    """Take a host's event on standard input, and print what the agent should be told. Installed hooks run this."""
    # `__main__` runs the usual forms of this command itself, before typer is imported.
    from agent_memory_blocks.cli.hook import run_hook

    root_options = context.find_root().params
    flags = {"--home": root_options["home"], "-C": root_options["directory"]}
    run_hook(host, {flag: str(value) for flag, value in flags.items() if value})


def mcp(
    context: typer.Context,
    hooked: Annotated[
        str | None, typer.Option(metavar="HOST", help="This host has the hooks installed, so serve only the tools.")
    ] = None,
    via: Annotated[str, typer.Option(hidden=True)] = "",
) -> None:
    """Serve the tools over MCP, on standard input and output."""
    from agent_memory_blocks.servers.mcp import serve  # other commands do not need it

    root_options = context.find_root().params
    host = get_host(hooked) if hooked in HOST_NAMES else None
    if host and not root_options["directory"]:
        root_options["directory"] = host.mcp_folder() or None
    store = terminal.open_store(context, mode="agent", remote=True)
    if host and host.has_installer and host.is_overruled(via, store.project.top):
        serve(open_service(), store, "nothing")  # another install already serves this host
        return
    resume_collection()
    service = open_service()
    with service.answering_hooks(store):
        serve(service, store, "tools" if hooked else "everything")


# The OpenCode plugin runs this command. It has no docstring, which keeps it out of the help.
def opencode_bridge(context: typer.Context) -> None:
    from agent_memory_blocks.servers.opencode import serve

    serve(terminal.open_store(context, mode="agent", remote=True))
