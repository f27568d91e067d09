"""Save past conversations as sessions, without adding anything twice or bringing back what was purged."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.inbox.collect import collect_lessons
from agent_memory_blocks.records.purged import PurgedSessions, PurgedTexts
from agent_memory_blocks.records.scrub import content_of
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.copies import HOOK_DELAY_SECONDS, KnownTurns, TurnKey, split_turns, turn_keys
from agent_memory_blocks.sessions.reader import read_header
from agent_memory_blocks.store import Store
from agent_memory_blocks.transcripts.transcript import SkipCounts, Transcript
from agent_memory_blocks.transfer.conversation_lines import log_lines
from agent_memory_blocks.transfer.indexing import indexing_alongside
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.save import Added, AddedKind, Report

# An import leaves the rest of `capture.maxMegabytes` to new sessions, so that it makes no session expire.
_SHARE_OF_ROOM = 0.9
# The key in a log's header for the size and time of the transcript at the last import.
_SOURCE = "importedFrom"

_CAPTURE_IS_OFF = "capture is switched off"
_PURGED = "purged earlier"
_NO_ROOM = "no room is left for sessions; raise capture.maxMegabytes in the settings, and import again"

Turn = list["log.Line"]


class Conversation(NamedTuple):
    """A transcript, with the store of the project that it goes to."""

    transcript: Transcript
    store: Store
    is_assigned: bool = False
    """True if the user has chosen the project. An earlier import of it into another project is then moved."""

    def needs_move(self, header: log.Line) -> bool:
        return self.is_assigned and log.IMPORTED in header and header.get("project") != str(self.store.project.root)

    @property
    def log_path(self) -> Path:
        return self.store.logs.path(self.transcript.host, self.transcript.session)

    @property
    def source_version(self) -> list[float]:
        return [self.transcript.size, self.transcript.updated]

    @property
    def is_up_to_date(self) -> bool:
        """Whether it has been imported, and has not changed since."""
        header = next(log.read(self.log_path), {})
        return header.get(_SOURCE) == self.source_version and not self.needs_move(header)

    @property
    def why_left_out(self) -> str:
        """Empty if it may be imported."""
        if not (log.is_capture_allowed() and self.store.settings.capture.enabled):
            return _CAPTURE_IS_OFF
        return _PURGED if PurgedSessions(self.store.paths).has(self.transcript.session) else ""


def without_copies(conversations: list[Conversation]) -> list[Conversation]:
    """Leave out a markdown copy of a conversation whose own transcript is there too, which has more detail."""
    originals = {each.log_path for each in conversations if each.transcript.path.suffix != ".md"}
    return [each for each in conversations if each.transcript.path.suffix != ".md" or each.log_path not in originals]


def _missing_from(logged: list[log.Line], turns: list[Turn]) -> Iterator[log.Line]:
    """The events of these turns that the same session's log lacks."""
    ids = {line.get("id") for line in logged}
    prompts = Counter(key.prompt for key in turn_keys(logged) if key.prompt)
    captured = [line["time"] for line in logged if not line.get(log.IMPORTED)]
    for turn in turns:
        key = TurnKey.of(turn)
        prompts[key.prompt] -= 1
        is_logged = prompts[key.prompt] >= 0
        # Hooks do not see every prompt as the transcript has it. They did see the work on it.
        if captured and min(captured) - HOOK_DELAY_SECONDS * (not is_logged) <= key.time <= max(captured):
            continue
        if key.id in ids or not is_logged:
            before_hooks = min(captured) if captured and key.time < min(captured) else float("inf")
            yield from (line for line in turn if line["id"] not in ids and line["time"] < before_hooks)


