"""Find the project that a request is about. A request names a project by its id, never by a path.

A "guest" is a project that has no clone on this machine. Its memory is kept in a folder of the store.
"""

from __future__ import annotations

import functools
import re
from pathlib import Path
from urllib.parse import unquote

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.files.write import fingerprint, make_folder, write_atomic
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.project import MEMORY_FOLDER, locate
from agent_memory_blocks.records.project_identity import (
    GUEST_ID_FILE,
    GUESTS_FOLDER,
    KnownProject,
    KnownProjects,
    path_id,
)
from agent_memory_blocks.service.http_client import PROJECT_HEADER
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.merge_projects import move_memory

# A project's id: `commit:<hash>`, `path:<hash>` or `<host>/<repository>`, optionally followed by `#<subfolder>`.
_PROJECT_ID = re.compile(r"(?:(?:commit|path):[0-9a-f]{7,64}|[\w\[][\w.:\[\]-]+/\S{1,300})(?:#[^\0-\x1f]{1,300})?")


def _has_memory(project: KnownProject) -> bool:
    return any(Path(project.root, MEMORY_FOLDER).rglob("*.md"))


class Projects:
    """The projects that a server can answer for, with a cache of their open stores."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._open_store = functools.lru_cache(64)(lambda root: store.for_project(locate(root)))
        # The argument is only the cache's key: the list is loaded again when its folder changes.
        self._load_known = functools.lru_cache(1)(lambda folder_fingerprint: KnownProjects(store.paths.known_projects))

    def known(self) -> list[KnownProject]:
        """The known projects whose folders still exist. The project in which the server was started comes first."""
        own = self._store.identity().known_project
        seen = self._load_known(fingerprint(self._store.paths.known_projects))
        by_root = {project.root: project for project in [*seen.known.values(), own]}
        return sorted(
            (project for project in by_root.values() if Path(project.root).is_dir()),
            key=lambda project: (project is not own, project.root),
        )

    def choices(self) -> list[dict[str, str]]:
        """The entries of the viewer's project menu. A guest is shown by its id, which says more than its folder."""
        return [
            {"key": project.key, "root": project.remote if project.is_guest else project.root}
            for project in self.known()
        ]

    def _store_at(self, root: str) -> Store:
        return self._store if root == str(self._store.project.root) else self._open_store(root)

    def _find(self, names: list[str]) -> KnownProject | None:
        """The known project that a client's ids refer to, if any. `names` has the best id first.

        A project with a remote must match the best id. So a shared first commit is enough only if at least one of the
        two sides has no remote. If both a guest and a clone match, the guest's memory is moved into the clone.
        """

        def matches(project: KnownProject) -> bool:
            usable_names = names if not project.remote else names[:1]
            return bool({*usable_names} & {project.key, path_id(project.root), *project.ids})

        candidates = [project for project in self.known() if matches(project)]
        best = max(candidates, key=lambda project: (not project.is_guest, _has_memory(project)), default=None)
        for guest in candidates:
            if best and not best.is_guest and guest.is_guest and _has_memory(guest):
                move_memory(self._store_at(guest.root), self._store_at(best.root))
        return best

    def _guest_store(self, name: str) -> Store:
        """The store of a guest project, whose folder is created on first use. Raises Refused."""
        if not _PROJECT_ID.fullmatch(name) or ".." in name or self._store.secrets.find(name):
            raise BadArguments(f"{PROJECT_HEADER} should be a project's id, such as example.com/owner/name.")
        guests = self._store.paths.home / GUESTS_FOLDER
        folder = guests / f"{re.sub('[^a-z0-9]+', '-', name.lower().rpartition('/')[2])[:20]}-{short_hash(name)}"
        if not (folder / GUEST_ID_FILE).exists():
            if len(list(guests.glob("*"))) >= limits.GUEST_PROJECTS:
                raise Refused(f"This server has reached its limit of {limits.GUEST_PROJECTS:,} guest projects.")
            make_folder(folder / MEMORY_FOLDER)
            write_atomic(folder / GUEST_ID_FILE, name.encode())
        return self._store_at(str(folder))

    def store_for(self, project_param: str, header: str) -> Store:
        """The store for a request's `project` parameter, or else for its PROJECT_HEADER. Either may be empty."""
        names = [project_param] if project_param else list(map(unquote, header.split()))
        if not names:
            return self._store
        if project := self._find(names):
            return self._store_at(project.root)
        if project_param:
            raise BadArguments("`project` should be the id of a project that this store knows. A path is not an id.")
        return self._guest_store(names[0])
