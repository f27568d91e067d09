"""Git's post-commit hook: put the commit into the log of the session that it came from."""

from __future__ import annotations

import time

from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions import commits
from agent_memory_blocks.sessions.reader import read_header, read_session


def link_commit(hook_store: HookStore, commit: commits.GitCommit) -> bool:
    recent = hook_store.logs.newest_first(since=time.time() - commits.RECENT_SECONDS)
    ours = [read_session(path) for path in recent if read_header(path).project == str(hook_store.project.root)]
    if source := commits.source_of(commit, ours):
        event = Event(
            source.host, "post-commit", "commit", source.id, id=commit.hash[:16], has_unique_id=True, remote_root="/"
        )
        hook_store.capture(event._replace(detail=commit.hash, text=commit.subject, files=commit.files))
    return source is not None
