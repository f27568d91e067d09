"""Recognize a project as the same one across subfolders, worktrees, renames and clones.

A project's id is its remote, or else its first commit, or else a mark that identifies its folder. Since all of these
can change, every folder in which a project was seen is remembered in the state folder, with all the ids and paths that
it has had.
"""

from __future__ import annotations

import contextlib
import os
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from agent_memory_blocks.base.files.write import fingerprint, read_json, write_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.records import git_remotes

_COMMIT_PREFIX = "commit:"
_FOLDER_PREFIX = "folder:"
# A temporary file that is older than this was left by a killed process.
_ABANDONED_SECONDS = 60
GUESTS_FOLDER = "guest-projects"
"""The folder in which a server keeps its guests: the projects of clients that have no clone on the server."""
GUEST_ID_FILE = ".agent-memory-project"
"""The file in a guest project's folder that holds the project's id."""


def path_id(root: str) -> str:
    """The id by which a server knows a project that has no portable id."""
    return f"path:{short_hash(root)}"


@dataclass
class KnownProject:
    """One folder that holds a project, followed through renames."""

    key: str
    root: str = ""
    mark: str = ""
    """Identifies the folder even after a rename. See `_folder_mark`."""
    git_stamp: int | None = None
    """A fingerprint of git's files at the time when `remote` and `commit` were read."""
    remote: str = ""
    is_clone: bool = False
    """Whether the repository has any remote, even a local path."""
    commit: str = ""
    """The repository's first commit."""
    ids: list[str] = field(default_factory=list)
    """Every id that the project has had, with the current ones first."""
    paths: list[str] = field(default_factory=list)
    """Every path at which the project or one of its worktrees was seen."""

    @property
    def is_guest(self) -> bool:
        return Path(self.root).parent.name == GUESTS_FOLDER

    @property
    def portable_ids(self) -> list[str]:
        """The project's current ids that a clone on another machine has too, with the best first."""
        return [
            project_id
            for project_id in self.ids
            if project_id == self.remote or project_id.partition("#")[0] in (self.remote, _COMMIT_PREFIX + self.commit)
        ]


def _guest_id(project: Project) -> str:
    """The id of a guest project on a server. Empty for any other project."""
    with contextlib.suppress(OSError, ValueError):
        if project.root.parent.name == GUESTS_FOLDER:
            return (project.root / GUEST_ID_FILE).read_text(encoding="utf-8")
    return ""


def _subfolder_suffix(project: Project) -> str:
    """`#path` for a repository's subfolder that has its own memory, and so is a separate project. Otherwise empty."""
    checkout = project.checkout
    if checkout is None or project.root in (checkout.main, checkout.top) or _guest_id(project):
        return ""
    return "#" + project.root.relative_to(checkout.top).as_posix()


def _folder_mark(project: Project) -> str:
    """A hash that identifies the project's folder. Empty if there is no file to take it from.

    It is made from the inode and time of a file that is written only once. A rename keeps both, and a copy does not.
    """
    checkout = project.checkout
    marker = project.blocks / ".gitignore"
    if _guest_id(project):
        marker = project.root / GUEST_ID_FILE
    elif checkout:
        is_linked_worktree = checkout.git_dir != checkout.common_dir and project.root != checkout.main
        marker = checkout.git_dir / "commondir" if is_linked_worktree else checkout.common_dir / "description"
    try:
        status = marker.stat()
    except OSError:
        return ""
    return short_hash(f"{status.st_ino} {status.st_mtime_ns}") + _subfolder_suffix(project)


def _update_from_git(project: Project, known: KnownProject, *, in_hook: bool) -> None:
    """Update the remote and first commit in `known`, unless git's files show that they cannot have changed.

    To find the first commit, git reads the whole history. If a remote names the project, a hook leaves that to others.
    """
    if (guest_id := _guest_id(project)) or project.checkout is None:
        known.remote = guest_id or known.remote
        return
    git_dir = project.checkout.common_dir
    # Git is asked again when its config changes, or when a first commit may have been made.
    watched = ["config"] if known.commit else ["config", "logs/HEAD"]
    git_fingerprint = hash(tuple(fingerprint(git_dir / name) or 0 for name in watched))
    partial_fingerprint = git_fingerprint + 1
    if known.git_stamp == git_fingerprint or (in_hook and known.git_stamp == partial_fingerprint):
        return
    url = git_remotes.remote_url(git_dir)
    name = git_remotes.remote_name(url)
    # A clone of a local repository takes the name of that repository's remote.
    if url and not name and (source := locate(project.checkout.main / url.removeprefix("file://")).checkout):
        is_repository_root = source.main == Path(os.path.realpath(project.checkout.main / url.removeprefix("file://")))
        name = git_remotes.remote_name(git_remotes.remote_url(source.common_dir)) if is_repository_root else None
    known.remote = name or ""
    known.is_clone = bool(url)
    if in_hook and known.remote and not known.commit:
        known.git_stamp = partial_fingerprint
        return
    known.commit = known.commit or git_remotes.first_commit(git_dir)
    known.git_stamp = hash((fingerprint(git_dir / "config") or 0,)) if known.commit else git_fingerprint


def _current_ids(project: Project, known: KnownProject) -> list[str]:
    """The ids that the project has now, with the most portable first."""
    subfolder = _subfolder_suffix(project)
    candidates = [
        (known.remote, "", subfolder),
        (known.commit, _COMMIT_PREFIX, subfolder),
        (known.mark, _FOLDER_PREFIX, ""),
    ]
    return [prefix + value + suffix for value, prefix, suffix in candidates if value]


