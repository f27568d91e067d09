"""Move one of the user's own facts, notes or entries into the team's memory."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments, Refused, Unreadable
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.text import count, fenced, join_first_few, one_line, quoted
from agent_memory_blocks.changes.replace import statement_key
from agent_memory_blocks.records import note_names
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.journal import Entry
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.records.markdown.identity import Node, Place, is_step, outline, placed
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.records.team import parts, personal
from agent_memory_blocks.records.team.notes import shared_note_file
from agent_memory_blocks.records.writer import Edit, OverLimit
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result

_Kind = Literal["fact", "note", "rule", "entry"]
_MAX_ENTRIES = 20
# The team's block for a fact of each default block. Any other block keeps its label.
_TEAM_LABELS = {"human": "project", "persona": "conventions", "preferences": "conventions"}


class Shared(Result):
    """What was moved into the team's memory. In a dry run, what would be."""

    kind: _Kind
    text: str
    """All that teammates get to read."""
    source: str
    """Where it was in the user's own memory."""
    id: str = ""
    """Its id in the team's memory. For a fact, the name of its block."""
    dry_run: bool = False
    how_shared: str = Field(default="", exclude=True)
    before_shared: str = Field(default="", exclude=True)

    def _to_take_back(self) -> str:
        commands = {"entry": f"forget --id {self.id} --scope team", "rule": f"rule remove {self.id} --scope team"}
        return f"{self.before_shared}`agent-memory {commands.get(self.kind, 'undo')}` takes it back."

    def summary(self) -> str:
        if self.dry_run:
            return f"This {self.kind} would move from {self.source} to the team:\n{fenced(self.text)}"
        moved = f"Shared this {self.kind} from {self.source} with the team, as {self.id}:"
        return "\n".join([moved, fenced(self.text), f"{self.how_shared.strip()} {self._to_take_back()}"])


class _Move(NamedTuple):
    preview: Shared
    run: Callable[[], tuple[str, list[str]]]
    """Makes the move, and returns the new id and warnings. The team's copy is saved first, so a crash loses nothing."""


class _Candidate(NamedTuple):
    name: str
    is_exact: bool
    plan: Callable[[], _Move]
    path: Path


def _shareable(store: Store, text: str) -> str:
    """The text as the team gets it. Raises Refused if it is not fit for that."""
    if HIDDEN in store.secrets.hide(text):
        raise Refused("Nothing was shared: it has a secret or private text. Save the rest with --scope team.")
    text = personal.without_own_paths(text, store.project)
    personal.refuse_personal(text, store.secrets)
    return text


def _scope_warnings(scope: str) -> list[str]:
    return ["It was global, so your other projects lose it."] if scope == "global" else []


def _move_fact(store: Store, block: Block, place: Place, node: Node) -> _Move:
    has_more_below = any(child.fact.start >= node.fact.end for child in node.children)
    if has_more_below or is_step(node.fact) or not all(above.is_label for above in place):
        raise Refused(
            "Nothing was shared: that is one of several steps, rows or lines that make sense only together."
            ' Add what the team should get with `agent-memory append <label> "<text>" --scope team`.'
        )
    text = _shareable(store, "\n".join([*(above.fact.text for above in place if above.is_label), node.fact.text]))
    target = store.blocks.find(_TEAM_LABELS.get(block.label, block.label), "team", create_in="team")

    def with_fact(current: Block) -> bytes | None:
        known = {(part.labels, statement_key(part.text)) for part in parts.split(current.value)}
        new = [part for part in parts.split(text) if (part.labels, statement_key(part.text)) not in known]
        return current.edited(parts.joined([*parts.split(current.value), *new])) if new else current.data

    def without_fact(current: Block) -> bytes:
        if current.value != block.value:
            raise Refused(f"The team has it now, but {block.name} was changed just now, and keeps it too.")
        return current.edited(facts.without(current.value, [node.fact]))

    addition, removal = Edit("share", with_fact), Edit("share", without_fact, by_hand=True)
    try:
        store.writer.plan(target, addition)
    except OverLimit:
        raise Refused(f"Nothing was shared: {target.name} is full. Shorten it, or make this a note.") from None
    store.writer.plan(block, removal)

    def run() -> tuple[str, list[str]]:
        added = store.writer.apply(target, addition)
        store.writer.apply(block, removal)
        return target.name, added.warnings

    return _Move(Shared(kind="fact", text=text, source=block.name, warnings=_scope_warnings(block.scope)), run)


def _move_note(store: Store, folder: Folder, note: Note) -> _Move:
    text = _shareable(store, shared_note_file(note).decode())
    name = personal.without_own_paths(note.title, store.project)
    path = store.blocks.require_team().notes / note_names.new_team_file(name)
    warnings = _scope_warnings(folder.scope) if folder.is_ours else ["It is another tool's file, which stays as it is."]
    if note.asks_or_denies and folder.is_ours:
        warnings = [
            "Your own copy of the rule stays, so that it holds on every branch and cannot be changed by others."
        ]

    target, addition = require_readable(store.blocks.read("team", path)), Edit("share", lambda _: text.encode())
    store.writer.plan(target, addition)
    for other in store.notes.scan()[0]:
        if other.is_team and (other.title, other.text, other.triggers) == (note.title, note.text, note.triggers):
            raise Refused(f"The team has that already, as {one_line(other.id)}.")

    def run() -> tuple[str, list[str]]:
        added = store.writer.apply(target, addition)
        if folder.is_ours and not note.asks_or_denies:
            own = require_readable(store.blocks.read(folder.scope, note.path))
            store.writer.apply(own, Edit("share", lambda _: None, by_hand=True))
        return path.stem, added.warnings

    source = f"the {folder.scope} note {note.id}"
    return _Move(Shared(kind="rule" if note.is_rule else "note", text=text, source=source, warnings=warnings), run)


