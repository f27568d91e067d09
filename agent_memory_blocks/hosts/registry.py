"""The list of hosts. Each name has a module in `hosts/` and one in `install/`, with `_` in place of `-`."""

from __future__ import annotations

from agent_memory_blocks.hosts.host import Host

HOST_NAMES = (
    "opencode",
    "claude-code",
    "codex",
    "gemini",
    "zcode",
    "zero",
)


def module_name(host: str) -> str:
    return host.replace("-", "_")


def get_host(name: str) -> Host:
    """The host with a name from HOST_NAMES. Its module is imported on use, so that a hook loads only its own host."""
    host: Host = __import__(f"agent_memory_blocks.hosts.{module_name(name)}", fromlist=["HOST"]).HOST
    return host


def all_hosts() -> list[Host]:
    return [get_host(name) for name in HOST_NAMES]
