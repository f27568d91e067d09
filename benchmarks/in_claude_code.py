"""What our hooks add to a prompt and to a tool call in the real Claude Code, with the tests' scripted model.

Two sessions take turns, one with the hooks and one with them switched off. Each has our MCP server.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from agent_memory_blocks.base.launch import our_command
from hook_cost import PYTHON, timed
from support.rig import Claude
from support.scripted_model import Call, Say
from warm_cost import SETTLE_SECONDS, build, real_prompts

TARGETS = {"A prompt": 2, "A tool call that reads a file": 1, "A shell command": 1}


@contextmanager
def session(user, folder, *, has_hooks):
    """Yields a function that plays one turn, and returns the milliseconds of each of its steps."""
    shutil.rmtree(user, ignore_errors=True)
    user.mkdir()
    host = Claude(user, folder)
    host.variables |= {name: os.environ[name] for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME")}
    host.start(*our_command("--home", str(folder), "install", host.name))
    options = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    command = host.command(*options, "--settings", json.dumps({"disableAllHooks": not has_hooks}))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    def play(number, prompt):
        file = folder / f"read-{number}.txt"
        file.write_text("one\n", encoding="utf-8")
        times = [time.perf_counter()]

        def noting_the_time(step):
            return lambda: times.append(time.perf_counter()) or step

        steps = [Call("Read", {"file_path": str(file)}), host.shell("true"), Say("Done.")]
        host.model.script(*map(noting_the_time, steps))
        message = {"type": "user", "message": {"role": "user", "content": prompt}}
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()
        next(line for line in process.stdout if json.loads(line)["type"] == "result")
        time.sleep(0.3)  # hooks that the host does not wait for must not slow the other session
        return [(later - earlier) * 1000 for earlier, later in itertools.pairwise(times)]

    with subprocess.Popen(command, cwd=folder, env=host.variables, **pipes) as process:
        yield play


def play_in_turns(data, scratch):
    folder = build(data, scratch / "warm-0", 0)
    with ExitStack() as stack:
        with_hooks, without = (
            stack.enter_context(session(scratch / f"claude-{on}", folder, has_hooks=on)) for on in (True, False)
        )
        with_hooks(0, "Hello"), without(0, "Hello")
        time.sleep(SETTLE_SECONDS)
        added, bare = [], []
        for number, prompt in enumerate(real_prompts(data), 1):
            added.append(
                [on - off for on, off in zip(with_hooks(number, prompt), without(number, prompt), strict=True)]
            )
            bare.append(timed(folder, [*PYTHON, "-c", "pass"]))
    return {name: [median(times), median(bare)] for name, times in zip(TARGETS, zip(*added, strict=True), strict=True)}


def measure(data, scratch):
    """The host runs in namespaces where it can reach only the scripted model."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = [*unshare, "sh", "-c", 'ip link set lo up && "$@"', "sh", sys.executable, __file__, data, scratch]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def tables(found, table):
    yield "### In Claude Code"
    yield table(
        ("Added by our hooks, in starts of a bare Python", "Target", "450 notes"),
        *((name, TARGETS[name], f"{added / bare:.1f} ({added:.0f} ms)") for name, (added, bare) in found.items()),
    )


if __name__ == "__main__":
    print(json.dumps(play_in_turns(*map(Path, sys.argv[1:]))))
