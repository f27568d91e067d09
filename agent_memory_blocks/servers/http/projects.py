"""Which project a request is about. It names an identity, and never a path."""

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
from agent_memory_blocks.records.project_identity import GUEST_MARK, GUESTS, KnownProject, KnownProjects, path_name
from agent_memory_blocks.service.http_client import PROJECT_HEADER
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.merge_projects import move_memory

_IDENTITY = re.compile(r"(?:(?:commit|path):[0-9a-f]{7,64}|[\w\[][\w.:\[\]-]+/\S{1,300})(?:#[^\0-\x1f]{1,300})?")


def _has_memory(place: KnownProject) -> bool:
    return any(Path(place.root, MEMORY_FOLDER).rglob("*.md"))


class Projects:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._opened = functools.lru_cache(64)(lambda root: store.for_project(locate(root)))
        self._seen = functools.lru_cache(1)(lambda folder_fingerprint: KnownProjects(store.paths.known_projects))

    def known(self) -> list[KnownProject]:
        """The server's own first."""
        identity = self._store.identity()
        seen = self._seen(fingerprint(self._store.paths.known_projects))
        places = {place.root: place for place in [*seen.known.values(), identity.known_project]}
        return sorted(
            (p for p in places.values() if Path(p.root).is_dir()),
            key=lambda p: (p is not identity.known_project, p.root),
        )

    def menu(self) -> list[dict[str, str]]:
        """A guest's folder says less than its id."""
        return [{"key": place.key, "root": place.remote if place.is_guest else place.root} for place in self.known()]

    def _of(self, root: str) -> Store:
        return self._store if root == str(self._store.project.root) else self._opened(root)

    def _named(self, names: list[str]) -> KnownProject | None:
        """By the best name; by a first commit only where at most one side has a remote.

        A guest that has got a clone here since moves into it.
        """

        def answers(place: KnownProject) -> bool:
            fitting = names if not place.remote else names[:1]
            return bool({*fitting} & {place.key, path_name(place.root), *place.ids})

        found = [place for place in self.known() if answers(place)]
        best = max(found, key=lambda place: (not place.is_guest, _has_memory(place)), default=None)
        for guest in found:
            if best and not best.is_guest and guest.is_guest and _has_memory(guest):
                move_memory(self._of(guest.root), self._of(best.root))
        return best

    def _guest(self, name: str) -> Store:
        """A project that has no clone here gets a folder in the store."""
        if not _IDENTITY.fullmatch(name) or ".." in name or self._store.secrets.find(name):
            raise BadArguments(f"{PROJECT_HEADER} should be a project's id, such as example.com/owner/name.")
        guests = self._store.paths.home / GUESTS
        folder = guests / f"{re.sub('[^a-z0-9]+', '-', name.lower().rpartition('/')[2])[:20]}-{short_hash(name)}"
        if not (folder / GUEST_MARK).exists():
            if len(list(guests.glob("*"))) >= limits.GUEST_PROJECTS:
                raise Refused(f"This server keeps {limits.GUEST_PROJECTS:,} projects of others already.")
            make_folder(folder / MEMORY_FOLDER)
            write_atomic(folder / GUEST_MARK, name.encode())
        return self._of(str(folder))

    def store_for(self, chosen: str, header: str) -> Store:
        """`chosen` is the request's `project` parameter, and `header` its PROJECT_HEADER. Either may be empty."""
        names = [chosen] if chosen else list(map(unquote, header.split()))
        if not names:
            return self._store
        if place := self._named(names):
            return self._of(place.root)
        if chosen:
            raise BadArguments("`project` should be the id of a project that this store knows. Paths are not taken.")
        return self._guest(names[0])
