"""Keep the index ready for prompts, from a process that lasts as long as the host."""

from __future__ import annotations

import contextlib
import gc
import importlib
import threading
import time

from agent_memory_blocks.base import commit_state, faults, git_head
from agent_memory_blocks.base.project import Project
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


def _recalls_by_meaning(store: Store) -> bool:
    recall = store.settings.recall
    is_on = recall.enabled and recall.mode != "keywords"
    from agent_memory_blocks.search.kinds.registry import RECALLED_KINDS  # not needed for a server's first answer

    return is_on and any(source.folder.is_dir() for source in store.index_sources(RECALLED_KINDS))


def _parse_latest_logs(store: Store) -> None:
    from agent_memory_blocks.sessions import parsed_logs  # not needed for a server's first answer

    room = parsed_logs.MAX_BYTES
    for path in store.sessions.log_files():
        parsed = parsed_logs.parsed_log(path)
        if (room := room - parsed.size) < parsed_logs.MAX_BYTES // 10:
            return
        for task in parsed.tasks:
            task.has_outcome  # noqa: B018 (the task keeps what this works out)


def load_for_prompts(store: Store) -> None:
    """Load the code, the local model and the logs that recall needs, so that no prompt has to wait for them."""
    importlib.import_module("agent_memory_blocks.hooks.inject")
    if _recalls_by_meaning(store):
        importlib.import_module("agent_memory_blocks.recall.select")
        from agent_memory_blocks.embed.backend import Unavailable  # loads numpy

        model = store.engine.model
        with contextlib.suppress(Unavailable):
            if model and not model.is_remote and model.download.is_available():
                model.embed(["ready"], query=True)
        _parse_latest_logs(store)
        gc.freeze()  # or a collection would look through all this while a hook waits


def warm_up_in_background(store: Store, *, load_model: bool) -> None:
    """Update the index and its vectors in a thread, which then follows the commits.

    Set `load_model` in a process that answers prompts itself.
    """

    def work() -> None:
        # Nobody is waiting for this thread, so its faults go to the log.
        with faults.logging_errors(store.paths.faults, "indexing"):
            if _recalls_by_meaning(store):
                store.logs.prune()
                store.engine.warm_up(store.index_sources(), load_model=load_model)
                store.index_links()
        _follow_commits(store)

    timer = threading.Timer(_DELAY_SECONDS, work)
    timer.daemon = True
    timer.start()
