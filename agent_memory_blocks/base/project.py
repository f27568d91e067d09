"""Find the project that a folder belongs to. Git's files are read directly, which costs no process."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.paths import SETTINGS_FILE

MEMORY_FOLDER = Path(".opencode", "memory")


def _first_line(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except (OSError, ValueError):
        return ""


class Checkout(NamedTuple):
    """One working tree of a git repository."""

    top: Path
    git_dir: Path
    common_dir: Path
    """The git folder that all the repository's worktrees share."""

    @property
    def main(self) -> Path:
        """The root of the main worktree; for a bare repository, the folder that outlives its worktrees."""
        if self.git_dir == self.common_dir:
            return self.top
        parent = self.common_dir.parent
        return parent if _git_dir(parent) == self.common_dir else self.common_dir

    @property
    def branch(self) -> str | None:
        kind, _, name = _first_line(self.git_dir / "HEAD").partition("ref: refs/heads/")
        # A repository that keeps its refs in a reftable has this placeholder in HEAD.
        return name if name and not kind and name != ".invalid" else None


class Project(NamedTuple):
    root: Path
    checkout: Checkout | None

    @property
    def blocks(self) -> Path:
        return self.root / MEMORY_FOLDER

    @property
    def top(self) -> Path:
        """The folder that is being worked in: in a linked worktree, that worktree."""
        return self.checkout.top if self.checkout else self.root

    @property
    def worktree(self) -> str:
        """The linked worktree that is being worked in, if any."""
        return str(self.top) if self.checkout and self.checkout.main != self.top else ""

    @property
    def outer_settings(self) -> list[Path]:
        """Where the folders around the project, and its linked worktree, may have settings."""
        folders = [*map(Path, filter(None, [self.worktree])), *self.root.parents]
        return [folder / MEMORY_FOLDER.parent / SETTINGS_FILE for folder in folders]

    @property
    def settings(self) -> Path:
        return self.blocks.parent / SETTINGS_FILE

    def check_inside(self, path: Path) -> None:
        """A clone can bring links. One may lead to a file of the same kind in the project, and never into `.git`."""
        target = Path(os.path.realpath(path))
        roots = [self.root, self.checkout.main] if self.checkout else [self.root]
        inside = [target.relative_to(root).parts for root in roots if target.is_relative_to(root)]
        if not inside or ".git" in map(str.lower, inside[0]) or target.suffix.lower() != path.suffix.lower():
            raise Unreadable("it is a link out of the project, or to another kind of file. Replace it with a copy")


def _git_dir(folder: Path) -> Path | None:
    marker = folder / ".git"
    if os.path.isdir(marker):
        # As for git, an empty one, such as a sandbox's mount point, is no repository.
        return marker if os.path.lexists(marker / "HEAD") else None
    line = _first_line(marker)
    if not line.startswith("gitdir:") or "\0" in line:
        return None
    return Path(os.path.realpath(folder / line.removeprefix("gitdir:").strip()))


def _checkout(folder: Path) -> Checkout | None:
    for top in (folder, *folder.parents):
        if git_dir := _git_dir(top):
            shared = _first_line(git_dir / "commondir")
            return Checkout(top, git_dir, Path(os.path.realpath(git_dir / shared)) if shared else git_dir)
    return None


def locate(folder: str | os.PathLike[str]) -> Project:
    """The nearest folder with memory up to the git root, else the main worktree; outside git, `folder`."""
    start = Path(os.path.realpath(os.path.expanduser(folder)))
    checkout = _checkout(start)
    if checkout is None:
        return Project(start, None)
    for candidate in (start, *start.parents):
        if os.path.isdir(candidate / MEMORY_FOLDER):
            return Project(candidate, checkout)
        if candidate == checkout.top:
            break
    return Project(checkout.main, checkout)
