"""What a sync with one change costs, as a whole process, with a remote on the same disk."""

import shutil
import subprocess
import sys
from statistics import median

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from hook_cost import timed
from speed import write_files

RUNS = 7


def measure(scratch):
    found, command = {}, [sys.executable, "-m", "agent_memory_blocks", "sync"]
    for size in (1_000, 10_000, 30_000):
        root = scratch / f"sync-{size}"
        one, other = root / "one", root / "other"
        for folder in (root, Paths(one).state, Paths(other).state):
            shutil.rmtree(folder, ignore_errors=True)
        write_files(one, size)
        shutil.copytree(one, other)
        subprocess.run(["git", "init", "-q", "--bare", root / "remote"], check=True)
        first, _ = (timed(folder, [*command, "init", root / "remote"]) for folder in (one, other))
        times = []
        for number in range(RUNS):
            Memory(one, one).remember(f"Fact {number}")
            times.append([timed(folder, command) for folder in (one, other)])
        assert Memory(other, other).get("human").value.count("Fact") == RUNS
        found[f"{size:,}"] = [*map(median, zip(*times, strict=True)), first]
    return found


def tables(found, table):
    yield "### Sync"
    yield table(
        ("Entries", "Send one change (target 2 s at 10,000)", "Receive it", "First upload"),
        *((size, *(f"{each / 1000:.2f} s" for each in times)) for size, times in found.items()),
    )
