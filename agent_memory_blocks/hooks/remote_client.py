"""What a server is told about the machine that an event came from."""

from __future__ import annotations

from typing import NamedTuple


class RemoteClientInfo(NamedTuple):
    branch: str
    """The git branch that is checked out on the client."""
    captures: bool
    """Whether the client allows its events to be logged."""
