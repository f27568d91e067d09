"""What a hook costs, as a whole process, beside a bare start of the same Python."""

import json
import os
import subprocess
import sys
import time
from statistics import median

from speed import write_files

STARTS = 60
PYTHON = [sys.executable, "-P", "-E"]
OUTPUT = "".join(f"tests/test_orders.py::test_case_{n} PASSED  [{n}%]\n" for n in range(100)) + "100 passed in 2.1s"
CALLS = {
    "Before a shell command": ("PreToolUse", "Bash", {"command": "git status --short"}, None),
    "After it, with 5 KB of output": ("PostToolUse", "Bash", {"command": "pytest -v"}, {"stdout": OUTPUT}),
    "Before an edit": ("PreToolUse", "Edit", {"file_path": "src/orders/service.py", "new_string": "x"}, None),
    "After a command that prints a password": (
        "PostToolUse",
        "Bash",
        {"command": "./x"},
        {"stdout": "password=tr0ub4dor"},
    ),
}


def timed(folder, command, payload=None):
    variables = os.environ | {"AGENT_MEMORY_HOME": str(folder), "HF_HUB_OFFLINE": "1"}
    data = json.dumps(payload | {"cwd": str(folder)}).encode() if payload else b""
    started = time.perf_counter()
    subprocess.run(command, input=data, cwd=folder, env=variables, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - started) * 1000


def beside(folder, baseline, payloads):
    """The medians of the hook and of the baseline. They take turns, so that a change in load falls on both."""
    hook = [*PYTHON, "-m", "agent_memory_blocks", "hook", "claude-code"]
    pairs = [(timed(folder, hook, payload), timed(folder, baseline)) for payload in payloads]
    return [median(times[1:]) for times in zip(*pairs, strict=True)]


def tool_hooks(folder):
    found = {}
    for name, (event, tool, arguments, response) in CALLS.items():
        call = {"hook_event_name": event, "tool_name": tool, "tool_input": arguments, "tool_response": response}
        payloads = [call | {"session_id": "bench", "tool_use_id": f"{time.time_ns()}-{n}"} for n in range(STARTS)]
        found[name] = beside(folder, [*PYTHON, "-c", "pass"], payloads)
    return found


def measure(scratch):
    found = {}
    for size in (0, 10_000):
        folder = scratch / f"hooks-{size}"
        if not folder.exists():
            write_files(folder, size)
        found[f"{size:,} entries"] = tool_hooks(folder)
    return found


def tables(found, table):
    yield "### Hooks"
    yield table(
        ("ms, and the ratio to a bare Python start (target 3.5)", *found),
        *(
            (name, *(f"{each[name][0]:.0f} ({each[name][0] / each[name][1]:.1f})" for each in found.values()))
            for name in CALLS
        ),
    )
