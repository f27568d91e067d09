"""A light stand-in for `Store`, for hooks. It answers from the snapshot, and opens the full store only on demand."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.delivery import Delivery
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.hub_copy import team_folder
from agent_memory_blocks.base.paths import NOTES_FOLDER, SUBFOLDERS, Paths
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.hooks.snapshot import Snapshot, combined_fingerprint, read_snapshot
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions.log import Logs, is_capture_allowed, new_header
from agent_memory_blocks.sessions.redact import redact_text, to_log_line
from agent_memory_blocks.shell.words import loose_words, program_name
from agent_memory_blocks.shell.writers import may_write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_memory_blocks.context.templates import Features
    from agent_memory_blocks.hooks.remote_client import RemoteClientInfo
    from agent_memory_blocks.store import Store

_MAX_VISITED_WORDS = 50
_GIT_MOVES = (" pull", " merge", " rebase", " checkout", " switch")


def _has_notes(paths: Paths, project: Project) -> bool:
    teams = [project.top / TEAM_FOLDER, team_folder(paths, project).path]
    folders = [*teams, *(each.blocks for each in (project, *project.outer_projects))]
    return any(os.path.isdir(folder / NOTES_FOLDER) for folder in folders)


class HookStore:
    """What a hook needs from the store. Make a new one for each event, because it loads the snapshot only once.

    A process that stays running passes in the `Store` that it has open.
    """

    def __init__(
        self,
        paths: Paths,
        project: Project,
        store: Store | None = None,
        remote_client: RemoteClientInfo | None = None,
        delivery: Delivery | None = None,
    ) -> None:
        self.paths = paths
        self.project = project
        self._store = store
        self.delivery = delivery or Delivery()
        self.remote_client = remote_client
        """Set in a server, for an event that came from another machine."""
        self.check_every_note = False
        """Set it to have every note checked for changes before the snapshot is used, however many there are."""
        self.message_for_user = ""
        """Set while the event is handled, to a text that the host should show to the user."""

    @classmethod
    def of(cls, store: Store, remote_client: RemoteClientInfo | None = None) -> HookStore:
        return cls(store.paths, store.project, store, remote_client)

    @functools.cached_property
    def snapshot(self) -> Snapshot:
        """The cached snapshot of the settings and the notes, which is rebuilt first if it is out of date."""
        if cached := read_snapshot(self.paths, self.project, check_every_note=self.check_every_note):
            return cached
        from agent_memory_blocks.hooks.snapshot_build import build_snapshot  # slow: it imports the full store

        return build_snapshot(self.paths, self.project, self._store)

    @property
    def store(self) -> Store:
        """The full store. Most events do not need it, and it is slow to import."""
        if self._store is None:
            from agent_memory_blocks.settings.schema import LoadedSettings
            from agent_memory_blocks.store import Store

            tool_names = self.snapshot.tool_names
            settings = LoadedSettings(*self.snapshot.settings)
            self._store = Store(self.project, self.paths.home, mode="hook", tool_names=tool_names, settings=settings)
        return self._store

    @property
    def features(self) -> Features:
        from agent_memory_blocks.context.templates import Features  # tool hooks do not need the templates

        return Features(*self.snapshot.features)

    @property
    def secrets(self) -> Secrets:
        return self.snapshot.secrets

    @property
    def logs(self) -> Logs:
        return self.snapshot.logs

    @functools.cached_property
    def team(self) -> TeamFolder | None:
        team = team_folder(self.paths, self.project)
        setting_values = self.snapshot.settings[0]
        return team if team.exists() and setting_values.get("team.enabled", True) else None

    @property
    def is_capturing(self) -> bool:
        """Whether events are written to session logs. The environment, the settings and a remote client must agree."""
        is_on_at_client = self.remote_client is None or self.remote_client.captures
        return is_capture_allowed() and is_on_at_client and self.snapshot.capture_enabled

    def visited_by(self, event: Event) -> dict[HookStore, bool]:
        """The stores of the other projects with notes that a tool call reaches, each with whether it runs there.

        Otherwise it may only change a file there. The folders come from the command's words, which are not parsed.
        """
        if self.remote_client:
            return {}
        words = loose_words(event.command)[:_MAX_VISITED_WORDS]
        may_change = may_write(event.command, set(map(program_name, words)))
        files = [*event.files[:_MAX_VISITED_WORDS], *(word for word in words if may_change and "/" in word)]
        entered = [word for before, word in itertools.pairwise(words) if before in ("cd", "pushd")]
        folders = dict.fromkeys(map(os.path.dirname, files), False) | dict.fromkeys(["", *entered], True)
        if event.cwd == str(self.project.root):
            del folders[""]
        projects = {}
        for name, runs_there in sorted(folders.items(), key=lambda folder: folder[1]):
            with contextlib.suppress(OSError, ValueError):
                projects[locate(os.path.join(event.cwd or self.project.top, name))] = runs_there
        return {
            HookStore(self.paths, project): runs_there
            for project, runs_there in projects.items()
            if project != self.project and _has_notes(self.paths, project)
        }

    @functools.cached_property
    def blocks_fingerprint(self) -> int:
        """A number that changes when any block or setting does."""
        files = [str(self.paths.settings), str(self.project.settings)]
        for folder in filter(os.path.isdir, (self.paths.blocks, self.project.blocks)):
            files += [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name not in SUBFOLDERS]
        return combined_fingerprint(files + (self.team.watched_for_facts() if self.team else []))

    def record_success(self, host: str) -> None:
        """Record the time at which a hook of this host last worked, for `doctor` to show."""
        with contextlib.suppress(OSError):
            make_folder(self.paths.hooks)
            (self.paths.hooks / host).touch(0o600)

    def _branch(self) -> str:
        checkout = self.project.checkout
        branch = self.remote_client.branch if self.remote_client else checkout and checkout.branch
        return self.secrets.hide(branch or "")

    def log_header(self, host: str, session: str) -> dict[str, Any]:
        """The first line of a new session log, which says where the session ran."""
        return new_header(host, session, self.project, self.snapshot.project_id, self._branch())

    def _append(self, host: str, session: str, line: dict[str, Any], *, has_unique_id: bool) -> bool:
        """Append a line to a session's log. Returns False if the log has that event already."""
        logs = self.logs
        path = logs.path(host, session)
        is_new = logs.append(
            path, line, lambda: self.log_header(host, session), self.delivery, has_unique_id=has_unique_id
        )
        if line["kind"] in ("start", "reply", "end"):
            logs.prune()
        return is_new

    def capture(self, event: Event) -> None:
        """Redact the event and append it to its session's log, if capture is on."""
        if self.is_capturing:
            line = to_log_line(event, self.secrets, self.snapshot.tool_names, self.project.top)
            may_have_switched = event.kind in ("prompt", "reply") or (event.kind != "call" and "git" in event.command)
            if may_have_switched and (branch := self._branch()):
                line["branch"] = branch
            self._append(event.host, event.session, line, has_unique_id=event.has_unique_id)

    def capture_queued(self, host: str, session: str, line: dict[str, Any]) -> bool:
        """Redact and log a line that a client queued while this server was down. Returns whether it was added."""

        def redact(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(redact, value))
            return redact_text(value, self.secrets, limits.MESSAGE_BYTES) if isinstance(value, str) else value

        redacted = {key: redact(value) for key, value in line.items() if value} | {"id": line["id"]}
        return self.is_capturing and self._append(host, session, redacted, has_unique_id=True)


def may_have_pulled(hook_store: HookStore, event: Event) -> bool:
    """Whether a command that has just run may have changed the team's memory."""
    moves_head = "git" in event.command and any(word in event.command for word in _GIT_MOVES)
    syncs = "agent-memory" in event.command and " sync" in event.command
    return (moves_head or syncs) and hook_store.team is not None
