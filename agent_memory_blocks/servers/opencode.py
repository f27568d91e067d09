"""Answer the plugin: one JSON request a line on stdin, one reply a line on stdout, until stdin closes."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.context import templates
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Reply
from agent_memory_blocks.hosts.opencode import HOST
from agent_memory_blocks.service.connect import open_service
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.registry import TOOLS

Message = dict[str, Any]

_GRACE_SECONDS = 5


def _conversation_key(request: Message) -> str:
    """A subagent's requests name its parent's session, and its own as `subagent`."""
    return f"{HOST.name}:" + "/".join(filter(None, [request["session"], request.get("subagent")]))


class Bridge:
    def __init__(self, store: Store) -> None:
        self._store, self.service = store, open_service()

    def answer(self, request: Message) -> Message:
        operations: dict[str, Callable[[Message], object]] = {
            "describe": self._describe,
            "context": self._context,
            "prompt": self._prompt,
            "compact": lambda request: self._event(request, hook_event_name="PreCompact").context,
            "event": lambda request: self._event(request, **request["event"])._asdict(),
            "tool": self._tool,
        }
        try:
            return {"result": operations[request["op"]](request)}
        except Exception as error:  # memory never breaks the agent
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

    def _event(self, request: Message, **payload: object) -> Reply:
        who = {"session_id": request["session"], "agent_id": request.get("subagent"), "cwd": os.getcwd()}
        event = HOST.parse(payload := who | payload)
        return self.service.handle_event(HookStore.of(self._store), event, payload) if event else Reply()

    def _context(self, request: Message) -> Message | None:
        """With none, as while a server is down, the plugin keeps to the last."""
        reply = self._event(request, hook_event_name="Request")
        return {"system": reply.context, "notes": reply.notes} if reply.context or reply.notes else None

    def _prompt(self, request: Message) -> str:
        said = {"prompt": request["text"], "prompt_id": request.get("message")}
        said["repeat_with"] = request.get("repeat") and request["message"]
        return self._event(request, hook_event_name="UserPromptSubmit", **said).context

    def _tool(self, request: Message) -> str:
        origin = Origin("opencode", *(request.get(key) for key in ("agent", "model", "provider", "session")))
        return str(
            self.service.call(
                self._store.acting_as(origin), request["name"], request.get("args"), _conversation_key(request)
            )
        )


def serve(store: Store) -> None:
    # Only replies may reach the plugin, whatever a library prints.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    bridge, sending = Bridge(store), threading.Lock()
    bridge.service.warm_up(store, load_model=True)

    def reply(request: Message) -> None:
        line = json.dumps({"id": request.get("id"), **bridge.answer(request)}).encode("ascii") + b"\n"
        with sending, contextlib.suppress(OSError):
            replies.write(line)
            replies.flush()

    # Tools run beside the loop, so that a slow search holds up no other session's request.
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
        # The host is gone. Writes are atomic, so work that outlasts the grace can be dropped.
        deadline = threading.Timer(_GRACE_SECONDS, os._exit, (0,))
        deadline.daemon = True
        deadline.start()
