"""Choose what is synced: the global folders, and each project's folders under a name derived from its id."""

from __future__ import annotations

import fnmatch
import functools
import glob
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from agent_memory_blocks.base import git
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.records import git_remotes, layout
from agent_memory_blocks.records.project_identity import KnownProject
from agent_memory_blocks.records.scrub import REPLACEMENT
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.areas import Area

# An alias is an empty file, projects/<folder>/ids/<hash of an id>. It says that the id belongs to that folder.
_ALIAS = re.compile(r"projects/([\w.-]+)/ids/(\w+)")


@dataclass
class SyncSelection:
    """The areas to sync, and the projects that are not synced."""

    areas: list[Area] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """For each project's folder in the remote, the paths of the alias files that it should have."""
    left_out: dict[str, str] = field(default_factory=dict)
    """For the root of each project that is not synced, the reason."""


def _matches(patterns: Collection[str], *names: str) -> bool:
    """Whether a glob pattern matches one of the paths or ids, its last parts, or a folder above it. Ignores case.

    A remote may be given as git prints it, and one pattern may list several with commas.
    """
    spellings = {name[match.end() :] for name in names if name for match in re.finditer(r"^|[/\\]", name)}
    listed = [part.strip() for pattern in patterns for part in (pattern, *pattern.split(",")) if part.strip()]
    forms = {
        form for part in listed for form in (part, part.removesuffix(".git"), git_remotes.remote_name(part) or part)
    }
    globs = [os.path.expanduser(form).rstrip("/\\").lower() for form in forms]
    return any(
        fnmatch.fnmatchcase(spelling.lower(), variant)
        for spelling in spellings
        for each in globs
        for variant in (each, f"{each}[/\\]*")
    )


def _may_have_been(purged_path: str, paths: Collection[str]) -> bool:
    """Whether a purge may have made this path out of one of the others."""
    pattern = glob.escape(purged_path).replace(REPLACEMENT, "*")
    return any(fnmatch.fnmatchcase(path, pattern) for path in paths)


def _remote_folder(known: KnownProject, folders_by_id_hash: Mapping[str, str], synced_keys: Collection[str]) -> str:
    """The name of a project's folder in the remote.

    That is the folder with an alias for the project's best id, else the folder that it has used before, else a new one.
    """
    best_id = known.portable_ids[0]
    used = next((key.split("/")[1] for key in synced_keys if key.startswith(f"{known.key}/")), None)
    name = re.sub(r"[^a-z0-9]+", "-", best_id.rpartition("/")[2] if known.remote else "repository").strip("-")[:40]
    return folders_by_id_hash.get(short_hash(best_id)) or used or f"{name}-{short_hash(best_id)}"


def _inside(prefix: str, folder: str) -> str:
    return f"{prefix}{folder}/" if folder else prefix


def find_selection(store: Store, remote_paths: Collection[str], synced_keys: Collection[str]) -> SyncSelection:
    """Choose the areas to sync. `synced_keys` holds the keys of the areas that have been synced before."""
    selection = SyncSelection()
    settings = store.settings.sync
    paths = store.paths
    aliases = (_ALIAS.fullmatch(path) for path in sorted(remote_paths, reverse=True) if path.startswith("projects/"))
    folders_by_id_hash = {alias[2]: alias[1] for alias in aliases if alias}
    excluded: set[str] = set()
    included: set[str] = set()
    for project, known in layout.projects(paths, store.identity().known_projects):
        project_store = store.for_project(project)
        is_ignored = (project.blocks / ".gitignore").exists() or not project.blocks.is_dir()
        if _matches(settings.exclude, *known.paths, *known.ids) or not project_store.settings.sync.enabled:
            selection.left_out[known.root] = "it is excluded" + (
                ", or its settings cannot be read" if project_store.settings_warnings else ""
            )
            excluded.update(known.paths, known.ids[:1])
            continue
        included.update(known.paths, known.ids[:1])
        if not known.portable_ids:
            if project.blocks.is_dir():
                selection.left_out[known.root] = "it has no git remote or commit to identify it"
        elif not is_ignored and git.output_lines("-C", project.root, "ls-files", "--", project.blocks):
            selection.left_out[known.root] = "its memory is committed to its own repository"
        else:
            name = _remote_folder(known, folders_by_id_hash, synced_keys)
            key = f"{known.key}/{name}/"
            prefix = f"projects/{name}/"
            selection.aliases[prefix] = [f"{prefix}ids/{short_hash(portable_id)}" for portable_id in known.portable_ids]
            selection.areas += [
                Area(key + folder, _inside(prefix, folder), project.blocks / folder, kind, project_store, "project")
                for kind, folder in layout.FOLDERS.items()
            ]

    @functools.cache
    def is_excluded(path: str, project_id: str) -> bool:
        if path in excluded or project_id in excluded or _matches(settings.exclude, path, project_id):
            return True
        # The project is not among the known ones if the state folder was lost.
        return os.path.isabs(path) and os.path.isdir(path) and not store.for_project(locate(path)).settings.sync.enabled

    def is_left_out(remote_path: str, path: str, project_id: str) -> bool:
        if REPLACEMENT in path + project_id and remote_path not in remote_paths:
            # A purge has changed the names by which the project may have been excluded.
            is_doubtful = _may_have_been(path, excluded) or (settings.exclude and not _may_have_been(path, included))
            if is_doubtful and included.isdisjoint((path, project_id)):
                return True
        return is_excluded(path, project_id)

    selection.areas += [
        *(
            Area(folder or "memory", _inside("memory/", folder), paths.blocks / folder, kind, store)
            for kind, folder in layout.FOLDERS.items()
        ),
        Area("journal", "journal/", paths.journal, "journal", store, is_left_out=is_left_out),
    ]
    if settings.sessions:
        selection.areas.append(
            Area("sessions", "sessions/", paths.sessions, "sessions", store, is_left_out=is_left_out)
        )
    return selection
