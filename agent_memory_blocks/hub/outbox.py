"""Send the changes of a space's copy to the hub, each exactly once, and take back those that it refuses."""

from __future__ import annotations

import contextlib
import posixpath
import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.hub.connection import BadToken, Connection, Denied, Unreachable
from agent_memory_blocks.hub.kept import keep, where_kept
from agent_memory_blocks.hub.messages import Change, Changes, Outcome, Outcomes
from agent_memory_blocks.hub.state import open_state, read_status

HoldLock = Callable[[], contextlib.AbstractContextManager[object]]
# JSON may take six bytes for one.
_BATCH_BYTES = limits.REQUEST_BYTES // 6 - 3 * limits.TEAM_FILE_BYTES


def size_of(change: Change) -> int:
    return len(f"{change.path}{change.base or ''}{change.text or ''}".encode())


def is_full(batch: Sequence[Change]) -> bool:
    return len(batch) == limits.HUB_CHANGES or sum(map(size_of, batch)) > _BATCH_BYTES


def lost_header(change: Change, outcome: Outcome) -> bool:
    """Whether a conflict has cost the file a line of the header that was sent."""
    header = re.match(r"(?s)---\n(.*?)\n---", change.text or "")
    merged = (outcome.file and outcome.file.text) or ""
    return (
        outcome.status == "in conflict"
        and header is not None
        and not set(header[1].split("\n")) <= set(merged.split("\n"))
    )


