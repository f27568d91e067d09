"""Commits, and the session that one came from."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.sessions.turns import Session

RECENT_SECONDS = 24 * 3600
_RUNNING_SECONDS = 600


class GitCommit(NamedTuple):
    hash: str
    time: float
    """When it was authored, which a rebase and an amendment keep."""
    subject: str
    files: list[str]


def look_up(folder: Path, revision: str) -> GitCommit | None:
    named = git.ask("-C", folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if not named or not named[0].isalnum():
        return None
    options = ("-1", "--no-show-signature", "--name-only", "--no-renames", "--encoding=UTF-8", "--format=%H %at %s")
    head, *files = git.ask("-C", folder, "log", *options, named[0], "--") or [""]
    name, when, subject = [*head.split(" ", 2), "", ""][:3]
    return GitCommit(name, float(when), subject, list(filter(None, files))) if when.isdigit() else None


def _evidence(conversation: Session, commit: GitCommit) -> tuple[bool, bool, int]:
    last = [call for turn in conversation.turns for call in turn.calls][-5:]
    running = (call for call in last if call.status == "unknown" and time.time() - call.time < _RUNNING_SECONDS)
    # What was edited in a turn before the session's last commit has been committed.
    since = max((at for at, turn in enumerate(conversation.turns) if turn.commits), default=0)
    edited = {path for turn in conversation.turns[since:] for path in turn.files}
    return (
        any(os.environ.get(host.session_variable) == conversation.id for host in all_hosts()),
        any("commit" in call.command for call in running),
        len(edited.intersection(commit.files)),
    )


def source_of(commit: GitCommit, newest_first: Sequence[Session]) -> Session | None:
    """The session that ran the commit, else the one that edited most of its files, else one that was just active."""
    best = max(newest_first, key=lambda conversation: _evidence(conversation, commit), default=None)
    return best if best and (any(_evidence(best, commit)) or time.time() - best.updated < _RUNNING_SECONDS) else None
