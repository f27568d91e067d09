"""One store as an event sees it: the cheap parts at once, and the core when it is asked for."""

from __future__ import annotations

import contextlib
import functools
import os
from types import SimpleNamespace

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.write import fingerprint, make_folder
from agent_memory_blocks.base.paths import NOTES, Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hooks import snapshot
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions.log import Logs, is_allowed
from agent_memory_blocks.sessions.redact import cleaned, record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_memory_blocks.store import Store


def _with_attributes(value: Any) -> Any:
    if isinstance(value, dict):
        return SimpleNamespace(**{key: _with_attributes(inner) for key, inner in value.items()})
    return list(map(_with_attributes, value)) if isinstance(value, list) else value


class RemoteClientInfo(NamedTuple):
    """What a client says of the machine that it is on."""

    branch: str
    captures: bool


class HookStore:
    """Good for one event. A host's own process hands over the store that it has open."""

    def __init__(
        self, paths: Paths, project: Project, store: Store | None = None, elsewhere: RemoteClientInfo | None = None
    ) -> None:
        self.paths, self.project, self._store = paths, project, store
        self.elsewhere = elsewhere
        self.is_thorough = False
        """Whether every note is looked at, however many there are."""

    def _open_store(self) -> Store:
        if self._store is None:
            from agent_memory_blocks.store import Store

            self._store = Store(self.project, self.paths.home, serving=True, hurried=True)
        return self._store

    @property
    def store(self) -> Store:
        settings = self.settings
        if self._store is None:
            self._open_store().trust_settings(_with_attributes(settings.values), settings.warnings)
        return self._open_store()

    @functools.cached_property
    def settings(self) -> snapshot.Snapshot:
        return snapshot.load(self.paths, self.project, self._open_store, thorough=self.is_thorough)

    @property
    def secrets(self) -> Secrets:
        return Secrets(tuple(self.settings.values["secrets"]["allow"]))

    @property
    def logs(self) -> Logs:
        kept = self.settings.values["capture"]
        return Logs(self.paths.sessions, kept["max_days"], kept["max_megabytes"])

    @property
    def captures(self) -> bool:
        return (
            is_allowed()
            and (not self.elsewhere or self.elsewhere.captures)
            and bool(self.settings.values["capture"]["enabled"])
        )

    def blocks_fingerprint(self) -> int:
        """Changes when any block or setting does."""
        files = [str(self.paths.settings), str(self.project.settings)]
        for folder in filter(os.path.isdir, (self.paths.blocks, self.project.blocks)):
            files += [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name != NOTES]
        return hash(tuple(fingerprint(file) or 0 for file in files))

    def note_success(self, host: str) -> None:
        """For `doctor`."""
        with contextlib.suppress(OSError):
            make_folder(self.paths.hooks)
            (self.paths.hooks / host).touch(0o600)

    def log_header(self, event: Event) -> dict[str, Any]:
        project = self.project
        branch = self.elsewhere.branch if self.elsewhere else project.checkout and project.checkout.branch
        where = {"project": str(project.root), "projectId": self.settings.project_id}
        where |= {"branch": self.secrets.hide(branch or "")} | (
            {"worktree": project.worktree} if project.worktree else {}
        )
        return {"host": event.host, "session": event.session, **where}

    def _append(self, event: Event, line: dict[str, Any]) -> bool:
        logs = self.logs
        path = logs.path(event.host, event.session)
        is_new = logs.append(path, line, lambda: self.log_header(event), is_numbered=event.is_numbered)
        if line["kind"] in ("start", "reply", "end"):
            logs.prune()
        return is_new

    def capture(self, event: Event) -> None:
        if self.captures:
            self._append(event, record(event, self.secrets, self.settings.tools, self.project.top))

    def keep_line(self, whose: Event, line: dict[str, Any]) -> bool:
        """One that a client kept while we were down. Returns whether it is new."""

        def safe(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(safe, value))
            return cleaned(value, self.secrets, limits.MESSAGE_BYTES) if isinstance(value, str) else value

        kept = {key: safe(value) for key, value in line.items() if value} | {"id": line["id"]}
        return self.captures and self._append(whose._replace(is_numbered=True), kept)
