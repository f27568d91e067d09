"""`serve` and `view`."""

from __future__ import annotations

import os
import secrets
import sys
import threading
from typing import Annotated
from urllib.parse import quote

import typer

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.cli import terminal

# The viewer keeps to one port while it is free, so that bookmarks work in the next run.
_VIEWER_PORT = 7434

Port = Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free port.")]


def _run_server(
    context: typer.Context, host: str, port: int | None, allowed_hosts: list[str], *, opens_browser: bool
) -> None:
    import webbrowser  # these take a second to import

    from agent_memory_blocks.servers.http import app, serving

    store = terminal.open_store(context, mode="server")
    configured_token = os.environ.get("AGENT_MEMORY_TOKEN", "").strip()
    if not (configured_token.isascii() and configured_token.isprintable()):
        raise Refused("AGENT_MEMORY_TOKEN should be plain ASCII, since it travels in a header.")
    try:
        listener = serving.listen(host, _VIEWER_PORT if port is None else port)
    except Refused:
        if port is not None:
            raise
        listener = serving.listen(host, 0)
    token = configured_token or secrets.token_urlsafe(24)
    url = serving.url_of(host, listener)
    # The token goes in the fragment, which a browser never sends to a server.
    link = f"{url}/#token={quote(token, safe='')}"
    terminal.say(f"Serving {store.paths.home} at {url} until Ctrl-C.")
    if configured_token:
        terminal.say("The token is AGENT_MEMORY_TOKEN.")
    else:
        terminal.say(f"Token, for this run only: {token}", f"Viewer: {link}")
    if not serving.is_loopback(listener):
        terminal.warn(
            "Other machines can reach this, and it is not encrypted. Outside a trusted network, use a tunnel."
        )
    sys.stdout.flush()
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    app.run(store, listener, token, [host, *allowed_hosts])


def serve(
    context: typer.Context,
    port: Port = 7433,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, typer.Option(help="Another name by which clients reach it.")] = None,
) -> None:
    """Serve the viewer, the tools, hook events and MCP over HTTP, in the foreground."""
    _run_server(context, host, port, allow_host or [], opens_browser=False)


def view(
    context: typer.Context,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, help=f"Default: {_VIEWER_PORT}, or a free port. 0 picks a free port."),
    ] = None,
) -> None:
    """See and manage memory in the browser."""
    _run_server(context, "127.0.0.1", port, [], opens_browser=True)
