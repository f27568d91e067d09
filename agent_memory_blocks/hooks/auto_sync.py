"""Start a sync beside the agent, for those who have asked for that. It ends by itself, within its time limits."""

from __future__ import annotations

import subprocess
import time

from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.hooks.hook_store import HookStore

_REST_SECONDS = 300


def start_sync(hook_store: HookStore, *, unless_lately: bool) -> None:
    mark = hook_store.paths.sync / "started"
    if unless_lately and mark.exists() and time.time() - mark.stat().st_mtime < _REST_SECONDS:
        return
    make_folder(mark.parent)
    mark.touch(0o600)
    command = our_command("--home", str(hook_store.paths.home), "-C", str(hook_store.project.root), "sync", "--quiet")
    # With none of our streams, or the host would wait for them to close.
    nothing, alone = subprocess.DEVNULL, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True, creationflags=alone
    )
