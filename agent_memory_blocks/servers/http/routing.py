"""What all JSON routes share: the project that a request is about, the reading of its body, and its errors."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, NamedTuple

import anyio
from fastapi import Depends, Header, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.records.writer import LosesHiddenText
from agent_memory_blocks.servers.http.guard import json_error
from agent_memory_blocks.servers.http.projects import Projects
from agent_memory_blocks.service.http_client import PROJECT_HEADER
from agent_memory_blocks.store import Store

# More requests would only wait for the store's lock, which does not serve its waiters in order.
MAX_REQUESTS_AT_ONCE = 4


class NotFound(Refused):
    """The request names something that does not exist."""


# The first class that matches decides, so subclasses come before `Refused`.
_STATUSES = {NotFound: 404, LosesHiddenText: 428, BadArguments: 400, Refused: 422}


class ServerState(NamedTuple):
    """What all requests to one server share."""

    store: Store
    """The store of the project in which the server was started."""
    projects: Projects
    limiter: anyio.Semaphore


def server_state(request: Request) -> ServerState:
    state: ServerState = request.app.state.server
    return state


def bad_arguments(error: RequestValidationError) -> BadArguments:
    problem = error.errors()[0]
    where, *path = problem["loc"]
    return BadArguments(f"`{'.'.join(map(str, path)) or where}`: {problem['msg']}.")


def error_response(request: Request, error: Exception) -> Response:
    """The JSON response for an exception. An unexpected exception is also logged as a fault."""
    if isinstance(error, RequestValidationError):
        error = bad_arguments(error)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    return json_error(status, faults.report(server_state(request).store.paths.faults, "http", error))


class JsonResponse(JSONResponse):
    """Unlike FastAPI's own class, this accepts a lone surrogate, which a file name or a host's payload may contain."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, ensure_ascii=False).encode("utf-8", "replace")


class _JsonRequest(Request):
    """A request whose empty body reads as an empty JSON object."""

    async def body(self) -> bytes:
        data = await super().body()
        return data if data.strip() else b"{}"


class JsonRoute(APIRoute):
    """Reads the body as JSON whatever its Content-Type says, as `curl -d` needs. An empty body is an empty object."""

    takes_turns = True
    """Whether it counts towards `MAX_REQUESTS_AT_ONCE`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(original: Request) -> Response:
            MutableHeaders(scope=original.scope)["Content-Type"] = "application/json"
            request = _JsonRequest(original.scope, original.receive)
            try:
                try:
                    await request.json()
                except (ValueError, RecursionError) as error:
                    raise BadArguments(f"The body is not JSON ({error}). Send an object.") from None
                async with server_state(request).limiter if self.takes_turns else contextlib.nullcontext():
                    return await handle(request)
            except Exception as error:  # no traceback reaches a client
                return error_response(request, error)

        return handle_json


def _requested_store(
    request: Request,
    project: Annotated[
        str, Query(description="The id of a known project. Default: the one that the server was started in")
    ] = "",
    ids: Annotated[
        str, Header(alias=PROJECT_HEADER, description="A project's ids, percent-encoded, the best first")
    ] = "",
) -> Store:
    return server_state(request).projects.store_for(project, ids).acting_as(Origin("http"))


RequestedStore = Annotated[Store, Depends(_requested_store)]
