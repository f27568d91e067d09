"""What every reader of transcripts gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.hosts.event import Event

SkipCounts = Counter[str]
"""How many things a reader left out, by what they were, such as "damaged lines"."""


class Transcript(NamedTuple):
    """One past conversation, with those of its subagents. Only its start has been read so far."""

    host: str
    session: str
    """The id that the host's hooks report for this conversation."""
    folder: str
    """The folder in which it started. Empty if the transcript does not say."""
    branch: str
    path: Path
    size: int
    """About how many bytes `events` will read."""
    started: float
    updated: float
    """About when its last event happened."""
    events: Callable[[SkipCounts], Iterator[Event]]
    """Streams the events that our hooks would have seen, in order, each with its `time`."""
