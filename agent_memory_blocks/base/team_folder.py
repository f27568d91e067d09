"""A team's memory: the folder `.agent-memory` of the checked-out branch. It may have come from a stranger.

Each fact, note, entry and relation is a file with a name that nobody else will choose, so additions never conflict.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.paths import NOTES_FOLDER, RELATIONS_FOLDER, Paths, short_hash
from agent_memory_blocks.base.project import TEAM_FOLDER as TEAM_FOLDER
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import count

TO_CHANGE_FOR_TEAM = (
    'If the user wants it changed for everybody, give scope "team".'
    " To hide it only from themselves, they can run `agent-memory team mute`."
)
NO_TEAM = (
    "This project has no team memory, or team.enabled is off in the settings."
    " The user can start one with `agent-memory team init`, or use a hub's with `agent-memory hub join`."
)
# The blocks share this number. An older file that is edited in place is noticed with its folder's next change.
_MAX_WATCHED_FILES = 400
_MAX_CHOSEN_MARKS = 2_000
MAX_BLOCKS_IN_PROMPT = 20


def unusable_files(kind: str, number: int) -> str:
    """What a prompt says of a team's broken files. It has none of their names, which a stranger may have chosen."""
    return (
        f"{count(number, f'team {kind}')} left out, for a merge conflict or another fault."
        " `agent-memory doctor` says how to settle it."
    )


def in_prompt_order(labels: Iterable[str]) -> list[str]:
    """First the default blocks, then the others by name."""
    return sorted(labels, key=lambda label: (label != "project", label != "conventions", label))


def unique_suffix() -> str:
    return os.urandom(3).hex()


def without_unique_suffix(stem: str) -> str:
    return re.sub(r"-[0-9a-f]{6}$", "", stem)


def is_link(path: Path) -> bool:
    """Whether the path is a link, or goes through one. It must lie below a resolved folder."""
    return os.path.normcase(os.path.realpath(path)) != os.path.normcase(path)


def _listed(folder: Path) -> list[str]:
    with contextlib.suppress(OSError):
        return [] if is_link(folder) else os.listdir(folder)
    return []


def repository_key(project: Project) -> str:
    """The same in all worktrees of one clone."""
    return short_hash(str(project.checkout.main if project.checkout else project.top))


