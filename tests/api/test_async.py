"""`AsyncMemory`: the same methods, off the event loop, and safe when calls overlap."""

import asyncio
import inspect
import threading

import filelock
import pytest

from agent_memory_blocks import AsyncMemory, Memory, Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.tools.remember import MemoryRemember


def test_it_has_every_method_with_the_same_signature():
    for name in (name for name in vars(Memory) if not name.startswith("_")):
        method = getattr(AsyncMemory, name)
        assert inspect.iscoroutinefunction(method), name
        assert method.__name__ == name
        assert inspect.signature(method) == inspect.signature(getattr(Memory, name))


@pytest.mark.usefixtures("default_model")
def test_overlapping_calls_lose_nothing_even_as_the_first_of_a_process(python, memory):
    python("""
import asyncio
from agent_memory_blocks import AsyncMemory

async def work(memory, n):
    await memory.call("memoryAppend", f'{{"label": "project", "text": "- fact {n}"}}')
    await memory.journal_write(f"Entry{n}", "About invoices.")
    assert (await memory.journal_search(f"Entry{n}")).entries[0].title == f"Entry{n}"

async def main():
    async with AsyncMemory() as memory:
        others = [memory.recall("invoices"), memory.recall_for("Fix the invoices"), memory.tools(), memory.context()]
        await asyncio.gather(*others, *(work(memory, n) for n in range(40)))

asyncio.run(main())
""")
    assert sorted(memory.get("project").value.splitlines()) == sorted(f"- fact {n}" for n in range(40))
    assert memory.journal_search().total == 40
    assert not Paths().faults.exists()


def test_the_loop_and_other_calls_go_on_while_a_write_waits_for_the_lock(memory):
    memory.remember("Likes tea")

    async def main():
        async with AsyncMemory() as waiting:
            with filelock.FileLock(Paths().lock):
                write = asyncio.create_task(waiting.remember("Likes coffee"))
                await asyncio.sleep(0.05)
                assert "Likes tea" in (await waiting.get("human")).value
                assert not write.done()
            assert (await write).stored == "block"

    asyncio.run(main())


def test_a_cancelled_write_that_has_started_is_finished_before_closing(memory, monkeypatch):
    started, may_go_on, run = threading.Event(), threading.Event(), MemoryRemember.run

    def paused(self, store):
        started.set()
        may_go_on.wait(30)
        return run(self, store)

    async def main():
        async with AsyncMemory() as cancelled:
            write = asyncio.create_task(cancelled.remember("Likes tea"))
            await asyncio.to_thread(started.wait, 30)
            write.cancel()
            asyncio.get_running_loop().call_later(0.05, may_go_on.set)

    monkeypatch.setattr(MemoryRemember, "run", paused)
    asyncio.run(main())
    assert "Likes tea" in memory.get("human").value


def test_one_object_serves_several_loops_and_passes_refusals_on():
    memory = AsyncMemory()
    asyncio.run(memory.remember("Likes tea"))
    asyncio.run(memory.close())
    assert "Likes tea" in asyncio.run(memory.context())
    with pytest.raises(Refused, match="Did you mean human"):
        asyncio.run(memory.get("humn"))
