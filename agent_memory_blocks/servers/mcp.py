"""The MCP server, built from the tools' declarations. The same methods answer over stdio and over HTTP."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, cast
from urllib.parse import quote, unquote

from agent_memory_blocks import __version__
from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.context import templates
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.records.markdown import lapse
from agent_memory_blocks.servers import mcp_stdio
from agent_memory_blocks.servers.mcp_stdio import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    Json,
    Method,
    ProtocolError,
    Request,
    param,
)
from agent_memory_blocks.service.protocol import Service
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockInfo, BlockList, MemoryGet, MemoryList
from agent_memory_blocks.tools.declaration import Tool
from agent_memory_blocks.tools.registry import TOOLS, tool_named

if TYPE_CHECKING:
    from mcp.server.context import ServerRequestContext
    from mcp.server.lowlevel import Server

Offer = Literal["everything", "tools", "nothing"]
"""What the server offers. A host with our hooks needs only the tools. A second install in one host offers nothing."""

# Claude Code cuts a server's instructions off at about 4,100 characters, even in mid-sentence. We stay under that by
# leaving out whole facts, and tell the model so.
_MAX_INSTRUCTIONS_CHARS = 4_000
_MARKDOWN = "text/markdown"


def _as_mcp_tool(tool: type[Tool]) -> Json:
    return {
        "name": tool.tool_name(),
        "description": tool.tool_description(),
        "inputSchema": tool.input_schema(),
        "annotations": {
            "readOnlyHint": tool.effect == "reads",
            "destructiveHint": tool.effect == "changes",
            "idempotentHint": tool.effect == "reads" or tool.idempotent,
            "openWorldHint": False,
        },
    }


def _origin(request: Request, *, started_by_host: bool) -> Origin:
    """The client, model and session that a request comes from. Hosts differ in how they give these, if at all."""
    meta = request.params.get("_meta") or {}
    hosts = all_hosts()
    session_ids = [meta.get(host.mcp_session_key) for host in hosts if host.mcp_session_key]
    if started_by_host:
        session_ids += [os.environ.get(host.session_variable) for host in hosts if host.mcp_has_session_variable]
    session_id = next(filter(None, session_ids), None)
    model = next(filter(None, (host.mcp_model(meta) for host in hosts)), None)
    return Origin(
        "mcp",
        agent=request.client,
        model=model if isinstance(model, str) else None,
        session=session_id if isinstance(session_id, str) else None,
    )


def _uri(block: BlockInfo) -> str:
    return f"memory://{block.scope}/{quote(block.label, safe='', errors='replace')}"


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


class _Handlers:
    """Answers MCP requests."""

    def __init__(self, service: Service, store: Store, offer: Offer, *, started_by_host: bool) -> None:
        self._service = service
        self._store = store
        self._offer = offer
        self._started_by_host = started_by_host

    def instructions(self) -> str:
        """The standing context, or only the tools' names if hooks deliver that context."""
        if self._offer == "nothing":
            return ""
        if self._offer == "tools":
            # With some models, these instructions are all that Codex shows of a server.
            return f"Long-term memory. Tools: {', '.join(self._service.features(self._store).tools)}."
        try:
            return self._service.standing_context(self._store, _MAX_INSTRUCTIONS_CHARS, has_hooks=False)
        except Refused as refusal:
            return str(refusal)

    def methods(self) -> dict[str, Method]:
        if self._offer == "nothing":
            return {}
        methods = {
            "tools/list": self._list_tools,
            "tools/call": self._call_tool,
            "resources/list": self._list_resources,
            "resources/read": self._read_resource,
        }
        if self._offer == "everything":
            methods |= {"prompts/list": self._list_prompts, "prompts/get": self._get_prompt}
        return {name: functools.partial(self._answer, method) for name, method in methods.items()}

    def _answer(self, method: Method, request: Request) -> Json:
        try:
            return method(request)
        except ProtocolError:
            raise
        except Exception as error:  # no traceback reaches a client
            raise ProtocolError(INTERNAL_ERROR, faults.report(self._store.paths.faults, "mcp", error)) from None

    def _list_tools(self, request: Request) -> Json:
        return {"tools": [_as_mcp_tool(TOOLS[name]) for name in self._service.features(self._store).tools]}

    def _call_tool(self, request: Request) -> Json:
        name, arguments = param(request.params, "name", str, required=True), param(request.params, "arguments", dict)
        try:
            tool_named(name, self._store.settings)
        except BadArguments as error:
            raise ProtocolError(INVALID_PARAMS, str(error)) from None
        try:
            store = self._store.acting_as(_origin(request, started_by_host=self._started_by_host))
            result = self._service.call(store, name, arguments)
            # Hosts with our hooks get only text. Given both, Codex shows the model the JSON, which is much longer.
            structured = {"structuredContent": result.model_dump(mode="json")} if self._offer == "everything" else {}
            return {"content": [_text(str(result))], "isError": False, **structured}
        except Exception as error:  # a result, because hosts may hide a protocol error from the model
            return {"content": [_text(faults.report(self._store.paths.faults, "mcp", error))], "isError": True}

    def _list_prompts(self, request: Request) -> Json:
        prompts = []
        for command in templates.commands(self._service.features(self._store)):
            argument = {"name": "text", "description": command.argument, "required": False}
            arguments = [argument] if command.argument else []
            prompts.append({"name": command.name, "description": command.description, "arguments": arguments})
        return {"prompts": prompts}

    def _get_prompt(self, request: Request) -> Json:
        commands = {command.name: command for command in templates.commands(self._service.features(self._store))}
        command = commands.get(param(request.params, "name", str, required=True))
        if command is None:
            raise ProtocolError(INVALID_PARAMS, f"There is no such prompt. Prompts: {', '.join(commands)}.")
        arguments = param(request.params, "arguments", dict) or {}
        text = command.expand(" ".join(param(arguments, name, str, required=True) for name in arguments))
        return {"description": command.description, "messages": [{"role": "user", "content": _text(text)}]}

    def _blocks(self) -> list[BlockInfo]:
        with contextlib.suppress(Refused):
            return cast(BlockList, self._service.run(self._store, MemoryList, {})).blocks
        return []

    def _list_resources(self, request: Request) -> Json:
        return {
            "resources": [
                {"name": block.name, "uri": _uri(block), "description": block.description, "mimeType": _MARKDOWN}
                for block in self._blocks()
            ]
        }

    def _read_resource(self, request: Request) -> Json:
        uri = param(request.params, "uri", str, required=True)
        for block in self._blocks():
            if unquote(_uri(block)) == unquote(uri):
                result = self._service.run(self._store, MemoryGet, {"label": block.label, "scope": block.scope})
                text = lapse.without_lapsed(result["value"])
                return {"contents": [{"uri": uri, "mimeType": _MARKDOWN, "text": text}]}
        raise ProtocolError(INVALID_PARAMS, "There is no such block. List the resources to see which exist.")


