"""Answer the plugin: one JSON request a line on stdin, one reply a line on stdout, until stdin closes."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.context import texts
from agent_memory_blocks.context.session import Session
from agent_memory_blocks.memory import Store
from agent_memory_blocks.store.writer import Change
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.briefing import brief, features
from agent_memory_blocks.tools.journal import Written

Message = dict[str, Any]

_GRACE_SECONDS = 5


class Bridge:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._guard = threading.Lock()
        self._unsaved: dict[str, Session] = {}
        """Sessions whose state could not be written stay here, so that their text is stable all the same."""

    def answer(self, request: Message) -> Message:
        operations: dict[str, Callable[[Message], object]] = {
            "describe": self._describe,
            "context": self._context,
            "prompt": self._prompt,
            "compact": self._compact,
            "tool": self._tool,
        }
        try:
            return {"result": operations[request["op"]](request)}
        except Exception as error:  # memory never breaks the agent
            return {"error": faults.report(self._store.paths.faults, f"opencode {request.get('op')}", error)}

    @contextlib.contextmanager
    def _session(self, request: Message) -> Iterator[Session]:
        name, paths = request["session"], self._store.paths
        with self._guard:
            session = self._unsaved.pop(name, None) or Session(paths.sessions, name, lambda: brief(self._store))
            yield session
            try:
                session.save()
            except OSError as error:
                self._unsaved[name] = session
                faults.report(paths.faults, "opencode session", error)

    def _describe(self, request: Message) -> Message:
        return {
            "tools": [
                {"name": name, "description": tool.tool_description(), "schema": tool.input_schema()}
                for name, tool in registry.offered(self._store.settings).items()
            ],
            "commands": [command._asdict() for command in texts.commands(features(self._store))],
        }

    def _context(self, request: Message) -> Message:
        with self._session(request) as session:
            return {"system": session.standing(), "notes": session.notes}

    def _prompt(self, request: Message) -> str:
        with self._session(request) as session:
            note = session.for_prompt(request["text"])
            if note and "message" in request:
                session.notes[request["message"]] = note
            return note

    def _compact(self, request: Message) -> str:
        with self._session(request) as session:
            return session.compact()

    def _tool(self, request: Message) -> str:
        origin = Origin("opencode", *(request.get(key) for key in ("agent", "model", "provider", "session")))
        changes: list[Change] = []
        result = registry.call(self._store.acting_as(origin, changes.append), request["name"], request.get("args"))
        if changes or isinstance(result, Written):
            with self._session(request) as session:
                for change in changes:
                    session.edited(change.after.name, change.before.shown, change.after.shown)
                if isinstance(result, Written):
                    session.saved(f"journal {result.id}: {result.title}")
        return str(result)


def serve(store: Store) -> None:
    # Only replies may reach the plugin, whatever a library prints.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    bridge, sending = Bridge(store), threading.Lock()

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
