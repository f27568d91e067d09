"""List a team's facts, notes and entries, find one, and mute it for this user."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from agent_memory_blocks.base.errors import BadArguments, Refused, Unreadable
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.team_folder import TeamFolder, without_unique_suffix
from agent_memory_blocks.base.text import count, join_first_few, one_line, quoted
from agent_memory_blocks.changes.replace import statement_key
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.note import parse_note
from agent_memory_blocks.records.notes import is_note
from agent_memory_blocks.records.team import facts as team_facts
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result

_SHOWN_CHARS = 160


class TeamItem(Record):
    """A fact, a note, a rule, a journal entry or a relation of the team's."""

    kind: Literal["fact", "note", "rule", "entry", "relation"]
    id: str
    """The name of its file, without `.md`."""
    text: str
    """The fact, or the title."""
    path: Path
    added_by: str = ""
    """The day and the author, from git or the hub. Empty if it is not committed, or older than a shallow clone."""
    muted: bool
    body: str = Field(default="", exclude=True)
    mute_file: Path = Field(exclude=True)
    stops_calls: bool = Field(default=False, exclude=True)

    def __str__(self) -> str:
        return f"{self.kind} {one_line(self.id)} {quoted(self.text, _SHOWN_CHARS)}"


def _facts(store: Store, team: TeamFolder) -> Iterator[TeamItem]:
    for label in team.labels():
        for file, part in team_facts.read(team, team.facts / f"{label}.md", with_muted=True).facts:
            if part.text and part.kind != "frame":
                mute_file = team.mute_file(file.path.stem, part.text)
                text = store.secrets.hide(facts.strip_prefix(part.text))
                yield TeamItem(
                    kind="fact",
                    id=file.path.stem,
                    text=text,
                    path=file.path,
                    muted=mute_file.exists(),
                    mute_file=mute_file,
                )


def _files(team: TeamFolder, folder: Path) -> list[Path]:
    names = filter(is_note if folder == team.notes else is_markdown, team.kept_names(folder))
    return [folder / name for name in names]


def _notes_and_entries(store: Store, team: TeamFolder) -> Iterator[TeamItem]:
    def item(kind: Literal["note", "rule", "entry"], path: Path, title: str, body: str) -> TeamItem:
        muted, mute_file = team.is_muted(path.stem), team.mute_file(path.stem)
        return TeamItem(kind=kind, id=path.stem, text=title, path=path, muted=muted, body=body, mute_file=mute_file)

    for path in _files(team, team.notes):
        with contextlib.suppress(Unreadable):
            note = parse_note(path, team.read_bytes(path) or b"", store.secrets)
            found = item("rule" if note.is_rule else "note", path, note.title, note.text)
            yield found.model_copy(update={"stops_calls": note.asks_or_denies})
    entries = {}
    for path in _files(team, team.journal):
        with contextlib.suppress(Unreadable):
            if entry := read_entry(path, store.secrets, team):
                entries[path] = entry
    retracted = {entry_id for entry in entries.values() for entry_id in entry.retracts}
    for path, entry in entries.items():
        if not (entry.retracts or entry.id in retracted):
            yield item("entry", path, entry.title, entry.body)


def _relations(store: Store, team: TeamFolder) -> Iterator[TeamItem]:
    for path in _files(team, team.relations):
        with contextlib.suppress(Unreadable):
            text = store.secrets.hide(facts.strip_prefix(document.parse(team.read_bytes(path) or b"").body))
            muted, mute_file = team.is_muted(path.stem), team.mute_file(path.stem)
            yield TeamItem(kind="relation", id=path.stem, text=text, path=path, muted=muted, mute_file=mute_file)


def team_items(store: Store) -> list[TeamItem]:
    team = store.blocks.require_team()
    items = [*_facts(store, team), *_notes_and_entries(store, team), *_relations(store, team)]
    if replaced := store.replaced_team:
        items += (item for item in _notes_and_entries(store, replaced) if item.kind == "rule")
    return items


class TeamList(Result):
    """All of the team's memory on the checked-out branch."""

    items: list[TeamItem]

    def summary(self) -> str:
        lines = (f"{item} ({item.added_by or 'no author in git'}{', muted' * item.muted})" for item in self.items)
        return "\n".join(lines) or 'The team has no memory yet. Add some: agent-memory remember "<fact>" --scope team'


def with_authors(store: Store, items: list[TeamItem]) -> list[TeamItem]:
    team, replaced = store.blocks.require_team(), store.replaced_team
    usual, of_replaced = store.authors(team), store.authors(replaced or team)
    authors = (usual if team.contains(item.path) else of_replaced for item in items)
    return [
        item.model_copy(update={"added_by": each.of_file(item.path)}) for item, each in zip(items, authors, strict=True)
    ]


def list_team(store: Store, *, only_muted: bool = False) -> TeamList:
    return TeamList(items=with_authors(store, [item for item in team_items(store) if item.muted or not only_muted]))


def _find(items: list[TeamItem], wanted: str) -> list[TeamItem]:
    """The item with this id, or else the one that is or has this text, with its copies. Raises Refused if unclear."""
    if not wanted.strip():
        raise BadArguments("Give an item's id or some of its words. `agent-memory team list` shows them.")
    if by_id := [item for item in items if item.id == wanted]:
        return by_id
    found = (
        [item for item in items if item.kind in ("note", "rule") and without_unique_suffix(item.id) == wanted]
        or [item for item in items if statement_key(item.text) == statement_key(wanted)]
        or [item for item in items if facts.mentions(f"{item.text}\n{item.body}", wanted)]
    )
    if len({(item.kind, statement_key(item.text), item.body) for item in found}) > 1:
        listed = join_first_few(map(str, found), 10, "\n")
        raise Refused(f"That fits {count(len(found), 'item')}. Give the id of one:\n{listed}")
    return found


class Muted(Result):
    """The team's items that were muted for this user, or brought back."""

    items: list[TeamItem]

    def summary(self) -> str:
        listed = join_first_few(map(str, self.items), 5)
        if not self.items[0].muted:
            return f"Your agents get it again: {listed}."
        return f"Muted for you alone: {listed}. `agent-memory team unmute` brings it back."


def mute(store: Store, wanted: str) -> Muted:
    """A rule that stops calls takes its whole id, so that a hook can tell when an agent tries to mute it."""
    if not (found := _find(team_items(store), wanted)):
        raise Refused(f"Nothing of the team's fits {quoted(wanted)}. `agent-memory team list` shows it all.")
    if found[0].stops_calls and found[0].id != wanted:
        raise Refused(f"That is a rule that stops commands. To mute it, give its whole id: {one_line(found[0].id)}.")
    make_folder(store.paths.muted)
    for item in found:
        item.mute_file.touch(0o600)
        item.muted = True
    return Muted(items=found)


def unmute(store: Store, wanted: str) -> Muted:
    if not (found := _find([item for item in team_items(store) if item.muted], wanted)):
        raise Refused(f"Nothing that you muted fits {quoted(wanted)}. `agent-memory team list --muted` shows it.")
    for item in found:
        item.mute_file.unlink(missing_ok=True)
        item.muted = False
    return Muted(items=found)
