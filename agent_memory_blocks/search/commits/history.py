"""Read the checked-out history. Only git's plumbing is used, which the user's settings for `git log` do not affect."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.git_head import shallow_commits
from agent_memory_blocks.base.project import Checkout, Project

_TIMEOUT_SECONDS = 120
# For a project in a subfolder, this many times the wanted number of commits are looked through.
_SUBFOLDER_FACTOR = 10
# Git accepts dates that Python cannot show.
_MAX_TIME = 2**33


class Commit(NamedTuple):
    hash: str
    time: int
    """The author date, which stays the same when the commit is rebased or amended."""
    author: str
    message: str


class History:
    """The commits of one working tree. Methods raise Refused if git fails. Nothing is written or fetched."""

    def __init__(self, project: Project, checkout: Checkout) -> None:
        self._checkout = checkout
        subfolder = project.subfolder
        self._pathspec = [subfolder.as_posix()] if subfolder.parts else []

    def _git(self, *arguments: str, stdin: Iterable[str] = ()) -> str:
        options = ("-C", self._checkout.top, "--literal-pathspecs", "-c", "core.fsmonitor=")
        text = git.output(*options, *arguments, stdin="".join(f"{line}\n" for line in stdin), timeout=_TIMEOUT_SECONDS)
        if text is None:
            raise Refused(f"Commits are left out, because git cannot read the history of {self._checkout.top}.")
        return text

    def _formatted(self, fields: Sequence[str], *arguments: str, stdin: Iterable[str] = ()) -> list[list[str]]:
        """The hash and these fields of each commit that `rev-list` selects."""
        template = "".join(f"%x00{field}" for field in ("%H", *fields)) + "%x00"
        parts = self._git("rev-list", "--encoding=UTF-8", f"--format={template}", *arguments, stdin=stdin).split("\0")
        # Git puts a line of its own before each commit.
        size = len(fields) + 2
        return [parts[start + 1 : start + size] for start in range(0, len(parts) - size, size)]

    def subjects(self, limit: int) -> dict[str, str]:
        """The subjects of the project's newest commits by their hashes, newest first. Merges are left out."""
        count = limit * (_SUBFOLDER_FACTOR if self._pathspec else 1)
        newest = ("--no-merges", f"--max-count={count}", "--ignore-missing", "HEAD", "--")
        if not self._pathspec:
            rows = self._formatted(["%s"], *newest)
        elif hashes := self._git("rev-list", *newest).split():
            rows = self._formatted(["%s"], "--no-walk=unsorted", "--stdin", "--", *self._pathspec, stdin=hashes)
        else:
            rows = []
        return {row[0]: row[1] for row in rows[:limit]}

    def commits(self, hashes: Iterable[str], *, mentioning: str = "") -> list[Commit]:
        """These commits in the same order, or only those whose message has a match of the pattern `mentioning`."""
        if not (hashes := list(hashes)):
            return []
        filters = ["--extended-regexp", "--regexp-ignore-case", f"--grep={mentioning}"] if mentioning else []
        rows = self._formatted(["%at", "%an", "%B"], *filters, "--no-walk=unsorted", "--stdin", "--", stdin=hashes)
        return [
            Commit(commit, min(int(time), _MAX_TIME) if time.isdecimal() else 0, author, message)
            for commit, time, author, message in rows
        ]

    def files(self, hashes: Iterable[str]) -> dict[str, list[str]]:
        """The files that each commit changed, as far as this clone has the trees to tell."""
        wanted = set(hashes).difference(shallow_commits(self._checkout))
        try:
            text = self._git("diff-tree", "--stdin", "-r", "-z", "--root", "--name-only", "--no-renames", stdin=wanted)
        except Refused:
            return {}
        files: dict[str, list[str]] = {}
        current: list[str] = []
        for name in filter(None, re.split("[\0\n]", text)):
            if name in wanted:
                current = files.setdefault(name, [])
            else:
                current.append(name)
        return files

    def merged_by(self, merge: str, mainline: str, limit: int) -> list[str]:
        """The commits that a merge brought into its parent `mainline`. Empty if the repository lacks either."""
        try:
            return self._git("rev-list", f"--max-count={limit}", f"{mainline}..{merge}", "--").split()
        except Refused:
            return []


def count_commits(project: Project, limit: int) -> int:
    """How many commits of the project there are to index, or 0 if git cannot tell."""
    try:
        return len(History(project, project.checkout).subjects(limit)) if project.checkout else 0
    except Refused:
        return 0