@dataclass
class Outbox:
    """The lock is held while files change, and not during a request."""

    copy: HubCopy
    connection: Connection
    hold_lock: HoldLock
    secrets: Secrets
    sent: dict[str, bool] = field(default_factory=dict)
    """The paths that the hub has taken, each with whether it was a deletion."""
    notices: list[str] = field(default_factory=list)
    """For each change that the hub has merged or altered, what it said."""
    refusals: dict[str, str] = field(default_factory=dict)
    """A message for each path whose change was refused."""
    taken_back: list[str] = field(default_factory=list)
    """Those paths, and those whose changes were not allowed."""

    def _local_texts(self, paths: Iterable[str]) -> dict[str, str | None]:
        texts = {}
        for path in paths:
            with contextlib.suppress(Unreadable):
                texts[path] = local_files.read(self.copy, path)
        return texts

    def _new_secret(self, text: str, base: str) -> str:
        """Its kind, if a hand edit has added one. It must not even be sent."""
        return next((kind for start, end, kind in self.secrets.find(text) if text[start:end] not in base), "")

    def _take_back(self, texts: Mapping[str, str | None]) -> str:
        self.taken_back += texts
        return local_files.take_back(self.copy, texts)

    def _refuse(self, path: str, text: str | None, reason: str) -> None:
        where = self._take_back({path: text})
        self.refusals[path] = f"{path} was not " + (f"shared: {reason}{where}" if text else f"removed: {reason}")

    def _next_batch(self, waiting: list[str]) -> list[Change]:
        """Take changes off `waiting`, and record them as under way."""
        batch: list[Change] = []
        again, with_secret = [], {}
        with open_state(self.copy, write=True) as state:
            while waiting and not is_full(batch):
                row = state.row(path := waiting.pop())
                if row.change_id:
                    batch.append(Change(id=uuid.UUID(row.change_id), path=path, base=row.base, text=row.sent))
                    again.append(path)  # it may have been edited since
                elif row.is_waiting(text := self._local_texts([path]).get(path, row.base)):
                    if kind := self._new_secret(text or "", row.base or ""):
                        with_secret[path] = text, kind
                        continue
                    batch.append(Change(id=uuid.uuid4(), path=path, base=row.base, text=text))
            for change in batch:
                state.record_attempt(change.path, str(change.id), change.text)
        for path, (text, kind) in with_secret.items():
            self._refuse(path, text, f"it seems to hold a secret ({kind}).")
        waiting += again
        return batch

    def _record(self, batch: Sequence[Change], answer: Outcomes) -> None:
        outcomes = {outcome.id: outcome for outcome in answer.outcomes}
        if any(change.id not in outcomes for change in batch):
            raise Refused(f"{self.connection.url} did not answer for every change. Try again.")
        files, refused = [outcome.file for outcome in answer.outcomes if outcome.file], []
        with open_state(self.copy, write=True) as state:
            state.saw(answer.mark)
            state.receive(files)
            # Another process may have sent the same change, and have been quicker.
            for change in (each for each in batch if state.row(each.path).change_id == str(each.id)):
                outcome = outcomes[change.id]
                if outcome.status == "refused":
                    state.set_base(change.path, change.base)
                    refused.append(change)
                else:
                    state.set_base(change.path, change.text)
                    self.sent[change.path] = change.text is None
                    # The path that was sent may have a purged text.
                    name = outcome.file.path if outcome.file else "A change was dropped"
                    self.notices += (f"{name}: {notice}" for notice in outcome.notices)
                    if lost_header(change, outcome):
                        kept = keep(self.copy, change.path, (change.text or "").encode(), change.base)
                        self.notices[-1] += where_kept([kept])
        for change in refused:
            if self._local_texts([change.path]) == {change.path: change.text}:
                self._refuse(change.path, change.text, " ".join(outcomes[change.id].notices))
        local_files.update(self.copy, {each.path for each in batch} | {file.path for file in files})

    def _withdraw(self, changes: Iterable[Change]) -> None:
        """So that a text that is edited or removed before the hub is back is never published."""
        with open_state(self.copy, write=True) as state:
            for change in changes:
                state.withdraw_attempt(change.path, str(change.id))

    def take_back_all(self, paths: Iterable[str], denial: Denied) -> Denied:
        """Take back those of these files that have changes. Returns the error to raise."""
        with self.hold_lock():
            with open_state(self.copy, write=True) as state:
                if isinstance(denial, BadToken):
                    state.update(role="", error=str(denial))
                elif state.status.role:
                    state.update(role="reader")
                rows = {path: state.row(path) for path in paths}
            texts = self._local_texts(rows).items()
            changed = {path: text for path, text in texts if rows[path].is_waiting(text)}
            taken_back = self._take_back(changed)
        if any(rows[path].change_id for path in changed):
            taken_back += " An earlier attempt may have reached the hub."
        return Denied(f"{'Not shared with the team: ' * bool(changed)}{denial}{taken_back}")

    def _take_back_removals(self, paths: Sequence[str]) -> None:
        """Those beside a refused text, unless the hub has just taken the same text under another name."""
        folders = {posixpath.dirname(path) for path in self.refusals}
        with self.hold_lock():
            with open_state(self.copy) as state:
                renamed = {state.row(path).base for path in self.sent}
                at_risk = [
                    path for path in paths if posixpath.dirname(path) in folders and state.row(path).base not in renamed
                ]
            for path, text in self._local_texts(at_risk).items():
                if text is None:
                    self._refuse(path, None, "a text that may take its place was refused.")

    def send(self, paths: Sequence[str]) -> None:
        """Send those of these files that have changes. Raises Refused, and after Denied they have been taken back.

        Removals come last. They are taken back if a text that may be meant to replace them was refused.
        """
        removals = [path for path, text in self._local_texts(paths).items() if text is None]
        removed = set(removals)
        try:
            self._send([path for path in paths if path not in removed])
            if self.refusals:
                self._take_back_removals(removals)
            self._send(removals)
        except Denied as denial:
            raise self.take_back_all(paths, denial) from None

    def _send(self, paths: Sequence[str]) -> None:
        waiting = list(reversed(paths))
        while waiting:
            with self.hold_lock():
                batch = self._next_batch(waiting)
            if not batch:
                continue
            request = Changes(changes=batch, mark=read_status(self.copy).mark)
            try:
                answer = self.connection.ask(self.connection.in_space("changes"), Outcomes, request)
            except Refused as error:
                if not (isinstance(error, Unreachable) and error.may_have_arrived):
                    self._withdraw(batch)
                raise
            with self.hold_lock():
                self._record(batch, answer)
