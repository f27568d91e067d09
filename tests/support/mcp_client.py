"""The official MCP client, on a real server process."""

import contextlib
import os

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from support import COMMAND


class Connection:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def call(self, name, /, **arguments):
        result = self.ask("call_tool", name, arguments)
        assert not result.is_error, result.content[0].text
        assert result.content[0].text
        return result.structured_content


@contextlib.contextmanager
def _connected(server, mode):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Connection(portal, client)


def connect_to(url, token, mode="auto"):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60)
    return _connected(streamable_http_client(url, http_client=http), mode)


def connect(command=COMMAND, mode="auto", options=(), **variables):
    server = StdioServerParameters(
        command=str(command[0]), args=[*command[1:], "mcp", *options], env=os.environ | variables
    )
    return _connected(server, mode)
