"""YAML whose depth and aliases are bounded, and whose scalars stay text."""

from __future__ import annotations

import itertools
import re
from typing import Any

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable

_TOO_DEEP = f"its header is nested more than {limits.HEADER_DEPTH} deep. Flatten it"


class Yaml:
    """Anchors carry over from one text to the next."""

    def __init__(self) -> None:
        self._anchors: dict[str, Any] = {}
        self._aliases = 0

    def parse(self, source: str) -> Any:
        """Build the value from parser events, so that depth and aliases are bounded. None if it is not YAML."""
        import yaml  # most headers never need it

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
                    self._aliases += 1
                    if self._aliases > limits.HEADER_ALIASES:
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
            # The parser gives up on some deep nesting before it reports any of it.
            steps = (1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", source))
            if max(itertools.accumulate(steps), default=0) > limits.HEADER_DEPTH:
                raise Unreadable(_TOO_DEEP) from None
            return None
        return stack[0][0] if len(stack[0]) == 1 else None
