"""What `serve` and a hub share: the socket, uvicorn, and MCP over HTTP."""

from __future__ import annotations

import ipaddress
import socket
from typing import Any

import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.servers.http.guard import json_error


async def answer_mcp(server: Server[Any], scope: Scope, receive: Receive, send: Send) -> None:
    """Answer one request, and keep no session."""
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)


async def no_route(request: Request, error: Exception) -> Response:
    status, headers = (error.status_code, error.headers) if isinstance(error, HTTPException) else (500, None)
    response = json_error(
        status, "There is no such route, or not for that method. /openapi.json lists them.", code="not_found"
    )
    response.headers.update(headers or {})
    return response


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


def url_of(host: str, listener: socket.socket) -> str:
    """A wildcard address cannot be opened in a browser, and an IPv6 address needs brackets in a URL."""
    url_host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    return f"http://{url_host}:{listener.getsockname()[1]}"


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted."""
    # A response is written in two parts. Without this option, the second would wait until the first is acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    options = {"lifespan": "off", "ws": "none", "log_level": "error", "access_log": False, "server_header": False}
    config = uvicorn.Config(app, proxy_headers=False, timeout_graceful_shutdown=5, **options)  # type: ignore[arg-type]
    uvicorn.Server(config).run([listener])
