"""One store as seen from one project: its settings, blocks, journal and search."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import math
import os
import threading
import time
import weakref
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.hub_copy import HubCopy, joined_copy, membership_file, team_folder
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TeamFolder, unusable_files
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.lock import Lock, StoreLock
from agent_memory_blocks.records.recorder import Recorder
from agent_memory_blocks.records.writer import Change, Writer
from agent_memory_blocks.settings.schema import LoadedSettings, Settings, SettingsWarning, settings_from

if TYPE_CHECKING:
    from agent_memory_blocks.base.progress import Progress
    from agent_memory_blocks.records.journal import Journal
    from agent_memory_blocks.records.notes import Notes
    from agent_memory_blocks.records.project_identity import Identity
    from agent_memory_blocks.records.team.authors import Authors
    from agent_memory_blocks.records.team.excerpts import Excerpt
    from agent_memory_blocks.search.commits.index import CommitIndex
    from agent_memory_blocks.search.engine import Engine
    from agent_memory_blocks.search.indexer.sources import IndexSource
    from agent_memory_blocks.search.maintenance import IndexStatus
    from agent_memory_blocks.search.query import Page, ProjectFilter, Query
    from agent_memory_blocks.sessions.catalog import Sessions
    from agent_memory_blocks.sessions.log import Logs
FolderPath = str | os.PathLike[str]

_IDENTITY_CACHE_SECONDS = 2


Mode = Literal["command", "agent", "hook", "server"]
"""Who is waiting for the store.

`command`: a person or a program, who can wait for the model to be downloaded.
`agent`: an agent, through a process that stays running. The model is downloaded in the background.
`hook`: an agent, through a process that must end within moments. Every wait is short.
`server`: like `agent`, but callers may be on other machines, so they may not name paths on this one.
"""

ChangeListener = Callable[["Store", Sequence[Change]], None]
"""Called after a write, with the changes to blocks and notes. The list is empty when they are not known."""


class _Cache:
    """The cached values that all views of one project's store share."""

    def __init__(self) -> None:
        self.settings: _CachedSettings | None = None
        self.identity: tuple[float, Identity] | None = None
        """The monotonic time at which the identity was worked out, and the identity."""


class _CachedSettings(NamedTuple):
    fingerprint: object
    loaded: LoadedSettings
    settings: Settings


