"""Save past conversations as sessions, without adding anything twice or bringing back what was purged."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import os
import time
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.inbox.collect import collect_lessons
from agent_memory_blocks.records.purged import PurgedSessions, PurgedTexts
from agent_memory_blocks.records.scrub import content_of
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.copies import KnownTurns, TurnKey, missing_events, split_turns, turn_keys
from agent_memory_blocks.sessions.reader import read_header
from agent_memory_blocks.store import Store
from agent_memory_blocks.transcripts.transcript import SkipCounts
from agent_memory_blocks.transfer.conversation_lines import log_lines
from agent_memory_blocks.transfer.conversations import Conversation, ImportRecord, select
from agent_memory_blocks.transfer.indexing import indexing_alongside
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.save import Added, AddedKind, Report

# An import leaves the rest of `capture.maxMegabytes` to new sessions, so that it makes no session expire.
_SHARE_OF_ROOM = 0.9
_NO_ROOM = "no room is left for sessions; raise capture.maxMegabytes in the settings, and import again"


class ConversationWriter:
    """Writes conversations to the session logs, and records in `report` what became of each."""

    def __init__(self, store: Store, report: Report, skipped: SkipCounts, *, dry_run: bool) -> None:
        self._store = store
        self._paths = store.paths
        self._logs = store.logs
        self._report = report
        self._skipped = skipped
        self._dry_run = dry_run
        self._known_turns: dict[Path, KnownTurns] = {}
        self._room = self._logs.max_bytes * _SHARE_OF_ROOM - sum(file.size for file in self._logs.by_age())

    def add_all(self, conversations: Sequence[Conversation], progress: Progress) -> None:
        new, unchanged, left_out = select(self._paths, conversations)
        self._report.present += unchanged
        self._report.skipped += left_out
        done: list[Conversation] = []
        size = 0 if self._dry_run else sum(each.transcript.size for each in new)
        with indexing_alongside(self._store, size) as index_new_logs:
            for conversation in new:
                if not self._add(conversation):
                    self._report.skipped.append(Skipped(count(len(new) - len(done), "conversation"), _NO_ROOM))
                    break
                done.append(conversation)
                index_new_logs()
                progress("Conversations", len(done), len(new))
            if done and not self._dry_run:
                ImportRecord(self._paths).add(done)
                if self._store.settings.inbox.enabled:
                    collect_lessons(self._paths, self._logs)
        self._report.skipped += [Skipped(what, f"{number:,} in all") for what, number in self._skipped.items()]

    def _turns_of_project(self, store: Store) -> KnownTurns:
        """The turns that a project's sessions have, and those that were purged."""
        if (root := store.project.root) not in self._known_turns:
            known = self._known_turns[root] = PurgedSessions(self._paths).known_turns()
            for path in self._logs.newest_first():
                if (header := read_header(path)).project == str(root):
                    known.add(header.host, header.id, turn_keys(log.read(path)))
        return self._known_turns[root]

    def _add(self, conversation: Conversation) -> bool:
        """Returns False if there is no room for it."""
        transcript, store = conversation.transcript, conversation.store
        try:
            turns = split_turns(filter(log.has_time, log_lines(store, transcript, self._skipped)))
        except ValueError:  # such as a path that this system cannot encode
            self._skipped["unreadable conversations"] += 1
            return True
        if not any(TurnKey.of(turn).prompt for turn in turns):
            self._skipped["conversations without a prompt"] += 1
            return True
        known = self._turns_of_project(store)

        def is_copied(turn: list[log.Line]) -> bool:
            key = TurnKey.of(turn)
            return not key.prompt or known.has_elsewhere(transcript.host, transcript.session, key)

        # A fork or a resumed copy begins with the turns of its original.
        own_turns = list(itertools.dropwhile(is_copied, turns))
        if not own_turns:
            self._report.present += 1
            return True
        known.add(transcript.host, transcript.session, map(TurnKey.of, own_turns))
        return self._save(conversation, own_turns)

    def _new_header(self, conversation: Conversation) -> log.Line:
        transcript, store = conversation.transcript, conversation.store
        has_identity = os.path.isdir(store.project.root) and not self._dry_run
        project_id = store.identity().id if has_identity else ""
        branch = PurgedTexts(self._paths).hide(store.secrets.hide(one_line(transcript.branch, limits.LINE_CHARS)))
        return log.new_header(transcript.host, transcript.session, store.project, project_id, branch)

    def _save(self, conversation: Conversation, turns: list[list[log.Line]]) -> bool:
        """Merge the turns into the session's log. Returns False if there is no room for them."""
        path, new_header = conversation.log_path, self._new_header(conversation)
        with contextlib.nullcontext() if self._dry_run else self._logs.held(limits.LOCK_SECONDS):
            header, *events = list(log.read(path)) or [new_header]
            is_elsewhere = log.IMPORT_TIME in header and header.get("project") != new_header["project"]
            is_moved = conversation.is_assigned and is_elsewhere
            logged = list(filter(log.has_time, events))
            new = missing_events(logged, turns)
            if not (new or is_moved):
                self._report.present += 1
                return True
            self._room -= sum(len(log.encode_line(line)) for line in new)
            if self._room < 0:
                return False
            if not self._dry_run:
                header = (new_header if is_moved else header) | {log.IMPORT_TIME: time.time()}
                self._logs.write_imported(path, [header, *heapq.merge(logged, new, key=lambda line: line["time"])])
        first = turns[0][0]
        title = f"{dates.day(first['time'])} {one_line(typed_text(first['text']), 60)}"
        kind: AddedKind = "addition" if logged and not is_moved else "session"
        self._report.added.append(Added(kind, conversation.transcript.session, title))
        self._report.redacted += any(HIDDEN in content_of(line) for line in new)
        return True
