"""Index the sessions of a large import in a second process, while the first still reads transcripts.

Each of the two takes about half of the work. The second ends when its input does, so it never outlives the first.
"""

from __future__ import annotations

import contextlib
import subprocess
from collections.abc import Callable, Iterator

from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.store import Store

# For less, starting the process would take longer than it saves.
_MIN_TRANSCRIPT_BYTES = 20_000_000


@contextlib.contextmanager
def indexing_alongside(store: Store, transcript_bytes: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each session. The caller still indexes afterwards, in case this has failed."""
    if transcript_bytes < _MIN_TRANSCRIPT_BYTES:
        yield lambda: None
        return
    command = our_command("--home", str(store.paths.home), "-C", str(store.project.root), "index-sessions")
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:

        def notify() -> None:
            with contextlib.suppress(OSError):
                if process.stdin:
                    process.stdin.write(b"\n")

        try:
            yield notify
        except BaseException:
            process.kill()
            raise
