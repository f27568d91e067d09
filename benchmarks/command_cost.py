"""How long commands and the MCP server take to start, as whole processes, beside a bare start of the same Python."""

import json
import os
import subprocess
import time
from statistics import median

import corpus
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.service.opening import open_store
from hook_cost import PYTHON, timed
from http_load import resident
from speed import write_files

RUNS = 30
STORES = {"450 notes": 0, "And 10,000 entries": 10_000}
BARE = [*PYTHON, "-c", "pass"]
FACTS = "\n".join(f"- {corpus.entry(number)[0]}" for number in range(20))
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
OPENING = [
    {"id": 1, "method": "initialize", "params": CLIENT},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
    {"id": 3, "method": "tools/call", "params": {"name": "memoryGet", "arguments": {"label": "human"}}},
]


def build(scratch, notes, entries):
    """A store that is its own project, with its journal indexed as any search leaves it."""
    folder = scratch / f"commands-{notes}-{entries}"
    if not folder.exists():
        write_files(folder, entries)
    corpus.write_long_notes(folder, notes)
    (folder / "memory/human.md").write_text(FACTS, encoding="utf-8")
    store = open_store(folder, folder)
    store.engine.index_keywords(store.index_sources(["journal"]), None)
    store.close()
    return folder


def mcp_ready(folder):
    """The milliseconds until the first call has its answer, and the server's megabytes then."""
    variables = os.environ | {"AGENT_MEMORY_HOME": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    started = time.perf_counter()
    with subprocess.Popen(our_command("mcp"), cwd=folder, env=variables, **pipes) as server:
        for message in OPENING:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                result = json.loads(server.stdout.readline())["result"]
        elapsed = (time.perf_counter() - started) * 1000
        assert FACTS in result["content"][0]["text"]
        return elapsed, resident(server)


def one_round(folder, without_notes, with_many_notes):
    ready, memory = mcp_ready(folder)
    return {
        "bare": timed(folder, BARE),
        "get": timed(folder, our_command("get", "human")),
        "get with option": timed(folder, our_command("get", "human", "--scope", "global")),
        "no notes": timed(without_notes, our_command("context")),
        "many notes": timed(with_many_notes, our_command("context")),
        "mcp": ready,
        "mcp memory": memory,
    }


def measure(scratch):
    """The medians. The commands take turns, so that a change in load falls on all. The first round fills the caches."""
    found = {}
    for name, entries in STORES.items():
        folders = [build(scratch, notes, entries) for notes in (450, 0, 5_000)]
        rounds = [one_round(*folders) for _ in range(RUNS + 1)][1:]
        found[name] = {key: median(each[key] for each in rounds) for key in rounds[0]}
    return found


def tables(found, table):
    def starts(key):
        return (f"{each[key] / each['bare']:.1f} ({each[key]:.0f} ms)" for each in found.values())

    yield "### Commands"
    yield table(
        ("In starts of a bare Python", "Target", *found),
        ("`agent-memory get`", 10, *starts("get")),
        ("`agent-memory get`, with an option", "", *starts("get with option")),
        ("`agent-memory context`, with no notes in place of the 450", "", *starts("no notes")),
        ("The same with 5,000 notes", "", *starts("many notes")),
        ("Their ratio", 1.5, *(f"{each['many notes'] / each['no notes']:.2f}" for each in found.values())),
        ("MCP server ready for its first call", 35, *starts("mcp")),
        ("Its memory then, before the model loads", "", *(f"{each['mcp memory']:.0f} MB" for each in found.values())),
    )
