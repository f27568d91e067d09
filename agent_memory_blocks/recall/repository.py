"""What a project's files and its git history say about a path. A process that stays running remembers git's answers."""

from __future__ import annotations

import functools
import os
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git, git_head, limits
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.project import MEMORY_FOLDER, Project

_SKIPPED_FOLDERS = {".git", MEMORY_FOLDER.parts[0], "node_modules", ".venv", "venv", "__pycache__"}
_KEPT_CHARS = 20_000_000
_KEPT_ANSWERS = 500
_RETRY_SECONDS = 60
_MAX_RENAMES = 4
# The user's settings must not change what git prints, or have it run a program.
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=", "-c", "log.showSignature=false", "-c", "log.follow=false")

_lock = threading.Lock()
_answers: dict[Hashable, tuple[str | None, float]] = {}
"""What git printed, or None if it failed, and until when that holds. The oldest comes first."""


class NoAnswer(Exception):
    """Git has failed, or the time is up."""


class FileChange(NamedTuple):
    """What one commit did to one file."""

    path: str
    commit: str
    time: int
    """The author date, which stays the same when the commit is rebased."""
    status: str
    """`A` for added, `D` for deleted, `M` for modified."""
    before: str
    after: str
    """The ids of the file's content."""


class Difference(NamedTuple):
    """How many lines two versions of a file have, and how many of them both have."""

    before: int
    after: int
    common: int

    @property
    def is_large(self) -> bool:
        """Whether half of the earlier lines are lost, or they make up no more than a fifth of the file."""
        return self.before > 0 and (2 * self.common <= self.before or 5 * self.common <= self.after)


def _fields(output: str) -> list[str]:
    return output.split("\0")[:-1]


@functools.lru_cache(maxsize=4)
def _by_name(listing: str) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for path in _fields(listing):
        paths[path.rpartition("/")[2]].append(path)
    return dict(paths)


@functools.lru_cache(maxsize=4)
def _extensions(listing: str) -> set[str]:
    return {name.rpartition(".")[2] for name in _by_name(listing) if "." in name}


def _renames(name_status: str) -> dict[str, str]:
    """The new path of each file that is gone, from the output of `--name-status -z`. Empty for a deleted one."""
    fields = iter(_fields(name_status))
    return {next(fields): next(fields) if status.startswith("R") else "" for status in fields}


