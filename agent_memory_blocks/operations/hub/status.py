"""How a project stands with its hub, as far as this machine knows without asking it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import HubCopy, all_copies, joined_copy, projects_using
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.base.text import count, join_first_few, one_line
from agent_memory_blocks.hub.connection import Connection
from agent_memory_blocks.hub.kept import all_kept, earlier_folders
from agent_memory_blocks.hub.state import Status, read_status
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.hub import backlog
from agent_memory_blocks.sync.run import CONFLICT_SHOWN_DAYS, OLD_BACKLOG_SECONDS
from agent_memory_blocks.tools.declaration import Result, Timestamp

_STALE_DAYS = 7


class HubStatus(Result):
    """The space that a project has joined."""

    url: str
    space: str
    user: str
    role: str | None
    """None if the hub has denied access."""
    path: Path
    """The markdown copy."""
    last_sync: Timestamp | None
    waiting: list[str]
    """The files whose changes the hub has not confirmed."""
    waiting_since: Timestamp | None
    is_old: bool
    """Whether a change has been waiting for over a day."""
    error: str | None
    """Why the last sync failed."""
    notices: list[str]
    """The conflicts and refusals of the last week."""
    refused: list[Path]
    """The texts that the hub did not take."""

    def standing(self) -> str:
        return f"{self.space} at {self.url}, as {one_line(self.user)} ({self.role or 'no access'})"

    def summary(self) -> str:
        waiting = f": {join_first_few(self.waiting, 5)}" if self.waiting else ""
        lines = [
            f"Space: {self.standing()}",
            f"Copy: {self.path}",
            f"Last sync: {dates.minute(self.last_sync) if self.last_sync else 'never'}",
            f"Waiting to go out: {count(len(self.waiting), 'change')}{waiting}",
        ]
        if self.error:
            lines.append(f"Last error: {self.error}")
        if self.refused:
            lines.append(f"Not shared, and kept: {join_first_few(map(str, self.refused), 5)}. See `hub resend`.")
        return "\n".join([*lines, *self.notices])


def require_copy(store: Store) -> HubCopy:
    if copy := joined_copy(store.paths, store.project):
        return copy
    raise Refused("This project has joined no hub. Run `agent-memory hub join <url> --space <space>`.")


def folder_notice(copy: HubCopy) -> list[str]:
    if not TeamFolder(copy.paths, copy.project).exists():
        return []
    return [
        f"This project also has {TEAM_FOLDER}/. The space takes its place, and only its rules still hold."
        f" `agent-memory hub import {TEAM_FOLDER}` copies it into the space."
    ]


def _earlier_notice(folder: Path) -> str:
    return (
        f"{folder} has texts that were not sent to a space of this name at another address."
        " If the hub has only moved, give that folder to `agent-memory hub resend --from`. Otherwise delete it."
    )


def _open_notices(copy: HubCopy, status: Status, *, has_kept: bool) -> list[str]:
    """One that names kept texts is settled once those are gone."""
    return [
        f"{dates.minute(datetime.fromtimestamp(when, UTC))}: {text}"
        for when, text in status.notices
        if time.time() - when < CONFLICT_SHOWN_DAYS * 86_400
        and text != status.error
        and (has_kept or str(copy.refused) not in text)
    ]


def _moment(timestamp: float) -> datetime | None:
    return datetime.fromtimestamp(timestamp, UTC) if timestamp else None


def hub_status(copy: HubCopy) -> HubStatus:
    connection, status, waiting = Connection.of(copy), read_status(copy), backlog(copy)
    files = (copy.path / path for path in waiting.changed)
    since = min((file.stat().st_mtime if file.exists() else status.synced for file in files), default=0)
    kept = [each.file for each in all_kept(copy.refused)]
    return HubStatus(
        url=connection.url,
        space=connection.space,
        user=status.user,
        role=status.role or None,
        path=copy.path,
        last_sync=_moment(status.synced),
        waiting=waiting.changed,
        waiting_since=_moment(since),
        is_old=bool(since) and time.time() - since > OLD_BACKLOG_SECONDS,
        error=status.error or None,
        notices=_open_notices(copy, status, has_kept=bool(kept)),
        refused=kept,
        warnings=waiting.problems + folder_notice(copy) + list(map(_earlier_notice, earlier_folders(copy))),
    )


def _checks_of(copy: HubCopy) -> Iterator[Check]:
    status = hub_status(copy)
    last_sync = dates.minute(status.last_sync) if status.last_sync else "never"
    detail = f"{status.standing()}. Last synced: {last_sync}. {count(len(status.waiting), 'change')} waiting."
    is_stale = not status.last_sync or time.time() - status.last_sync.timestamp() > _STALE_DAYS * 86_400
    if not status.role:
        fix = "The copy is getting out of date. Join again with a valid token, or run `agent-memory hub leave`."
        yield Check("hub", "fail", f"{detail} {status.error or ''}".strip(), fix)
    elif status.error or status.is_old or is_stale or not copy.exists():
        yield Check("hub", "warn", f"{detail} {status.error or ''}".strip(), "Run `agent-memory sync`.")
    else:
        yield Check("hub", "ok", detail)
    yield from (Check("hub", "warn", text) for text in (*status.notices[-3:], *status.warnings[-5:]))
    if status.refused:
        detail = f"{count(len(status.refused), 'text')} that the hub did not take, in {copy.refused}."
        yield Check("hub", "warn", detail, "Share them with `agent-memory hub resend`, or delete them.")


def hub_checks(store: Store) -> Iterator[Check]:
    """The checks for `doctor`. The hub is not contacted."""
    if copy := joined_copy(store.paths, store.project):
        yield from _checks_of(copy)
        if not store.settings.team.enabled:
            yield Check("hub", "warn", "team.enabled is off in the settings, so your agents do not get the space.")
    for each in all_copies(store.paths, store.project):
        if not projects_using(each):
            detail = f"The project that joined {each.space} has been moved or deleted."
            yield Check(
                "hub", "warn", detail, f"Run `agent-memory hub join` in its new place, or delete {each.folder}."
            )
