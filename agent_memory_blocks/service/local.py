"""The `Service` for this machine's store.

Each method imports what it needs, because a hook must not load the tools and a command need not load the hooks.
"""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from contextlib import AbstractContextManager
    from typing import Any

    from agent_memory_blocks.base.checks import Check
    from agent_memory_blocks.context.templates import Features
    from agent_memory_blocks.hooks.hook_store import HookStore
    from agent_memory_blocks.hosts.event import Event, Reply
    from agent_memory_blocks.sessions.commits import GitCommit
    from agent_memory_blocks.store import Store
    from agent_memory_blocks.tools.declaration import Result, Tool

_STARTED = time.time() - 1  # a file's time may be rounded down


class Local:
    """Does the work in this process. `Service` documents the methods."""

    def features(self, store: Store) -> Features:
        from agent_memory_blocks.briefing import features

        return features(store)

    def standing_context(self, store: Store, max_chars: int | None = None, *, has_hooks: bool = True) -> str:
        from agent_memory_blocks.briefing import standing_context

        return standing_context(store, max_chars, has_hooks=has_hooks)

    def call(self, store: Store, name: str, arguments: object, conversation_key: str | None = None) -> Result:
        from agent_memory_blocks.service.agent_calls import call_for_agent

        return call_for_agent(store, name, arguments, conversation_key, started=_STARTED)

    def run(self, store: Store, tool: type[Tool], arguments: object) -> Result:
        from agent_memory_blocks.tools.registry import run

        return run(store, tool, arguments)

    def handle_event(self, hook_store: HookStore, event: Event, payload: Mapping[str, Any], part: int = 1) -> Reply:
        from agent_memory_blocks.hooks.respond import respond

        return respond(hook_store, event, part)

    def link_commit(self, hook_store: HookStore, commit: GitCommit) -> bool:
        from agent_memory_blocks.hooks.post_commit import link_commit

        return link_commit(hook_store, commit)

    def warm_up(self, store: Store, *, load_model: bool) -> None:
        from agent_memory_blocks.service.warm_up import warm_up_in_background

        warm_up_in_background(store, load_model=load_model)

    def answering_hooks(self, store: Store) -> AbstractContextManager[None]:
        from agent_memory_blocks.service.warm_server import WarmServer

        self.warm_up(store, load_model=False)
        return WarmServer(self, store)

    def checks(self, store: Store) -> Iterable[Check]:
        return ()
