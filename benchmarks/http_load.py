"""Many clients at once on one `agent-memory serve`, on loopback."""

import contextlib
import http.client
import json
import os
import random
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from corpus import QUERIES, entry
from speed import write_files

CLIENTS, SECONDS, ENTRIES, SAMPLES = 32, 60, 1_000, 6
MIX = {"memoryGet": 35, "journalSearch": 25, "memoryRecall": 10, "journalWrite": 15, "memoryAppend": 15}
WRITES = ("journalWrite", "memoryAppend")
BLOCKS = [f"shared-{number}" for number in range(4)]


def client(number, port, token, mix):
    """Each request as its tool, status, milliseconds and the mark that it wrote."""
    chance, done, end = random.Random(number), [], time.monotonic() + SECONDS
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    while time.monotonic() < end:
        (tool,), mark = chance.choices(list(mix), list(mix.values())), f"c{number}n{len(done)}."
        title, body = entry(chance.randrange(10**9))
        arguments = {
            "memoryGet": {"label": chance.choice(BLOCKS)},
            "journalSearch": {"text": f"{chance.choice(QUERIES)} {title.split()[0]}"},
            "memoryRecall": {"query": f"{chance.choice(QUERIES)} {title.split()[0]}"},
            "journalWrite": {"title": title, "body": f"{body} {mark}"},
            "memoryAppend": {"label": chance.choice(BLOCKS), "text": f"- {mark}"},
        }[tool]
        start = time.perf_counter()
        connection.request(
            "POST", f"/api/tools/{tool}", json.dumps(arguments).encode(), {"Authorization": f"Bearer {token}"}
        )
        response = connection.getresponse()
        response.read()
        done.append((tool, response.status, (time.perf_counter() - start) * 1000, mark))
    return done


def resident(process):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8"))[1]) / 1024


def load(server, port, token, mix):
    """The requests, and the server's memory meanwhile."""
    sizes = []
    with ThreadPoolExecutor(CLIENTS) as pool:
        running = [pool.submit(client, number, port, token, mix) for number in range(CLIENTS)]
        for _ in range(SAMPLES):
            time.sleep(SECONDS / SAMPLES)
            sizes.append(resident(server))
    return [request for each in running for request in each.result()], sizes


@contextlib.contextmanager
def serving(scratch):
    """A server on a new store: its process, port, token and home folder."""
    home, token = scratch / "http", secrets.token_hex()
    for folder in (home, Paths(home).state):
        shutil.rmtree(folder, ignore_errors=True)
    write_files(home, ENTRIES)
    with Memory(home, home) as memory:
        for label in BLOCKS:
            memory.set(label, "", limit=100_000)
    command = [sys.executable, "-m", "agent_memory_blocks", "--home", home, "-C", home]
    subprocess.run([*command, "reindex"], check=True, capture_output=True)
    environment = os.environ | {"AGENT_MEMORY_TOKEN": token}
    with subprocess.Popen([*command, "serve", "--port", "0"], stdout=subprocess.PIPE, env=environment) as server:
        try:
            yield server, int(re.search(rb":(\d+) until", server.stdout.readline())[1]), token, home
        finally:
            server.terminate()


def measure(scratch):
    with serving(scratch) as (server, port, token, home):
        done, sizes = load(server, port, token, MIX)
        _, later = load(server, port, token, {tool: MIX[tool] for tool in MIX if tool not in WRITES})
    files = [*home.glob("journal/*.md"), *home.glob(".opencode/memory/*.md")]
    stored = Counter(re.findall(r"c\d+n\d+\.", "".join(path.read_text(encoding="utf-8") for path in files)))
    written = [mark for tool, status, _, mark in done if status == 200 and tool in WRITES]
    times = {name: [ms for tool, _, ms, _ in done if name in (tool, "All")] for name in (*MIX, "All")}
    return {
        "times": {name: [len(each), *quantiles(each, n=100)[49::49]] for name, each in times.items()},
        "failed": sum(status != 200 for _, status, _, _ in done),
        "written": len(written),
        "lost": sum(stored[mark] != 1 for mark in written),
        "memory": [sizes, later],
    }


def tables(found, table):
    yield "### HTTP"
    yield table(
        (f"{CLIENTS} clients, {SECONDS} s", "Requests", "p50", "p99"),
        *((name, f"{count:,}", f"{p50:.0f} ms", f"{p99:.0f} ms") for name, (count, p50, p99) in found["times"].items()),
    )
    sizes, later = (", ".join(f"{size:.0f}" for size in each) for each in found["memory"])
    yield (
        f"Answers other than 200: {found['failed']}. Writes lost or doubled: {found['lost']} of {found['written']:,}."
        f" The server's memory, every {SECONDS // SAMPLES} s: {sizes} MB;"
        f" and over the next {SECONDS} s, with reads alone: {later} MB."
    )