class Repository:
    """One look at a project. Its methods raise NoAnswer once they have taken `seconds` together.

    A path is relative to the top of the working tree. A name is a path as memory has it, which may lack its start.
    """

    def __init__(self, project: Project, seconds: float) -> None:
        self.top = project.top
        self._checkout = project.checkout
        self._prefix = "".join(f"{part}/" for part in project.subfolder.parts)
        self._seconds = self._seconds_left = seconds

    @functools.cached_property
    def _head(self) -> str:
        return git_head.head(self._checkout) if self._checkout and git.find_executable() else ""

    @property
    def has_history(self) -> bool:
        return bool(self._head)

    @property
    def has_whole_history(self) -> bool:
        return bool(self._checkout and self._head and not git_head.shallow_commits(self._checkout))

    def _git(self, *arguments: str, state: Hashable = None, stdin: str = "", may_fail: bool = False) -> str:
        """What git prints. It is asked again only when `state` has changed, which by default is the commit at HEAD."""
        key = self.top, arguments, stdin, state or self._head
        answer, holds_until = _answers.get(key, (None, 0))
        if time.monotonic() >= holds_until:
            if self._seconds_left <= 0:
                raise NoAnswer
            started = time.monotonic()
            answer = git.output(*_OPTIONS, "-C", self.top, *arguments, stdin=stdin, timeout=self._seconds_left)
            had_little_time = self._seconds_left < self._seconds / 2
            self._seconds_left -= time.monotonic() - started
            if answer is None and self._seconds_left <= 0 and had_little_time:
                raise NoAnswer  # the next look has the earlier answers already, and so more time for this one
            with _lock:
                _answers[key] = answer, started + _RETRY_SECONDS if answer is None else float("inf")
                while (
                    len(_answers) > _KEPT_ANSWERS or sum(len(text or "") for text, _ in _answers.values()) > _KEPT_CHARS
                ):
                    del _answers[next(iter(_answers))]
        if answer is None and not may_fail:
            raise NoAnswer
        return answer or ""

    def means(self, name: str, path: str, *, exactly: bool = False) -> bool:
        """Whether a name can stand for a path, or for a folder that the path is in.

        With `exactly`, it has to start at the top of the project or of the repository.
        """
        name, path = f"/{name.strip('/')}/", f"/{path}/"
        if path.startswith((name, f"/{self._prefix}{name[1:]}")):
            return True
        return not exactly and path.startswith(f"/{self._prefix}") and name in path

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.top / path)

    def is_file(self, path: str) -> bool:
        """Whether the path is a file in the working tree. A path that a note declares may be outside it."""
        return not os.path.isabs(path) and os.path.isfile(self.top / path)

    def on_disk(self, name: str) -> str:
        """The path that a name is, from the top of the project or of the repository. Empty if there is none."""
        return next(filter(self.exists, (self._prefix + name, name)), "")

    def modified(self, path: str) -> float:
        try:
            return (self.top / path).stat().st_mtime
        except OSError:
            return 0

    @functools.cached_property
    def _listing(self) -> str:
        return self._git("ls-tree", "-r", "-z", "--name-only", "HEAD") if self._head else ""

    def has_files_like(self, name: str) -> bool:
        """Whether a committed file has the same extension."""
        return name.rpartition(".")[2] in _extensions(self._listing)

    def committed(self, name: str) -> list[str]:
        """The files at HEAD that a name can stand for, or that are in a folder of that name."""
        paths = _by_name(self._listing).get(name.rpartition("/")[2])
        if paths is None and f"{name.strip('/')}/" in self._listing:
            paths = _fields(self._listing)
        return [path for path in paths or () if name in path and self.means(name, path)]

    @functools.cached_property
    def files(self) -> list[str]:
        """The files, committed or not, without the ignored ones. Without git, the folder is walked."""
        paths = []
        if self._head:
            paths = _fields(
                self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard", state=time.time())
            )
        else:
            deadline = time.monotonic() + self._seconds_left
            for folder, subfolders, names in os.walk(self.top):
                if (seconds_left := deadline - time.monotonic()) <= 0:
                    self._seconds_left = seconds_left
                    raise NoAnswer
                subfolders[:] = set(subfolders) - _SKIPPED_FOLDERS
                inner = Path(folder).relative_to(self.top)
                paths += [(inner / name).as_posix() for name in names]
        return [path for path in paths if not path.startswith(f"{MEMORY_FOLDER.parts[0]}/")]

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of the paths that git ignores. Such a file may only not have been built yet."""
        if not (paths and self._head):
            return set()
        state = self._head, fingerprint(self.top / ".gitignore")
        stdin = "".join(f"{path}\0" for path in sorted(paths))
        # Git fails if it ignores none of them.
        return set(_fields(self._git("check-ignore", "-z", "--stdin", state=state, stdin=stdin, may_fail=True)))

    def uncommitted_removals(self, missing: Iterable[str]) -> dict[str, str]:
        """The files at HEAD that have been deleted or renamed since, each with any new path.

        Git has to say so, because a sparse checkout lacks files too. Its answer holds while the same are `missing`.
        """
        index = self._checkout and fingerprint(self._checkout.git_dir / "index")
        if index is None:  # nothing was ever checked out, as after `git clone --no-checkout`
            return {}
        state = self._head, index, tuple(missing)
        options = ("-z", "-M", "--name-status", "--diff-filter=DR", "--ignore-submodules")
        return _renames(self._git("diff-index", *options, "HEAD", "--", state=state))

    def changes(self, names: Collection[str], since: float, *, are_paths: bool = False) -> list[FileChange]:
        """What commits did to the files that these names can stand for, the latest first. Whole paths are faster."""
        if not (names and self._head):
            return []
        escaped = ("".join(f"\\{char}" if char in "*?[\\" else char for char in name.strip("/")) for name in names)
        pathspecs = [f":(glob)**/{name}{inside}" for name in sorted(escaped) for inside in ("", "/**")]
        if are_paths:
            pathspecs = [f":(literal){path}" for path in sorted(names)]
        options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--no-merges", "--no-color", "--format=%H %at")
        since_option = [f"--max-age={int(since)}"] if since > 0 else []
        fields = iter(self._git("log", *options, *since_option, "HEAD", "--", *pathspecs).split("\0"))
        changes, commit, when = [], "", "0"
        for field in filter(None, map(str.strip, fields)):
            if field.startswith(":"):
                *_, before, after, status = field.split()
                changes.append(
                    FileChange(next(fields), commit, int(when) if when.isdecimal() else 0, status, before, after)
                )
            else:
                commit, _, when = field.partition(" ")
        return changes

    def path_now(self, deletion: FileChange) -> str:
        """Where a file is that a commit took from its path. Empty unless it was renamed and is still there."""
        for _ in range(_MAX_RENAMES):
            options = ("-r", "-z", "-M", "--name-status", "--diff-filter=R", "--no-commit-id")
            path = _renames(self._git("diff-tree", *options, deletion.commit, state="final")).get(deletion.path, "")
            if not path or self.exists(path):
                return path
            changes = self.changes([path], deletion.time, are_paths=True)
            later = [each for each in changes if (each.path, each.status) == (path, "D")]
            if not later:
                return self.uncommitted_removals([path]).get(path, "")
            deletion = later[0]
        return ""

    def difference(self, path: str, content_id: str) -> Difference | None:
        """How a file at HEAD differs from an earlier content. None for a binary or very large file.

        Blank lines, spaces and the order of lines do not count, so formatting a file or moving code changes little.
        """
        try:
            if (self.top / path).stat().st_size > limits.FILE_BYTES // 4:
                return None
        except OSError:
            return None
        both = self._git("cat-file", "--batch=%(objectname) %(objecttype)", stdin=f"{content_id}\nHEAD:{path}\n")
        return _difference(both)


@functools.lru_cache(maxsize=32)
def _difference(both: str) -> Difference | None:
    """`both` has two files, each after a line with its id and `blob`."""
    texts = re.split(r"(?m)^[0-9a-f]{40,64} blob\n", both)[1:]
    if len(texts) != 2 or "\0" in both:
        return None
    before, after = (Counter(filter(None, ("".join(line.split()) for line in text.split("\n")))) for text in texts)
    return Difference(before.total(), after.total(), (before & after).total())
