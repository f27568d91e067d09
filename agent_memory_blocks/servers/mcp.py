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
"""A host with our hooks needs only the tools, and one with two installs needs nothing from the second."""

# Claude Code cuts instructions at about 4,100 characters, wherever that falls. We cut between facts, and say so.
_INSTRUCTIONS_CHARS = 4_000
_MARKDOWN = "text/markdown"


def _described(tool: type[Tool]) -> types.Tool:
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
    """Each host has its own way to name the session, if it has one."""
    meta: dict[str, Any] = dict(context.meta or {})
    hosts = all_hosts()
    sessions = [meta.get(host.mcp_session_key) for host in hosts if host.mcp_session_key]
    if not context.request:  # over stdio, so the host has started this process
        sessions += [os.environ.get(host.session_variable) for host in hosts if host.mcp_has_session_variable]
    session = next(filter(None, sessions), None)
    model = next(filter(None, (host.mcp_model(meta) for host in hosts)), None)
    client = context.session.client_params
    return Origin(
        "mcp",
        agent=client.client_info.name if client else None,
        model=model if isinstance(model, str) else None,
        session=session if isinstance(session, str) else None,
    )


def _uri(block: BlockInfo) -> str:
    return f"memory://{block.scope}/{quote(block.label, safe='', errors='replace')}"


class _Handlers:
    def __init__(self, service: Service, store: Store, *, typed: bool) -> None:
        self._service, self._store, self._typed = service, store, typed

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        features = await run_sync(self._service.features, self._store)
        return types.ListToolsResult(tools=[_described(TOOLS[name]) for name in features.tools])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await run_sync(
                self._service.call, self._store.acting_as(_origin(context)), params.name, params.arguments
            )
            typed = result.model_dump(mode="json") if self._typed else None
            return types.CallToolResult(content=[types.TextContent(text=str(result))], structured_content=typed)
        except Exception as error:  # returned, because the SDK hides an exception's text from the model
            message = faults.report(self._store.paths.faults, "mcp", error)
            return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)

    async def list_prompts(self, context: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[
                types.Prompt(
                    name=command.name,
                    description=command.description,
                    arguments=[types.PromptArgument(name="text", description=command.argument, required=False)]
                    if command.argument
                    else [],
                )
                for command in templates.commands(self._service.features(self._store))
            ]
        )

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
                found = await run_sync(
                    self._service.run, self._store, MemoryGet, {"label": block.label, "scope": block.scope}
                )
                content = types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=found["value"])
                return types.ReadResourceResult(contents=[content])
        raise MCPError(types.INVALID_PARAMS, "There is no such block. List the resources to see those there are.")


def _instructions(service: Service, store: Store, offer: Offer) -> str:
    if offer == "tools":
        # With some models, Codex shows nothing of a server but this.
        return f"Long-term memory. Tools: {', '.join(service.features(store).tools)}."
    try:
        return service.standing_context(store, _INSTRUCTIONS_CHARS, has_hooks=False)
    except Refused as refusal:
        return str(refusal)


def build(service: Service, store: Store, offer: Offer = "everything") -> Server[Any]:
    if offer == "nothing":
        return Server(APP, version=__version__)
    # Given both forms of a result, Codex shows the model the typed one, which is several times longer.
    handlers = _Handlers(service, store, typed=offer == "everything")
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
    async def over_stdio() -> None:
        server = build(service, store, offer)
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    if offer == "tools":
        service.warm_up(store, load_model=False)
    anyio.run(over_stdio)
