"""Send events to the server. While it is down, the events that it would log are redacted and queued on disk."""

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
from agent_memory_blocks.sessions.redact import to_log_line

_REQUEST_SECONDS = 1.5
# How long one hook may spend on sending the queue.
_FLUSH_SECONDS = 0.7
_BATCH_EVENTS = 50
# The limits on a payload that is sent to the server.
_MAX_TEXT_CHARS = 200_000
_MAX_LIST_ITEMS = 1_000
_MAX_DEPTH = 20


def _shortened(value: Any, depth: int = 0) -> Any:
    """A copy of a JSON value that is within the limits. A long text keeps its start and its end."""
    if isinstance(value, (dict, list)) and depth >= _MAX_DEPTH:
        return None
    if isinstance(value, dict):
        return {key: _shortened(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list):
        return [_shortened(inner, depth + 1) for inner in value[:_MAX_LIST_ITEMS]]
    if isinstance(value, str) and len(value) > _MAX_TEXT_CHARS:
        half = _MAX_TEXT_CHARS // 2
        return f"{value[:half]}\n…\n{value[-half:]}"
    return value


class Relay:
    """Passes hook events on to one server. Its queue is a folder of session logs."""

    def __init__(self, hook_store: HookStore, url: str) -> None:
        self._hook_store = hook_store
        self._url = url
        self._queue = hook_store.logs._replace(folder=hook_store.paths.queue / short_hash(url))

    def send(self, event: Event, payload: Mapping[str, Any], part: int = 1) -> Reply:
        """Send an event, and return the server's reply. If that fails, queue the event and return an empty reply."""
        hook_store = self._hook_store
        checkout = hook_store.project.checkout
        query = {"top": hook_store.project.top, "branch": checkout and checkout.branch, "part": part}
        try:
            # The server must not log this event ahead of queued ones, or turns would be out of order. While any are
            # left, it only answers the event, and the event joins the queue. Only the first part's event is logged.
            is_in_order = part > 1 or self.flush()
            query["capture"] = None if hook_store.is_capturing and is_in_order else "off"
            client = Client(self._url, hook_store.snapshot.ids_for_server)
            answer = client.post(f"/api/hooks/{event.host}", _shortened(payload), _REQUEST_SECONDS, **query)
            if not is_in_order:
                self._enqueue(event)
            hook_store.record_success(event.host)
            return Reply(**answer["reply"])
        except Refused as refusal:
            faults.log_error(hook_store.paths.faults, f"{event.host} {event.name}", refusal)
            if part == 1:
                self._enqueue(event)
            return Reply()

    def _enqueue(self, event: Event) -> None:
        hook_store = self._hook_store
        if hook_store.is_capturing and event.kind != "context":
            header = hook_store.log_header(event.host, event.session) | {"ids": hook_store.snapshot.ids_for_server}
            line = to_log_line(event, hook_store.secrets, hook_store.snapshot.tool_names, hook_store.project.top)
            self._queue.append(
                self._queue.path(event.host, event.session),
                line,
                lambda: header,
                hook_store.delivery,
                has_unique_id=event.has_unique_id,
            )
            self._queue.prune()

    def queued_logs(self) -> list[Path]:
        """The queue's files, one for each session, oldest first."""
        return self._queue.newest_first()[::-1]

    def flush(self) -> bool:
        """Send queued events for a short time. Returns whether all were sent. Raises ServerUnavailable."""
        deadline = time.monotonic() + _FLUSH_SECONDS
        for path in self.queued_logs():
            while path.exists():
                if time.monotonic() > deadline:
                    return False
                self._send_batch(path)
        return True

    def _send_batch(self, path: Path) -> None:
        """Send the oldest events of one queued log, and remove them from it.

        The server ignores events that it has already, so a batch may safely be sent twice.
        """
        header, *lines = list(log.read(path)) or [{}]
        events = lines[:_BATCH_EVENTS]
        body = {key: header.get(key, "") for key in ("host", "session", "branch")} | {"events": events}
        try:
            Client(self._url, header.get("ids", [])).post("/api/captures", body, _REQUEST_SECONDS)
        except ServerUnavailable:
            raise
        except Refused as refusal:  # the server will never take this batch, so it must not hold up the rest
            faults.log_error(self._hook_store.paths.faults, "queue", refusal)
        # The log is read again under the lock, because another hook may have added to it meanwhile.
        with self._queue.held(), contextlib.suppress(FileNotFoundError):
            remaining = [line for line in list(log.read(path))[1:] if line not in events]
            if remaining:
                self._queue.rewrite(path, [header, *remaining])
            else:
                path.unlink()
