"""One round of tidying. Each step leaves nothing for itself to do the next time."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import one_line, some
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import readable
from agent_memory_blocks.records.journal import dated_id
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.note import Note, parse_note
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.summary import listed
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.duplicates import doubled_facts, doubled_notes, is_linked, own_facts
from agent_memory_blocks.upkeep.llm_summary import Summariser

SESSION_TAG, MOVED_TAG = "session", "archived"
_FULL, _ROOMY = 0.9, 0.75
_OLD_SHARE, _CROWDED_SHARE = 2 / 3, 0.8
_MOST_TURNS = 40
_DATED = re.compile(r"\s*[-*+] \[(\d{4}-\d\d-\d\d)\]")
_BINDING = re.compile(r"\b(?:always|never|must|do not|don['’]t)\b|必[须須]|禁止|不要", re.IGNORECASE)


def plain_summary(conversation: Session) -> str:
    lines = []
    for turn in [turn for turn in conversation.main_turns if turn.prompt or turn.reply][-_MOST_TURNS:]:
        lines.append(f"- {one_line(turn.prompt, 200)}" + f"\n  {one_line(turn.reply, 500)}" * bool(turn.reply))
    commits = [f"{commit.hash[:10]} {commit.subject}" for turn in conversation.turns for commit in turn.commits]
    parts = [
        lines,
        [f"Files edited: {some(conversation.files, 30)}"] * bool(conversation.files),
        listed("Commits", commits, 20),
    ]
    parts += [
        listed("Open failures", conversation.open_failures, 5),
        listed("Still to do", list(conversation.tasks.values()), 10),
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def _spare(block: Block) -> Iterator[facts.Fact]:
    """The oldest dated facts, then undated ones from the top. What binds the agent stays, as does hidden text."""
    movable = [f for f in own_facts(block) if f.kind in ("bullet", "paragraph") and not f.text.rstrip().endswith(":")]
    size = len(block.value)
    for fact in sorted(movable, key=lambda fact: day[1] if (day := _DATED.match(fact.text)) else "undated"):
        if size > _ROOMY * block.limit and not _BINDING.search(fact.text) and HIDDEN not in fact.text:
            size -= len(fact.text) + 1
            yield fact


def _under_their_headings(block: Block, chosen: list[facts.Fact]) -> str:
    lines, heading = [], []
    for fact in facts.split(block.shown):
        if fact.kind == "heading" or (fact.kind == "paragraph" and fact.text.rstrip().endswith(":")):
            heading = ["", fact.text]
        elif fact in chosen:
            lines += [*heading, *[""] * (fact.kind != "bullet"), fact.text]
            heading = []
    return document.tidy("\n".join(lines))


@dataclass
class Sleep:
    store: Store
    dry_run: bool
    action: Literal["sleep", "fix"] = "sleep"
    merged: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    condensed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def _without(self, block: Block, gone: list[facts.Fact]) -> Block:
        """Returns the block as it is afterwards."""

        def make(now: Block) -> bytes:
            if now.data != block.data:
                raise Refused(f"{block.name} was changed just now, so it was left as it is.")
            return now.edited(facts.without(now.value, gone))

        if self.dry_run:
            return Block.of(block.scope, block.path, make(block), block.secrets)
        return self.store.writer.apply(block, Edit(self.action, make)).after

    def tidy_blocks(self, *, make_room: bool) -> list[Block]:
        blocks = self.store.blocks.scan()[0]
        doubles = list(doubled_facts(blocks))
        for at, block in enumerate(blocks):
            try:
                if gone := [fact for where, fact, _ in doubles if where is block and not block.read_only]:
                    blocks[at] = block = self._without(block, gone)
                    self.merged += [f"{block.name}: {one_line(facts.statement(fact.text), 200)}" for fact in gone]
                if make_room and len(block.value) >= _FULL * block.limit and not block.read_only:
                    blocks[at] = self._make_room(block)
            except Refused as refusal:
                self.warnings.append(str(refusal))
        return blocks

    def _make_room(self, block: Block) -> Block:
        spare = sorted(_spare(block), key=lambda fact: fact.start) if self.store.settings.journal.enabled else []
        if not spare or len(spare) == len(own_facts(block)):
            return block
        body, now = _under_their_headings(block, spare), datetime.now(UTC)
        if not self.dry_run and not any(self.store.paths.journal.glob(f"*-{short_hash(body)}.md")):
            # Into the journal first, so that a crash in between loses nothing.
            header = {"title": f"Facts moved out of {block.name}", "tags": [MOVED_TAG]}
            self.store.journal.keep(short_hash(body), now, header, body, everywhere=block.scope == "global")
        after = self._without(block, spare)
        self.moved += [f"{block.name}: {one_line(facts.statement(fact.text), 200)}" for fact in spare]
        return after

    def merge_notes(self) -> list[Note]:
        """Within one folder of ours. A rule that asks or denies is never removed."""
        store, notes = self.store, self.store.notes.scan()[0]
        for folder in (folder for folder in store.notes.folders if folder.is_ours):
            for note, kept in list(doubled_notes([note for note in notes if note.path.parent == folder.path])):
                try:
                    if note.guards or is_linked(note, notes):
                        continue
                    if not self.dry_run:
                        self._merge_note(folder.scope, note, kept)
                    notes.remove(note)
                    self.merged.append(f"note {note.id}, into {kept.id}")
                except Refused as refusal:
                    self.warnings.append(str(refusal))
        return notes

    def _merge_note(self, scope: Scope, note: Note, kept: Note) -> None:
        file, kept_file = (readable(self.store.blocks.read(scope, each.path)) for each in (note, kept))
        kept = parse_note(kept.path, kept_file.data or b"", self.store.secrets)  # an earlier merge may have added to it
        # Its name and description may be all that says what the text is about.
        said = [
            each
            for each in (note.title, note.description)
            if each != note.id and each not in f"{kept.title} {kept.text}"
        ]
        fields: dict[str, Value] = {"description": "; ".join(filter(None, [kept.description, *said]))} if said else {}
        fields |= (
            {"topics": list(dict.fromkeys(kept.topics + note.topics))} if set(note.topics) - set(kept.topics) else {}
        )
        if fields:
            edit = Edit(self.action, lambda now: document.parse(now.data or b"").edited(None, fields))
            self.store.writer.apply(kept_file, edit)
        self.store.writer.apply(file, Edit(self.action, lambda now: None if now.data == file.data else now.data))

    def _expiring(self) -> Iterator[Path]:
        """Any project's sessions that are in the last third of their time, or the next to be crowded out."""
        logs, size = self.store.logs, 0
        for changed, bytes_, path in logs.by_age():
            size += bytes_
            age = (time.time() - changed) / 86_400
            if age > _OLD_SHARE * logs.max_days or (size > _CROWDED_SHARE * logs.max_bytes and age > 1):
                yield path

    def condense_sessions(self) -> None:
        journal, summariser = self.store.journal, Summariser(self.store)
        for conversation in map(read_session, self._expiring() if self.store.settings.journal.enabled else ()):
            plain, mark = plain_summary(conversation), short_hash(f"{conversation.host} {conversation.id}")
            when = datetime.fromtimestamp(conversation.updated, UTC)
            if not plain or journal.has(dated_id(when, mark)):
                continue
            if not self.dry_run:
                header = {
                    "title": f"Session: {one_line(conversation.goal, 100) or conversation.id}",
                    "tags": [SESSION_TAG],
                    "project": conversation.project,
                    "project_id": conversation.project_id,
                    "branch": conversation.branch,
                    "agent": conversation.host,
                    "session_id": conversation.id,
                }
                journal.keep(mark, when, header, summariser.summary(plain) or plain, everywhere=True)
            self.condensed.append(f"{conversation.id}: {one_line(conversation.goal, 100)}")
        self.warnings += summariser.warnings
