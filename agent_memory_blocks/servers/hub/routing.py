"""What every route of a hub does first and last: check the token, count the request, and word its errors."""

from __future__ import annotations

import time
from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.servers.http.guard import json_error
from agent_memory_blocks.servers.http.routing import bad_arguments
from agent_memory_blocks.servers.hub.database import Caller
from agent_memory_blocks.servers.hub.errors import STATUSES
from agent_memory_blocks.servers.hub.hub import Hub, report


def error_response(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = bad_arguments(error)
    elif isinstance(error, HTTPException):
        error = BadArguments("The body is not JSON. Send an object.")
    status, code = next(answer for kind, answer in STATUSES.items() if isinstance(error, kind))
    response = json_error(status, str(error) if isinstance(error, Refused) else report(error), code=code)
    if status in (429, 503):
        response.headers["Retry-After"] = str(60 - int(time.time()) % 60 if status == 429 else 1)
    return response


class OpenRoute(APIRoute):
    """A route that needs no token. A body is read as JSON whatever its Content-Type says, as `curl -d` needs."""

    needs_token = False

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_counted(request: Request) -> Response:
            hub: Hub = request.app.state.hub
            started = time.perf_counter()
            MutableHeaders(scope=request.scope)["Content-Type"] = "application/json"
            request = Request(request.scope, request.receive)
            try:
                if self.needs_token:
                    request.state.caller = await run_sync(hub.authenticate, request.headers.get("authorization", ""))
                response = await handle(request)
            except Exception as error:  # no traceback reaches a client
                response = error_response(error)
            route = f"{request.method} {self.path}"
            hub.metrics.requests.labels(route, response.status_code).inc()
            hub.metrics.seconds.labels(route).observe(time.perf_counter() - started)
            return response

        return handle_counted


class UserRoute(OpenRoute):
    """The token is checked before the body is parsed."""

    needs_token = True


async def _hub(request: Request) -> Hub:
    hub: Hub = request.app.state.hub
    return hub


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


TheHub = Annotated[Hub, Depends(_hub)]
TheCaller = Annotated[Caller, Depends(_caller)]
