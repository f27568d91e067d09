"""Git's post-commit hook: put the commit into the log of the session that it came from."""

from __future__ import annotations

import time

from agent_memory_blocks.capture import commits
from agent_memory_blocks.capture.event import Event
from agent_memory_blocks.capture.reader import read_conversation, read_header
from agent_memory_blocks.events.place import Place


def link_commit(place: Place) -> None:
    checkout = place.project.checkout
    # A rebase makes old commits anew.
    if checkout is None or any(checkout.git_dir.glob("rebase-*")) or not place.captures:
        return
    recent = place.logs.newest_first(since=time.time() - commits.RECENT_SECONDS)
    ours = [read_conversation(path) for path in recent if read_header(path).project == str(place.project.root)]
    commit = commits.look_up(checkout.top, "HEAD") if ours else None
    if commit and (source := commits.source_of(commit, ours)):
        event = Event(source.host, "post-commit", "commit", source.id, id=commit.hash[:16], is_numbered=True)
        place.capture(event._replace(detail=commit.hash, text=commit.subject, files=commit.files))
