"""The process that handles one hook event. Any failure is logged for `doctor`, and the exit code is then 0.

A running server usually does the work. So whatever else this process may need is imported where it is used.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.service.warm_client import WarmClient

# How long a hook may wait for its input, and how much longer it may take for its work.
_INPUT_SECONDS = 1.5
_WORK_SECONDS = 12
_MAX_INPUT_BYTES = 64_000_000
# A larger event would hold up the server's other work.
_MAX_WARM_BYTES = 2_000_000


class _Hook:
    """One run of the hook command: it reads the host's payload and works out the output."""

    def __init__(self, host: str, options: dict[str, str]) -> None:
        self._host = host
        self._options = options
        self._where = f"{host} hook"  # names this hook in the fault log
        self._id = os.urandom(8).hex()
        self._started = time.time()
        self._is_reading = False

    def log_error(self, error: Exception) -> None:
        from agent_memory_blocks.base import faults
        from agent_memory_blocks.base.paths import Paths

        faults.log_error(Paths(self._options.get("--home")).faults, self._where, error)

    def exit_on_timeout(self) -> None:
        """Runs in its own thread, so that not even a stuck disk or an input that never ends holds up the agent."""
        try:
            time.sleep(_INPUT_SECONDS)
            if not self._is_reading:
                time.sleep(_WORK_SECONDS)
            self.log_error(Refused("its input did not end" if self._is_reading else "it took too long"))
        finally:
            os._exit(0)

    def _read_input(self) -> bytes:
        self._is_reading = True
        data = sys.stdin.buffer.read(_MAX_INPUT_BYTES) if sys.stdin else b""
        self._is_reading = False
        return data

    def _work_here(self, data: bytes, *, is_repeat: bool = False) -> tuple[str, int]:
        from agent_memory_blocks.base.delivery import Delivery
        from agent_memory_blocks.base.paths import Paths
        from agent_memory_blocks.service.connect import open_service
        from agent_memory_blocks.service.hook_run import HookRun, link_last_commit

        paths = Paths(self._options.get("--home"))
        if "--probe" in self._options:
            return '{"probe": "ok"}', 0
        if self._host == "git":
            link_last_commit(open_service(), paths)
            return "", 0
        run = HookRun(open_service(), paths, self._host, self._options, data)
        if run.event:
            self._where = f"{run.event.host} {run.event.name}"
        return run.answer(os.curdir, Delivery(self._id, self._started, is_repeat=is_repeat))

    def run(self) -> tuple[str, int]:
        """What to print, and the exit status."""
        if "--probe" in self._options or self._host == "git":
            return self._work_here(b"")
        data = self._read_input()
        if os.environ.get("AGENT_MEMORY_WARM_HOOKS") == "0" or len(data) > _MAX_WARM_BYTES:
            return self._work_here(data)
        client = WarmClient(self._options.get("--home"))
        request = {"host": self._host, "options": self._options, "data": data, "id": self._id, "started": self._started}
        return client.ask(request) or self._work_here(data, is_repeat=client.was_accepted)


def run_hook(host: str, options: dict[str, str]) -> None:
    """Handle one event, print the output and end the process. This function never returns."""
    status = 0
    try:
        hook = _Hook(host, options)
        _thread.start_new_thread(hook.exit_on_timeout, ())
        # Stray output is dropped, because the host Zero shows the model whatever a hook prints on either stream.
        stdout, stderr = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = None
        try:
            text, status = hook.run()
            stdout.buffer.write(text.encode("utf-8", "replace"))
            stdout.buffer.flush()
        except Exception as error:  # a fault in memory must never stop the agent
            from agent_memory_blocks.hosts.registry import HOST_NAMES

            hook.log_error(error)
            if host not in (*HOST_NAMES, "git"):
                print(f"There is no host {host!r}. Hosts: {', '.join(HOST_NAMES)}, git.", file=stderr, flush=True)
    finally:
        os._exit(status)


def run_if_hook(arguments: list[str]) -> None:
    """Run the `hook` command without loading typer. Returns only for another command, or a request for help."""
    # One global option, with its value, may come before the command.
    start = 2 if arguments[0] in ("--home", "-C") else 0
    if arguments[start : start + 1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        options = arguments[:start] + arguments[start + 2 :]
        run_hook("".join(arguments[start + 1 : start + 2]), dict(zip(options[::2], options[1::2], strict=False)))
