"""Find the project that a past conversation belongs to, by the folder that it records."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.records.project_identity import Identity
from agent_memory_blocks.store import Store


def _project_at(folder: str) -> Project:
    """A folder that is gone still belongs to the repository around it. A path of another system is taken as it is."""
    with contextlib.suppress(ValueError):
        if os.path.isabs(folder):
            return locate(folder)
    return Project(Path(folder.replace("\0", "").encode(errors="replace").decode()), None)


class ProjectFinder:
    """Nothing is written, so a project that is only looked at does not become a known one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._identity = Identity(store.project, store.paths.known_projects, save=False)
        self._stores = {store.project: store}
        self._by_folder = {"": store}

    def is_this_project(self, store: Store) -> bool:
        """Other clones and worktrees of the repository count too."""
        root = store.project.root
        return root == self._store.project.root or (root.is_absolute() and self._identity.owns(str(root), ""))

    def store_for(self, folder: str) -> Store:
        """A conversation without a folder, or in a place that this project has moved from, goes to this project."""
        if folder not in self._by_folder:
            project = _project_at(folder)
            if project not in self._stores:
                other = self._store.for_project(project)
                has_moved = not os.path.isdir(project.root) and self.is_this_project(other)
                self._stores[project] = self._store if has_moved else other
            self._by_folder[folder] = self._stores[project]
        return self._by_folder[folder]
