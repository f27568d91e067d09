"""Sync a space's copy with its hub: receive what has changed since the cursor, and send what has changed here."""

from __future__ import annotations

import bisect
import contextlib
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.hub import file_names, local_files
from agent_memory_blocks.hub.connection import Connection, Denied, Restored, Unreachable
from agent_memory_blocks.hub.kept import keep
from agent_memory_blocks.hub.messages import MAX_VERSION, Files, Log
from agent_memory_blocks.hub.outbox import Outbox
from agent_memory_blocks.hub.state import Row, State, Status, open_state, read_status
from agent_memory_blocks.records.lock import Lock
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.outcome import Outcome
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.upkeep.purge.hub_copies import erase_history_of, erase_traces, move_mutes

_LOCK_SECONDS = 90
# Other writers get the store's lock after this many files.
_FILES_PER_TURN = 100


class Backlog(NamedTuple):
    changed: list[str]
    """The paths whose changes the hub has not confirmed."""
    missing: list[str]
    """Those of them that were deleted by hand, if that is so many that it looks like an accident."""
    problems: list[str]
    """A message for each file that cannot be sent."""


def backlog(copy: HubCopy) -> Backlog:
    with open_state(copy) as state:
        rows, known = state.rows(), state.paths()
    texts, problems = local_files.read_all(copy, known)
    changed = [path for path, text in texts.items() if rows.get(path, Row()).is_waiting(text)]
    gone = (path for path in changed if texts[path] is None and not rows[path].is_being_removed)
    missing = [path for path in gone if not copy.removal_mark(copy.path / path).exists()]
    is_accident = not copy.exists() or len(missing) > max(1, sum(row.base is not None for row in rows.values()) / 2)
    for path in problems.keys() & set(known):
        problems[path] += " Until you mend it, your agents do not get it, and if it is a rule, it does not hold."
    strays = (f"{printable(file)} is left out: {file_names.BAD_NAME}." for file in file_names.stray_files(copy))
    return Backlog(changed, missing if is_accident else [], [*problems.values(), *strays])


def pages(connection: Connection, after: int = 0, mark: str = "") -> Iterator[Files]:
    while True:
        page = connection.ask(connection.in_space("files"), Files, after=after, mark=mark)
        yield page
        if not page.more or page.cursor <= after:
            return
        after, mark = page.cursor, page.mark


def _record(state: State, received: Sequence[Files]) -> None:
    last = received[-1]
    state.receive(file for page in received for file in page.files)
    state.saw(last.mark)
    state.update(user=last.user, role=last.role, cursor=last.cursor, timed_out=0)


def syncing(copy: HubCopy) -> contextlib.AbstractContextManager[None]:
    """One sync at a time. It is taken before the store's lock."""
    return Lock(copy.folder / "lock").held(_LOCK_SECONDS)


