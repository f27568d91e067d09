"""The name and the arguments of a call to a tool. Unlike the tools themselves, this does not import pydantic."""

from __future__ import annotations

import json
import re

from agent_memory_blocks.base.errors import BadArguments


def tool_name(class_name: str) -> str:
    return class_name[0].lower() + class_name[1:]


def without_usage(message: str) -> str:
    """A tool's refusal without the list of its arguments, which only a model needs."""
    return re.sub(r" It takes: .*", "", message)


def parse_json_arguments(text: str) -> object:
    """Parse a tool's arguments from JSON text. Blank text means no arguments. Raises BadArguments."""
    try:
        return json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        example = '{"label": "human"}'
        raise BadArguments(f"The arguments are not JSON ({error}). Give an object, such as {example}.") from None
