"""What hooks cost with an MCP server running and without one, as whole processes, beside a bare start of Python."""

import os
import random
import shutil
import subprocess
import time
from contextlib import contextmanager
from statistics import median

import corpus
from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.service.opening import open_store
from hook_cost import CALLS, PYTHON, timed, write_rules
from real_work import HOST, read_events
from speed import write_files

RUNS = 40
STORES = {"450 notes": 0, "And 10,000 entries, 200 rules, real sessions": 10_000}
TARGETS = {"Start": 5, "Prompt": 3.5, "Before a shell command": 2, "After a command, with 5 KB of output": 2}
# The server needs a few seconds to load the model and look through the files.
SETTLE_SECONDS = 8


def build(data, folder, entries):
    """The store is its own project. The sessions are kept between runs, and those of the benchmark are removed."""
    if not folder.exists():
        write_files(folder, entries)
        corpus.write_long_notes(folder, 450)
        if entries:
            write_rules(folder)
            store = open_store(folder, folder)
            for path in session_files(data):
                for payload in read_events(path, folder):
                    if event := HOST.parse(payload | {"cwd": str(folder)}):
                        HookStore.of(store).capture(event)
    store = open_store(folder, folder)
    shutil.rmtree(store.paths.contexts, ignore_errors=True)
    for path in store.logs.newest_first():
        if not entries or b'"session": "bench-' in path.read_bytes()[:200]:
            path.unlink()
    store.reindex()
    store.close()
    return folder


def session_files(data):
    return [path for path in sorted((data / "sessions").glob("*.jsonl")) if ".commits" not in path.suffixes]


def real_prompts(data):
    """A sample of those that are long enough to be searched for."""
    prompts = [event.get("prompt", "") for path in session_files(data) for event in read_events(path, data)]
    return random.Random(0).sample([text for text in prompts if len(text.split()) >= 6 and text[0] != "<"], RUNS)


def payloads(prompts):
    """For each row, one payload for each run. Every start and every prompt is in a session of its own."""
    rows = {
        "Start": [{"hook_event_name": "SessionStart", "source": "startup"}] * RUNS,
        "Prompt": [{"hook_event_name": "UserPromptSubmit", "prompt": text} for text in prompts],
    }
    for name, (event, tool, arguments, response) in CALLS.items():
        call = {"hook_event_name": event, "tool_name": tool, "tool_input": arguments, "tool_response": response}
        rows[name] = [call] * RUNS
    failure = {"hook_event_name": "PostToolUseFailure", "error": "ModuleNotFoundError: No module named 'flask'"}
    rows["After a command that fails"] = [rows["Before a shell command"][0] | failure] * RUNS
    rows["After a reply"] = [{"hook_event_name": "Stop", "last_assistant_message": "The tests pass now."}] * RUNS
    stamp = time.time_ns()
    return {
        name: [
            payload | {"session_id": f"bench-{stamp}-{n}", "tool_use_id": f"{row}-{n}"}
            for n, payload in enumerate(each)
        ]
        for row, (name, each) in enumerate(rows.items())
    }


@contextmanager
def mcp_server(folder):
    variables = os.environ | {"AGENT_MEMORY_HOME": str(folder)}
    with subprocess.Popen(our_command("mcp"), cwd=folder, env=variables, stdin=subprocess.PIPE):
        time.sleep(SETTLE_SECONDS)
        yield


def time_rows(folder, prompts):
    """For each row, the medians of the hook and of a bare start, which take turns."""
    hook, bare = our_command("hook", "claude-code"), [*PYTHON, "-c", "pass"]
    found = {}
    for name, each in payloads(prompts).items():
        pairs = [(timed(folder, hook, payload), timed(folder, bare)) for payload in each]
        found[name] = [median(times[1:]) for times in zip(*pairs, strict=True)]
    return found


def measure(data, scratch):
    prompts, found = real_prompts(data), {}
    for name, entries in STORES.items():
        folder = build(data, scratch / f"warm-{entries}", entries)
        with mcp_server(folder):
            found[f"{name}: warm"] = time_rows(folder, prompts)
        found[f"{name}: cold"] = time_rows(build(data, folder, entries), prompts)
    return found


def tables(found, table):
    def cell(pair):
        return f"{pair[0] / pair[1]:.1f} ({pair[0]:.0f} ms)"

    yield "### Hooks"
    yield table(
        ("In starts of a bare Python", "Target", *found),
        *(
            (row, TARGETS.get(row, ""), *(cell(each[row]) for each in found.values()))
            for row in next(iter(found.values()))
        ),
    )
