"""Memory as a long-running surface uses it: this machine's store, or the server's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from agent_memory_blocks import briefing
from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import server_url
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.respond import Reply, respond
from agent_memory_blocks.hosts.event import read_event
from agent_memory_blocks.hosts.registry import Dialect
from agent_memory_blocks.service.local import serve_call, warm_up
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Result, Tool

_TOOL_SECONDS, _DESCRIBE_SECONDS = 100, 5


class Service:
    def __init__(self, store: Store) -> None:
        self.store = store

    def features(self) -> frozenset[str]:
        return briefing.features(self.store)

    def tools(self) -> dict[str, type[Tool]]:
        offered = self.features()
        return {name: tool for name, tool in registry.TOOLS.items() if name in offered}

    def standing(self, most_chars: int | None = None, *, has_hooks: bool = True) -> str:
        told = briefing.brief(self.store)
        more = guidance("no-hooks", told.features) if self.store.settings.recall.enabled and not has_hooks else ""
        return told._replace(max_chars=min(told.max_chars, most_chars or told.max_chars), more_rules=more).standing()

    def call(self, origin: Origin, name: str, arguments: object, conversation_key: str | None = None) -> Result:
        return serve_call(self.store, origin, name, arguments, conversation_key)

    def run(self, tool: type[Tool], arguments: object) -> Result:
        """For a person, who is not held to the `tools` setting."""
        return registry.run(self.store, tool, arguments)

    @property
    def _hook_store(self) -> HookStore:
        return HookStore(self.store.paths, self.store.project, self.store)

    def event(self, dialect: Dialect, payload: Mapping[str, Any]) -> Reply:
        event = read_event(dialect, payload)
        return respond(self._hook_store, event) if event else Reply()

    def warm_up(self, *, recalls: bool) -> None:
        warm_up(self.store, recalls=recalls)


class Remote(Service):
    """`store` only tells which project this is."""

    def _post(self, path: str, body: object, seconds: float, **query: object) -> Any:
        from agent_memory_blocks.service.http_client import Client  # the HTTP client is slow to import

        return Client(server_url(), self.store.identity().names_for_a_server).post(path, body, seconds, **query)

    def describe(self, most_chars: int | None = None, *, has_hooks: bool = True) -> dict[str, Any]:
        return dict(self._post("/api/context", {"maxChars": most_chars, "hasHooks": has_hooks}, _DESCRIBE_SECONDS))

    def features(self) -> frozenset[str]:
        """While the server is down every tool is offered, so that they work once it is back."""
        try:
            return frozenset(self.describe()["features"])
        except Refused as refusal:
            faults.keep(self.store.paths.faults, "server", refusal)
            return super().features()

    def standing(self, most_chars: int | None = None, *, has_hooks: bool = True) -> str:
        return str(self.describe(most_chars, has_hooks=has_hooks)["context"])

    def call(self, origin: Origin, name: str, arguments: object, conversation_key: str | None = None) -> Result:
        if name not in registry.TOOLS:
            return super().call(origin, name, arguments)  # which says what the names are
        if name == "commitContext" and isinstance(arguments, dict) and isinstance(arguments.get("commit"), str):
            from agent_memory_blocks.sessions.commits import look_up

            # HEAD is ours, not that of the server's clone.
            made = look_up(self.store.project.top, arguments["commit"])
            arguments = arguments | {"commit": made.hash} if made else arguments
        who = {key: value for key, value in origin._asdict().items() if key != "surface"}
        typed = self._post(
            f"/api/tools/{quote(name)}", arguments or {}, _TOOL_SECONDS, conversation_key=conversation_key, **who
        )
        return registry.TOOLS[name].result_type().model_validate(typed)

    def run(self, tool: type[Tool], arguments: object) -> Result:
        return self.call(self.store.origin, tool.tool_name(), arguments)

    def event(self, dialect: Dialect, payload: Mapping[str, Any]) -> Reply:
        from agent_memory_blocks.service.offline_queue import Relay

        event = read_event(dialect, payload)
        return Relay(self._hook_store, server_url()).send(event, payload) if event else Reply()

    def warm_up(self, *, recalls: bool) -> None:
        """The server does."""


def open_service(store: Store) -> Service:
    return Remote(store) if server_url() else Service(store)
