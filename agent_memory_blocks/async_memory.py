"""The public `AsyncMemory` class: the methods of `Memory`, run in worker threads."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from agent_memory_blocks.memory import Memory
from agent_memory_blocks.signatures import AsyncMethods
from agent_memory_blocks.store import FolderPath

# More would only wait for the store's lock, and compete with the event loop for the GIL.
_WORKERS = 4


def _new_workers() -> ThreadPoolExecutor:
    """Not the loop's own executor, which calls that wait for a lock would take away from the rest of the program."""
    return ThreadPoolExecutor(_WORKERS, "agent-memory")


class AsyncMemory(AsyncMethods):
    """`Memory` for asyncio. It takes the same arguments and has the same methods, which are awaited.

    Calls may run at the same time. One that is cancelled after it has started still finishes, so no write is cut short.
    """

    def __init__(
        self, project: FolderPath | None = None, home: FolderPath | None = None, *, tools: Sequence[str] | None = None
    ) -> None:
        self._memory = Memory(project, home, tools=tools)
        self._workers = _new_workers()

    def __repr__(self) -> str:
        return f"Async{self._memory!r}"

    async def close(self) -> None:
        """Wait for the calls in progress, then stop background work and release the index."""
        workers, self._workers = self._workers, _new_workers()

        def finish() -> None:
            workers.shutdown()
            self._memory.close()

        await asyncio.to_thread(finish)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _in_worker(method: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(method)
    async def awaitable(self: AsyncMemory, /, *args: object, **kwargs: object) -> object:
        work = functools.partial(method, self._memory, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._workers, work)

    awaitable.__qualname__ = f"AsyncMemory.{method.__name__}"
    return awaitable


for _name, _method in vars(Memory).items():
    if not _name.startswith("_") and _name not in vars(AsyncMemory):
        setattr(AsyncMemory, _name, _in_worker(_method))
