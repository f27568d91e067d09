"""Git's post-commit hook: put the commit into the log of the session that it came from."""

from __future__ import annotations

import time

from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions import commits
from agent_memory_blocks.sessions.reader import read_header, read_session


def link_commit(hook_store: HookStore, commit: commits.GitCommit) -> bool:
    """Log the commit in the recent session of this project that made it. Returns whether there is such a session."""
    recent_logs = hook_store.logs.newest_first(since=time.time() - commits.RECENT_SECONDS)
    sessions = [read_session(path) for path in recent_logs if read_header(path).project == str(hook_store.project.root)]
    session = commits.source_of(commit, sessions)
    if session:
        event = Event(
            host=session.host,
            name="post-commit",
            kind="commit",
            session=session.id,
            id=commit.hash[:16],
            has_unique_id=True,
            detail=commit.hash,
            text=commit.subject,
            files=commit.files,
            remote_root="/",  # git's paths are relative already, and must not be resolved on this machine's disk
        )
        hook_store.capture(event)
    return session is not None
