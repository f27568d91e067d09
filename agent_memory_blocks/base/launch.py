"""The command line with which other programs start agent-memory."""

from __future__ import annotations

import sys

MODULE = "agent_memory_blocks"
HOOK_PATTERN = rf"-m\W+{MODULE}\b[^{{}}]*\bhook\b"
"""Finds our hook command in the JSON of a host's hook entries."""


def our_command(*arguments: str) -> list[str]:
    # -P and -E keep files in the working folder and on PYTHONPATH from being imported in place of our modules.
    return [sys.executable, "-P", "-E", "-m", MODULE, *arguments]
