"""The `Service` for the server that `AGENT_MEMORY_URL` names. Hooks import it, so the tools are imported on use."""

from __future__ import annotations

import contextlib
from urllib.parse import quote

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.service.http_client import Client
from agent_memory_blocks.service.offline_queue import Relay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from agent_memory_blocks.context.templates import Features
    from agent_memory_blocks.hosts.event import Event, Reply
    from agent_memory_blocks.sessions.commits import GitCommit
    from agent_memory_blocks.store import Store
    from agent_memory_blocks.tools.declaration import Result, Tool

# How long to wait for the server's answer to each sort of request.
_TOOL_SECONDS = 100
_CONTEXT_SECONDS = 5
_COMMIT_SECONDS = 1.5


class Remote:
    """Has a server do the work. `Service` documents the methods."""

    def __init__(self, url: str) -> None:
        self._url = url

    def _client(self, store: Store) -> Client:
        return Client(self._url, store.identity().ids_for_server)

    def _fetch_context(self, store: Store, max_chars: int | None = None, *, has_hooks: bool = True) -> dict[str, Any]:
        request = {"maxChars": max_chars, "hasHooks": has_hooks}
        return dict(self._client(store).post("/api/context", request, _CONTEXT_SECONDS))

    def features(self, store: Store) -> Features:
        """The server's features. While it is down the local settings decide, so the tools are there when it is back."""
        from agent_memory_blocks.briefing import features, features_from_names

        try:
            return features_from_names(self._fetch_context(store)["features"])
        except Refused as refusal:
            faults.log_error(store.paths.faults, "server", refusal)
            return features(store)

    def standing_context(self, store: Store, max_chars: int | None = None, *, has_hooks: bool = True) -> str:
        return str(self._fetch_context(store, max_chars, has_hooks=has_hooks)["context"])

    def call(self, store: Store, name: str, arguments: object, conversation_key: str | None = None) -> Result:
        from agent_memory_blocks.tools.registry import tool_named

        tool = tool_named(name, store.settings)
        caller = {key: value for key, value in store.origin._asdict().items() if key != "surface"}
        body = tool.arguments_for_server(store, arguments or {})
        # The route takes the conversation key in a query parameter named `listener`.
        result = self._client(store).post(
            f"/api/tools/{quote(name)}", body, _TOOL_SECONDS, listener=conversation_key, **caller
        )
        return tool.result_type().model_validate(result)

    def run(self, store: Store, tool: type[Tool], arguments: object) -> Result:
        return self.call(store, tool.tool_name(), arguments)

    def handle_event(self, hook_store: HookStore, event: Event, payload: Mapping[str, Any], part: int = 1) -> Reply:
        return Relay(hook_store, self._url).send(event, payload, part)

    def link_commit(self, hook_store: HookStore, commit: GitCommit) -> bool:
        client = Client(self._url, hook_store.snapshot.ids_for_server)
        return bool(client.post("/api/commits", commit._asdict(), _COMMIT_SECONDS)["linked"])

    def warm_up(self, store: Store, *, load_model: bool) -> None:
        """The server keeps its own index ready."""

    def answering_hooks(self, store: Store) -> contextlib.AbstractContextManager[None]:
        """Hooks ask the server themselves."""
        return contextlib.nullcontext()

    def checks(self, store: Store) -> Iterator[Check]:
        relay = Relay(HookStore.of(store), self._url)
        try:
            self._fetch_context(store)
            relay.flush()
            yield Check("server", "ok", f"{self._url} answers. Tools and hooks use its store, not the one below.")
        except Refused as refusal:
            yield Check("server", "fail", str(refusal))
        if queued_logs := relay.queued_logs():
            yield Check("server", "warn", f"Events of {count(len(queued_logs), 'session')} wait to be sent.")
