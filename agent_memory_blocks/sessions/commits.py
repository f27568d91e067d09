"""Look up a git commit, and work out which session it came from."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.sessions.turns import Session

RECENT_SECONDS = 24 * 3600
"""Only a session that was active within this time can be the source of a commit."""
# A session or an unfinished tool call counts as still running for this long after its last event.
_RUNNING_SECONDS = 600


class GitCommit(NamedTuple):
    hash: str
    time: float
    """The author date, which stays the same when the commit is rebased or amended."""
    subject: str
    files: list[str]


def look_up(folder: Path, revision: str) -> GitCommit | None:
    """The commit that `revision` names in the repository at `folder`, or None if there is no such commit."""
    resolved = git.output_lines(
        "-C", folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
    )
    if not resolved or not resolved[0].isalnum():
        return None
    options = ("-1", "--no-show-signature", "--name-only", "--no-renames", "--encoding=UTF-8", "--format=%H %at %s")
    header, *files = git.output_lines("-C", folder, "log", *options, resolved[0], "--") or [""]
    commit_hash, timestamp, subject = [*header.split(" ", 2), "", ""][:3]
    return GitCommit(commit_hash, float(timestamp), subject, list(filter(None, files))) if timestamp.isdigit() else None


def _evidence(session: Session, commit: GitCommit) -> tuple[bool, bool, int]:
    """The signs that a commit came from this session, strongest first, as a sort key.

    They are: whether the environment names the session, whether the session is running a command that mentions
    `commit`, and how many of the commit's files the session has edited.
    """
    last_calls = [call for turn in session.turns for call in turn.calls][-5:]
    running = (call for call in last_calls if call.status == "unknown" and time.time() - call.time < _RUNNING_SECONDS)
    # Edits in the turns before the session's last commit are taken to be committed already.
    last_commit_turn = max((index for index, turn in enumerate(session.turns) if turn.commits), default=0)
    edited = {path for turn in session.turns[last_commit_turn:] for path in turn.files}
    return (
        any(variable(host.session_variable) == session.id for host in all_hosts()),
        any("commit" in call.command for call in running),
        len(edited.intersection(commit.files)),
    )


def source_of(commit: GitCommit, newest_first: Sequence[Session]) -> Session | None:
    """The session that the commit most likely came from, or None.

    That is the session that ran the commit, or else the one that edited most of its files, or else one that was just
    active.
    """
    best = max(newest_first, key=lambda session: _evidence(session, commit), default=None)
    return best if best and (any(_evidence(best, commit)) or time.time() - best.updated < _RUNNING_SECONDS) else None
