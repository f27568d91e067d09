"""The official MCP client, on a real server process."""

import contextlib
import os

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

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
def connect(command=COMMAND, mode="auto", **variables):
    server = StdioServerParameters(command=str(command[0]), args=[*command[1:], "mcp"], env=os.environ | variables)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Connection(portal, client)
