"""What the commands, the servers and the hook process ask of memory, wherever it is kept."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.context.templates import Features
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event, Reply
from agent_memory_blocks.sessions.commits import GitCommit
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool


class Service(Protocol):
    """`Local` works on this machine's store. `Remote` asks a server, and uses the store to identify the project."""

    def features(self, store: Store) -> Features:
        """Which tools and scopes are switched on."""

    def standing_context(self, store: Store, max_chars: int | None = None, *, has_hooks: bool = True) -> str:
        """The rules and the blocks. An agent without hooks is also told to ask for recall itself."""

    def call(self, store: Store, name: str, arguments: object, conversation_key: str | None = None) -> Result:
        """Run a tool for an agent, who may use only the tools that the `tools` setting offers. Raises Refused."""

    def run(self, store: Store, tool: type[Tool], arguments: object) -> Result:
        """Run a tool for a person. With the local store, the `tools` setting does not apply. Raises Refused."""

    def handle_event(self, hook_store: HookStore, event: Event, payload: Mapping[str, Any], part: int = 1) -> Reply:
        """Answer a host's event. `payload` is what `event` was parsed from, and `part` is as for `respond`."""

    def link_commit(self, hook_store: HookStore, commit: GitCommit) -> bool:
        """Add a commit to the log of the session that made it. Returns whether there is such a session."""

    def warm_up(self, store: Store, *, load_model: bool) -> None:
        """Get the index ready in the background, in a process that stays running."""

    def answering_hooks(self, store: Store) -> AbstractContextManager[None]:
        """Until the `with` block ends, keep the index ready, and do the work of this machine's hooks."""

    def checks(self, store: Store) -> Iterable[Check]:
        """The health checks of the connection, for `doctor`."""
