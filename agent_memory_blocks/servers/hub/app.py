"""Assemble a hub's routes into one application, and serve it in the foreground."""

from __future__ import annotations

import socket
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastapi import APIRouter, FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from agent_memory_blocks import __version__
from agent_memory_blocks.base import garbage, limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.embed.backend import Unavailable
from agent_memory_blocks.hub.messages import Error, Message
from agent_memory_blocks.servers.http.guard import BasicGuard
from agent_memory_blocks.servers.http.serving import answer_mcp, no_route, serve
from agent_memory_blocks.servers.hub import mcp, routes
from agent_memory_blocks.servers.hub.database import Database, connect
from agent_memory_blocks.servers.hub.embedder import Embedder
from agent_memory_blocks.servers.hub.errors import DatabaseDown
from agent_memory_blocks.servers.hub.hub import Hub, report
from agent_memory_blocks.servers.hub.metrics import Metrics
from agent_memory_blocks.servers.hub.migrate import MIGRATIONS, schema_version
from agent_memory_blocks.servers.hub.routing import OpenRoute, TheCaller, TheHub, UserRoute
from agent_memory_blocks.store import Store

_open = APIRouter(route_class=OpenRoute)
_for_agents = APIRouter(route_class=UserRoute, include_in_schema=False)
ROUTERS = (_open, routes.router, _for_agents)


class Options(NamedTuple):
    connections: int = 10
    requests_per_minute: int = limits.HUB_REQUESTS_PER_MINUTE
    allow: Sequence[str] = ()


class Health(Message):
    status: str = "ok"


class Readiness(Health):
    searches_by_meaning: bool


@_open.get("/healthz")
async def health() -> Health:
    """The process is alive."""
    return Health()


@_open.get("/readyz", responses={503: {"model": Error}})
def readiness(hub: TheHub) -> Readiness:
    """The database answers, and has this release's schema. A hub without its model is ready, and searches by words."""
    with hub.database.as_owner() as sql:
        if schema_version(sql) != max(MIGRATIONS):
            raise DatabaseDown("The database has another release's schema. Upgrade this hub, or restart it.")
    return Readiness(searches_by_meaning=not hub.embedder.problem)


@_open.get("/metrics", response_class=Response)
def metrics(hub: TheHub) -> Response:
    """This process's metrics, for Prometheus."""
    return Response(generate_latest(hub.metrics.registry), media_type=CONTENT_TYPE_LATEST)


class _McpResponse(Response):
    """The SDK reads the request and answers it."""

    def __init__(self, hub: Hub, caller: TheCaller) -> None:
        super().__init__()
        self._server = mcp.build(hub, caller)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await answer_mcp(self._server, scope, receive, send)


@_for_agents.post("/mcp")
def mcp_endpoint(hub: TheHub, caller: TheCaller) -> Response:
    return _McpResponse(hub, caller)


def build(hub: Hub) -> FastAPI:
    # FastAPI's documentation pages are off, because they load their scripts from the network.
    app = FastAPI(
        title=f"{APP} hub",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: no_route},
    )
    app.state.hub = hub
    for router in ROUTERS:
        app.include_router(router)
    return app


def run(store: Store, url: str, listener: socket.socket, options: Options, on_ready: Callable[[], None]) -> None:
    """Migrate the database, and serve until interrupted. Of the `store`, only the search settings are used."""
    embedder = Embedder(store.settings.search, store.paths)
    with connect(url) as sql:
        try:
            embedder.check_model(sql)
        except Unavailable as reason:
            raise Refused(f"The hub was not started: {reason}.") from None
    database = Database(url, options.connections)
    hub = Hub(
        database, embedder, Metrics(database, embedder), Secrets(tuple(options.allow)), options.requests_per_minute
    )
    app = BasicGuard(build(hub))
    garbage.resume_collection()
    threading.Thread(target=embedder.run, args=(database, report), daemon=True).start()
    on_ready()
    try:
        serve(app, listener)
    finally:
        database.pool.close(1)