def _move_entry(store: Store, entry: Entry) -> _Move:
    team = store.blocks.require_team()
    if entry.id in team.shared_entry_ids():
        raise Refused(f"The team has {entry.id} already.")
    successor, retraction = store.successor_and_retraction(entry.id)
    if successor or retraction or entry.retracts:
        raise Refused(
            f"Nothing was shared: {entry.id} no longer holds." + f" {successor} corrects it." * bool(successor)
        )
    tags = f"Tags: {', '.join(entry.tags)}" if entry.tags else ""
    text = _shareable(store, "\n".join(filter(None, [entry.title, entry.body, tags])))

    def run() -> tuple[str, list[str]]:
        journal = store.journal_for("team")
        new_id = journal.write(entry.title, entry.body, entry.tags, until=entry.until, created=entry.created)
        make_folder(store.paths.shared)
        team.shared_entry_mark(new_id, entry.id).touch(0o600)
        return new_id, journal.warnings

    return _Move(Shared(kind="entry", text=text, source=f"your journal ({entry.id})"), run)


def _facts(store: Store, wanted: str) -> Iterator[_Candidate]:
    for block in store.blocks.scan()[0]:
        top_level = set(facts.split(block.value)) - lapse.lapsed(block.value)
        for place, node in placed(outline(block.value)):
            if node.fact in top_level and not node.is_label and facts.mentions(node.fact.text, wanted):
                name = f"{block.name} {quoted(store.secrets.hide(facts.strip_prefix(node.fact.text)))}"
                is_exact = statement_key(node.fact.text) == statement_key(wanted)
                yield _Candidate(name, is_exact, partial(_move_fact, store, block, place, node), block.path)


def _notes(store: Store, wanted: str) -> Iterator[_Candidate]:
    notes = store.notes.with_team(None)
    for note in notes.scan()[0]:
        is_exact = note_names.is_called(note, one_line(wanted).removeprefix("notes/"))
        if is_exact or facts.mentions(f"{note.title}\n{note.text}", wanted):
            plan = partial(_move_note, store, notes.folder_of(note.path), note)
            yield _Candidate(f"note {note.id}", is_exact, plan, note.path)


def _entries(store: Store, wanted: str) -> Iterator[_Candidate]:
    journal = store.journal
    if journal.has(wanted):
        plan = partial(_move_entry, store, journal.read(wanted))
        yield _Candidate(f"entry {wanted}", True, plan, journal.path(wanted))
    elif store.settings.journal.enabled and store.paths.journal.is_dir():
        for hit in store.search(Query(wanted, limit=_MAX_ENTRIES, by_meaning=False, with_team=False)).hits:
            with contextlib.suppress(Unreadable):
                entry = journal.read(hit.id)
                if not hit.superseded_by and facts.mentions(f"{entry.title}\n{entry.body}", wanted):
                    is_exact = statement_key(entry.title) == statement_key(wanted)
                    plan = partial(_move_entry, store, entry)
                    yield _Candidate(f"entry {entry.id} {quoted(entry.title)}", is_exact, plan, journal.path(entry.id))


def share(
    store: Store,
    wanted: str,
    *,
    dry_run: bool = False,
    confirm: Callable[[Shared], None] | None = None,
    path: Path | None = None,
) -> Shared:
    """Share the one item with this id or these words, and in the file at `path` if that is given.

    `confirm` gets a preview, and may raise Refused.
    """
    team = store.blocks.require_team()
    if not wanted.strip() or len(wanted) > limits.QUERY_CHARS:
        raise BadArguments("Give the id of a note or an entry, or some words of what you want to share.")
    candidates = [*_facts(store, wanted), *_notes(store, wanted), *_entries(store, wanted)]
    candidates = [each for each in candidates if path in (None, each.path)]
    candidates = [each for each in candidates if each.is_exact] or candidates
    if not candidates:
        raise Refused(
            f"None of your own facts, notes or entries fits {quoted(store.secrets.hide(wanted))}."
            ' To add something new, run `agent-memory remember "<fact>" --scope team`.'
        )
    if len({each.name for each in candidates}) > 1:
        listed = join_first_few((each.name for each in candidates), 10, "\n")
        raise Refused(f"That fits {count(len(candidates), 'item')}. Give the id or the whole text of one:\n{listed}")
    preview, run = candidates[0].plan()
    preview.dry_run = True
    if dry_run:
        return preview
    if confirm:
        confirm(preview)
    new_id, warnings = run()
    wording = {"how_shared": team.how_shared, "before_shared": team.before_shared}
    return preview.model_copy(
        update={"id": new_id, "dry_run": False, "warnings": preview.warnings + warnings, **wording}
    )
