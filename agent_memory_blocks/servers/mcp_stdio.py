"""MCP over standard input and output, for a server that only answers requests.

Every agent session starts this server and keeps it running. The SDK's would take three times as long to start, and
twice the memory, so it serves only HTTP. A test sends both the same requests, and compares the answers.
"""

from __future__ import annotations

import contextlib
import json
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO, NamedTuple

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP

Json = dict[str, Any]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
"""The protocol versions that begin with `initialize`."""
STATELESS_VERSIONS = ("2026-07-28",)
"""The protocol versions in which each request names the version and the client, in its `_meta`."""

_META_PREFIX = "io.modelcontextprotocol/"
_SERVER_INFO = {"name": APP, "version": __version__}
_CAPABILITIES = {
    "tools": {"listChanged": False},
    "prompts": {"listChanged": False},
    "resources": {"listChanged": False, "subscribe": False},
}
_MAX_REQUESTS_AT_ONCE = 40


class ProtocolError(Exception):
    """A JSON-RPC error to answer with."""

    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


class Request(NamedTuple):
    params: Json
    client: str | None
    """The name that the client gives itself."""


Method = Callable[[Request], Json]
"""Gives a request's result. It runs in a worker thread, and raises only ProtocolError."""


def param(params: Json, name: str, expected: type, *, required: bool = False) -> Any:
    """A parameter of the expected type, or None if it is optional and absent."""
    value = params.get(name)
    if not isinstance(value, expected) and (required or value is not None):
        raise ProtocolError(INVALID_PARAMS, f"`{name}` should be {'a string' if expected is str else 'an object'}.")
    return value


def _name_in(client_info: object) -> str | None:
    name = client_info.get("name") if isinstance(client_info, dict) else None
    return name if isinstance(name, str) else None


def _is_id(value: object) -> bool:
    return type(value) in (int, str)


class _Connection:
    def __init__(self, methods: Mapping[str, Method], instructions: str, output: BinaryIO) -> None:
        self._methods = methods
        self._description: Json = {
            "capabilities": {kind: details for kind, details in _CAPABILITIES.items() if f"{kind}/list" in methods},
            **({"instructions": instructions} if instructions else {}),
        }
        self._output = output
        self._output_lock = threading.Lock()
        self._client: str | None = None
        self._cancelled: dict[int | str, threading.Event] = {}
        """For the id of each request that has no answer yet, whether the client has cancelled it."""

    def _send(self, request_id: object, **outcome: Json) -> None:
        line = json.dumps({"jsonrpc": "2.0", "id": request_id, **outcome}, ensure_ascii=False)
        with self._output_lock, contextlib.suppress(OSError):  # if the client has gone, the input ends too
            self._output.write(f"{line}\n".encode("utf-8", "replace"))
            self._output.flush()

    def _method(self, name: str) -> Method:
        if name not in self._methods:
            raise ProtocolError(METHOD_NOT_FOUND, "Method not found", name)
        return self._methods[name]

    def _initialize(self, params: Json) -> Json:
        requested = param(params, "protocolVersion", str, required=True)
        self._client = _name_in(params.get("clientInfo"))
        version = requested if requested in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
        return self._description | {"protocolVersion": version, "serverInfo": _SERVER_INFO}

    def _stateless_result(self, method: str, params: Json, meta: Json) -> Json:
        version = param(meta, f"{_META_PREFIX}protocolVersion", str, required=True)
        param(meta, f"{_META_PREFIX}clientCapabilities", dict, required=True)
        if version not in STATELESS_VERSIONS:
            versions = {"supported": STATELESS_VERSIONS, "requested": version}
            raise ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version", versions)
        if method == "server/discover":
            result = self._description | {"supportedVersions": STATELESS_VERSIONS}
        else:
            result = self._method(method)(Request(params, _name_in(meta.get(f"{_META_PREFIX}clientInfo"))))
        if method.endswith(("/discover", "/list", "/read")):
            result |= {"cacheScope": "private", "ttlMs": 0}  # these must say how long they may be cached
        return result | {"resultType": "complete", "_meta": {f"{_META_PREFIX}serverInfo": _SERVER_INFO}}

    def _result(self, message: Json) -> Json:
        method, params = message["method"], {} if message.get("params") is None else message["params"]
        if message.get("jsonrpc") != "2.0" or not isinstance(method, str) or not isinstance(params, dict):
            raise ProtocolError(INVALID_REQUEST, "Invalid request")
        if method == "initialize":
            return self._initialize(params)
        meta = param(params, "_meta", dict) or {}
        if f"{_META_PREFIX}protocolVersion" in meta:
            return self._stateless_result(method, params, meta)
        return {} if method == "ping" else self._method(method)(Request(params, self._client))

    def _answer(self, message: Json, cancelled: threading.Event) -> None:
        try:
            outcome = {} if cancelled.is_set() else {"result": self._result(message)}
        except ProtocolError as error:
            data = {} if error.data is None else {"data": error.data}
            outcome = {"error": {"code": error.code, "message": str(error), **data}}
        self._cancelled.pop(message["id"], None)
        if not cancelled.is_set():
            self._send(message["id"], **outcome)

    def receive(self, line: bytes, workers: ThreadPoolExecutor) -> None:
        """Act on a request or a notification. As in the SDK, a batch is not accepted."""
        try:
            message = json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            self._send(None, error={"code": PARSE_ERROR, "message": "Parse error"})
            return
        if isinstance(message, dict) and "method" in message:
            self._dispatch(message, workers)
        elif not (isinstance(message, dict) and ("result" in message or "error" in message)):
            self._send(None, error={"code": INVALID_REQUEST, "message": "Invalid request"})

    def _dispatch(self, message: Json, workers: ThreadPoolExecutor) -> None:
        if message["method"] == "notifications/cancelled":
            with contextlib.suppress(KeyError, TypeError):
                self._cancelled[message["params"]["requestId"]].set()
        elif _is_id(message.get("id")):
            cancelled = self._cancelled[message["id"]] = threading.Event()
            if message["method"] == "initialize":
                self._answer(message, cancelled)  # at once, so that the next request knows its client
            else:
                workers.submit(self._answer, message, cancelled)
        elif "id" in message and not str(message["method"]).startswith("notifications/"):
            self._send(None, error={"code": INVALID_REQUEST, "message": "Invalid request"})


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the client's streams aside, so that no library and no child process can read or write them."""
    streams = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    with contextlib.suppress(OSError):
        os.dup2(2, 1)
    return streams


def serve(methods: Mapping[str, Method], instructions: str) -> None:
    """Answer requests, several at once, until the input ends and the last one has its answer."""
    requests, output = _take_standard_streams()
    connection = _Connection(methods, instructions, output)
    with requests, ThreadPoolExecutor(_MAX_REQUESTS_AT_ONCE) as workers:
        for line in filter(bytes.strip, requests):
            connection.receive(line, workers)
