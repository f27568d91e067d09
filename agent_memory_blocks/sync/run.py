"""Sync as this machine does it: setting up, whole runs, the backlog, and going back to an earlier commit."""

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
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import purges
from agent_memory_blocks.sync.repository import Repository, Unreachable
from agent_memory_blocks.sync.restore import restore
from agent_memory_blocks.sync.round import Options, Outcome, Round, select_for_sync
from agent_memory_blocks.sync.safety_checks import Mismatch
from agent_memory_blocks.sync.state import State
from agent_memory_blocks.upkeep.purge import Purge

_ROUNDS = 8
_KEPT_REPORTS, _REPORT_DAYS = 20, 7
_OLD_SECONDS = 24 * 3600
_LOCK_SECONDS = 90


def _checked(url: str, store: Store) -> str:
    if re.match(r"(?i)https?://[^/@]{30,}@|\w+://[^/@]*:[^/@]*@", url) or store.secrets.find(url):
        raise Refused(
            "That address holds a password or token. Give it without, and let git's credential helper keep it."
        )
    if not url.strip() or url.startswith(("-", "ext::")):
        raise Refused(f"{quoted(url, 70)} is not the address of a git repository.")
    is_folder = not re.match(r"[^/\\]{2,}:", url)
    return os.path.abspath(os.path.expanduser(url)) if is_folder else url


class Syncer:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store.acting_as(Origin("sync")), store.paths.sync

    @property
    def url(self) -> str:
        if not (url := self._store.settings.sync.url):
            raise Refused(
                "Sync is not set up. Run `agent-memory sync init <url>` with an empty, private git repository."
            )
        return url

    @contextlib.contextmanager
    def _opened(self, url: str) -> Iterator[Repository]:
        with Lock(self._folder / "lock").held(_LOCK_SECONDS):
            repository = Repository(self._folder / "repository.git", url, self._store.settings.sync.timeout_seconds)
            repository.prepare()
            yield repository

    def set_up(self, url: str, options: Options) -> Outcome:
        """The address is saved once the remote is seen to be fit. With another remote than before, all is kept."""
        url, path = _checked(url, self._store), self._store.paths.settings
        text, encoding = decode(read_bytes(path) or b"")
        try:
            settings = dict(jsonc.loads(text))
            wanted = json_edit.edited(text, settings | {"sync": dict(settings.get("sync", {})) | {"url": url}})
        except (ValueError, TypeError) as error:
            raise Refused(f"{path} cannot be understood ({error}). Mend it, then run this again.") from None
        with self._opened(url) as repository:
            try:
                try:
                    preview, afresh = (
                        self._rounds(self._store, repository, State.load(self._folder), url, Options(dry_run=True)),
                        False,
                    )
                except Mismatch:
                    preview, afresh = self._rounds(self._store, repository, State(), url, Options(dry_run=True)), True
            except Unreachable as error:
                raise Refused(
                    f"Sync was not set up: {error}. Check the address, and that git can reach it unasked."
                ) from None
            if options.dry_run:
                return preview
            if afresh:
                State().save(self._folder)
            if wanted != text:
                write_atomic(path, encoding.encode(wanted))
        return self.sync(options)

    def _rounds(self, store: Store, repository: Repository, state: State, url: str, options: Options) -> Outcome:
        outcome = Outcome()
        try:
            if state.url != url or not state.synced:
                state.url, state.branch = url, repository.find_branch()
            for attempt in range(1, _ROUNDS + 1):
                try:
                    (this := Round(store, repository, state, options, outcome)).run()
                except Unreachable:
                    # A push that failed although nobody else has pushed would only fail again.
                    if attempt == _ROUNDS or not state.pushing or repository.fetch(state.branch) == state.head:
                        raise
                    time.sleep(random.uniform(0, 0.05 * attempt))
                    continue
                if this.is_last:
                    break
        finally:
            for listed in (outcome.received, outcome.sent, outcome.deleted, outcome.warnings):
                listed[:] = dict.fromkeys(listed)
            state.reports = [*state.reports, *({"time": time.time(), "text": each} for each in outcome.conflicts)][
                -_KEPT_REPORTS:
            ]
        return outcome

    def sync(self, options: Options) -> Outcome:
        """Raises Refused. What could not go out waits in the files themselves."""
        with self._opened(url := self.url) as repository, self._store.batch() as store:
            state = State.load(self._folder)
            try:
                outcome = self._rounds(store, repository, state, url, options)
                state.synced, state.error = time.time(), ""
                state.waiting_since *= not options.send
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
        """How many changes wait, since when, and which projects are left out."""
        scope = select_for_sync(self._store, state, repository.tree(repository.head))
        paths = [path for area in scope.areas for path in state.waiting(area)]
        paths += [self._folder / name for name in purges.queued(self._store)]
        times = [max(state.synced, path.stat().st_mtime) if path.exists() else time.time() for path in paths]
        return len(paths), min([*times, state.waiting_since or time.time()]) if paths else 0, scope.left_out

    def status(self) -> dict[str, Any]:
        """Without asking the remote."""
        state = State.load(self._folder)
        waiting, since, left_out = self._backlog(state, Repository(self._folder / "repository.git", self.url, 0))
        return {
            "url": self.url,
            "lastSync": dates.iso_of(state.synced) if state.synced else None,
            "waiting": waiting,
            "waitingSince": dates.iso_of(since) if waiting else None,
            "isOld": bool(waiting) and time.time() - since > _OLD_SECONDS,
            "error": state.error or None,
            "conflicts": [each["text"] for each in state.reports if time.time() - each["time"] < _REPORT_DAYS * 86_400],
            "leftOut": left_out,
        }

    def checks(self) -> Iterator[Check]:
        if not self._store.settings.sync.url:
            return
        status = self.status()
        detail = f"Last synced: {status['lastSync'] or 'never'}. {count(status['waiting'], 'change')} waiting"
        detail += f", since {status['waitingSince']}." if status["waiting"] else "."
        if status["isOld"] or status["error"]:
            yield Check("sync", "warn", f"{detail} {status['error'] or ''}".strip(), "Run `agent-memory sync`.")
        else:
            yield Check("sync", "ok", detail)
        yield from (Check("sync", "warn", conflict) for conflict in status["conflicts"][-3:])

    def log(self, most: int) -> list[list[str]]:
        with self._opened(self.url) as repository:
            return repository.log(most)

    def restore(self, revision: str, *, dry_run: bool) -> list[str]:
        with self._opened(self.url) as repository, self._store.batch() as store:
            state = State.load(self._folder)
            with contextlib.suppress(Unreachable):
                repository.fetch(state.branch or repository.find_branch())
            return restore(store, repository, state, revision, dry_run=dry_run)

    def announce(self, purge: Purge) -> str:
        """What the user has to know about a purge, when sync is set up."""
        with self._opened(self.url) as repository:
            is_shared = purge.audit["purged"] != "session" or self._store.settings.sync.sessions
            if not is_shared or not purges.announce(self._store, repository, purge):
                return "It is not in the sync history, as far as this machine has fetched it."
        return (
            "The other machines purge it too, once this one and they have synced. It stays in the git history of"
            f" {self.url}, and in each machine's copy of that history: see docs/sync.md for how to start a new one."
        )