class _HubSync:
    """One sync. It can be interrupted at any point, and the next one goes on from there."""

    def __init__(self, store: Store, copy: HubCopy, options: Options) -> None:
        self._store = store
        self._copy = copy
        self._options = options
        self._connection = Connection.of(copy, store.settings.sync.timeout_seconds)
        self._outbox = Outbox(copy, self._connection, store.lock.held, store.secrets)
        self._outcome = Outcome()

    def preview(self) -> Outcome:
        status = read_status(self._copy)
        if self._options.receive:
            files = [file for page in pages(self._connection, status.cursor or 0) for file in page.files]
            with open_state(self._copy) as state:
                new = {file.path: file.text is None for file in files if file.text != state.row(file.path).base}
            self._report(self._outcome.received, new)
        waiting = backlog(self._copy)
        if self._options.send:
            paths = (path for path in waiting.changed if self._options.allow_deletes or path not in waiting.missing)
            self._report(self._outcome.sent, {path: not (self._copy.path / path).exists() for path in paths})
        self._outcome.warnings += waiting.problems
        return self._outcome

    def _report(self, listed: list[str], changes: dict[str, bool]) -> None:
        listed += changes
        self._outcome.deleted += (path for path, is_deleted in changes.items() if is_deleted)

    def _still_in_log(self, known: Mapping[str, tuple[int, int]]) -> set[str]:
        """The paths whose last known change a restored hub still has. It has all changes up to some version."""

        def is_lost(path: str) -> bool:
            version, written = known[path]
            log = self._connection.ask(self._connection.in_space("log"), Log, before=version + 1, limit=1)
            return [(each.version, int(each.time.timestamp())) for each in log.changes] != [(version, written)]

        in_order = sorted(known, key=known.__getitem__)
        return set(in_order[: bisect.bisect_left(in_order, True, key=is_lost)])

    def _start_over(self, status: Status) -> int:
        """Read the space anew. A local text that the hub may have lost is kept."""
        copy, received = self._copy, list(pages(self._connection))
        on_hub = {file.path: file for page in received for file in page.files}
        hub_texts = {path: file.text for path, file in on_hub.items() if file.text}
        with open_state(copy) as state:
            known, present = state.versions(), state.paths()
        safe = self._still_in_log(known)
        with self._store.lock.held():
            queued = set(backlog(copy).changed if status.cursor is not None else ())
            all_texts = local_files.read_all(copy, [*present, *hub_texts])[0]
            texts = {path: text for path, text in all_texts.items() if path not in queued}
            lost = {
                path: text for path, text in texts.items() if text and path not in safe and text != hub_texts.get(path)
            }
            with open_state(copy, write=True) as state:
                for path, text in lost.items():
                    file = on_hub.get(path)
                    is_later = file and path in known and known[path][1] >= int(file.time.timestamp())
                    keep(copy, path, text.encode(), file.text if file and is_later else None)
                for path in texts:
                    state.set_base(path, texts[path])
                state.forget_hub_texts(MAX_VERSION)
                # A new copy never had what was purged.
                is_new = status.cursor is None and not lost
                state.update(mark="", last_purge=received[0].last_purge if is_new else 0)
                _record(state, received)
        if lost:
            cause = "The sync state was lost" if status.cursor is None else "The hub was restored from a backup"
            self._outcome.notices.append(
                f"{cause}. The space lacks this machine's text of {count(len(lost), 'file')}, which is kept in"
                f" {copy.refused}. Delete there what is outdated, and share the rest with `agent-memory hub resend`."
                + " It may have what an admin has purged."
                * bool(received[0].last_purge)
            )
        removed_since = known.keys() - safe - set(present)
        if revived := sorted(removed_since & hub_texts.keys()):
            self._outcome.notices.append(
                f"The hub was restored from a backup that has what was removed later: {join_first_few(revived, 5)}."
            )
        return received[0].last_purge

    def _read_again(self) -> int:
        """After a purge, which changes files without new versions, and deletes some without a trace."""
        received = list(pages(self._connection))
        with open_state(self._copy, write=True) as state:
            before = state.versions()
            state.forget_hub_texts(up_to=received[-1].cursor)
            _record(state, received)
            after = state.versions()
        paths_by_version = {version: path for path, (version, _) in after.items()}
        move_mutes(self._copy, {path: paths_by_version.get(before[path][0]) for path in before.keys() - after.keys()})
        return received[0].last_purge

    def _receive(self) -> int:
        """Record the hub's texts, and return the version of its last purge."""
        status = read_status(self._copy)
        if status.cursor is None:
            return self._start_over(status)
        with self._store.lock.held():
            local_files.recognize_updates(self._copy, self._behind())
        try:
            for page in pages(self._connection, status.cursor, status.mark):
                with open_state(self._copy, write=True) as state:
                    _record(state, [page])
        except Restored:
            return self._start_over(status)
        return status.last_purge if page.last_purge == status.last_purge else self._read_again()

    def _behind(self) -> list[str]:
        """The files that were not made from the hub's current text, or that wait for its answer."""
        with open_state(self._copy) as state:
            return [path for path, row in state.rows().items() if row.text != row.base or row.change_id]

    def _bring_back(self, missing: Sequence[str]) -> None:
        with self._store.lock.held():
            local_files.bring_back(self._copy, missing)
        self._outcome.warnings.append(
            f"{count(len(missing), 'file')} of the copy had been deleted by hand, and came back from the hub."
            " To remove them for everybody, delete them again and sync with --allow-deletes."
        )

    def _update_files(self) -> None:
        paths = self._behind()
        for start in range(0, len(paths), _FILES_PER_TURN):
            with self._store.lock.held():
                self._report(self._outcome.received, local_files.update(self._copy, paths[start:][:_FILES_PER_TURN]))
            if self._options.progress:
                self._options.progress("Receiving", min(start + _FILES_PER_TURN, len(paths)), len(paths))
        with open_state(self._copy, write=True) as state:
            state.update(shown_cursor=state.status.cursor)

    def _exchange(self) -> None:
        """The hub's texts are always read, because only they show a restore or a purge."""
        copy, options, outbox = self._copy, self._options, self._outbox
        try:
            last_purge = self._receive()
        except Denied as denial:
            with open_state(copy, write=True) as state:
                state.update(role="")
            raise outbox.take_back_all(
                [] if read_status(copy).cursor is None else backlog(copy).changed, denial
            ) from None
        is_purged = last_purge != read_status(copy).last_purge
        waiting = backlog(copy)
        missing = [] if options.allow_deletes and copy.exists() else waiting.missing
        if missing:
            self._bring_back(missing)
        make_folder(copy.path)
        self._outcome.warnings += waiting.problems
        if options.receive or is_purged or missing:
            self._update_files()
        try:
            if options.send:
                outbox.send([path for path in waiting.changed if path not in missing or (copy.path / path).exists()])
        finally:
            self._report(self._outcome.sent, outbox.sent)
            if is_purged:
                self._finish_purge(last_purge)

    def _finish_purge(self, version: int) -> None:
        """A file with an unsent change may still have the text. Then the next sync does this again."""
        if behind := self._behind():
            self._outcome.warnings.append(
                f"An admin has purged something, which may still be in {join_first_few(behind, 3)}."
                " Send your change with `agent-memory sync`, or if it cannot be sent, delete that file."
            )
            return
        erase_traces(self._store, self._copy)
        self._outcome.purges += 1
        with open_state(self._copy, write=True) as state:
            state.update(notices=[], last_purge=version)

    def run(self, *, is_unattended: bool) -> Outcome:
        copy, outcome, outbox = self._copy, self._outcome, self._outbox
        failure: Refused | None = None
        earlier_error = read_status(copy).error
        try:
            self._exchange()
        except Unreachable as error:
            waiting = len(backlog(copy).changed)
            queued = f" {count(waiting, 'change')} will go out with a later sync." if waiting else ""
            failure = Refused(f"Not synced: {error.reason}.{queued}")
        except Refused as error:
            failure = error
        erase_history_of(self._store, copy, outbox.taken_back)
        is_newly_denied = isinstance(failure, Denied) and str(failure) != earlier_error
        notices = [*outcome.notices, *outbox.notices, *outbox.refusals.values()]
        with open_state(copy, write=True) as state:
            state.drop_unused_rows()
            state.add_notices([*notices, *([str(failure)] if failure and outbox.taken_back else [])])
            state.update(error=str(failure or ""), **({} if failure else {"synced": time.time()}))
        if is_unattended and (notices or is_newly_denied):
            copy.attention_mark.touch(0o600)
        self._store.report_changes()
        outcome.conflicts += outbox.notices
        outcome.warnings[:0] = outcome.notices
        if failure or outbox.refusals:
            done = (("Received", outcome.received), ("Sent", outcome.sent))
            lines = [f"{verb} {count(len(paths), 'file')}." for verb, paths in done if paths]
            lines += [*outcome.warnings, *outbox.notices, *outbox.refusals.values(), str(failure or "")]
            raise Refused("\n".join(lines).strip())
        return outcome


def sync_with_hub(store: Store, copy: HubCopy, options: Options, *, is_unattended: bool = False) -> Outcome:
    """Raises Refused, also if the hub has refused a change."""
    if options.dry_run:
        return _HubSync(store, copy, options).preview()
    with syncing(copy):  # the token is read only now, because the user may have left while this waited
        return _HubSync(store, copy, options).run(is_unattended=is_unattended)
