"""The process of one hook. Whatever goes wrong, it is logged for `doctor` and the exit code is 0."""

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
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Output
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.service.connect import open_service

_INPUT_SECONDS, _WORK_SECONDS = 1.5, 12
_MOST_BYTES = 64_000_000


class _Hook:
    def __init__(self, host: str, options: dict[str, str]) -> None:
        self.paths, self.where = Paths(options.get("--home")), f"{host} hook"
        self._host, self._options = host, options
        self._is_reading = False

    def watch(self) -> None:
        """Runs beside the hook, so that not even a stuck disk or an input that never ends holds up the agent."""
        time.sleep(_INPUT_SECONDS)
        if not self._is_reading:
            time.sleep(_WORK_SECONDS)
        faults.note(self.paths.faults, self.where, "its input did not end" if self._is_reading else "it took too long")
        os._exit(0)

    def _payload(self) -> dict[str, object]:
        self._is_reading = True
        data = sys.stdin.buffer.read(_MOST_BYTES) if sys.stdin else b""
        self._is_reading = False
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(payload := json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff")), dict):
                return payload
        raise Refused("its input was not a JSON object" if data.strip() else "it got no input")

    def _project(self, host: Host, cwd: str) -> Project:
        """Outside git, a shell that moves into a subfolder is still in the folder where the host was started."""
        folder = next(each for each in (cwd, self._options.get("-C", ""), ".") if os.path.isdir(each))
        project, launched = locate(folder), os.environ.get(host.project_variable)
        if project.checkout or not launched or project.blocks.is_dir():
            return project
        return locate(launched) if project.root.is_relative_to(os.path.realpath(launched)) else project

    def _link_last_commit(self) -> None:
        """Git's post-commit hook."""
        from agent_memory_blocks.sessions.commits import look_up  # other hooks do not need it

        hook_store = HookStore(self.paths, locate("."))
        checkout = hook_store.project.checkout
        # During a rebase the hook runs for old commits, which are being made anew.
        is_new = checkout is not None and not any(checkout.git_dir.glob("rebase-*"))
        if is_new and hook_store.captures and (commit := look_up(hook_store.project.top, "HEAD")):
            open_service().link_commit(hook_store, commit)
        hook_store.note_success(self._host)

    def run(self) -> Output:
        if "--probe" in self._options:
            return Output('{"probe": "ok"}')
        if self._host == "git":
            self._link_last_commit()
            return Output()
        if self._host not in HOST_NAMES:
            raise Refused(f"there is no such host. Hosts: {', '.join(HOST_NAMES)}, git")
        host, payload = get_host(self._host), self._payload()
        if (event := host.parse(payload)) is None:
            return Output()
        self.where, project = f"{host.name} {event.name}", self._project(host, event.cwd)
        if host.is_overruled(self._options.get("--via", ""), project.top):
            return Output()
        part = int(self._options.get("--part", 1))
        return host.render(event, open_service().handle_event(HookStore(self.paths, project), event, payload, part))


def run_hook(host: str, options: dict[str, str]) -> None:
    """Ends the process."""
    output = Output()
    with contextlib.suppress(Exception):
        hook = _Hook(host, options)
        _thread.start_new_thread(hook.watch, ())
        try:
            # Zero shows the model whatever a hook prints on either stream.
            with contextlib.redirect_stderr(None), contextlib.redirect_stdout(None):
                output = hook.run()
        except Exception as error:  # memory never breaks the agent
            faults.keep(hook.paths.faults, hook.where, error)
        if host not in (*HOST_NAMES, "git"):
            print(f"There is no host {host!r}. Hosts: {', '.join(HOST_NAMES)}, git.", file=sys.stderr, flush=True)
        sys.stdout.buffer.write(output.text.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    os._exit(output.status)


def run_if_hook(arguments: list[str]) -> None:
    """Returns only if these are the arguments of another command, or ask for help."""
    at = 2 if arguments[0] in ("--home", "-C") else 0
    if arguments[at : at + 1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        pairs = arguments[:at] + arguments[at + 2 :]
        run_hook("".join(arguments[at + 1 : at + 2]), dict(zip(pairs[::2], pairs[1::2], strict=False)))
