"""Where the index of a working tree's commits is kept, and what it holds. A hook reads this before it loads search."""

from __future__ import annotations

import contextlib
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project

_FOLDER = "commits"
_STATE_FILE = "state.json"


class CommitState(NamedTuple):
    """What an index of commits was made from. It is saved only while the index is complete."""

    top: str
    """The working tree. The index is deleted when that is gone."""
    head: str
    options: str
    """A hash of everything besides `head` that decides what the index holds."""
    epoch: str
    """The `epoch` of the index, which changes if its file is lost."""
    commits: int
    has_reasons: bool
    """Whether any commit could be recalled on a prompt."""


def commit_folder(paths: Paths, project: Project) -> Path:
    return paths.cache / _FOLDER / short_hash(f"{project.root} {project.top}")


def all_commit_folders(paths: Paths) -> list[Path]:
    return [folder for folder in (paths.cache / _FOLDER).glob("*") if folder.is_dir()]


def read_state(folder: Path) -> CommitState | None:
    with contextlib.suppress(TypeError):
        return CommitState(**read_json(folder / _STATE_FILE))
    return None


def write_state(folder: Path, state: CommitState | None) -> None:
    """Save the state, or delete it. Errors are ignored, because the cache may be read-only."""
    with contextlib.suppress(OSError):
        if state:
            write_json(folder / _STATE_FILE, state._asdict())
        else:
            (folder / _STATE_FILE).unlink()


def changing(folder: Path, wait_seconds: float) -> contextlib.AbstractContextManager[bool]:
    """The lock for changing the index in a folder. It yields whether it was acquired."""
    return try_lock(folder / "changing.lock", wait_seconds)
