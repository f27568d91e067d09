"""Every place in `Paths` that can hold a user's text, and how `purge` removes a text from it.

A test fails when `Paths` gets an attribute that is in neither table.
"""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from agent_memory_blocks.base.paths import Paths

PurgeMethod = Literal[
    "markdown",  # the text is replaced in each file
    "history",  # the text is replaced in each stored version of a block
    "logs",  # the text is replaced in each event of a session's log
    "lessons",  # a lesson that has the text is deleted
    "delete",  # a file that has the text is deleted, and is rebuilt when it is needed
    "index",  # the index drops whatever the files no longer have
    "reports",  # a report of a sync conflict that has the text is removed
    "hub",  # the text is replaced in files that wait to be sent; only an admin's purge removes it from the others
    "git",  # the text stays in the git history; `purge` says so, and tells the other machines
]

TEXT_LOCATIONS: dict[str, PurgeMethod] = {
    "blocks": "markdown",
    "journal": "markdown",
    "drafts": "markdown",
    "refused": "markdown",
    "hubs": "hub",
    "history": "history",
    "sessions": "logs",
    "queue": "logs",
    "inbox": "lessons",
    "contexts": "delete",
    "snapshots": "delete",
    "cache": "index",
    "relation_caches": "index",
    "faults": "delete",
    "sync_state": "reports",
    "sync": "git",
}
"""The keys are attributes of `Paths`. Each project's own memory folder is purged like `blocks`."""

WITHOUT_USER_TEXT = {
    "home": "holds the other places",
    "state": "holds the other places",
    "settings": "is only configuration",
    "lock": "is empty",
    "history_lock": "is empty",
    "calls": "holds ids of sessions, under hashes of tool calls",
    "hooks": "holds the time of each host's last event, and what an install has switched",
    "sandbox_record": "holds the paths of folders",
    "usual_cache": "is `cache`, or is not used",
    "sandbox_cache": "is `cache`, or is not used",
    "last_warm_hook": "is empty",
    "servers": "holds the addresses of running servers",
    "hub_projects": "holds which space each project has joined",
    "project_list": "holds the paths of projects",
    "purge_orders": "holds a salted hash of each purged text, until the next sync",
    "purged": "holds hashes of the purged texts and sessions",
    "inbox_progress": "holds how far each session log has been read for lessons",
    "imports": "holds the size and the time of each transcript that was imported",
    "allowances": "holds empty files",
    "fired": "holds empty files",
    "muted": "holds empty files",
    "shared": "holds empty files",
    "teams": "holds, for each team's memory that has been used, the commit that agents last heard of",
    "known_projects": "holds the paths and ids of projects",
    "purges": "holds when a purge was made and by whom, never its text",
}
"""The other attributes of `Paths`, each with the reason why `purge` leaves it alone."""


def locations_purged_by(paths: Paths, method: PurgeMethod) -> list[Path]:
    return [getattr(paths, name) for name, its_method in TEXT_LOCATIONS.items() if its_method == method]