def sdk_server(methods: Mapping[str, Method], instructions: str) -> Server[Any]:
    """The SDK's server, for HTTP."""
    # Imported here, because the SDK takes a second to import, and stdio does without it.
    from anyio.to_thread import run_sync
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server

    async def answer(
        method: Method, result_type: type[types.Result], context: ServerRequestContext[Any], params: object
    ) -> types.Result:
        client = context.session.client_params
        request = Request(dict(context.params or {}), client.client_info.name if client else None)
        try:
            return result_type.model_validate(await run_sync(method, request))
        except ProtocolError as error:
            raise MCPError(error.code, str(error), error.data) from None

    message_types: dict[str, tuple[type[types.RequestParams], type[types.Result]]] = {
        "tools/list": (types.PaginatedRequestParams, types.ListToolsResult),
        "tools/call": (types.CallToolRequestParams, types.CallToolResult),
        "resources/list": (types.PaginatedRequestParams, types.ListResourcesResult),
        "resources/read": (types.ReadResourceRequestParams, types.ReadResourceResult),
        "prompts/list": (types.PaginatedRequestParams, types.ListPromptsResult),
        "prompts/get": (types.GetPromptRequestParams, types.GetPromptResult),
    }
    server: Server[Any] = Server(APP, version=__version__, instructions=instructions or None)
    for name, method in methods.items():
        params_type, result_type = message_types[name]
        server.add_request_handler(name, params_type, functools.partial(answer, method, result_type))
    return server


def build(service: Service, store: Store, offer: Offer = "everything") -> Server[Any]:
    handlers = _Handlers(service, store, offer, started_by_host=False)
    return sdk_server(handlers.methods(), handlers.instructions())


def serve(service: Service, store: Store, offer: Offer) -> None:
    """Serve on standard input and output until the client disconnects."""
    handlers = _Handlers(service, store, offer, started_by_host=True)
    instructions = handlers.instructions()
    mcp_stdio.serve(handlers.methods(), instructions)
