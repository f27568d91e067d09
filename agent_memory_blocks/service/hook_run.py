"""The work of one run of the hook command, in the hook's own process or in a server that does it for the hook."""

from __future__ import annotations

import contextlib
import json
import os

from agent_memory_blocks.base.delivery import Delivery
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.session_project import project_of
from agent_memory_blocks.hosts.event import Output
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from agent_memory_blocks.service.protocol import Service
    from agent_memory_blocks.store import Store


def _parse_payload(data: bytes) -> dict[str, object]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(payload := json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff")), dict):
            return payload
    raise Refused("its input was not a JSON object" if data.strip() else "it got no input")


class HookRun:
    """One event from a host. `options` are those of the command line, and `data` is the hook's input."""

    def __init__(self, service: Service, paths: Paths, host_name: str, options: dict[str, str], data: bytes) -> None:
        if host_name not in HOST_NAMES:
            raise Refused(f"there is no such host. Hosts: {', '.join(HOST_NAMES)}, git")
        payload = _parse_payload(data)
        self._service = service
        self._paths = paths
        self._installed_for = host_name
        self._options = options
        self._host = get_host(host_name).actual_host(payload)
        self._payload = self._host.with_local_details(payload)
        self.event = self._host.parse(self._payload)
        """None for an event that we do not use."""

    def answer(
        self, working_folder: str, delivery: Delivery, store_of: Callable[[Project], Store] | None = None
    ) -> Output:
        """Handle the event. A server passes `store_of`, which gives its open store for a project."""
        if (event := self.event) is None:
            return Output()
        named = (os.path.join(working_folder, path) for path in (event.cwd, self._options.get("-C")) if path)
        project = project_of(self._paths, self._host, event, next(filter(os.path.isdir, named), working_folder))
        if self._host.is_overruled(self._options.get("--via", ""), project.top, installed_for=self._installed_for):
            return Output()
        hook_store = HookStore(self._paths, project, store_of(project) if store_of else None, delivery=delivery)
        part = int(self._options.get("--part", 1))
        return self._host.render(event, self._service.handle_event(hook_store, event, self._payload, part))


def link_last_commit(service: Service, paths: Paths) -> None:
    """Link the new commit to its session. Git's post-commit hook runs this."""
    from agent_memory_blocks.sessions.commits import look_up  # other hooks do not need it

    hook_store = HookStore(paths, locate("."))
    checkout = hook_store.project.checkout
    # During a rebase, git also runs the hook for each old commit that it rewrites.
    is_new = checkout is not None and not any(checkout.git_dir.glob("rebase-*"))
    if is_new and hook_store.is_capturing and (commit := look_up(hook_store.project.top, "HEAD")):
        service.link_commit(hook_store, commit)
    hook_store.record_success("git")
