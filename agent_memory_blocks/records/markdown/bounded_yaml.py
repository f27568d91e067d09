"""A YAML parser that limits nesting and aliases, and leaves every scalar as text."""

from __future__ import annotations

import itertools
import re
from typing import Any

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable

_TOO_DEEP = f"its header is nested more than {limits.HEADER_DEPTH} deep. Flatten it"


class Yaml:
    """Parses the parts of one header. Anchors and the count of aliases carry over from one `parse` to the next."""

    def __init__(self) -> None:
        self._anchors: dict[str, Any] = {}
        self._alias_count = 0

    def parse(self, source: str) -> Any:
        """The value in `source`, or None if it is not valid YAML. Raises Unreadable if it exceeds a limit.

        The value is built from parser events, so that the limits apply while it is being built.
        """
        import yaml  # imported here, because most headers are read without it

        stack: list[list[Any]] = [[]]
        anchors: list[str | None] = []
        try:
            for event in yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
                value: Any
                if isinstance(event, yaml.CollectionStartEvent):
                    if len(stack) > limits.HEADER_DEPTH:
                        raise Unreadable(_TOO_DEEP)
                    stack.append([])
                    anchors.append(event.anchor)
                    continue
                if isinstance(event, yaml.AliasEvent):
                    self._alias_count += 1
                    if self._alias_count > limits.HEADER_ALIASES:
                        raise Unreadable(f"its header has more than {limits.HEADER_ALIASES} aliases. Write them out")
                    value, anchor = self._anchors[event.anchor or ""], None
                elif isinstance(event, yaml.ScalarEvent):
                    value, anchor = event.value, event.anchor
                elif isinstance(event, yaml.CollectionEndEvent):
                    value, anchor = stack.pop(), anchors.pop()
                    if isinstance(event, yaml.MappingEndEvent):
                        value = {k: v for k, v in zip(value[::2], value[1::2], strict=True) if isinstance(k, str)}
                else:
                    continue
                if anchor:
                    self._anchors[anchor] = value
                stack[-1].append(value)
        except (yaml.YAMLError, KeyError, ValueError):
            # On some deeply nested input the parser fails before it yields any event, so count the brackets.
            depth_changes = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", source))
            if max(itertools.accumulate(depth_changes), default=0) > limits.HEADER_DEPTH:
                raise Unreadable(_TOO_DEEP) from None
            return None
        return stack[0][0] if len(stack[0]) == 1 else None
