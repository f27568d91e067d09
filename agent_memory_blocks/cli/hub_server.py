"""The commands that run a hub. They import the server only when they run, because it needs the extra `hub`."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.terminal import AsJson
from agent_memory_blocks.cli.web import Port
from agent_memory_blocks.hub.connection import TOKEN_VARIABLE
from agent_memory_blocks.hub.messages import ROLES

if TYPE_CHECKING:
    from agent_memory_blocks.servers.hub.database import Sql

DatabaseUrl = Annotated[
    str,
    typer.Option("--database", envvar="AGENT_MEMORY_HUB_DATABASE", help="postgresql://<user>:<password>@<host>/<name>"),
]
_DEFAULT_PORT = 7435
_TRIAL_SPACE = "demo"


def _require_extra() -> None:
    if not all(map(importlib.util.find_spec, ("psycopg", "psycopg_pool", "prometheus_client"))):
        raise Refused(
            f'Running a hub needs the extra `hub`. In the clone, run: "{sys.executable}" -m pip install ".[hub]".'
            " Joining a hub needs no extra."
        )


@contextlib.contextmanager
def as_operator(url: str) -> Iterator[Sql]:
    _require_extra()
    from agent_memory_blocks.servers.hub.database import connect

    with connect(url) as sql:
        yield sql


def _announce(text: str, fields: dict[str, object], *, as_json: bool) -> None:
    """The JSON is one line, so that a script can read it while the server goes on."""
    terminal.say(json.dumps(fields) if as_json else text)
    sys.stdout.flush()


def serve(
    context: typer.Context,
    database: DatabaseUrl,
    port: Port = _DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    connections: Annotated[int, typer.Option(min=2, max=100, help="The most connections to the database.")] = 10,
    rate_limit: Annotated[
        int, typer.Option(min=1, help="Requests a minute, for each token.")
    ] = limits.HUB_REQUESTS_PER_MINUTE,
    allow: Annotated[
        list[str] | None, typer.Option(help="A value that only looks like a secret or a home folder. May be repeated.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a hub in the foreground. It brings the database's schema up to date first."""
    _require_extra()
    from agent_memory_blocks.servers.http import serving
    from agent_memory_blocks.servers.hub import app

    listener = serving.listen(host, port)
    url = serving.url_of(host, listener)
    if not serving.is_loopback(listener):
        terminal.warn("Other machines can reach this, and it is not encrypted. Put a proxy with TLS in front of it.")
    app.run(
        terminal.open_store(context, mode="server"),
        database,
        listener,
        app.Options(connections, rate_limit, allow or ()),
        lambda: _announce(f"Serving the hub at {url} until Ctrl-C.", {"url": url}, as_json=as_json),
    )


def try_(
    context: typer.Context,
    port: Port = _DEFAULT_PORT,
    postgres: Annotated[Path | None, typer.Option(help="PostgreSQL's folder, if initdb is not on the PATH.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run a hub on a throwaway PostgreSQL, with a user for each role. All of it is deleted when it ends."""
    _require_extra()
    from agent_memory_blocks.servers.http import serving
    from agent_memory_blocks.servers.hub import accounts, app, throwaway

    programs, listener = throwaway.find_programs(postgres), serving.listen("127.0.0.1", port)
    url = serving.url_of("127.0.0.1", listener)
    for name in ("SIGTERM", "SIGHUP"):  # so that the database is stopped and deleted then too
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(0))
    with throwaway.throwaway_postgres(programs) as server:
        try:
            with as_operator(server.url()) as sql:
                tokens = {role: accounts.Accounts(sql).add_user(role, _TRIAL_SPACE, role).token for role in ROLES}
        except Refused as refusal:
            raise Refused(f"The PostgreSQL in {programs} will not do. {refusal}\n{throwaway.TO_INSTALL}") from None
        lines = [
            f"Serving a throwaway hub at {url} until Ctrl-C. Its database is {server.url()}",
            *(f"The token of the user {role}: {token}" for role, token in tokens.items()),
            f"In a project, set {TOKEN_VARIABLE} to one of them, and run:",
            f"  agent-memory hub join {url} --space {_TRIAL_SPACE}",
        ]
        fields: dict[str, object] = {"url": url, "database": server.url(), "space": _TRIAL_SPACE, "tokens": tokens}
        store = terminal.open_store(context, mode="server")
        app.run(
            store, server.url(), listener, app.Options(), lambda: _announce("\n".join(lines), fields, as_json=as_json)
        )


def reindex(context: typer.Context, database: DatabaseUrl, as_json: AsJson = False) -> None:
    """Build the hub's search index again, with the model that the settings name. Stop the hubs first."""
    store = terminal.open_store(context)
    with as_operator(database) as sql, terminal.progress_bars() as progress:
        from agent_memory_blocks.servers.hub.embedder import Embedder

        files = Embedder(store.settings.search, store.paths).reindex(sql, progress)
    terminal.say_fields({"files": files}, f"Indexed {count(files, 'file')}.", as_json=as_json)
