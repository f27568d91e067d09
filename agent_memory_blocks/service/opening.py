"""Open a store, with the parts that `store.py` cannot import because they belong to higher layers."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import FolderPath, Mode, Store
from agent_memory_blocks.tools.registry import TOOLS


def _after_write(store: Store, changes: Sequence[Change]) -> None:
    """Update the files from which some hosts read the blocks, and check that the blocks still fit in the prompt."""
    # Imported here, because a process that only reads does not need them.
    from agent_memory_blocks.briefing import warn_if_cut
    from agent_memory_blocks.hooks.standing_file import refresh_standing_files

    refresh_standing_files(store)
    warn_if_cut(store, changes)


def open_store(project: FolderPath | None = None, home: FolderPath | None = None, *, mode: Mode = "command") -> Store:
    """Open the store for a project.

    `project` is any folder of the project, by default the working folder. Raises Refused if it does not exist.
    """
    return Store(project, home, mode=mode, tool_names=list(TOOLS), listeners=[_after_write])