class TeamFolder:
    """Make a new one for each use: what is removed or muted is looked up only once."""

    how_shared = f" Teammates get the change once {TEAM_FOLDER}/ is committed and pushed."
    before_shared = "Until then, "
    guidance = "team"
    """The guidance that introduces it. With `-news`, that which introduces its changes."""

    def __init__(
        self, paths: Paths, project: Project, deadline: float = float("inf"), path: Path | None = None
    ) -> None:
        """After the `deadline`, a time of `time.monotonic`, no more files are read. `path` must be resolved."""
        self.paths = paths
        self.project = project
        self._deadline = deadline
        self.path = path or project.top / TEAM_FOLDER
        self.facts = self.path / "facts"
        self.notes = self.path / NOTES_FOLDER
        self.journal = self.path / "journal"
        self.relations = self.path / RELATIONS_FOLDER
        self.removed = self.path / "removed"
        """Has an empty file for each removed item. Otherwise a branch that was squashed could bring it back."""

    @property
    def is_store_folder(self) -> bool:
        """Whether the folder holds personal files: the store's home is in it, or is the project itself."""
        home = Path(os.path.realpath(self.paths.home))
        return home == self.project.top or home.is_relative_to(self.path)

    def exists(self) -> bool:
        return os.path.isdir(self.path) and not is_link(self.path) and not self.is_store_folder

    def contains(self, path: Path) -> bool:
        return str(path).startswith(f"{self.path}{os.sep}")

    def all_names(self, folder: Path) -> list[str]:
        """The names in one of its folders, in no order. A link to a folder has none."""
        return _listed(folder)

    def check_no_link(self, path: Path) -> None:
        """No link is followed at all: even one inside the project could lead to the user's own memory."""
        if is_link(path):
            raise Unreadable("it is a link, and a team's memory follows none. Replace it with a copy")

    def read_bytes(self, path: Path) -> bytes | None:
        """A file's content, or None if there is no such file. Raises Unreadable."""
        from agent_memory_blocks.base.files.read import check_name, read_bytes  # a tool hook reads no file here

        if time.monotonic() > self._deadline:
            raise Unreadable("there was no time to read it. Try again")
        check_name(path.name)
        self.check_no_link(path)
        return read_bytes(path, limits.TEAM_FILE_BYTES)

    def labels(self) -> list[str]:
        """The labels of the blocks that have files, in the order of the prompt."""
        names = {name for name in _listed(self.facts) if name[0] not in ".~"}
        with_header = {name[:-3] for name in names if name.endswith(".md")}
        return in_prompt_order(with_header | {name for name in names if os.path.isdir(self.facts / name)})

    def labels_in_prompt(self) -> list[str]:
        return self.labels()[:MAX_BLOCKS_IN_PROMPT]

    def watched_for_facts(self) -> list[str]:
        """The files and folders whose fingerprints show whether the facts for the prompt have changed."""
        watched = [str(self.facts), str(self.removed), str(self.paths.muted)]
        labels = self.labels_in_prompt()
        for folder in (self.facts / label for label in labels):
            newest = sorted(_listed(folder))[-(_MAX_WATCHED_FILES // len(labels)) :]
            watched += [f"{folder}.md", str(folder), *(f"{folder}{os.sep}{name}" for name in newest)]
        return watched

    def removal_mark(self, path: Path) -> Path:
        """A name that a person chose may recur in another folder, so its mark names the folders too."""
        if without_unique_suffix(path.stem) != path.stem:
            return self.removed / path.stem
        return self.removed / "@".join(path.relative_to(self.path).with_suffix("").parts)

    @functools.cached_property
    def removed_ids(self) -> frozenset[str]:
        marks = _listed(self.removed)
        chosen = [mark.split("@") for mark in marks if "@" in mark][:_MAX_CHOSEN_MARKS]
        brought_back = (parts[-1] for parts in chosen if os.path.lexists(f"{self.path.joinpath(*parts)}.md"))
        return frozenset([*marks, *brought_back])

    def shared_entry_mark(self, team_id: str, own_id: str) -> Path:
        return self.paths.shared / f"{team_id}@{own_id}"

    def shared_entry_ids(self) -> list[str]:
        """The user's own entries of which this branch has a copy. On any other branch, the original counts."""
        pairs = (name.partition("@") for name in os.listdir(self.paths.shared)) if self.paths.shared.is_dir() else ()
        return [own_id for team_id, _, own_id in pairs if os.path.lexists(self.journal / f"{team_id}.md")]

    @functools.cached_property
    def _mutes(self) -> frozenset[str]:
        with contextlib.suppress(OSError):
            return frozenset(os.listdir(self.paths.muted))
        return frozenset()

    @property
    def has_mutes(self) -> bool:
        return bool(self._mutes)

    @functools.cached_property
    def repository_key(self) -> str:
        return repository_key(self.project)

    @property
    def history_key(self) -> str:
        """Each working tree has its own copy of a team's memory, and so its own undo history of it."""
        return f"team-{short_hash(str(self.project.top))}"

    @property
    def news_key(self) -> str:
        """Names the record of what the agents of this working tree last heard of it."""
        return short_hash(str(self.path))

    @property
    def first_use_mark(self) -> Path:
        """It exists once the user has been told of this repository's team memory."""
        return self.paths.teams / self.repository_key

    def mute_file(self, item_id: str, fact: str = "") -> Path:
        """The file that mutes a note or an entry, or one fact of a file, for this user.

        An id that we made is the same item in every clone. One that a person chose may recur in other repositories.
        """
        name = item_id if without_unique_suffix(item_id) != item_id else f"{item_id}@{self.repository_key}"
        return self.paths.muted / (short_hash(f"{name} {fact}") if fact else name)

    def is_muted(self, item_id: str, fact: str = "") -> bool:
        return self.has_mutes and self.mute_file(item_id, fact).name in self._mutes

    @functools.cached_property
    def hidden_ids(self) -> frozenset[str]:
        """The ids of the files that were removed or that the user has muted. Some may be of other teams."""
        return self.removed_ids | {name.removesuffix(f"@{self.repository_key}") for name in self._mutes}

    def kept_names(self, folder: Path) -> list[str]:
        """Like `all_names`, but in order, and without the files that were removed."""
        return sorted(name for name in _listed(folder) if name[:-3] not in self.removed_ids)

    def names(self, folder: Path) -> list[str]:
        """Like `all_names`, without the files that were removed or that the user has muted."""
        hidden = self.hidden_ids
        return [name for name in _listed(folder) if name[:-3] not in hidden]
