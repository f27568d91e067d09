"""Keep the index ready for prompts, from a process that lasts as long as the host."""

from __future__ import annotations

import threading
import time

from agent_memory_blocks.base import commit_state, faults, git_head
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.search.kinds.registry import RECALLED_KINDS
from agent_memory_blocks.store import Store

# The work starts after this delay, so that it does not slow down the answers to the host's first requests.
_DELAY_SECONDS = 2
# How often HEAD is looked at, which takes a few small reads.
_POLL_SECONDS = 1
# Even if HEAD stays, the work is tried again after this long: git or the model may have been unavailable.
_RETRY_SECONDS = 300


def _position(store: Store) -> object:
    """A value that changes when the project's commits may have to be indexed again."""
    checkout = store.project.checkout
    state = commit_state.read_state(commit_state.commit_folder(store.paths, store.project))
    return checkout and git_head.head(checkout), state, store.settings, time.monotonic() // _RETRY_SECONDS


def _follow_commits(store: Store) -> None:
    """Keep the commits of each project that this process serves in step with its HEAD, until the process ends."""
    seen: dict[Project, object] = {}
    while True:
        for each in [store, *store.other_open_projects()]:
            with faults.logging_errors(store.paths.faults, "indexing commits"):
                if seen.get(each.project) != (position := _position(each)):
                    seen[each.project] = position
                    if commits := each.commits:
                        commits.warm_up()
        time.sleep(_POLL_SECONDS)


def warm_up_in_background(store: Store, *, load_model: bool) -> None:
    """Update the index and its vectors in a thread, which then follows the commits.

    Set `load_model` in a process that answers prompts itself.
    """

    def work() -> None:
        try:
            recall = store.settings.recall
            if not recall.enabled or recall.mode == "keywords":
                return
            if any(source.folder.is_dir() for source in store.index_sources(RECALLED_KINDS)):
                store.logs.prune()
                store.engine.warm_up(store.index_sources(), load_model=load_model)
        except Exception as error:  # nobody is waiting for this thread, so its faults go to the log
            faults.log_error(store.paths.faults, "indexing", error)

    def work_and_follow() -> None:
        work()
        _follow_commits(store)

    timer = threading.Timer(_DELAY_SECONDS, work_and_follow)
    timer.daemon = True
    timer.start()
