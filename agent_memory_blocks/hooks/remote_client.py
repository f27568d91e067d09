"""What a server is told about the machine that an event came from."""

from __future__ import annotations

from typing import NamedTuple


class RemoteClientInfo(NamedTuple):
    branch: str
    captures: bool
    """Whether capture is on there."""
