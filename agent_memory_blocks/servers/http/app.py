"""Assemble the routes into one application, and serve it in the foreground."""

from __future__ import annotations

import socket
import warnings
from collections.abc import Sequence
from typing import Any

import anyio
from fastapi import FastAPI
from mcp.server.lowlevel import Server
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from agent_memory_blocks import __version__
from agent_memory_blocks.base import garbage
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.servers import mcp
from agent_memory_blocks.servers.http import api, static_files
from agent_memory_blocks.servers.http.guard import Guard
from agent_memory_blocks.servers.http.projects import Projects
from agent_memory_blocks.servers.http.routing import (
    MAX_REQUESTS_AT_ONCE,
    JsonResponse,
    ServerState,
    error_response,
    server_state,
)
from agent_memory_blocks.servers.http.serving import answer_mcp, is_loopback, no_route, serve
from agent_memory_blocks.servers.http.viewer import routes as viewer_routes
from agent_memory_blocks.service.http_client import PROJECT_HEADER
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.store import Store

# The names by which a Docker or Podman container reaches the machine that it runs on.
_CONTAINER_NAMES = ("host.docker.internal", "host.containers.internal")


class _McpEndpoint:
    """Builds a new MCP server for each request, so that the request sees the current blocks of its own project."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        def build_server() -> Server[Any]:
            project_param = request.query_params.get("project", "")
            header = request.headers.get(PROJECT_HEADER, "")
            return mcp.build(Local(), server_state(request).projects.store_for(project_param, header))

        try:
            server = await anyio.to_thread.run_sync(build_server)
        except Exception as error:  # no traceback reaches a client
            await error_response(request, error)(scope, receive, send)
            return
        await answer_mcp(server, scope, receive, send)


def build(store: Store) -> FastAPI:
    # FastAPI silences this warning while it builds a model's schema, but our models are built later, on first use.
    warnings.filterwarnings("ignore", "The 'alias' attribute with value")
    app = FastAPI(
        title=APP,
        version=__version__,
        # FastAPI's documentation pages are off, because they load their scripts from the network.
        docs_url=None,
        redoc_url=None,
        default_response_class=JsonResponse,
        exception_handlers={HTTPException: no_route},
    )
    app.state.server = ServerState(store, Projects(store), anyio.Semaphore(MAX_REQUESTS_AT_ONCE))
    app.include_router(api.router)
    app.include_router(viewer_routes.router)
    app.router.routes += [
        Route("/", static_files.page),
        Route("/static/{version}/{name:path}", static_files.file),
        Route("/mcp", _McpEndpoint(), methods=["POST"]),
    ]
    return app


def run(store: Store, listener: socket.socket, token: str, names: Sequence[str]) -> None:
    """Serve until interrupted. `names` are host names that clients may use, besides the usual local ones."""
    loopback_only = is_loopback(listener)
    names = [*names, *_CONTAINER_NAMES]
    if not loopback_only:
        names.append(socket.gethostname())
    app = Guard(build(store), token, names, is_loopback=loopback_only)
    garbage.resume_collection()
    Local().warm_up(store, load_model=True)
    serve(app, listener)
