"""Prometheus metrics of one hub process. No label names a user or a space."""

from __future__ import annotations

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from agent_memory_blocks.servers.hub.database import Database
from agent_memory_blocks.servers.hub.embedder import Embedder

_PREFIX = "agent_memory_hub"


class Metrics:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("requests", "Requests", ["route", "status"], _PREFIX, registry=registry)
        self.seconds = Histogram("request_seconds", "Time to answer", ["route"], _PREFIX, registry=registry)
        self.changes = Counter("changes", "Changes that clients sent", ["status"], _PREFIX, registry=registry)
        gauges = {
            "connections": ("Open database connections", lambda: database.pool.get_stats()["pool_size"]),
            "waiting_requests": (
                "Requests without a connection",
                lambda: database.pool.get_stats()["requests_waiting"],
            ),
            "model_ready": ("1 while vectors are being made", lambda: not embedder.problem),
        }
        for name, (description, read) in gauges.items():
            Gauge(name, description, namespace=_PREFIX, registry=registry).set_function(read)
