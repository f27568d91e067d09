"""Turn a plain function into a route: JSON in, JSON out, and each error as a status with its cause."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import anyio
from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.servers.http.guard import failure
from agent_memory_blocks.servers.http.projects import Projects
from agent_memory_blocks.store import Store

_M = TypeVar("_M", bound=BaseModel)
# More would only queue for the store's lock, where the longest waiter has no right of way.
_WORKERS = 4


class NotFound(Refused):
    pass


class Conflict(Refused):
    pass


_STATUSES = {NotFound: 404, Conflict: 409, BadArguments: 400, Refused: 422}


class Asked(NamedTuple):
    store: Store
    body: Any
    query: QueryParams
    path: dict[str, str]

    def body_as(self, model: type[_M]) -> _M:
        try:
            return model.model_validate(self.body)
        except ValidationError as error:
            problem = error.errors()[0]
            raise BadArguments(f"`{'.'.join(map(str, problem['loc'])) or 'body'}`: {problem['msg']}.") from None


def error_response(paths: Paths, error: Exception) -> Response:
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    return failure(status, faults.report(paths.faults, "http", error))


class Routes:
    def __init__(self, projects: Projects, paths: Paths) -> None:
        self._projects, self._paths = projects, paths
        self._workers = anyio.CapacityLimiter(_WORKERS)
        self.all: list[Route] = []

    def add(self, method: str, path: str, handle: Callable[[Asked], object], surface: str = "http") -> None:
        def work(request: Request, data: bytes) -> Response:
            try:
                body = json.loads(data) if data.strip() else {}
            except (ValueError, RecursionError) as error:
                raise BadArguments(f"The body is not JSON ({error}). Send an object.") from None
            store = self._projects.of(request).acting_as(Origin(surface))
            answer = handle(Asked(store, body, request.query_params, request.path_params))
            return Response(
                json.dumps(answer, ensure_ascii=False).encode("utf-8", "replace"), media_type="application/json"
            )

        async def endpoint(request: Request) -> Response:
            try:
                return await anyio.to_thread.run_sync(work, request, await request.body(), limiter=self._workers)
            except Exception as error:  # no traceback reaches a client
                return error_response(self._paths, error)

        self.all.append(Route(path, endpoint, methods=[method]))
