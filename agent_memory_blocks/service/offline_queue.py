"""Hand events to the server. While it is down, what would be captured waits here, redacted."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event, Reply
from agent_memory_blocks.service.http_client import Client, ServerUnavailable
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.redact import record

_SECONDS = 1.5
_FLUSH_SECONDS = 0.7
_BATCH = 50
_LONGEST_TEXT = 200_000


def _shortened(value: Any, depth: int = 0) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(inner, depth + 1) for key, inner in value.items()} if depth < 20 else None
    if isinstance(value, list):
        return [_shortened(inner, depth + 1) for inner in value[:1_000]] if depth < 20 else None
    is_long = isinstance(value, str) and len(value) > _LONGEST_TEXT
    return f"{value[: _LONGEST_TEXT // 2]}\n…\n{value[-_LONGEST_TEXT // 2 :]}" if is_long else value


class Relay:
    def __init__(self, hook_store: HookStore, url: str) -> None:
        self._hook_store, self._url = hook_store, url
        self._queue = hook_store.logs._replace(folder=hook_store.paths.queue / short_hash(url))

    def send(self, event: Event, payload: Mapping[str, Any], part: int = 1) -> Reply:
        hook_store, checkout = self._hook_store, self._hook_store.project.checkout
        about = {"top": hook_store.project.top, "branch": checkout and checkout.branch, "part": part}
        try:
            # Nothing may be captured ahead of what is waiting, or turns would be out of order.
            is_clear = part > 1 or self.flush()
            about["capture"] = None if hook_store.captures and is_clear else "off"
            client = Client(self._url, hook_store.snapshot.ids_for_server)
            answer = client.post(f"/api/hooks/{event.host}", _shortened(payload), _SECONDS, **about)
            if not is_clear:
                self._keep(event)
            hook_store.note_success(event.host)
            return Reply(**answer["reply"])
        except Refused as refusal:
            faults.keep(hook_store.paths.faults, f"{event.host} {event.name}", refusal)
            if part == 1:
                self._keep(event)
            return Reply()

    def _keep(self, event: Event) -> None:
        hook_store = self._hook_store
        if hook_store.captures and event.kind != "context":
            header = hook_store.log_header(event.host, event.session) | {"ids": hook_store.snapshot.ids_for_server}
            line = record(event, hook_store.secrets, hook_store.snapshot.tool_names, hook_store.project.top)
            self._queue.append(
                self._queue.path(event.host, event.session), line, lambda: header, has_unique_id=event.has_unique_id
            )
            self._queue.prune()

    def waiting(self) -> list[Path]:
        return self._queue.newest_first()[::-1]

    def flush(self) -> bool:
        """Returns whether all has gone out. Raises Down."""
        deadline = time.monotonic() + _FLUSH_SECONDS
        for path in self.waiting():
            while path.exists():
                if time.monotonic() > deadline:
                    return False
                self._flush_some(path)
        return True

    def _flush_some(self, path: Path) -> None:
        """The server drops what it has already, so a batch may safely be sent twice."""
        header, *lines = list(log.read(path)) or [{}]
        batch = {key: header.get(key, "") for key in ("host", "session", "branch")} | {"events": lines[:_BATCH]}
        try:
            Client(self._url, header.get("ids", [])).post("/api/captures", batch, _SECONDS)
        except ServerUnavailable:
            raise
        except Refused as refusal:  # it will never be taken, and must not hold up the rest
            faults.keep(self._hook_store.paths.faults, "queue", refusal)
        with self._queue.held(), contextlib.suppress(FileNotFoundError):
            left = [line for line in list(log.read(path))[1:] if line not in lines[:_BATCH]]
            self._queue.rewrite(path, [header, *left]) if left else path.unlink()