class ConversationWriter:
    """Writes conversations to the session logs, and records in `report` what became of each."""

    def __init__(self, store: Store, report: Report, skipped: SkipCounts, *, dry_run: bool) -> None:
        self._store = store
        self._paths = store.paths
        self._logs = store.logs
        self._report = report
        self._skipped = skipped
        self._dry_run = dry_run
        self._purged_texts = PurgedTexts(store.paths)
        self._known_turns: dict[Path, KnownTurns] = {}
        self._room = self._logs.max_bytes * _SHARE_OF_ROOM - sum(file.size for file in self._logs.by_age())
        self._left_out: Counter[str] = Counter()

    def add_all(self, conversations: Sequence[Conversation], progress: Progress) -> None:
        """The newest go first, in case the room runs out. A fork starts when its original does, and goes after it."""
        ordered = sorted(conversations, key=lambda each: (-each.transcript.started, each.transcript.updated))
        wanted = [each for each in ordered if self._is_wanted(each)]
        size = 0 if self._dry_run else sum(each.transcript.size for each in wanted)
        with indexing_alongside(self._store, size) as index_new_logs:
            for done, conversation in enumerate(wanted, 1):
                if self._room > 0:
                    self._add(conversation)
                    index_new_logs()
                else:
                    self._left_out[_NO_ROOM] += 1
                progress("Conversations", done, len(wanted))
            if not self._dry_run and self._store.settings.inbox.enabled:
                collect_lessons(self._paths, self._logs)
        self._report.skipped += [Skipped(count(number, "conversation"), why) for why, number in self._left_out.items()]
        self._report.skipped += [Skipped(what, f"{number:,} in all") for what, number in self._skipped.items()]

    def _is_wanted(self, conversation: Conversation) -> bool:
        """One that is not is counted."""
        if reason := conversation.why_left_out:
            self._left_out[reason] += 1
            return False
        is_up_to_date = conversation.is_up_to_date
        self._report.present += is_up_to_date
        return not is_up_to_date

    def _turns_of_project(self, store: Store) -> KnownTurns:
        """The turns that a project's sessions have, and those that were purged."""
        if (root := store.project.root) not in self._known_turns:
            known = self._known_turns[root] = PurgedSessions(self._paths).known_turns()
            for path in self._logs.newest_first():
                if (header := read_header(path)).project == str(root):
                    known.add(header.host, header.id, turn_keys(log.read(path)))
        return self._known_turns[root]

    def _add(self, conversation: Conversation) -> None:
        transcript, store = conversation.transcript, conversation.store
        turns = split_turns(log_lines(store, transcript, self._purged_texts, self._skipped))
        known = self._turns_of_project(store)

        def is_copied(turn: Turn) -> bool:
            key = TurnKey.of(turn)
            return not key.prompt or known.has_elsewhere(transcript.host, transcript.session, key)

        # A fork or a resumed copy begins with the turns of its original.
        own_turns = list(itertools.dropwhile(is_copied, turns))
        if not own_turns:
            self._report.present += any(TurnKey.of(turn).prompt for turn in turns)
            return
        header = self._new_header(conversation)
        if self._save(conversation, header, own_turns):
            known.add(transcript.host, transcript.session, map(TurnKey.of, own_turns))

    def _new_header(self, conversation: Conversation) -> log.Line:
        transcript, store = conversation.transcript, conversation.store
        has_identity = os.path.isdir(store.project.root) and not self._dry_run
        project_id = store.identity().id if has_identity else ""
        branch = self._purged_texts.hide(store.secrets.hide(one_line(transcript.branch, limits.LINE_CHARS)))
        return log.new_header(transcript.host, transcript.session, store.project, project_id, branch)

    def _save(self, conversation: Conversation, header: log.Line, turns: list[Turn]) -> bool:
        """Merge the turns into the session's log. Returns False if there is no room for them."""
        path = conversation.log_path
        with contextlib.nullcontext() if self._dry_run else self._logs.held(limits.LOCK_SECONDS):
            old_header, *events = list(log.read(path)) or [header]
            is_moved = conversation.needs_move(old_header)
            logged = list(filter(log.has_time, events))
            new = list(_missing_from(logged, turns))
            if not (new or is_moved):
                self._report.present += 1
                return True
            self._room -= sum(len(log.encode_line(line)) for line in new)
            if self._room < 0:
                self._left_out[_NO_ROOM] += 1
                return False
            stamps = {log.IMPORTED: time.time(), _SOURCE: conversation.source_version}
            merged = heapq.merge(logged, new, key=lambda line: line["time"])
            if not self._dry_run:
                self._logs.write_imported(path, [(header if is_moved else old_header) | stamps, *merged])
        title = f"{dates.day(turns[0][0]['time'])} {one_line(typed_text(turns[0][0].get('text', '')), 60)}"
        kind: AddedKind = "addition" if logged and not is_moved else "session"
        self._report.added.append(Added(kind, conversation.transcript.session, title))
        self._report.redacted += any(HIDDEN in content_of(line) for line in new)
        return True
