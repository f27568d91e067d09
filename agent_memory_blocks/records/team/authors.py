"""Who wrote each version of a team's files, and when, according to git or to the hub."""

from __future__ import annotations

import contextlib
import functools
import hashlib
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base import dates, git, git_head
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.write import fingerprint, read_json, write_json
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.base.text import one_line

_HURRIED_SECONDS = 1.5
_PATIENT_SECONDS = 20
_KEY_CHARS = 12
_MAX_NAME_CHARS = 40
_NO_BRACKETS = str.maketrans("[]`", "()'")


class Added(NamedTuple):
    author: str
    day: str

    def __str__(self) -> str:
        return f"{self.day}, {self.author}" if self.day else self.author


NOT_SENT = Added("not on the hub yet", "")


def _added(author: str, time: int) -> Added:
    return Added(
        one_line(author.translate(_NO_BRACKETS), _MAX_NAME_CHARS), dates.day(datetime.fromtimestamp(time, UTC))
    )


def _versions_in(log: str, skipped_commits: list[str]) -> Iterator[tuple[str, str]]:
    """The key of each file's version in a raw log, with its time and author."""
    for commit in log.split("\0")[1:]:
        header, *lines = commit.split("\n")
        commit_id, _, time_and_author = header.partition(" ")
        if commit_id not in skipped_commits:
            # The last hash before the status is that of the new version, also in a merge.
            yield from ((line.partition("\t")[0].split()[-2][:_KEY_CHARS], time_and_author) for line in lines if line)


@functools.lru_cache(8)
def _read_cache(file: Path, its_fingerprint: int | None) -> dict[str, Any]:
    return read_json(file)


class Authors:
    def __init__(self, team: TeamFolder) -> None:
        self._team = team

    def of_content(self, data: bytes) -> Added | None:
        """Who wrote a file with this very content. None if that is not known."""
        raise NotImplementedError

    def of_file(self, path: Path) -> str:
        """The day and the author, or an empty string if they are not known."""
        with contextlib.suppress(Unreadable):
            return str(self.of_content(self._team.read_bytes(path) or b"") or "")
        return ""


class HubAuthors(Authors):
    def __init__(self, copy: HubCopy) -> None:
        super().__init__(copy)
        self._copy = copy

    @functools.cached_property
    def _texts(self) -> dict[str, tuple[int, str]] | None:
        from agent_memory_blocks.hub.state import open_state  # this loads SQLite

        with contextlib.suppress(Refused), open_state(self._copy) as state:
            return state.authors()
        return None

    def of_content(self, data: bytes) -> Added | None:
        if self._texts is None:
            return None
        time, author = self._texts.get(short_hash(data.decode(errors="replace")), (0, ""))
        return _added(author, time) if author else NOT_SENT


class GitAuthors(Authors):
    """Git is asked once for each commit that is checked out.

    With `is_hurried`, a history that is slow to read is left for a caller that can wait.
    """

    def __init__(self, team: TeamFolder, *, is_hurried: bool) -> None:
        super().__init__(team)
        self._is_hurried = is_hurried

    def _log(self, *revisions: str) -> str | None:
        options = ["--no-show-signature", "--no-renames", "--no-abbrev", "--no-color", "--root", "--raw", "-c"]
        return git.output(
            *(
                "-C",
                str(self._team.project.top),
                "log",
                *options,
                "--format=%x00%H %at %aN",
                *revisions,
                "--",
                TEAM_FOLDER,
            ),
            timeout=_HURRIED_SECONDS if self._is_hurried else _PATIENT_SECONDS,
        )

    @functools.cached_property
    def _versions(self) -> dict[str, str]:
        team, checkout = self._team, self._team.project.checkout
        if not checkout or not (head := git_head.head(checkout)):
            return {}
        file = team.paths.snapshots / f"{short_hash(f'authors {team.path}')}.json"
        cached = _read_cache(file, fingerprint(file))
        # The oldest commit of a shallow clone seems to have added everything.
        shallow = git_head.shallow_commits(checkout)
        if cached.get("shallow") != shallow:
            cached = {}
        versions: dict[str, str] = cached.get("versions", {})
        known_head = cached.get("head", "")
        if known_head == head or (self._is_hurried and cached.get("too_slow_at") == head):
            return versions
        log = self._log("HEAD", f"^{known_head}") if known_head.isalnum() else None
        log = self._log("HEAD") if log is None else log
        # The log starts with the newest commit, so of equal versions the oldest is kept.
        versions = versions | dict(_versions_in(log or "", shallow))
        state = {"head": head} if log is not None else {"head": known_head, "too_slow_at": head}
        with contextlib.suppress(OSError):
            write_json(file, state | {"shallow": shallow, "versions": versions}, durable=False)
        return versions

    def of_content(self, data: bytes) -> Added | None:
        for content in dict.fromkeys([data, data.replace(b"\r\n", b"\n")]):
            for hash_function in (hashlib.sha1, hashlib.sha256):
                key = hash_function(b"blob %d\0%s" % (len(content), content)).hexdigest()[:_KEY_CHARS]
                time, _, author = self._versions.get(key, "").partition(" ")
                with contextlib.suppress(ValueError, OverflowError, OSError):
                    return _added(author, int(time))
        return None
