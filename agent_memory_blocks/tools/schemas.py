"""The tools in the forms that the model providers' APIs take."""

from __future__ import annotations

from typing import Any, Literal

from agent_memory_blocks.tools.declaration import Tool

ToolFormat = Literal["openai", "openai-responses", "anthropic"]


def tool_definition(tool: type[Tool], format: ToolFormat) -> dict[str, Any]:
    common = {"name": tool.tool_name(), "description": tool.tool_description()}
    if format == "anthropic":
        return {**common, "input_schema": tool.input_schema()}
    function = {**common, "parameters": tool.input_schema()}
    if format == "openai-responses":
        # Strict mode would make the model fill in every optional argument.
        return {"type": "function", **function, "strict": False}
    return {"type": "function", "function": function}
