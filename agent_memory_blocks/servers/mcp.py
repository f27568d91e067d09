"""The MCP server, built from the tools' declarations."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Literal, cast
from urllib.parse import quote, unquote

import anyio
from anyio.to_thread import run_sync
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from agent_memory_blocks import __version__
from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.context import templates
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.service.protocol import Service
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.blocks import BlockInfo, BlockList, MemoryGet, MemoryList
from agent_memory_blocks.tools.declaration import Tool
from agent_memory_blocks.tools.registry import TOOLS

Context = ServerRequestContext[Any]
Offer = Literal["everything", "tools", "nothing"]
"""What the server offers. A host with our hooks needs only the tools. A second install in one host offers nothing."""

# Claude Code cuts a server's instructions off at about 4,100 characters, even in mid-sentence. We stay under that by
# leaving out whole facts, and tell the model so.
_MAX_INSTRUCTIONS_CHARS = 4_000
_MARKDOWN = "text/markdown"


def _as_mcp_tool(tool: type[Tool]) -> types.Tool:
    return types.Tool(
        name=tool.tool_name(),
        description=tool.tool_description(),
        input_schema=tool.input_schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == "reads",
            destructive_hint=tool.effect == "changes",
            idempotent_hint=tool.effect == "reads" or tool.idempotent,
            open_world_hint=False,
        ),
    )


def _origin(context: Context) -> Origin:
    """The client, model and session that a request comes from. Hosts differ in how they give these, if at all."""
    meta: dict[str, Any] = dict(context.meta or {})
    hosts = all_hosts()
    session_ids = [meta.get(host.mcp_session_key) for host in hosts if host.mcp_session_key]
    if not context.request:  # over stdio, so the host has started this process
        session_ids += [os.environ.get(host.session_variable) for host in hosts if host.mcp_has_session_variable]
    session_id = next(filter(None, session_ids), None)
    model = next(filter(None, (host.mcp_model(meta) for host in hosts)), None)
    client = context.session.client_params
    return Origin(
        "mcp",
        agent=client.client_info.name if client else None,
        model=model if isinstance(model, str) else None,
        session=session_id if isinstance(session_id, str) else None,
    )


def _uri(block: BlockInfo) -> str:
    return f"memory://{block.scope}/{quote(block.label, safe='', errors='replace')}"


class _Handlers:
    """Answers MCP requests. With `structured`, a tool's result is sent as JSON as well as text."""

    def __init__(self, service: Service, store: Store, *, structured: bool) -> None:
        self._service = service
        self._store = store
        self._structured = structured

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        features = await run_sync(self._service.features, self._store)
        return types.ListToolsResult(tools=[_as_mcp_tool(TOOLS[name]) for name in features.tools])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await run_sync(
                self._service.call, self._store.acting_as(_origin(context)), params.name, params.arguments
            )
            fields = result.model_dump(mode="json") if self._structured else None
            return types.CallToolResult(content=[types.TextContent(text=str(result))], structured_content=fields)
        except Exception as error:  # not raised, because the SDK would hide the message from the model
            message = faults.report(self._store.paths.faults, "mcp", error)
            return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)

    async def list_prompts(self, context: Context, params: object) -> types.ListPromptsResult:
        prompts = []
        for command in templates.commands(self._service.features(self._store)):
            arguments = []
            if command.argument:
                arguments.append(types.PromptArgument(name="text", description=command.argument, required=False))
            prompts.append(types.Prompt(name=command.name, description=command.description, arguments=arguments))
        return types.ListPromptsResult(prompts=prompts)

    async def get_prompt(self, context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        commands = {command.name: command for command in templates.commands(self._service.features(self._store))}
        if params.name not in commands:
            raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. Prompts: {', '.join(commands)}.")
        command = commands[params.name]
        content = types.TextContent(text=command.expand(" ".join((params.arguments or {}).values())))
        return types.GetPromptResult(
            description=command.description, messages=[types.PromptMessage(role="user", content=content)]
        )

    def _blocks(self) -> list[BlockInfo]:
        with contextlib.suppress(Refused):
            return cast(BlockList, self._service.run(self._store, MemoryList, {})).blocks
        return []

    async def list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(
            resources=[
                types.Resource(name=block.name, uri=_uri(block), description=block.description, mime_type=_MARKDOWN)
                for block in await run_sync(self._blocks)
            ]
        )

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        for block in await run_sync(self._blocks):
            if unquote(_uri(block)) == unquote(params.uri):
                result = await run_sync(
                    self._service.run, self._store, MemoryGet, {"label": block.label, "scope": block.scope}
                )
                content = types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=result["value"])
                return types.ReadResourceResult(contents=[content])
        raise MCPError(types.INVALID_PARAMS, "There is no such block. List the resources to see which exist.")


def _instructions(service: Service, store: Store, offer: Offer) -> str:
    """The server's instructions: the standing context, or only the tools' names if hooks deliver that context."""
    if offer == "tools":
        # With some models, these instructions are all that Codex shows of a server.
        return f"Long-term memory. Tools: {', '.join(service.features(store).tools)}."
    try:
        return service.standing_context(store, _MAX_INSTRUCTIONS_CHARS, has_hooks=False)
    except Refused as refusal:
        return str(refusal)


def build(service: Service, store: Store, offer: Offer = "everything") -> Server[Any]:
    if offer == "nothing":
        return Server(APP, version=__version__)
    # Hosts with our hooks get only text. Given both forms, Codex shows the model the JSON, which is much longer.
    handlers = _Handlers(service, store, structured=offer == "everything")
    return Server(
        APP,
        version=__version__,
        instructions=_instructions(service, store, offer) or None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts if offer == "everything" else None,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_read_resource=handlers.read_resource,
    )


def serve(service: Service, store: Store, offer: Offer) -> None:
    """Serve on standard input and output until the client disconnects."""

    async def over_stdio() -> None:
        server = build(service, store, offer)
        async with stdio_server() as (read_stream, write_stream):
            await server.run(read_stream, write_stream, server.create_initialization_options())

    if offer != "nothing":
        service.warm_up(store, load_model=False)
    anyio.run(over_stdio)
