"""One store as seen from one project: its settings, blocks, journal and search."""

from __future__ import annotations

import copy
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.journal import Journal
from agent_memory_blocks.records.lock import Lock, StoreLock
from agent_memory_blocks.records.notes import Notes, note_folders
from agent_memory_blocks.records.project_identity import Identity
from agent_memory_blocks.records.recorder import Recorder
from agent_memory_blocks.records.writer import Change, Writer
from agent_memory_blocks.sessions.log import Logs

if TYPE_CHECKING:
    from agent_memory_blocks.search.engine import Engine
    from agent_memory_blocks.search.indexer.sources import IndexSource
    from agent_memory_blocks.settings import Settings

Folder = str | os.PathLike[str]

_IDENTITY_SECONDS = 2


class _Loaded:
    """What the views of one project share."""

    def __init__(self) -> None:
        self.settings: tuple[object, Settings, list[str]] | None = None
        self.identity: tuple[float, Identity] | None = None


class _Searching:
    """What the projects of one store share."""

    def __init__(self) -> None:
        self.guard = threading.RLock()
        self.engine: Engine | None = None


class Store:
    """Opening it creates nothing. It follows changes to the files, and may be used from several threads."""

    def __init__(
        self,
        project: Folder | Project | None = None,
        home: Folder | None = None,
        *,
        serving: bool = False,
        hurried: bool = False,
    ) -> None:
        """A store that is `serving` an agent never keeps it waiting for a download. A `hurried` one is a hook's."""
        if not isinstance(project, Project):
            folder = os.path.expanduser(project) if project else os.getcwd()
            if not os.path.isdir(folder):
                raise Refused(f"The project folder {folder} does not exist. Name a folder that does.")
            project = locate(folder)
        self.paths = Paths(home)
        self.project = project
        self.lock = StoreLock(self.paths, [self.paths.blocks, self.paths.journal, self.project.blocks])
        self._history_lock = Lock(self.paths.history_lock)
        self._settings_files = list(map(str, [self.paths.settings, project.settings, *project.outer_settings]))
        self.origin = Origin()
        self._on_change: Callable[[Change], None] = lambda change: None
        self._serving, self._hurried = serving, hurried
        self._loaded, self._searching = _Loaded(), _Searching()
        self.is_shared = False
        """Whether its callers may be on other machines, and so may not name paths on this one."""

    def beside(self, project: Project) -> Store:
        """The same store as seen from another project, with the same index and model in memory."""
        other = Store(project, self.paths.home, serving=self._serving).acting_as(self.origin)
        other._searching, other.is_shared = self._searching, self.is_shared
        return other

    def acting_as(self, origin: Origin, on_change: Callable[[Change], None] | None = None) -> Self:
        """A view of this store whose writes are recorded as `origin`'s."""
        view = copy.copy(self)
        view.origin, view._on_change = origin, on_change or self._on_change
        return view

    def _settings_fingerprint(self) -> object:
        return list(map(fingerprint, self._settings_files))

    def trust_settings(self, known: Settings, warnings: list[str]) -> None:
        """For a hook, which has checked its compiled copy and cannot afford to load pydantic."""
        self._loaded.settings = (self._settings_fingerprint(), known, warnings)

    def _settings(self) -> tuple[object, Settings, list[str]]:
        loaded, now = self._loaded.settings, self._settings_fingerprint()
        if loaded is None or loaded[0] != now:
            from agent_memory_blocks import settings

            loaded = self._loaded.settings = (now, *settings.load(self.paths.settings, self.project))
        return loaded

    @property
    def settings(self) -> Settings:
        return self._settings()[1]

    @property
    def settings_warnings(self) -> list[str]:
        return self._settings()[2]

    @property
    def secrets(self) -> Secrets:
        return Secrets(tuple(self.settings.secrets.allow))

    def identity(self) -> Identity:
        known = self._loaded.identity
        if known is None or time.monotonic() - known[0] > _IDENTITY_SECONDS or not known[1].is_current:
            known = self._loaded.identity = (time.monotonic(), Identity(self.project, self.paths.known_projects))
        return known[1]

    @property
    def blocks(self) -> Blocks:
        chosen = self.settings.blocks
        scopes: tuple[Scope, ...] = ("global", "project") if chosen.global_ else ("project",)
        recorder = Recorder(self.paths, self._history_lock, lambda: self.identity().known_project.key)
        return Blocks(self.paths, self.project, scopes if chosen.enabled else (), self.secrets, recorder)

    @property
    def writer(self) -> Writer:
        return Writer(self.blocks, self.lock, self.origin, self._on_change)

    @property
    def journal(self) -> Journal:
        return Journal(
            self.paths.journal, self.project, self.origin, self.lock, self.secrets, lambda: self.identity().id
        )

    @property
    def all_notes(self) -> Notes:
        """Rules come from here: a project's settings cannot switch off the user's."""
        chosen = self.settings.notes
        folders = note_folders(self.paths, self.project, chosen.folders, claude_code=chosen.claude_code)
        return Notes(folders if chosen.enabled else [], self.project, self.secrets)

    @property
    def notes(self) -> Notes:
        shown = [f for f in self.all_notes.folders if f.scope == "project" or self.settings.blocks.global_]
        return Notes(shown, self.project, self.secrets)

    @property
    def logs(self) -> Logs:
        kept = self.settings.capture
        return Logs(self.paths.sessions, kept.max_days, kept.max_megabytes)

    def sources(self) -> list[IndexSource]:
        """The folders of notes, and that of sessions."""
        from agent_memory_blocks.search.indexer import sources  # only a search needs them

        notes = self.notes
        return [*(sources.notes(notes, folder) for folder in notes.folders), sources.sessions(self.paths.sessions)]

    def unreadable_files(self) -> list[str]:
        """A message for each note and journal entry that cannot be understood."""
        from agent_memory_blocks.search.indexer.unreadable import unreadable_entries  # writers do not pay for SQLite

        entries = unreadable_entries(self.paths, self.secrets) if self.settings.journal.enabled else []
        return [file.message for file in self.notes.scan()[1]] + entries

    @property
    def engine(self) -> Engine:
        from agent_memory_blocks.search.engine import Engine  # numpy loads only for a search

        with self._searching.guard:
            engine, wanted = self._searching.engine, self.settings.search
            if engine is None or (engine.settings, engine.secrets) != (wanted, self.secrets):
                self.close()
                engine = self._searching.engine = Engine(
                    self.paths, wanted, self.secrets, wait_for_download=not self._serving, hurried=self._hurried
                )
            return engine

    def close(self) -> None:
        """Stop background work and release the index. Nothing is lost without it."""
        with self._searching.guard:
            if self._searching.engine:
                self._searching.engine.close()
            self._searching.engine = None
