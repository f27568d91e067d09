"""The list of hosts. Each has a module in `hosts/` and, as a rule, one in `install/`, with `_` in place of `-`."""

from __future__ import annotations

from agent_memory_blocks.hosts.host import Host, get_host, module_name

__all__ = ["HOST_NAMES", "all_hosts", "get_host", "module_name"]

HOST_NAMES = (
    "opencode",
    "claude-code",
    "codex",
    "gemini",
    "zcode",
    "zero",
    "qwen",
    "copilot",
    "cursor",
    "vscode",
)


def all_hosts() -> list[Host]:
    return [get_host(name) for name in HOST_NAMES]
