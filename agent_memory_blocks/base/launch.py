"""How other programs start this one."""

from __future__ import annotations

import sys

MODULE = "agent_memory_blocks"


def our_command(*arguments: str) -> list[str]:
    # -P and -E: neither the project's files nor its PYTHONPATH may stand in for our modules.
    return [sys.executable, "-P", "-E", "-m", MODULE, *arguments]
