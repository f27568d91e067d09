"""Remember where installs went, so that `uninstall` finds them from any folder."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.install.plan import Plan
from agent_memory_blocks.records.project_identity import KnownProjects


def _paths_in(value: object) -> set[Path]:
    return {Path(item) for item in value if isinstance(item, str)} if isinstance(value, list) else set()


class InstallRecord:
    """The projects that were installed into, and the folders that installs made. All stores share one record."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._file = paths.state.parent / "installs.json"
        saved = read_json(self._file)
        self._projects = _paths_in(saved.get("projects"))
        self._folders = _paths_in(saved.get("folders"))

    def add(self, plan: Plan, project: Path | None) -> None:
        """Record an install whose plan is about to be applied."""
        folders = {folder for path in plan.changes for folder in path.parents if not os.path.lexists(folder)}
        projects = {project} if project else set()
        if not (folders <= self._folders and projects <= self._projects):
            self._folders |= folders
            self._projects |= projects
            self._save()

    def projects(self) -> list[Path]:
        """The folders that may have an install. Earlier releases kept no record, so every known project counts."""
        known = KnownProjects(self._paths.known_projects, save=False).known.values()
        seen = {Path(path) for project in known for path in (project.root, *project.paths) if path}
        return sorted(filter(os.path.isdir, self._projects | seen))

    def tidy(self, projects_with_installs: set[Path]) -> list[Path]:
        """Remove the emptied folders, and forget what is gone. Returns the recorded projects that no longer exist."""
        for folder in sorted(self._folders, reverse=True):
            with contextlib.suppress(OSError):
                folder.rmdir()
        missing = sorted(project for project in self._projects if not os.path.isdir(project))
        self._folders = set(filter(os.path.isdir, self._folders))
        self._projects &= projects_with_installs
        self._save()
        return missing

    def _save(self) -> None:
        # A state folder that cannot be written does not stop an install, and `doctor` reports it.
        with contextlib.suppress(OSError):
            if self._projects or self._folders:
                lists = {"projects": self._projects, "folders": self._folders}
                write_json(self._file, {key: sorted(map(str, paths)) for key, paths in lists.items()})
            else:
                self._file.unlink()
                self._file.parent.rmdir()
