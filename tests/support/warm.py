"""A running `agent-memory mcp`, and hooks that tell who did their work."""

import contextlib
import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.service.warm_client import running_servers
from support import COMMAND


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def published(home=None):
    return running_servers(str(Paths(home).servers))


@contextlib.contextmanager
def mcp_server(*options, cwd=None, **variables):
    """Yields the process, once hooks can find it."""
    before = published()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, *options, "mcp"], cwd=cwd, env=os.environ | variables, **pipes) as process:
        try:
            wait_until(lambda: set(published()) - set(before))
            yield process
            process.stdin.close()
            process.wait(60)
        finally:
            process.kill()


class Answer(NamedTuple):
    text: str
    was_warm: bool


def hook(payload, *options, host="claude-code", cwd=None, **variables):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "hook", host, *options]
    data = json.dumps(payload).encode()
    done = subprocess.run(command, input=data, capture_output=True, cwd=cwd, env=os.environ | variables, timeout=60)
    assert done.returncode == 0
    return Answer(done.stdout.decode(), b"service.hook_run" not in done.stderr)
