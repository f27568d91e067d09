"""Our stdio server answers as the SDK's does, and survives whatever a client sends."""

import contextlib
import json
import subprocess
import sys

import pytest
from filelock import FileLock
from mcp_types import version

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.servers import mcp_stdio
from support import COMMAND

SDK_SERVER = """
import sys, anyio
from mcp.server.stdio import stdio_server
from agent_memory_blocks.servers.mcp import build
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.service.opening import open_store

async def serve(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(serve, build(Local(), open_store(), sys.argv[1]))
"""
OUR_SERVER = """
import sys
from agent_memory_blocks.servers.mcp import serve
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.service.opening import open_store

serve(Local(), open_store(), sys.argv[1])
"""
CLIENT = {"name": "some-host", "version": "1"}
GET = {"name": "memoryGet", "arguments": {"label": "human"}}
REQUESTS = [
    ("ping", None),
    ("server/discover", {}),
    ("tools/list", None),
    ("tools/call", GET),
    ("tools/call", {"name": "memoryGet"}),
    ("tools/call", {"name": "memoryGet", "arguments": []}),
    ("tools/call", {"name": "memoryGt"}),
    ("tools/call", {}),
    ("prompts/list", {}),
    ("prompts/get", {"name": "memory-remember", "arguments": {"text": "茶"}}),
    ("prompts/get", {"name": "none"}),
    ("resources/list", {}),
    ("resources/read", {"uri": "memory://global/human"}),
    ("resources/read", {"uri": "memory://global/none"}),
    ("resources/templates/list", {}),
    ("logging/setLevel", {"level": "info"}),
    ("subscriptions/listen", {"notifications": {"toolsListChanged": True}}),
    ("no/such", {}),
]


def handshake(protocol):
    return {"protocolVersion": protocol, "capabilities": {}, "clientInfo": CLIENT}


def envelope(protocol):
    meta = {"protocolVersion": protocol, "clientCapabilities": {}, "clientInfo": CLIENT}
    return {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}


def request(request_id, method, params=None):
    return {"jsonrpc": "2.0", "id": request_id, "method": method} | ({} if params is None else {"params": params})


class Peer:
    def __init__(self, process):
        self.process = process

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, method, params=None):
        self.send(request(0, method, params))
        return self.read()


@contextlib.contextmanager
def started(*command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Peer(process)
    assert process.returncode == 0


def test_the_protocol_versions_are_the_sdks():
    assert mcp_stdio.HANDSHAKE_VERSIONS == version.HANDSHAKE_PROTOCOL_VERSIONS
    assert mcp_stdio.STATELESS_VERSIONS == version.MODERN_PROTOCOL_VERSIONS


@pytest.mark.parametrize(
    ("offer", "protocol"),
    [("everything", "2026-07-28"), ("everything", "2025-06-18"), ("tools", "2099-01-01"), ("nothing", "2024-11-05")],
)
def test_every_answer_is_the_same_as_the_sdks(memory, offer, protocol):
    memory.remember("Drinks 茶")
    if protocol in mcp_stdio.STATELESS_VERSIONS:
        asked = [(method, (params or {}) | envelope(protocol)) for method, params in REQUESTS]
        asked += [("tools/list", envelope("2099-01-01")), ("tools/list", envelope(7))]
    else:
        asked = [("initialize", handshake(protocol)), *REQUESTS]
    with (
        started(sys.executable, "-c", OUR_SERVER, offer) as ours,
        started(sys.executable, "-c", SDK_SERVER, offer) as sdks,
    ):
        for method, params in asked:
            got, expected = ours.ask(method, params), sdks.ask(method, params)
            if "error" not in expected:
                assert got == expected
            elif offer != "nothing" or got["error"]["code"] != -32601:  # the SDK checks the parameters first
                codes, data = ([each["error"].get(key) or None for each in (got, expected)] for key in ("code", "data"))
                assert codes[0] == codes[1], (method, params)
                assert data[0] == data[1], (method, params)


def test_bad_messages_get_an_error_or_nothing_and_the_server_goes_on():
    with started(*COMMAND, "mcp") as server:
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled"}
        unanswered = [b"", {"id": 1, "result": {}}, cancel, cancel | {"params": [1]}]
        for message in [
            *unanswered,
            cancel | {"params": {"requestId": []}},
            request(None, "notifications/initialized"),
        ]:
            server.send(message)
        for message in (b"\xff{", b"[" * 100_000):
            server.send(message)
            assert server.read()["error"]["code"] == -32700
        for message in (
            [request(1, "ping")],
            request([1], "ping"),
            request(1, ["ping"]),
            request(1, "ping", [1]),
            {"id": 1, "method": "ping"},
        ):
            server.send(message)
            assert server.read()["error"]["code"] == -32600
        error = server.ask("tools/call", {"name": "memoryGt"})["error"]
        assert error == {"code": -32602, "message": 'There is no tool "memoryGt". Did you mean memoryGet?'}
        assert server.ask("prompts/get", {"name": "memory-remember", "arguments": {"a": 1}})["error"]["code"] == -32602
        assert server.ask("tools/call", {"name": "memoryGet", "arguments": {"label": "\ud800"}})["result"]["isError"]
        assert server.ask("ping")["result"] == {}


def test_a_slow_call_holds_up_nothing_and_a_cancelled_one_gets_no_answer(memory):
    def write(title):
        return {"name": "journalWrite", "arguments": {"title": title, "body": "b"}}

    memory.remember("Likes tea")
    with started(*COMMAND, "mcp") as server:
        server.ask("initialize", handshake("2025-11-25"))
        with FileLock(Paths().lock):
            server.send(request("kept", "tools/call", write("kept")))
            server.send(request("dropped", "tools/call", write("dropped")))
            server.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "dropped"}})
            assert "Likes tea" in server.ask("tools/call", GET)["result"]["content"][0]["text"]
        server.process.stdin.close()
        (answer,) = map(json.loads, server.process.stdout)
    assert answer["id"] == "kept"
    assert memory.journal_read(answer["result"]["structuredContent"]["id"]).agent == "some-host"


def test_a_child_process_can_neither_read_requests_nor_write_answers():
    code = """
import subprocess, sys
from agent_memory_blocks.servers.mcp_stdio import serve
child = [sys.executable, "-c", "import sys; print('noise', sys.stdin.read())"]
serve({"tools/list": lambda request: {"code": subprocess.run(child).returncode}}, "")
"""
    with started(sys.executable, "-c", code) as server:
        assert server.ask("tools/list")["result"] == {"code": 0}


def test_listing_the_tools_does_not_load_numpy(python):
    script = "import sys; from agent_memory_blocks.tools.registry import TOOLS; list(TOOLS.values())"
    assert python(f"{script}; print('numpy' in sys.modules)").stdout.strip() == "False"
