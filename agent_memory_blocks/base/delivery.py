"""One run of a hook. A server may begin its work and the hook's own process repeat it, yet it takes effect once."""

from __future__ import annotations

import time

from agent_memory_blocks.base.fast_stdlib import NamedTuple


class Delivery(NamedTuple):
    id: str = ""
    """Empty if nobody would repeat the work."""
    started: float = float("inf")
    """When the hook's process started. An equal event that was logged since is this one."""
    deadline: float = float("inf")
    """When the hook's process stops waiting for the server. After that, the server must change nothing."""
    is_repeat: bool = False
    """Whether a server may have done part of the work already."""

    @property
    def is_overdue(self) -> bool:
        return time.time() > self.deadline
