"""What the start of a transcript's file tells."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.transcripts.reader import FindSubagent, Reader, Source


class FileStart(NamedTuple):
    reader: type[Reader]
    source: Source
    branch: str = ""
    parent: str = ""
    """For a subagent's file, the id of its conversation."""
    alias: str = ""
    """Another id by which that conversation may refer to the subagent."""
    subagent_files: Callable[[], Iterable[Path]] = tuple
    """Lists the files around this one that may be those of its subagents."""
    inner_subagent: FindSubagent | None = None
    """Finds a subagent whose records are in this file."""
