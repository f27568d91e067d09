"""Sync with the git remote and with hubs, and report on it."""

from __future__ import annotations

from functools import partial
from typing import Literal

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import HubCopy, all_copies, joined_copy
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.operations.hub.status import hub_status
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.hub import sync_with_hub
from agent_memory_blocks.sync.outcome import Outcome
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.sync.run import Syncer
from agent_memory_blocks.tools.declaration import Result, Timestamp

Direction = Literal["both", "push", "pull"]


class SyncReport(Result):
    """What one sync received and sent. Files are named by their paths in the remote."""

    dry_run: bool
    received: list[str]
    sent: list[str]
    deleted: list[str]
    """The files in `received` and `sent` whose change was a deletion."""
    removed_facts: dict[str, int] = Field(default_factory=dict)
    """For each sent block or note that has lost facts, or had facts rewritten, how many."""
    conflicts: list[str]
    """A message for each thing that both machines changed. Both versions are kept, for the user to review."""
    purges: int
    """How many purges came from other machines."""

    @property
    def is_empty(self) -> bool:
        return not (self.received or self.sent or self.purges)

    def summary(self) -> str:
        verbs = ("Would receive", "Would send") if self.dry_run else ("Received", "Sent")
        moved = zip(verbs, (self.received, self.sent), strict=True)
        lines = [f"{verb} {count(len(paths), 'file')}: {join_first_few(paths, 5)}." for verb, paths in moved if paths]
        if self.deleted:
            lines.append(f"Deletions among them: {join_first_few(self.deleted, 10)}.")
        if self.removed_facts:
            counts = (f"{number:,} in {path}" for path, number in self.removed_facts.items())
            lines.append(f"Facts removed or rewritten, on every machine: {join_first_few(counts, 10)}.")
        if self.purges:
            lines.append(f"{count(self.purges, 'purge')} came from another machine.")
        return "\n".join([*(lines or ["Up to date."]), *self.conflicts])


class SyncStatus(Result):
    """The state of sync, as far as this machine knows it without contacting the remote."""

    url: str
    last_sync: Timestamp | None
    waiting: int
    """How many changes have not been sent."""
    waiting_since: Timestamp | None
    is_old: bool
    """Whether a change has been waiting for over a day."""
    error: str | None
    """Why the last sync failed."""
    conflicts: list[str]
    """The conflicts of the last week."""
    left_out: dict[str, str]
    """The folder of each project that is not synced, with the reason."""

    def summary(self) -> str:
        waiting = f"Waiting to go out: {count(self.waiting, 'change')}"
        if self.waiting_since:
            waiting += f", since {dates.minute(self.waiting_since)}" + (" (over a day)" if self.is_old else "")
        lines = [
            f"Remote: {self.url}",
            f"Last sync: {dates.minute(self.last_sync) if self.last_sync else 'never'}",
            waiting,
        ]
        if self.error:
            lines.append(f"Last error: {self.error}")
        left_out = (f"Left out: {root}, as {reason}." for root, reason in self.left_out.items())
        return "\n".join([*lines, *self.conflicts, *left_out])


def _report(outcome: Outcome, *, dry_run: bool) -> SyncReport:
    return SyncReport.model_validate(vars(outcome) | {"dry_run": dry_run})


def run_sync(
    store: Store,
    direction: Direction,
    *,
    dry_run: bool,
    allow_deletes: bool,
    progress: Progress | None = None,
    only_with: HubCopy | None = None,
    is_unattended: bool = False,
) -> SyncReport:
    """Sync with every space that this machine has joined, and with the git remote. One failure stops no other."""
    options = Options(
        receive=direction != "push",
        send=direction != "pull",
        dry_run=dry_run,
        allow_deletes=allow_deletes,
        progress=progress,
    )
    copies, syncer = [only_with] if only_with else all_copies(store.paths, store.project), Syncer(store)
    if not copies:
        return _report(syncer.sync(options), dry_run=dry_run)
    own = joined_copy(store.paths, store.project)
    cautious = options._replace(allow_deletes=False)  # that is meant for this project, and not for every space

    def sync_space(copy: HubCopy) -> Outcome:
        try:
            is_own = own and copy.key == own.key
            return sync_with_hub(store, copy, options if is_own else cautious, is_unattended=is_unattended)
        except Refused as refusal:
            raise (refusal if len(copies) == 1 else Refused(f"Space {copy.space}: {refusal}")) from None

    syncs = [partial(sync_space, copy) for copy in copies]
    if syncer.is_in_use and not only_with:
        syncs.append(partial(syncer.sync, options))
    outcome, failures = Outcome(), []
    for sync in syncs:
        try:
            outcome.add(sync())
        except Refused as refusal:
            failures.append(str(refusal))
    report = _report(outcome, dry_run=dry_run)
    if failures:
        raise Refused("\n".join([*([] if report.is_empty else [report.summary()]), *report.warnings, *failures]))
    return report


def set_up_sync(
    store: Store, url: str, *, dry_run: bool, allow_deletes: bool = False, progress: Progress | None = None
) -> SyncReport:
    options = Options(dry_run=dry_run, allow_deletes=allow_deletes, progress=progress)
    return _report(Syncer(store).set_up(url, options), dry_run=dry_run)


def read_sync_status(store: Store) -> SyncStatus:
    """That of the git remote, or if there is none, of the project's hub."""
    syncer = Syncer(store)
    if syncer.is_in_use or not (copy := joined_copy(store.paths, store.project)):
        return SyncStatus.model_validate(syncer.status())
    hub = hub_status(copy)
    return SyncStatus(
        url=hub.url,
        last_sync=hub.last_sync,
        waiting=len(hub.waiting),
        waiting_since=hub.waiting_since,
        is_old=hub.is_old,
        error=hub.error,
        conflicts=hub.notices,
        left_out={},
    )


def read_sync_log(store: Store, limit: int) -> list[dict[str, str]]:
    """The `commit`, `time` and `subject` of the remote's latest commits as of the last sync, newest first."""
    return [dict(zip(("commit", "time", "subject"), row, strict=True)) for row in Syncer(store).log(limit)]
