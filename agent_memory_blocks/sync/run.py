"""The entry point to sync: set it up, run it, report its status, and restore an earlier commit."""

from __future__ import annotations

import contextlib
import os
import random
import re
import time
from collections.abc import Iterator
from typing import Any

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files import json_edit, jsonc
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.text import count, quoted
from agent_memory_blocks.records.lock import Lock
from agent_memory_blocks.settings.caution import SYNC_NEEDS
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import purge_orders
from agent_memory_blocks.sync.outcome import Outcome
from agent_memory_blocks.sync.repository import Repository, Unreachable
from agent_memory_blocks.sync.restore import restore
from agent_memory_blocks.sync.round import Options, Round, select_for_sync
from agent_memory_blocks.sync.safety_checks import Mismatch
from agent_memory_blocks.sync.state import State
from agent_memory_blocks.upkeep.purge.finding import Finding
from agent_memory_blocks.upkeep.purge.purges import Purge, run_purge

_MAX_ROUNDS = 8
_MAX_SAVED_CONFLICTS = 20
CONFLICT_SHOWN_DAYS = 7
OLD_BACKLOG_SECONDS = 24 * 3600
_LOCK_SECONDS = 90


def _checked_url(url: str, store: Store) -> str:
    """The remote's address, with a local path made absolute. Raises Refused if it is unsafe or holds credentials."""
    # The pattern finds a user name long enough to be a token, or `user:password@`.
    if re.match(r"(?i)https?://[^/@]{30,}@|\w+://[^/@]*:[^/@]*@", url) or store.secrets.find(url):
        raise Refused(
            "That address holds a password or token. Leave that out, and let git's credential helper keep it."
        )
    if not url.strip() or url.startswith(("-", "ext::")):
        raise Refused(f"{quoted(url, 70)} is not the address of a git repository.")
    is_folder = not re.match(r"[^/\\]{2,}:", url)  # a single letter before the colon is a Windows drive
    return os.path.abspath(os.path.expanduser(url)) if is_folder else url


