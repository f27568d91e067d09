"""Start a sync in a background process, if automatic sync is on. The process ends by itself, within its time limits."""

from __future__ import annotations

import time

from agent_memory_blocks.base.background import start_in_background
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.hooks.hook_store import HookStore

_MIN_INTERVAL_SECONDS = 300


def start_sync(hook_store: HookStore, *, skip_if_recent: bool) -> None:
    """Start `agent-memory sync`, and do not wait for it. The time of the last start is kept in a marker file."""
    team = hook_store.team
    marker = (team.folder if isinstance(team, HubCopy) else hook_store.paths.sync) / "started"
    if skip_if_recent and marker.exists() and time.time() - marker.stat().st_mtime < _MIN_INTERVAL_SECONDS:
        return
    make_folder(marker.parent)
    marker.touch(0o600)
    options = ("--home", str(hook_store.paths.home), "-C", str(hook_store.project.root))
    start_in_background(our_command(*options, *hook_store.snapshot.auto_sync, "--quiet"))
