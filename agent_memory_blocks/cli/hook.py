"""The process that handles one hook event. Any failure is logged for `doctor`, and the exit code is then 0."""

from __future__ import annotations

import _thread
import contextlib
import json
import os
import sys
import time

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.session_project import project_of
from agent_memory_blocks.hosts.event import Output
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.service.connect import open_service

# How long a hook may wait for its input, and how much longer it may take for its work.
_INPUT_SECONDS = 1.5
_WORK_SECONDS = 12
_MAX_INPUT_BYTES = 64_000_000


class _Hook:
    """One run of the hook command: it reads the host's payload and works out the output."""

    def __init__(self, host: str, options: dict[str, str]) -> None:
        self.paths = Paths(options.get("--home"))
        self.where = f"{host} hook"  # names this hook in the fault log
        self._host = host
        self._options = options
        self._is_reading = False

    def exit_on_timeout(self) -> None:
        """Runs in its own thread, so that not even a stuck disk or an input that never ends holds up the agent."""
        time.sleep(_INPUT_SECONDS)
        if not self._is_reading:
            time.sleep(_WORK_SECONDS)
        faults.log_fault(
            self.paths.faults, self.where, "its input did not end" if self._is_reading else "it took too long"
        )
        os._exit(0)

    def _read_payload(self) -> dict[str, object]:
        self._is_reading = True
        data = sys.stdin.buffer.read(_MAX_INPUT_BYTES) if sys.stdin else b""
        self._is_reading = False
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(payload := json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff")), dict):
                return payload
        raise Refused("its input was not a JSON object" if data.strip() else "it got no input")

    def _link_last_commit(self) -> None:
        """Link the new commit to its session. Git's post-commit hook runs this."""
        from agent_memory_blocks.sessions.commits import look_up  # other hooks do not need it

        hook_store = HookStore(self.paths, locate("."))
        checkout = hook_store.project.checkout
        # During a rebase, git also runs the hook for each old commit that it rewrites.
        is_new = checkout is not None and not any(checkout.git_dir.glob("rebase-*"))
        if is_new and hook_store.is_capturing and (commit := look_up(hook_store.project.top, "HEAD")):
            open_service().link_commit(hook_store, commit)
        hook_store.record_success(self._host)

    def run(self) -> Output:
        if "--probe" in self._options:
            return Output('{"probe": "ok"}')
        if self._host == "git":
            self._link_last_commit()
            return Output()
        if self._host not in HOST_NAMES:
            raise Refused(f"there is no such host. Hosts: {', '.join(HOST_NAMES)}, git")
        host = get_host(self._host)
        payload = host.with_local_details(self._read_payload())
        if (event := host.parse(payload)) is None:
            return Output()
        folder = next(path for path in (event.cwd, self._options.get("-C", ""), ".") if os.path.isdir(path))
        project = project_of(self.paths, host, event, folder)
        self.where = f"{host.name} {event.name}"
        if host.is_overruled(self._options.get("--via", ""), project.top):
            return Output()
        part = int(self._options.get("--part", 1))
        return host.render(event, open_service().handle_event(HookStore(self.paths, project), event, payload, part))


def run_hook(host: str, options: dict[str, str]) -> None:
    """Handle one event, print the output and end the process. This function never returns."""
    output = Output()
    with contextlib.suppress(Exception):
        hook = _Hook(host, options)
        _thread.start_new_thread(hook.exit_on_timeout, ())
        try:
            # Stray output is dropped, because the host Zero shows the model whatever a hook prints on either stream.
            with contextlib.redirect_stderr(None), contextlib.redirect_stdout(None):
                output = hook.run()
        except Exception as error:  # a fault in memory must never stop the agent
            faults.log_error(hook.paths.faults, hook.where, error)
        if host not in (*HOST_NAMES, "git"):
            print(f"There is no host {host!r}. Hosts: {', '.join(HOST_NAMES)}, git.", file=sys.stderr, flush=True)
        sys.stdout.buffer.write(output.text.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    os._exit(output.status)


def run_if_hook(arguments: list[str]) -> None:
    """Run the `hook` command without loading typer. Returns only for another command, or a request for help."""
    # One global option, with its value, may come before the command.
    start = 2 if arguments[0] in ("--home", "-C") else 0
    if arguments[start : start + 1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        options = arguments[:start] + arguments[start + 2 :]
        run_hook("".join(arguments[start + 1 : start + 2]), dict(zip(options[::2], options[1::2], strict=False)))