class Syncer:
    """Syncs one store with its git remote."""

    def __init__(self, store: Store) -> None:
        self._user_store = store
        self._store = store.acting_as(Origin("sync"))
        self._folder = store.paths.sync

    @property
    def is_in_use(self) -> bool:
        """Whether sync is set up, or was until the settings became unreadable."""
        if "sync.url" in self._store.loaded_settings.unreadable:
            return self._store.paths.sync_state.exists()
        return bool(self._store.settings.sync.url)

    @property
    def _has_unreadable_settings(self) -> bool:
        return not set(SYNC_NEEDS).isdisjoint(self._store.loaded_settings.unreadable)

    def _require_readable_settings(self) -> None:
        if self._has_unreadable_settings:
            raise Refused(f"Nothing was synced. {self._store.settings_warnings[0]}")

    @property
    def url(self) -> str:
        self._require_readable_settings()
        if not (url := self._store.settings.sync.url):
            raise Refused(
                "Sync is not set up. Run `agent-memory sync init <url>` with an empty, private git repository."
            )
        return url

    @contextlib.contextmanager
    def _locked_repository(self, url: str) -> Iterator[Repository]:
        with Lock(self._folder / "lock").held(_LOCK_SECONDS):
            repository = Repository(self._folder / "repository.git", url, self._store.settings.sync.timeout_seconds)
            repository.prepare()
            yield repository

    def set_up(self, url: str, options: Options) -> Outcome:
        """Check the remote with a dry run, save its address in the settings, and sync.

        If the remote does not match the sync state, the state is reset, so that everything on both sides is kept.
        """
        url = _checked_url(url, self._store)
        path = self._store.paths.settings
        text, encoding = decode(read_bytes(path) or b"")
        try:
            settings = dict(jsonc.loads(text))
            new_text = json_edit.edited(text, settings | {"sync": dict(settings.get("sync", {})) | {"url": url}})
        except (ValueError, TypeError) as error:
            raise Refused(f"{path} cannot be understood ({error}). Fix it, then run this again.") from None
        self._require_readable_settings()
        with self._locked_repository(url) as repository:
            dry_run = Options(dry_run=True)
            needs_reset = False
            try:
                try:
                    preview = self._run_rounds(self._store, repository, State.load(self._folder), url, dry_run)
                except Mismatch:
                    preview = self._run_rounds(self._store, repository, State(keeps_all=True), url, dry_run)
                    needs_reset = True
            except Unreachable as error:
                raise Refused(
                    f"Sync was not set up: {error}. Check the address, and that git can reach it without a prompt."
                ) from None
            if options.dry_run:
                return preview
            if needs_reset:
                State(keeps_all=True).save(self._folder)
            if new_text != text:
                write_atomic(path, encoding.encode(new_text))
        return self.sync(options)

    def _run_rounds(self, store: Store, repository: Repository, state: State, url: str, options: Options) -> Outcome:
        """Run rounds until nothing is left to do. A round is repeated if another machine pushed before it could."""
        outcome = Outcome()
        try:
            if state.url != url or not state.synced:
                state.branch = repository.find_branch()
                state.url = url
            for attempt in range(1, _MAX_ROUNDS + 1):
                sync_round = Round(store, repository, state, options, outcome)
                try:
                    sync_round.run()
                except Unreachable:
                    # A push that failed although nobody else has pushed would only fail again.
                    if attempt == _MAX_ROUNDS or not state.pushing or repository.fetch(state.branch) == state.head:
                        raise
                    time.sleep(random.uniform(0, 0.05 * attempt))
                    continue
                if sync_round.is_last:
                    break
        finally:
            for items in (outcome.received, outcome.sent, outcome.deleted, outcome.warnings):
                items[:] = dict.fromkeys(items)  # several rounds may have added the same item
            new_reports = [{"time": time.time(), "text": conflict} for conflict in outcome.conflicts + outcome.notices]
            outcome.warnings[:0] = outcome.notices
            state.reports = [*state.reports, *new_reports][-_MAX_SAVED_CONFLICTS:]
        return outcome

    def sync(self, options: Options) -> Outcome:
        """Sync once. Raises Refused. Unsent changes need no queue: the next sync finds them in the files."""
        with self._locked_repository(url := self.url) as repository, self._store.batch() as store:
            state = State.load(self._folder)
            try:
                outcome = self._run_rounds(store, repository, state, url, options)
                state.synced = time.time()
                state.error = ""
                state.keeps_all = False
                if options.send:
                    state.waiting_since = 0
                return outcome
            except Unreachable as error:
                waiting, state.waiting_since = self._backlog(state, repository)[:2]
                state.error = f"{error}."
                raise Unreachable(
                    f"Not synced: {error}. {count(waiting, 'change')} will go out with a later sync."
                ) from None
            except Refused as refusal:
                state.error = str(refusal)
                raise
            finally:
                if not options.dry_run:
                    state.save(self._folder)
                    store.report_changes()

    def _backlog(self, state: State, repository: Repository) -> tuple[int, float, dict[str, str]]:
        """The number of unsent changes, the time of the oldest, and the projects that are left out, with reasons."""
        selection = select_for_sync(self._store, state, repository.tree(repository.head))
        paths = [path for area in selection.areas for path in state.unsent_files(area)]
        paths += purge_orders.queued_orders(self._store).values()
        if not paths:
            return 0, 0, selection.left_out
        times = [max(state.synced, path.stat().st_mtime) if path.exists() else time.time() for path in paths]
        return len(paths), min([*times, state.waiting_since or time.time()]), selection.left_out

    def status(self) -> dict[str, Any]:
        """The fields of a `SyncStatus`. The remote is not contacted."""
        state = State.load(self._folder)
        waiting, since, left_out = self._backlog(state, Repository(self._folder / "repository.git", self.url, 0))
        return {
            "url": self.url,
            "lastSync": dates.iso_of(state.synced) if state.synced else None,
            "waiting": waiting,
            "waitingSince": dates.iso_of(since) if waiting else None,
            "isOld": bool(waiting) and time.time() - since > OLD_BACKLOG_SECONDS,
            "error": state.error or None,
            "conflicts": [
                report["text"]
                for report in state.reports
                if time.time() - report["time"] < CONFLICT_SHOWN_DAYS * 86_400
            ],
            "leftOut": left_out,
        }

    def checks(self) -> Iterator[Check]:
        """The checks for `doctor`. There are none if sync is not set up."""
        if not self._store.settings.sync.url or self._has_unreadable_settings:
            return  # the check of the settings says why
        status = self.status()
        last_sync = dates.minute(status["lastSync"]) if status["lastSync"] else "never"
        detail = f"Last synced: {last_sync}. {count(status['waiting'], 'change')} waiting"
        detail += f", since {dates.minute(status['waitingSince'])}." if status["waiting"] else "."
        if status["isOld"] or status["error"]:
            yield Check("sync", "warn", f"{detail} {status['error'] or ''}".strip(), "Run `agent-memory sync`.")
        else:
            yield Check("sync", "ok", detail)
        yield from (Check("sync", "warn", conflict) for conflict in status["conflicts"][-3:])

    def log(self, limit: int) -> list[list[str]]:
        """The hash, time and subject of the latest commits that have been fetched, newest first."""
        with self._locked_repository(self.url) as repository:
            return repository.log(limit)

    def restore(self, revision: str, *, dry_run: bool) -> list[str]:
        """Restore a revision, and return the paths that change. When offline, it uses the last fetch."""
        with self._locked_repository(self.url) as repository, self._store.batch() as store:
            state = State.load(self._folder)
            with contextlib.suppress(Unreachable):
                repository.fetch(state.branch or repository.find_branch())
            return restore(store, repository, state, revision, dry_run=dry_run)

    def purge(self, purge: Purge) -> tuple[list[Finding], str]:
        """Purge here, and queue the purge for the other machines. Returns the findings, and where copies remain."""
        settings = self._store.settings.sync
        is_shared = purge.audit["purged"] != "session" or settings.sessions
        with self._locked_repository(settings.url or "") as repository:
            # The order is queued first, so that it is not lost if the purge is interrupted.
            is_in_history = is_shared and purge_orders.queue_order(self._store, repository, purge)
            findings = run_purge(self._user_store, purge)
        others = "Run `agent-memory sync`: the other machines purge it too at their next sync. " if is_shared else ""
        if not is_in_history:
            return findings, f"{others}It is not in the sync history, as far as this machine has fetched it."
        return findings, (
            f"{others}It stays in the git history of {settings.url or 'the remote'}, and in each machine's copy of"
            " that history. To remove it there, sync every machine, delete the remote and each machine's"
            f" sync folder (here {self._folder}), and run `agent-memory sync init` with a new repository."
        )
