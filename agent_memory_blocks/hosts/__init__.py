"""Wire memory into agent hosts, one module a host."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.opencode import OpenCode

HOSTS: dict[str, type[Host]] = {"opencode": OpenCode}


def named(names: Sequence[str]) -> list[type[Host]]:
    for name in names:
        if name not in HOSTS:
            raise BadArguments(
                f"There is no installer for {quoted(name, 40)}. Hosts: {', '.join(HOSTS)}. "
                "Any MCP client can run `agent-memory mcp`."
            )
    return [HOSTS[name] for name in dict.fromkeys(names)]
