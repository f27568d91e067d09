"""Git's post-commit hook: put the commit into the log of the session that it came from."""

from __future__ import annotations

import time

from agent_memory_blocks.base.paths import server_url
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions import commits
from agent_memory_blocks.sessions.reader import read_header, read_session

_SERVER_SECONDS = 1.5


def link(hook_store: HookStore, commit: commits.GitCommit) -> bool:
    recent = hook_store.logs.newest_first(since=time.time() - commits.RECENT_SECONDS)
    ours = [read_session(path) for path in recent if read_header(path).project == str(hook_store.project.root)]
    if source := commits.source_of(commit, ours):
        event = Event(source.host, "post-commit", "commit", source.id, id=commit.hash[:16], is_numbered=True, top="/")
        hook_store.capture(event._replace(detail=commit.hash, text=commit.subject, files=commit.files))
    return source is not None


def link_head(hook_store: HookStore) -> None:
    checkout = hook_store.project.checkout
    # A rebase makes old commits anew.
    if checkout is None or any(checkout.git_dir.glob("rebase-*")) or not hook_store.captures:
        return
    if (commit := commits.look_up(checkout.top, "HEAD")) and server_url():
        from agent_memory_blocks.service.http_client import Client  # the HTTP client is slow to import

        Client(server_url(), hook_store.settings.project_ids).post("/api/commits", commit._asdict(), _SERVER_SECONDS)
    elif commit:
        link(hook_store, commit)
