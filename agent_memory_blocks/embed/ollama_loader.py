"""Have Ollama load a model. It gives that up when its client leaves, so a process of its own waits for one answer."""

from __future__ import annotations

import contextlib
import json
import sys

from agent_memory_blocks.base.background import start_in_background
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.http import BadStatus, request_json

# The request may hold a key, which other users could read in a command line.
_REQUEST_VARIABLE = "AGENT_MEMORY_LOAD_REQUEST"
# Ollama's own limit for a load.
_MAX_SECONDS = 300


def start_loading(url: str, body: object, key: str) -> None:
    with contextlib.suppress(OSError):
        request = json.dumps([url, body, key])
        start_in_background([sys.executable, "-P", "-E", "-m", __name__], {_REQUEST_VARIABLE: request})


def _wait_for_answer() -> None:
    url, body, key = json.loads(variable(_REQUEST_VARIABLE))
    with contextlib.suppress(BadStatus, OSError, ValueError):  # the next search reports what is wrong
        request_json(url, body, key, _MAX_SECONDS)


if __name__ == "__main__":
    _wait_for_answer()
