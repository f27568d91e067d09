"""Search and read a hub over MCP, for an agent that has nothing installed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from anyio import from_thread
from mcp.server.lowlevel import Server
from pydantic import ValidationError

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import fenced, one_line, without_control_tokens
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hub.messages import Message, Search, Text
from agent_memory_blocks.hub.wording import hits_text
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.database import Caller
from agent_memory_blocks.servers.hub.hub import Hub, report
from agent_memory_blocks.servers.mcp import sdk_server
from agent_memory_blocks.servers.mcp_stdio import INVALID_PARAMS, Json, ProtocolError, Request, param
from agent_memory_blocks.tools.declaration import short_schema


class Read(Message):
    space: str
    path: Text


def _search(hub: Hub, caller: Caller, wanted: Search) -> str:
    found = from_thread.run(hub.search, caller, wanted)
    return "\n".join([hits_text(found), *found.warnings])


def _read(hub: Hub, caller: Caller, wanted: Read) -> str:
    with hub.reading(caller, wanted.space) as space:
        file = space.require_file(wanted.path)
        corrections = indexing.corrections_of(space.sql, space.id, file.path)
    heading = f"{one_line(file.path)} ({dates.day(file.time)}, {file.author})"
    marks = (f", {'retracted' if retracts else 'superseded'} by {one_line(path)}" for path, retracts in corrections)
    return f"{heading}{''.join(marks)}\n{fenced((file.text or '').strip())}"


class _Tool(NamedTuple):
    description: str
    arguments: type[Message]
    run: Callable[[Hub, Caller, Any], str]


_TOOLS = {
    "hubSearch": _Tool("Search the organisation's facts, notes, rules and decisions by meaning.", Search, _search),
    "hubRead": _Tool("Read a whole file that hubSearch found.", Read, _read),
}


def _list_tools(request: Request) -> Json:
    return {
        "tools": [
            {
                "name": name,
                "description": tool.description,
                "inputSchema": short_schema(tool.arguments),
                "annotations": {"readOnlyHint": True, "openWorldHint": False},
            }
            for name, tool in _TOOLS.items()
        ]
    }


def build(hub: Hub, caller: Caller) -> Server[Any]:
    def call_tool(request: Request) -> Json:
        if (tool := _TOOLS.get(param(request.params, "name", str, required=True))) is None:
            raise ProtocolError(INVALID_PARAMS, f"There is no such tool. Tools: {', '.join(_TOOLS)}.")
        # Many models send null for an argument that they mean to leave out.
        given = {
            key: value for key, value in (param(request.params, "arguments", dict) or {}).items() if value is not None
        }
        is_error = True
        try:
            text, is_error = tool.run(hub, caller, tool.arguments.model_validate(given)), False
        except ValidationError as error:
            text = " ".join(f"`{problem['loc'][0]}`: {problem['msg']}." for problem in error.errors()[:4])
        except Exception as error:  # a result, because hosts may hide a protocol error from the model
            text = str(error) if isinstance(error, Refused) else report(error)
        return {"content": [{"type": "text", "text": without_control_tokens(text)}], "isError": is_error}

    return sdk_server({"tools/list": _list_tools, "tools/call": call_tool}, guidance("hub-mcp"))