class KnownProjects:
    """The projects that this store has seen, each saved as a JSON file in `folder`. Without `save`, none is written."""

    def __init__(self, folder: Path, *, save: bool = True, in_hook: bool = False) -> None:
        self._folder = folder
        self._in_hook = in_hook
        self._save = save
        self.known: dict[str, KnownProject] = {}
        for path in folder.glob("*"):
            with contextlib.suppress(TypeError, OSError):
                if path.suffix == ".json":
                    self.known[path.stem] = KnownProject(**read_json(path))
                elif time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                    path.unlink()

    def register(self, project: Project) -> KnownProject:
        """Find or create the record of a project, bring it up to date, and save it if it has changed."""
        root = str(project.root)
        mark = _folder_mark(project)
        previous = next((known for known in self.known.values() if mark and known.mark == mark), None)
        known = replace(previous) if previous else KnownProject(short_hash(root + mark))
        known.root = root
        known.mark = mark
        _update_from_git(project, known, in_hook=self._in_hook)
        ids = _current_ids(project, known)
        if previous is None and (previous := self._at_same_path(root, ids)):
            known = replace(known, key=previous.key, ids=previous.ids, paths=previous.paths)
        current_paths = [root]
        if project.checkout and not (_subfolder_suffix(project) or _guest_id(project)):
            current_paths.append(str(project.checkout.top))
        known.ids = list(dict.fromkeys([*ids, *known.ids]))
        known.paths = list(dict.fromkeys([*known.paths, *current_paths]))
        if known != previous:
            self.known[known.key] = known
            with contextlib.suppress(OSError):
                if self._save:
                    write_json(self._folder / f"{known.key}.json", asdict(known))
        return known

    def _at_same_path(self, root: str, ids: list[str]) -> KnownProject | None:
        """The record of a project that kept its path but has a new mark, as after `git init`, a restore or a clone."""
        for known in self.known.values():
            if known.root == root and (not (known.remote or known.commit) or set(ids) & set(known.ids)):
                return known
        return None


class Identity:
    """A project's id, and the test of whether a journal entry or a session belongs to the project."""

    def __init__(self, project: Project, folder: Path, *, save: bool = True, in_hook: bool = False) -> None:
        self._project = project
        self.known_projects = KnownProjects(folder, save=save, in_hook=in_hook)
        self.known_project = self.known_projects.register(project)
        self.id = next(iter(_current_ids(project, self.known_project)), "")
        self._owns_cache: dict[tuple[str, str], bool] = {}

    @property
    def ids_for_server(self) -> list[str]:
        """The ids by which a client names this project to a server, with the best first."""
        return self.known_project.portable_ids or [path_id(self.known_project.root)]

    @property
    def is_current(self) -> bool:
        """False if the folder's mark has changed since this object was made, as after `git init`."""
        return self.known_project.mark == _folder_mark(self._project)

    def owns(self, path: str, project_id: str) -> bool:
        """Whether an entry that records this path and id was written in this project."""
        if (path, project_id) not in self._owns_cache:
            self._owns_cache[path, project_id] = self._owns(path, project_id)
        return self._owns_cache[path, project_id]

    def _is_same_project(self, other: KnownProject) -> bool:
        this = self.known_project
        shared_ids = set(this.ids) & set(other.ids)
        if other.key == this.key:
            return True
        # A clone that was given a different remote is no longer the project that it was cloned from.
        if this.remote and other.remote and this.remote != other.remote and os.path.isdir(other.root):
            return False
        if any(not project_id.startswith(_COMMIT_PREFIX) for project_id in shared_ids):
            return True
        if not shared_ids or (this.remote and other.remote):
            return False
        # Only the first commit is shared. That is not enough if both repositories exist and neither is a clone,
        # because they may have been made from one template.
        return this.is_clone or other.is_clone or not os.path.isdir(other.root)

    def _owns(self, path: str, project_id: str) -> bool:
        if not path and not project_id:
            return True  # an entry that names no project, such as one written by hand, belongs to all
        same = [known for known in list(self.known_projects.known.values()) if self._is_same_project(known)]
        if not same:
            same = [self.known_project]
        others = [known for known in list(self.known_projects.known.values()) if known not in same]
        own_paths = {own_path for known in same for own_path in known.paths}
        has_id = any(project_id in known.ids for known in same)
        # A matching path or id is enough, unless the entry fits another known project better.
        if path in own_paths:
            return has_id or not any(project_id in known.ids for known in others)
        if has_id:
            return not any(path in known.paths and project_id in known.ids for known in others)
        # Neither matches. An entry without an id may still name the project's folder, or a folder inside it.
        folder = Path(os.path.expanduser(path))
        # Outside git, so may an entry with an id: it was written when the subfolder counted as a project of its own.
        if self._project.checkout is None and folder.is_relative_to(self._project.root) and os.path.isdir(folder):
            return locate(folder) == self._project
        if project_id or not folder.is_absolute():
            return not project_id and path == self._project.root.name
        if os.path.isdir(folder):
            return self._is_same_project(self.known_projects.register(locate(folder)))
        return self._project.checkout is not None and any(folder.is_relative_to(own_path) for own_path in own_paths)
