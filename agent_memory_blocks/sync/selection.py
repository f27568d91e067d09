"""What is synced: the global folders, and each project's under its identity."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from agent_memory_blocks.base import git
from agent_memory_blocks.base.paths import NOTES, short_hash
from agent_memory_blocks.records import layout
from agent_memory_blocks.records.project_identity import KnownProject
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.areas import Area

_ALIAS = re.compile(r"projects/([\w.-]+)/ids/(\w+)")


@dataclass
class SyncSelection:
    areas: list[Area] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """For each project's folder in the remote, the empty files that say which ids lead to it."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by the project's root."""


def _is_named(patterns: Collection[str], *names: str) -> bool:
    spellings = {each for name in names if name for each in (name, re.split(r"[/\\]", name)[-1])}
    wanted = [os.path.expanduser(pattern).rstrip("/\\").lower() for pattern in patterns]
    return any(
        fnmatch.fnmatchcase(each.lower(), glob) for each in spellings for p in wanted for glob in (p, f"{p}[/\\]*")
    )


def _folder_of(place: KnownProject, folders: Mapping[str, str], known: Collection[str]) -> str:
    """The one that its best id leads to, else the one that it has been using, else a new one."""
    best = place.portable_ids[0]
    used = next((key.split("/")[1] for key in known if key.startswith(f"{place.key}/")), None)
    name = re.sub(r"[^a-z0-9]+", "-", best.rpartition("/")[2] if place.remote else "repository").strip("-")[:40]
    return folders.get(short_hash(best)) or used or f"{name}-{short_hash(best)}"


def find_selection(store: Store, remote_paths: Collection[str], known: Collection[str]) -> SyncSelection:
    """`known`: the keys of the areas that have been synced before."""
    scope, chosen, paths = SyncSelection(), store.settings.sync, store.paths
    aliases = (_ALIAS.fullmatch(path) for path in sorted(remote_paths, reverse=True) if path.startswith("projects/"))
    folders = {alias[2]: alias[1] for alias in aliases if alias}
    hidden: set[str] = set()
    for project, place in layout.projects(store.identity().known_projects):
        inner = store.for_project(project)
        is_ignored = (project.blocks / ".gitignore").exists() or not project.blocks.is_dir()
        if _is_named(chosen.exclude, *place.paths, *place.ids) or not inner.settings.sync.enabled:
            scope.left_out[place.root] = "it is excluded"
            hidden.update(place.paths, place.ids[:1])
        elif not place.portable_ids:
            scope.left_out |= (
                {place.root: "it has no git remote or commit to be known by"} if project.blocks.is_dir() else {}
            )
        elif not is_ignored and git.ask("-C", project.root, "ls-files", "--", project.blocks):
            scope.left_out[place.root] = "its memory is committed to its own repository"
        else:
            name = _folder_of(place, folders, known)
            key, prefix = f"{place.key}/{name}/", f"projects/{name}/"
            scope.aliases[prefix] = [f"{prefix}ids/{short_hash(each)}" for each in place.portable_ids]
            scope.areas.append(Area(key, prefix, project.blocks, "blocks", inner, "project"))
            scope.areas.append(
                Area(key + NOTES, f"{prefix}{NOTES}/", project.blocks / NOTES, "notes", inner, "project")
            )

    def is_left_out(path: str, project_id: str) -> bool:
        return path in hidden or project_id in hidden or _is_named(chosen.exclude, path, project_id)

    scope.areas += [
        Area("memory", "memory/", paths.blocks, "blocks", store),
        Area(NOTES, f"memory/{NOTES}/", paths.blocks / NOTES, "notes", store),
        Area("journal", "journal/", paths.journal, "journal", store, is_left_out=is_left_out),
    ]
    if chosen.sessions:
        scope.areas.append(Area("sessions", "sessions/", paths.sessions, "sessions", store, is_left_out=is_left_out))
    return scope
