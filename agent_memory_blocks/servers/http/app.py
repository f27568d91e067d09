"""The routes together, and the server that runs them in the foreground."""

from __future__ import annotations

import ipaddress
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import anyio
import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.servers.http import api, openapi, viewer
from agent_memory_blocks.servers.http.guard import Guard, failure
from agent_memory_blocks.servers.http.projects import Projects
from agent_memory_blocks.servers.http.routing import Routes, error_response
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.service.protocol import Service
from agent_memory_blocks.store import Store

_STATIC = Path(__file__).with_name("static")
# Not by `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_CONTAINER_NAMES = ("host.docker.internal", "host.containers.internal")


class Parts(NamedTuple):
    """What other surfaces bring."""

    mcp: Callable[[Service, Store], Server[Any]]
    health: Callable[[Store], object]


class _Mcp:
    """A server for each request, so that each gets its own project's blocks as they are now."""

    def __init__(self, projects: Projects, store: Store, parts: Parts) -> None:
        self._projects, self._store, self._parts = projects, store, parts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            server = await anyio.to_thread.run_sync(lambda: self._parts.mcp(Local(), self._projects.of(Request(scope))))
        except Exception as error:  # no traceback reaches a client
            await error_response(self._store.paths, error)(scope, receive, send)
            return
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


async def _file(request: Request) -> Response:
    path = {path.name: path for path in _STATIC.iterdir()}.get(request.path_params.get("name", "index.html"))
    return (
        Response(path.read_bytes(), media_type=_TYPES[path.suffix]) if path else failure(404, "There is no such file.")
    )


async def _no_route(request: Request, error: Exception) -> Response:
    status, headers = (error.status_code, error.headers) if isinstance(error, HTTPException) else (500, None)
    response = failure(status, "There is no such route, or not for that method. /openapi.json lists them.")
    response.headers.update(headers or {})
    return response


def build(store: Store, parts: Parts) -> ASGIApp:
    projects = Projects(store)
    routes = Routes(projects, store.paths)
    for path, handle in {
        "tools/{tool}": api.call_tool,
        "hooks/{host}": api.hook,
        "context": api.context,
        "captures": api.captures,
        "commits": api.commit,
    }.items():
        routes.add("POST", f"/api/{path}", handle)
    routes.add("GET", "/openapi.json", lambda asked: openapi.document())
    for page in (viewer.blocks, viewer.history, viewer.search, viewer.sessions, viewer.seen):
        routes.add("GET", f"/api/view/{page.__name__}", page)
    routes.add("POST", "/api/view/save", viewer.save, "viewer")
    routes.add("POST", "/api/view/tools/{tool}", viewer.tool, "viewer")
    routes.add("GET", "/api/view/health", lambda asked: parts.health(asked.store))
    routes.add("GET", "/api/view/projects", lambda asked: projects.menu())
    pages = [
        Route("/", _file),
        Route("/static/{name}", _file),
        Route("/mcp", _Mcp(projects, store, parts), methods=["POST"]),
    ]
    return Starlette(routes=[*pages, *routes.all], exception_handlers={HTTPException: _no_route})


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=256
        )
    except OSError as error:
        raise Refused(
            f"Cannot listen on {host} port {port}: {error.strerror}. Give another --port, or 0 for any."
        ) from None


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run(store: Store, parts: Parts, listener: socket.socket, token: str, names: Sequence[str]) -> None:
    """Until it is interrupted."""
    local = is_loopback(listener)
    names = [*names, *_CONTAINER_NAMES, *[socket.gethostname()] * (not local)]
    app = Guard(build(store, parts), token, names, is_loopback=local)
    # Replies are written in two parts, which would otherwise wait for each other.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    Local().warm_up(store, load_model=True)
    quiet = {"lifespan": "off", "ws": "none", "log_level": "error", "access_log": False, "server_header": False}
    config = uvicorn.Config(app, proxy_headers=False, timeout_graceful_shutdown=5, **quiet)  # type: ignore[arg-type]
    uvicorn.Server(config).run([listener])
