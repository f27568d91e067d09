"""Start a process that outlives this one."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping, Sequence

from agent_memory_blocks.base.environment import variables


def start_in_background(command: Sequence[str], more_variables: Mapping[str, str] | None = None) -> None:
    """The command has to end by itself. It does not get our streams, or a host would wait for them to close."""
    subprocess.Popen(
        command,
        env={**variables(), **(more_variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
