"""What all requests to one hub process share."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from anyio import CapacityLimiter
from anyio.to_thread import run_sync

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hub.messages import Hits, Role, Search
from agent_memory_blocks.servers.hub import accounts
from agent_memory_blocks.servers.hub.database import Caller, Database
from agent_memory_blocks.servers.hub.embedder import Embedder
from agent_memory_blocks.servers.hub.errors import Unauthorized
from agent_memory_blocks.servers.hub.metrics import Metrics
from agent_memory_blocks.servers.hub.search import SpaceSearch
from agent_memory_blocks.servers.hub.space import Space


def report(error: Exception) -> str:
    """Log an error to standard error, and return what a client is told. An unexpected one is only in the log."""
    is_expected = isinstance(error, Refused)
    print(f"agent-memory hub: {error if is_expected else faults.describe(error)}", file=sys.stderr, flush=True)
    return str(error) if is_expected else "The hub has failed unexpectedly. Its operator finds the cause in its log."


@dataclass(frozen=True)
class Hub:
    database: Database
    embedder: Embedder
    metrics: Metrics
    secrets: Secrets
    requests_per_minute: int

    def authenticate(self, authorization: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Unauthorized("A token is needed. Send `Authorization: Bearer <token>`.")
        with self.database.as_owner() as sql:
            return accounts.authenticate(sql, token.strip(), self.requests_per_minute)

    @contextlib.contextmanager
    def reading(self, caller: Caller, space: str, needs: Role = "reader") -> Iterator[Space]:
        with self.database.as_user(caller) as sql:
            yield Space.open(sql, caller, space, needs)

    @contextlib.contextmanager
    def writing(self, caller: Caller, space: str, needs: Role = "writer") -> Iterator[Space]:
        """The changes are committed when the `with` block ends, and so before the response is sent."""
        with self.database.as_user(caller, writes=True) as sql:
            yield Space.open(sql, caller, space, needs, lock=True)
        self.embedder.wake()

    @functools.cached_property
    def _searches(self) -> CapacityLimiter:
        """Searches wait in line. More at once would all be slower, and would take the connections that writes need."""
        most = self.database.pool.max_size // 2
        return CapacityLimiter(most if self.embedder.is_remote else min(most, max(1, (os.cpu_count() or 1) // 2)))

    async def search(self, caller: Caller, wanted: Search) -> Hits:
        def search() -> Hits:
            with self.database.as_user(caller) as sql:
                return SpaceSearch(sql, self.embedder, wanted).run()

        return await run_sync(search, limiter=self._searches)
