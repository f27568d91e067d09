"""Keep the index ready for prompts, from a process that lasts as long as the host."""

from __future__ import annotations

import threading

from agent_memory_blocks.base import faults
from agent_memory_blocks.search.kinds.registry import RECALLED_KINDS
from agent_memory_blocks.store import Store

# The work starts after this delay, so that it does not slow down the answers to the host's first requests.
_DELAY_SECONDS = 2


def warm_up_in_background(store: Store, *, load_model: bool) -> None:
    """Update the index and its vectors in a thread. Set `load_model` in a process that answers prompts itself."""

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

    timer = threading.Timer(_DELAY_SECONDS, work)
    timer.daemon = True
    timer.start()
