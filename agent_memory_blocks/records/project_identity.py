"""One identity for a project across subfolders, worktrees, renames and clones.

A project's id is its remote, else its first commit, else a mark of its folder. As those can change, every place where
a project was seen is remembered in the state folder, with all the ids and paths that it has had.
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

_COMMIT, _FOLDER = "commit:", "folder:"
_LITTER_SECONDS = 60
GUESTS, GUEST_MARK = "guest-projects", ".agent-memory-project"
"""A server keeps there the projects that have no clone on it, each with its id in such a file."""


def path_name(root: str) -> str:
    """What a project with no other id goes by at a server."""
    return f"path:{short_hash(root)}"


@dataclass
class KnownProject:
    """One folder that holds a project, followed through renames."""

    key: str
    root: str = ""
    mark: str = ""
    git_stamp: int | None = None
    remote: str = ""
    is_clone: bool = False
    commit: str = ""
    ids: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)

    @property
    def is_guest(self) -> bool:
        return Path(self.root).parent.name == GUESTS

    @property
    def portable_ids(self) -> list[str]:
        """Those that it has now and that a clone has too, the best first."""
        return [
            each
            for each in self.ids
            if each == self.remote or each.partition("#")[0] in (self.remote, _COMMIT + self.commit)
        ]


def _guest_id(project: Project) -> str:
    with contextlib.suppress(OSError, ValueError):
        if project.root.parent.name == GUESTS:
            return (project.root / GUEST_MARK).read_text(encoding="utf-8")
    return ""


def _within(project: Project) -> str:
    """A folder of a repository with memory of its own is a project of its own."""
    checkout = project.checkout
    if checkout is None or project.root in (checkout.main, checkout.top) or _guest_id(project):
        return ""
    return "#" + project.root.relative_to(checkout.top).as_posix()


def _mark(project: Project) -> str:
    """The inode and time of a file that is written once: a rename keeps both, and a copy does not."""
    checkout, marker = project.checkout, project.blocks / ".gitignore"
    if _guest_id(project):
        marker = project.root / GUEST_MARK
    elif checkout:
        linked = checkout.git_dir != checkout.common_dir and project.root != checkout.main
        marker = checkout.git_dir / "commondir" if linked else checkout.common_dir / "description"
    try:
        status = marker.stat()
    except OSError:
        return ""
    return short_hash(f"{status.st_ino} {status.st_mtime_ns}") + _within(project)


def _ask_git(project: Project, place: KnownProject) -> None:
    if (guest := _guest_id(project)) or project.checkout is None:
        place.remote = guest or place.remote
        return
    git_dir = project.checkout.common_dir
    # Asked again when the settings change, or when a first commit may have been made.
    watched = ["config"] if place.commit else ["config", "logs/HEAD"]
    now = hash(tuple(fingerprint(git_dir / name) or 0 for name in watched))
    if place.git_stamp == now:
        return
    url = git_remotes.remote_url(git_dir)
    name = git_remotes.remote_name(url)
    if url and not name and (source := locate(project.checkout.main / url.removeprefix("file://")).checkout):
        is_source = source.main == Path(os.path.realpath(project.checkout.main / url.removeprefix("file://")))
        name = git_remotes.remote_name(git_remotes.remote_url(source.common_dir)) if is_source else None
    place.remote, place.is_clone = name or "", bool(url)
    place.commit = place.commit or git_remotes.first_commit(git_dir)
    place.git_stamp = hash((fingerprint(git_dir / "config") or 0,)) if place.commit else now


def _current_ids(project: Project, place: KnownProject) -> list[str]:
    """The most portable first."""
    within = _within(project)
    known = [(place.remote, "", within), (place.commit, _COMMIT, within), (place.mark, _FOLDER, "")]
    return [prefix + value + suffix for value, prefix, suffix in known if value]


class KnownProjects:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.known: dict[str, KnownProject] = {}
        for path in folder.glob("*"):
            with contextlib.suppress(TypeError, OSError):
                if path.suffix == ".json":
                    self.known[path.stem] = KnownProject(**read_json(path))
                elif time.time() - path.stat().st_mtime > _LITTER_SECONDS:
                    path.unlink()

    def see(self, project: Project) -> KnownProject:
        root, mark = str(project.root), _mark(project)
        before = next((place for place in self.known.values() if mark and place.mark == mark), None)
        place = replace(before) if before else KnownProject(short_hash(root + mark))
        place.root, place.mark = root, mark
        _ask_git(project, place)
        ids = _current_ids(project, place)
        if before is None and (before := self._at_same_path(root, ids)):
            place = replace(place, key=before.key, ids=before.ids, paths=before.paths)
        worktree = (
            [str(project.checkout.top)] if project.checkout and not (_within(project) or _guest_id(project)) else []
        )
        place.ids = list(dict.fromkeys([*ids, *place.ids]))
        place.paths = list(dict.fromkeys([*place.paths, root, *worktree]))
        if place != before:
            self.known[place.key] = place
            with contextlib.suppress(OSError):
                write_json(self._folder / f"{place.key}.json", asdict(place))
        return place

    def _at_same_path(self, root: str, ids: list[str]) -> KnownProject | None:
        """The same project with a new mark, as after `git init`, a restore or a fresh clone."""
        for place in self.known.values():
            if place.root == root and (not (place.remote or place.commit) or set(ids) & set(place.ids)):
                return place
        return None


class Identity:
    def __init__(self, project: Project, folder: Path) -> None:
        self._project = project
        self.known_projects = KnownProjects(folder)
        self.known_project = self.known_projects.see(project)
        self.id = next(iter(_current_ids(project, self.known_project)), "")
        self._answers: dict[tuple[str, str], bool] = {}

    @property
    def names_for_a_server(self) -> list[str]:
        return self.known_project.portable_ids or [path_name(self.known_project.root)]

    @property
    def is_current(self) -> bool:
        return self.known_project.mark == _mark(self._project)

    def owns(self, path: str, project_id: str) -> bool:
        """Whether an entry that records this path and id was written in this project."""
        if (path, project_id) not in self._answers:
            self._answers[path, project_id] = self._owns(path, project_id)
        return self._answers[path, project_id]

    def _is_same(self, other: KnownProject) -> bool:
        ours = self.known_project
        shared = set(ours.ids) & set(other.ids)
        if other.key == ours.key:
            return True
        # A clone that was pointed at a remote of its own has left the project that it came from.
        if ours.remote and other.remote and ours.remote != other.remote and os.path.isdir(other.root):
            return False
        if any(not each.startswith(_COMMIT) for each in shared):
            return True
        if not shared or (ours.remote and other.remote):
            return False
        # A first commit in common, as from one template, does not join two repositories that stand side by side.
        return ours.is_clone or other.is_clone or not os.path.isdir(other.root)

    def _owns(self, path: str, project_id: str) -> bool:
        if not path and not project_id:
            return True  # written by hand, for every project
        same = [place for place in list(self.known_projects.known.values()) if self._is_same(place)] or [
            self.known_project
        ]
        others = [place for place in list(self.known_projects.known.values()) if place not in same]
        paths = {each for place in same for each in place.paths}
        has_id = any(project_id in place.ids for place in same)
        if path in paths:
            return has_id or not any(project_id in place.ids for place in others)
        if has_id:
            return not any(path in place.paths and project_id in place.ids for place in others)
        folder = Path(os.path.expanduser(path))
        if project_id or not folder.is_absolute():
            return not project_id and path == self._project.root.name
        if os.path.isdir(folder):
            return self._is_same(self.known_projects.see(locate(folder)))
        return self._project.checkout is not None and any(folder.is_relative_to(each) for each in paths)
