"""The process behind the OpenCode plugin.

It reads one JSON request per line on stdin and writes one reply per line on stdout, until stdin closes.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent_memory_blocks.base import faults, garbage
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.context import templates
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Reply
from agent_memory_blocks.hosts.opencode import HOST
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.registry import TOOLS

Message = dict[str, Any]

_SHUTDOWN_SECONDS = 5


def _conversation_key(request: Message) -> str:
    """The key of the conversation that sent a request. A subagent sends its parent's id as `session`."""
    return f"{HOST.name}:" + "/".join(filter(None, [request["session"], request.get("subagent")]))


class Bridge:
    """Answers the requests of the plugin, `install/opencode.js`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.service = open_service()

    def answer(self, request: Message) -> Message:
        """Run the operation that the request's `op` names. The reply has either a `result` or an `error`."""
        operations: dict[str, Callable[[Message], object]] = {
            "describe": self._describe,
            "context": self._context,
            "prompt": self._prompt,
            "compact": lambda request: self._handle_event(request, hook_event_name="PreCompact").context,
            "event": lambda request: self._handle_event(request, **request["event"])._asdict(),
            "tool": self._tool,
        }
        try:
            return {"result": operations[request["op"]](request)}
        except Exception as error:  # a fault in memory must never stop the agent
            return {"error": faults.report(self._store.paths.faults, f"opencode {request.get('op')}", error)}

    def _describe(self, request: Message) -> Message:
        features = self.service.features(self._store)
        return {
            "tools": [
                {"name": name, "description": TOOLS[name].tool_description(), "schema": TOOLS[name].input_schema()}
                for name in features.tools
            ],
            "commands": [command._asdict() for command in templates.commands(features)],
        }

    def _handle_event(self, request: Message, **payload: object) -> Reply:
        """Handle a request as a hook event. The keyword arguments are the fields of the hook's payload."""
        session_fields = {"session_id": request["session"], "agent_id": request.get("subagent"), "cwd": os.getcwd()}
        payload = session_fields | payload
        event = HOST.parse(payload)
        return self.service.handle_event(HookStore.of(self._store), event, payload) if event else Reply()

    def _context(self, request: Message) -> Message | None:
        """The text for a model request. On None, as when a server is down, the plugin reuses the last text it got."""
        reply = self._handle_event(request, hook_event_name="Request")
        return {"system": reply.context, "notes": reply.notes} if reply.context or reply.notes else None

    def _prompt(self, request: Message) -> str:
        fields = {"prompt": request["text"], "prompt_id": request.get("message")}
        # `repeat` means that the host does not keep added text, so each later request must add it to this message.
        fields["repeat_with"] = request.get("repeat") and request["message"]
        return self._handle_event(request, hook_event_name="UserPromptSubmit", **fields).context

    def _tool(self, request: Message) -> str:
        origin = Origin("opencode", *(request.get(key) for key in ("agent", "model", "provider", "session")))
        return str(
            self.service.call(
                self._store.acting_as(origin), request["name"], request.get("args"), _conversation_key(request)
            )
        )


def serve(store: Store) -> None:
    # Replies get the real stdout to themselves. Whatever a library prints goes to stderr.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    bridge = Bridge(store)
    write_lock = threading.Lock()
    garbage.resume_collection()
    bridge.service.warm_up(store, load_model=True)

    def reply(request: Message) -> None:
        line = json.dumps({"id": request.get("id"), **bridge.answer(request)}).encode("ascii") + b"\n"
        with write_lock, contextlib.suppress(OSError):
            replies.write(line)
            replies.flush()

    # Tools run in threads, so that a slow search does not hold up the requests of other sessions.
    with ThreadPoolExecutor(4) as pool:
        for line in sys.stdin.buffer:
            try:
                request = dict(json.loads(line))
            except (ValueError, TypeError, RecursionError) as error:
                faults.report(store.paths.faults, "opencode request", error)
                continue
            if request.get("op") == "tool":
                pool.submit(reply, request)
            else:
                reply(request)
        # The host has exited. Running tools get a few seconds to finish. Stopping them is safe, as writes are atomic.
        deadline = threading.Timer(_SHUTDOWN_SECONDS, os._exit, (0,))
        deadline.daemon = True
        deadline.start()
