"""One round of tidying memory. Every step is idempotent: a second round finds nothing more to do."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base import dates, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import join_first_few, one_line
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.markdown import document, facts, lapse
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.markdown.identity import Node, Place, outline, placed, with_place
from agent_memory_blocks.records.note import Note, parse_note
from agent_memory_blocks.records.note_names import have_same_name
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.summary import bullet_list
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.duplicates import duplicate_facts, duplicate_notes, is_linked
from agent_memory_blocks.upkeep.llm_summary import Summariser
from agent_memory_blocks.upkeep.usage import use_counts
from agent_memory_blocks.upkeep.worth import is_instruction, worth

# The tags of the journal entries that hold a session's summary, and facts moved out of a block.
SESSION_TAG = "session"
MOVED_TAG = "archived"
# When a block reaches the first share of its limit, facts are moved out until it is down to the second.
_FULL_SHARE = 0.9
_TARGET_SHARE = 0.75
# A session is summarised when it passes one of these shares of the limits at which logs are deleted.
_AGE_LIMIT_SHARE = 2 / 3
_SIZE_LIMIT_SHARE = 0.8
_MAX_SUMMARY_TURNS = 40


def plain_summary(session: Session) -> str:
    """A summary of a session that needs no language model: its turns, files, commits and open work."""
    lines = []
    for turn in [turn for turn in session.main_turns if turn.prompt or turn.reply][-_MAX_SUMMARY_TURNS:]:
        lines.append(f"- {one_line(turn.prompt, 200)}")
        if turn.reply:
            lines.append(f"  {one_line(turn.reply, 500)}")
    commits = [f"{commit.hash[:10]} {commit.subject}" for turn in session.turns for commit in turn.commits]
    parts = [
        lines,
        [f"Files edited: {join_first_few(session.files, 30)}"] if session.files else [],
        bullet_list("Commits", commits, 20),
        bullet_list("Open failures", [call.failure_summary for call in open_failures(session)], 5),
        bullet_list("Still to do", list(session.tasks.values()), 10),
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def summary_suffix(session: Session) -> str:
    """The end of the id of the journal entry that sums up a session."""
    return short_hash(f"{session.host} {session.id}")


def _lapsed_facts(block: Block) -> list[tuple[Place, Node]]:
    """The facts whose time is over. One with hidden text stays in the file, and so does what it stands under."""
    lapsed = set(lapse.lapsed(block.redacted_value))
    return [
        (place, node)
        for place, node in placed(outline(block.redacted_value))
        if node.fact in lapsed
        and not any(HIDDEN in each.fact.text for _, each in placed([node]))
        and not any(above.fact in lapsed and above.fact.children for above in place)  # it goes with its parent
    ]


def _facts_to_move(store: Store, block: Block) -> Iterator[tuple[Place, Node]]:
    """Yield facts until the block would be small enough, those of least worth first.

    Among equals, the oldest dated ones come first, then undated ones from the top. Instructions to the agent stay in
    the block, and so do facts with hidden text, and those of which only a part will lapse.
    """
    ends = lapse.ends(block.redacted_value)
    movable = [
        (place, node)
        for place, node in placed(outline(block.redacted_value))
        if node.is_plain and node.fact.kind in ("bullet", "paragraph") and not any(above.is_plain for above in place)
        if not is_instruction(with_place(place, node)) and HIDDEN not in node.fact.text
        if not any(nested in ends for nested in facts.walk(node.fact.children))
    ]
    texts = [lapse.without_marker(node.fact.text) for _, node in movable]
    counts = use_counts(store, block.scope, list(map(facts.strip_prefix, texts))) if texts else []
    order = [(worth(text, count), facts.day_of(text) or "undated") for text, count in zip(texts, counts, strict=True)]
    size = block.chars
    for _, (place, node) in sorted(zip(order, movable, strict=True), key=lambda each: each[0]):
        if size > _TARGET_SHARE * block.limit:
            size -= len(node.fact.text) + 1
            yield place, node


def _require_unchanged(block: Block, current: Block) -> None:
    if current.data != block.data:
        raise Refused(f"{block.name} was changed just now, so it was left as it is.")


@dataclass
class Sleep:
    """The steps of tidying, and a record of what they did. The `Slept` result copies its fields by name."""

    store: Store
    dry_run: bool
    action: Literal["sleep", "fix"] = "sleep"
    """The name under which the changes appear in the history."""
    merged: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    condensed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def _remove_facts(self, block: Block, to_remove: list[facts.Fact]) -> Block:
        """Remove facts from the block, and return the block as it is afterwards. A dry run writes nothing."""

        def make(current: Block) -> bytes:
            _require_unchanged(block, current)
            return current.edited(facts.without(current.value, to_remove))

        if self.dry_run:
            return Block.of(block.scope, block.path, make(block), block.secrets)
        return self.store.writer.apply(block, Edit(self.action, make)).after

    def tidy_blocks(self, *, make_room: bool) -> list[Block]:
        """Remove duplicate facts, and return the resulting blocks.

        With `make_room`, lapsed facts go to the journal first, and in the end nearly full blocks are shrunk.
        """
        blocks = self.store.blocks.scan()[0]
        may_move = make_room and self.store.settings.journal.enabled
        for index, block in enumerate(blocks):
            if block.read_only:
                continue
            try:
                if may_move:
                    blocks[index] = block = self._move_to_journal(block, _lapsed_facts(block))
                if repeated := duplicate_facts(block):
                    blocks[index] = block = self._remove_facts(block, repeated)
                    self.merged += [
                        f"{block.name}: {one_line(facts.strip_prefix(fact.text), 200)}" for fact in repeated
                    ]
                if may_move:
                    blocks[index] = self._make_room(block)
            except Refused as refusal:
                self.warnings.append(str(refusal))
        return blocks

    def _make_room(self, block: Block) -> Block:
        """Move some of a nearly full block's facts to the journal, but never all. Returns the block afterwards."""
        if block.chars < _FULL_SHARE * block.limit:
            return block
        to_move = sorted(_facts_to_move(self.store, block), key=lambda each: each[1].fact.start)
        return (
            block
            if len(to_move) == len(facts.top_level(block.redacted_value))
            else self._move_to_journal(block, to_move)
        )

    def _move_to_journal(self, block: Block, to_move: list[tuple[Place, Node]]) -> Block:
        """Returns the block as it is afterwards. A heading gets no entry of its own, since its facts take it along."""
        if not to_move:
            return block
        stated = [
            (place, node)
            for place, node in to_move
            if node.fact.kind != "frame" and not (node.is_label and node.children)
        ]
        ends = lapse.ends(block.redacted_value)
        moved = [node.fact for _, node in to_move]
        if self.dry_run:
            after = self._remove_facts(block, moved)
        else:
            with self.store.lock.held():
                _require_unchanged(block, require_readable(self.store.blocks.read(block.scope, block.path)))
                # The journal is written before the block, so that a crash in between loses nothing.
                for place, node in stated:
                    self._save_in_journal(block, place, node, ends.get(node.fact, ""))
                after = self._remove_facts(block, moved)
        self.moved += [f"{block.name}: {one_line(facts.strip_prefix(node.fact.text), 200)}" for _, node in stated]
        return after

    def _save_in_journal(self, block: Block, place: Place, node: Node, until: str) -> None:
        """Write an entry for a fact, unless it has one that was not retracted.

        The id is derived from the fact, so an interrupted run, or one on another machine, makes the same entry.
        """
        # The other bullets of a parent stay in the block.
        body = with_place(tuple(Node(above.fact._replace(text=above.fact.own_text)) for above in place), node)
        is_global = block.scope == "global"
        suffix = short_hash(f"{'' if is_global else self.store.identity().id} {block.name} {body}")
        while entry := next(self.store.paths.journal.glob(f"*-{suffix}.md"), None):
            _, retracted_by = self.store.successor_and_retraction(entry.stem)
            if not retracted_by:
                return
            suffix = short_hash(suffix)
        created = dates.parse_time(facts.day_of(node.fact.text)) or dates.now()
        header: dict[str, Value] = {"title": f"Moved out of {block.name}", "tags": [MOVED_TAG]}
        if end := validity.first_moment(until):
            # An undated fact that has lapsed is known to have held only at its end.
            created = min(created, dates.parse_time(dates.day(end)) or end)
            header["until"] = validity.written(until)
        header["created"] = dates.day(created)
        midnight = created.replace(hour=0, minute=0, second=0, microsecond=0)
        self.store.journal.add_once(suffix, midnight, header, body, everywhere=is_global)

    def merge_notes(self) -> list[Note]:
        """Merge notes of one name and text, within each folder that we may write to. Returns the notes that remain.

        A rule that asks or denies is never removed, and neither is a note that another note links to.
        """
        store = self.store
        own = store.notes.with_team(None)
        notes = own.scan()[0]
        for folder in (folder for folder in own.folders if folder.is_ours):
            for note, kept in list(duplicate_notes([note for note in notes if note.path.parent == folder.path])):
                try:
                    if note.asks_or_denies or is_linked(note, notes) or not have_same_name(note, kept):
                        continue
                    if not self.dry_run:
                        self._merge_note(folder.scope, note, kept)
                    notes.remove(note)
                    self.merged.append(f"note {note.id}, into {kept.id}")
                except Refused as refusal:
                    self.warnings.append(str(refusal))
        return notes

    def _merge_note(self, scope: Scope, note: Note, kept: Note) -> None:
        """Add the description and topics of `note` to `kept`, and delete `note`."""
        file = require_readable(self.store.blocks.read(scope, note.path))
        kept_file = require_readable(self.store.blocks.read(scope, kept.path))
        if file.data is None or kept_file.data is None:
            raise Refused(f"The note {note.id} or {kept.id} was deleted just now, so they were not merged.")
        kept = parse_note(kept.path, kept_file.data, self.store.secrets)  # an earlier merge may have added to it
        fields: dict[str, Value] = {}
        if note.description not in kept.text:
            fields["description"] = "; ".join(filter(None, [kept.description, note.description]))
        if set(note.topics) - set(kept.topics):
            fields["topics"] = list(dict.fromkeys(kept.topics + note.topics))
        if fields:
            edit = Edit(self.action, lambda current: document.parse(current.data or b"").edited(None, fields))
            self.store.writer.apply(kept_file, edit)
        delete_if_unchanged = Edit(self.action, lambda current: None if current.data == file.data else current.data)
        self.store.writer.apply(file, delete_if_unchanged)

    def _expiring_logs(self) -> Iterator[Path]:
        """The session logs, of any project, that will soon be deleted for their age or to make room."""
        logs = self.store.logs
        total_bytes = 0
        files = logs.by_age()
        cutoff = time.time() - _AGE_LIMIT_SHARE * logs.max_days * 86_400
        for file, since in zip(files, logs.kept_since(files, cutoff), strict=True):
            total_bytes += file.size
            is_crowded_out = total_bytes > _SIZE_LIMIT_SHARE * logs.max_bytes and file.modified < time.time() - 86_400
            if since < cutoff or is_crowded_out:
                yield file.path

    def condense_sessions(self) -> None:
        """Write a journal entry that summarises each session whose log will soon be deleted, unless it has one."""
        journal = self.store.journal
        summariser = Summariser(self.store)
        for session in map(read_session, self._expiring_logs() if self.store.settings.journal.enabled else ()):
            plain = plain_summary(session)
            id_suffix = summary_suffix(session)
            when = datetime.fromtimestamp(session.updated, UTC)
            if not plain or journal.has(dates.dated_id(when, id_suffix)):
                continue
            if not self.dry_run:
                header = {
                    "title": f"Session: {one_line(session.goal, 100) or session.id}",
                    "tags": [SESSION_TAG],
                    "project": session.project,
                    "project_id": session.project_id,
                    "branch": session.branch,
                    "agent": session.host,
                    "session_id": session.id,
                }
                journal.add_once(id_suffix, when, header, summariser.summary(plain) or plain, everywhere=True)
            self.condensed.append(f"{session.id}: {one_line(session.goal, 100)}")
        self.warnings += summariser.warnings