class _SharedEngine:
    """The one search engine that all projects of a store share."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.engine: Engine | None = None
        self.other_projects: weakref.WeakSet[Store] = weakref.WeakSet()


class Store:
    """The memory as seen from one project.

    Opening a store creates no files. It follows changes to the files, and may be used from several threads.
    Use `service.opening.open_store`, which supplies the parts that belong to higher layers.
    """

    def __init__(
        self,
        project: FolderPath | Project | None,
        home: FolderPath | None,
        *,
        mode: Mode,
        tool_names: Sequence[str],
        listeners: Sequence[ChangeListener] = (),
        settings: LoadedSettings | None = None,
    ) -> None:
        """A hook passes `settings` from its snapshot, because reading the files would import pydantic."""
        if not isinstance(project, Project):
            folder = os.path.expanduser(project) if project else os.getcwd()
            if not os.path.isdir(folder):
                problem = "is not a folder" if os.path.exists(folder) else "does not exist"
                raise Refused(f"The project folder {folder} {problem}. Name an existing folder.")
            project = locate(folder)
        self.paths = Paths(home)
        self.project = project
        self.mode = mode
        self.tool_names = tool_names
        """The names of all our tools, to recognize calls to them in captured sessions."""
        self.origin = Origin()
        self.lock = StoreLock(self.paths, [self.paths.blocks, self.paths.journal, self.project.blocks])
        self._history_lock = Lock(self.paths.history_lock)
        self._listeners = listeners
        self._team_deadline = math.inf
        self._keeps_hidden_text = False
        files = [self.paths.settings, project.settings, *project.outer_settings, membership_file(self.paths, project)]
        self._settings_files = list(map(str, files))
        self._cache = _Cache()
        self._shared = _SharedEngine()
        if settings is not None:
            self._cache.settings = _CachedSettings(
                self._settings_fingerprint(), settings, settings_from(settings.values)
            )

    def for_project(self, project: Project) -> Store:
        """The same store as seen from another project, with the same index and model in memory."""
        other = Store(project, self.paths.home, mode=self.mode, tool_names=self.tool_names, listeners=self._listeners)
        other.origin = self.origin
        other._shared = self._shared
        with self._shared.lock:
            self._shared.other_projects.add(other)
        return other

    def other_open_projects(self) -> list[Store]:
        """The stores that `for_project` has made, and that are still in use."""
        with self._shared.lock:
            return list(self._shared.other_projects)

    def acting_as(self, origin: Origin) -> Self:
        """A view of this store whose writes are recorded as made by `origin`."""
        view = copy.copy(self)
        view.origin = origin
        return view

    def with_team_deadline(self, deadline: float) -> Self:
        """A view of this store that reads none of the team's files after a time of `time.monotonic`."""
        view = copy.copy(self)
        view._team_deadline = deadline
        return view

    def keeping_hidden_text(self) -> Self:
        """A view of this store that raises LosesHiddenText for an edit that would remove hidden text."""
        view = copy.copy(self)
        view._keeps_hidden_text = True
        return view

    def with_listener(self, listener: ChangeListener) -> Self:
        """A view of this store that tells one more listener about its writes."""
        view = copy.copy(self)
        view._listeners = [*self._listeners, listener]
        return view

    def report_changes(self, changes: Sequence[Change] = ()) -> None:
        """Tell the listeners. The writer does this by itself, so call it only after changing files another way."""
        for listener in self._listeners:
            listener(self, changes)

    @contextlib.contextmanager
    def batch(self) -> Iterator[Self]:
        """Yields a view of this store for many writes. The listeners are told about them once, at the end."""
        changes: list[Change] = []
        has_changed = False

        def collect(store: Store, new_changes: Sequence[Change]) -> None:
            nonlocal has_changed
            has_changed = True
            changes.extend(new_changes)

        view = copy.copy(self)
        view._listeners = [collect]
        try:
            yield view
        finally:
            if has_changed:
                self.report_changes(changes)

    def _settings_fingerprint(self) -> object:
        return list(map(fingerprint, self._settings_files))

    def _current_settings(self) -> _CachedSettings:
        """The settings, which are loaded again whenever one of their files has changed."""
        cached = self._cache.settings
        current_fingerprint = self._settings_fingerprint()
        if cached is None or cached.fingerprint != current_fingerprint:
            from agent_memory_blocks.settings.load import load_settings  # imports pydantic

            loaded = load_settings(
                self.paths.settings, self.project, has_hub=bool(joined_copy(self.paths, self.project))
            )
            cached = self._cache.settings = _CachedSettings(current_fingerprint, loaded, settings_from(loaded.values))
        return cached

    @property
    def settings(self) -> Settings:
        return self._current_settings().settings

    @property
    def loaded_settings(self) -> LoadedSettings:
        return self._current_settings().loaded

    @property
    def settings_warnings(self) -> list[SettingsWarning]:
        return [SettingsWarning(*warning) for warning in self.loaded_settings.warnings]

    @property
    def secrets(self) -> Secrets:
        return Secrets(tuple(self.settings.secrets.allow))

    def identity(self) -> Identity:
        """The project's identity. It is cached only briefly, because the project's remote or folder can change."""
        from agent_memory_blocks.records.project_identity import Identity  # global blocks do not need it

        cached = self._cache.identity
        if cached is None or time.monotonic() - cached[0] > _IDENTITY_CACHE_SECONDS or not cached[1].is_current:
            identity = Identity(self.project, self.paths.known_projects, in_hook=self.mode == "hook")
            cached = self._cache.identity = (time.monotonic(), identity)
        return cached[1]

    @property
    def team(self) -> TeamFolder | None:
        """The team's memory, if the project has any and the settings allow it: a hub's space, or else the branch's."""
        team = team_folder(self.paths, self.project, self._team_deadline)
        return team if team.exists() and self.settings.team.enabled else None

    @property
    def replaced_team(self) -> TeamFolder | None:
        """The repository's folder, if a hub's space has taken its place. Its rules still hold."""
        if not (joined_copy(self.paths, self.project) and self.settings.team.enabled):
            return None
        folder = TeamFolder(self.paths, self.project, self._team_deadline)
        return folder if folder.exists() else None

    def authors(self, team: TeamFolder) -> Authors:
        from agent_memory_blocks.records.team.authors import GitAuthors, HubAuthors  # most projects have no team

        return HubAuthors(team) if isinstance(team, HubCopy) else GitAuthors(team, is_hurried=self.mode != "command")

    @property
    def blocks(self) -> Blocks:
        block_settings = self.settings.blocks
        scopes: tuple[Scope, ...] = ("global", "project") if block_settings.global_ else ("project",)
        team = self.team
        team_key = (team or TeamFolder(self.paths, self.project)).history_key
        recorder = Recorder(self.paths, self._history_lock, lambda: self.identity().known_project.key, team_key)
        scopes = scopes if block_settings.enabled else ()
        return Blocks(self.paths, self.project, scopes, self.secrets, recorder, team)

    def team_excerpts(self) -> list[Excerpt]:
        """As much of the team's blocks as the standing context could have room for."""
        if not (self.settings.blocks.enabled and (team := self.team)):
            return []
        from agent_memory_blocks.records.team.excerpts import excerpts  # most projects have no team

        return excerpts(team, self.secrets, int(self.settings.context.max_chars * limits.TEAM_SHARE))

    def blocks_in_prompt(self) -> list[Block]:
        """The user's own blocks, and excerpts of the team's. They are for reading only."""
        return [*self.blocks.readable(), *(excerpt.block for excerpt in self.team_excerpts())]

    @property
    def writer(self) -> Writer:
        return Writer(
            self.blocks, self.lock, self.origin, lambda change: self.report_changes([change]), self._keeps_hidden_text
        )

    @property
    def journal(self) -> Journal:
        from agent_memory_blocks.records.journal import Journal  # the block tools do not need it

        return Journal(
            self.paths.journal, self.project, self.origin, self.lock, self.secrets, lambda: self.identity().id
        )

    def journal_for(self, scope: str | None) -> Journal:
        """The team's journal for the scope `team`, and else the user's own. Raises Refused if there is no team."""
        if scope != "team":
            return self.journal
        team = self.blocks.require_team()
        return dataclasses.replace(self.journal, folder=team.journal, team=team)

    def journal_with(self, entry_id: str) -> Journal:
        """The team's journal if only that has the entry, and else the user's own."""
        is_team = not self.journal.has(entry_id) and self.team and self.journal_for("team").has(entry_id)
        return self.journal_for("team" if is_team else None)

    @property
    def all_notes(self) -> Notes:
        """The notes of every scope. Rules come from here, so a project's settings cannot switch off the user's."""
        from agent_memory_blocks.records.notes import Notes, note_folders  # most block tools never read a note

        note_settings = self.settings.notes
        folders = note_folders(self.paths, self.project, note_settings.folders, host_memory=note_settings.host_memory)
        notes = Notes(folders if note_settings.enabled else [], self.project, self.secrets, self.paths.snapshots)
        return notes.with_team(self.team)

    @property
    def notes(self) -> Notes:
        """The notes without the global ones if the global scope is switched off."""
        notes = self.all_notes
        folders = [folder for folder in notes.folders if folder.scope != "global" or self.settings.blocks.global_]
        return dataclasses.replace(notes, folders=folders)

    @property
    def logs(self) -> Logs:
        from agent_memory_blocks.sessions.log import Logs  # most commands never read a session

        capture = self.settings.capture
        return Logs(self.paths.sessions, capture.max_days, capture.max_megabytes)

    @property
    def sessions(self) -> Sessions:
        from agent_memory_blocks.sessions.catalog import Sessions  # most commands never read a session

        return Sessions(self.logs, lambda path, project_id: self.identity().owns(path, project_id))

    def index_sources(self, kinds: Collection[str] | None = None) -> list[IndexSource]:
        """The sources of this project's items of these kinds. By default, the sources of every kind."""
        from agent_memory_blocks.search.kinds.registry import KINDS  # only a search needs them

        return [
            source for name, kind in KINDS.items() if kinds is None or name in kinds for source in kind.sources(self)
        ]

    def search(self, query: Query, in_project: ProjectFilter | None = None, *, skip_file: str = "") -> Page:
        """Search this project, or the projects that `in_project` accepts.

        A change to the file called `skip_file` is left for a later search to read.
        """
        from agent_memory_blocks.search.kinds.registry import KINDS  # only a search needs these
        from agent_memory_blocks.search.team import search_with_team

        sources: list[IndexSource] = []
        for kind in (kind for name, kind in KINDS.items() if name in query.kinds):
            if (chosen := kind.sources_for(self, query)) is not None:
                sources += chosen
            elif query.as_of:
                past = kind.past(self)
                sources += past.sources
                query = dataclasses.replace(query, without_files=[*query.without_files, *past.without_files])
            else:
                sources += kind.sources(self)
        search = functools.partial(
            self.engine.search, in_project=in_project or self.identity().owns, skip_file=skip_file
        )
        return search_with_team(team, query, sources, search) if (team := self.team) else search(query, sources)

    def successor_and_retraction(self, entry_id: str) -> tuple[str | None, str | None]:
        """The id of the entry that supersedes an entry, and the id of the marker that retracts it."""
        from agent_memory_blocks.search.kinds.journal import journal_source  # the block tools do not need it

        journal = self.journal_with(entry_id)
        return self.engine.successor_and_retraction(
            journal_source(journal.folder, self.secrets, journal.team), entry_id
        )

    def index_sessions(self, progress: Progress | None = None) -> None:
        """Make the sessions of every project searchable by keyword."""
        from agent_memory_blocks.search.kinds.session import SESSION  # only a search needs it

        self.engine.index_keywords(self.index_sources([SESSION]), progress)

    def index_status(self) -> IndexStatus:
        from agent_memory_blocks.search import maintenance  # it loads numpy

        return maintenance.index_status(self.engine)

    def scrub_index(self) -> None:
        from agent_memory_blocks.relations.database import delete_caches
        from agent_memory_blocks.search import maintenance  # it loads numpy
        from agent_memory_blocks.search.kinds.registry import KINDS
        from agent_memory_blocks.search.kinds.relation import RELATION

        delete_caches(self.paths)
        maintenance.scrub_index(self.engine, self.index_sources(KINDS.keys() - {RELATION}))

    def index_links(self) -> None:
        """Read the links between notes now, so that no prompt has to."""
        from agent_memory_blocks.relations.index import open_links  # this loads SQLite

        with contextlib.suppress(Refused), open_links(self.blocks, self.notes):
            pass

    def reindex(self, progress: Progress | None = None) -> IndexStatus:
        """Index every kind of memory, and return when every vector is in place. Raises Refused."""
        from agent_memory_blocks.search import maintenance  # it loads numpy

        self.logs.prune()
        self.index_links()
        problems = []
        try:
            count = self.index_commits(progress)
        except Refused as reason:
            count = 0
            problems.append(str(reason))
        status = maintenance.reindex(self.engine, self.index_sources(), progress)
        if count and (commits := self.commits):
            maintenance.embed_all(commits.engine, progress)
        status.unreadable.extend(problems)
        return status

    @property
    def commits(self) -> CommitIndex | None:
        """The index of the checked-out history. None outside git, or if the settings switch commits off."""
        if not (self.project.checkout and self.settings.commits.enabled):
            return None
        from agent_memory_blocks.search.commits.index import CommitIndex  # numpy loads only for a search

        return CommitIndex(self, self.project.checkout, self.engine)

    def count_commits(self) -> int:
        """How many commits `index_commits` would index. Nothing is written."""
        from agent_memory_blocks.search.commits.history import count_commits  # most commands never read history

        settings = self.settings.commits
        return count_commits(self.project, settings.max) if settings.enabled else 0

    def index_commits(self, progress: Progress | None = None) -> int:
        """Make the checked-out history searchable by keyword, and return how many commits that is. Raises Refused."""
        commits = self.commits
        return commits.catch_up(progress) if commits else 0

    def unreadable_notes(self) -> list[str]:
        """A message for each of the user's own notes that cannot be understood, and one for all of the team's."""
        broken = self.notes.broken_files()
        own = [file.message for file in broken if file.scope != "team"]
        team_count = len(broken) - len(own)
        return [*own, unusable_files("note", team_count)] if team_count else own

    def unreadable_files(self, unreadable_notes: Sequence[str] | None = None) -> list[str]:
        """The same for notes and journal entries. A hook knows the `unreadable_notes` already."""
        from agent_memory_blocks.search.unreadable import unreadable_entries  # this loads SQLite

        entries = unreadable_entries(self.paths, thorough=False) if self.settings.journal.enabled else []
        return [*(self.unreadable_notes() if unreadable_notes is None else unreadable_notes), *entries]

    @property
    def engine(self) -> Engine:
        """The search engine. It is made on first use, and again when its settings or the allowed secrets change."""
        from agent_memory_blocks.search.engine import Engine  # numpy loads only for a search

        with self._shared.lock:
            engine = self._shared.engine
            search_settings = self.settings.search
            if engine is None or (engine.settings, engine.secrets) != (search_settings, self.secrets):
                self.close()
                engine = self._shared.engine = Engine(
                    self.paths,
                    search_settings,
                    self.secrets,
                    wait_for_download=self.mode == "command",
                    in_hook=self.mode == "hook",
                )
            return engine

    def close(self) -> None:
        """Stop background work and release the index. No data is lost if this is never called."""
        with self._shared.lock:
            if self._shared.engine:
                self._shared.engine.close()
            self._shared.engine = None
