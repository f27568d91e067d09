"""The page for notes and rules."""

from __future__ import annotations

import contextlib
import functools
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import COMMIT_TO_SHARE
from agent_memory_blocks.base.text import fold, one_line, quoted
from agent_memory_blocks.operations.editing import DELETION, Conflict
from agent_memory_blocks.operations.note_editing import NoteDraft, save_note
from agent_memory_blocks.operations.rules import RuleInfo, allow_rule_once, try_command
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.note import Action as RuleAction
from agent_memory_blocks.records.note import Note, parse_note
from agent_memory_blocks.records.notes import Folder, Notes
from agent_memory_blocks.records.topics import read_topics
from agent_memory_blocks.rules.loading import rule_notes, rule_sources
from agent_memory_blocks.servers.http.routing import JsonResponse, NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import (
    Action,
    Json,
    PageNumber,
    as_json,
    conflict_response,
    new_router,
    paging,
)
from agent_memory_blocks.servers.http.viewer.links import item_at, note_folders
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.notes import RuleReplay

router = new_router()
_MAX_CACHED = 20_000
_PREVIEW_CHARS = 240


class NoteName(Record):
    folder: str
    """A key of `note_folders`."""
    id: str


class Saving(NoteName):
    """The id is empty for a new note."""

    opened: NoteDraft | None
    edited: NoteDraft


class Command(Record):
    command: str
    is_powershell: bool = False


class _Found(NamedTuple):
    notes: Notes
    folder: Folder
    note: Note


@functools.lru_cache(_MAX_CACHED)
def _cache_slot(path: Path, secrets: Secrets) -> dict[int | None, Note | None]:
    """A place for one file's note, under the file's fingerprint."""
    return {}


def _read(notes: Notes, folder: Folder, path: Path) -> Note | None:
    """A file is parsed only when it has changed, because the list is asked for every few seconds."""
    slot, current = _cache_slot(path, notes.secrets), fingerprint(path)
    if current in slot:
        return slot.get(current)
    note = notes.read(folder, path)
    slot.clear()
    slot[current] = note
    return note


def _all_notes(store: Store) -> list[_Found]:
    """The notes that the project sees, and the rules that it inherits."""
    own = store.all_notes
    found = []
    for folder, path in own.all_files():
        with contextlib.suppress(Unreadable):
            if note := _read(own, folder, path):
                found.append(_Found(own, folder, note))
    inherited = rule_notes(store) if store.project.outer_projects else []
    return found + [
        _Found(notes, notes.folder_of(note.path), note) for notes, note in inherited if notes.project != store.project
    ]


def _row(store: Store, folders: dict[str, Folder], found: _Found) -> Json:
    notes, folder, note = found
    folder_name = next(name for name, each in folders.items() if each == folder)
    return {
        "kind": "note",
        "id": note.id,
        "folder": folder_name,
        "scope": folder.scope,
        "isEditable": folder_name == folder.scope,
        "name": note.title,
        "preview": one_line(note.description or note.body, _PREVIEW_CHARS),
        "topics": note.topics,
        "date": dates.iso(note.date),
        "until": note.until,
        "hasLapsed": note.has_lapsed,
        "rule": as_json(RuleInfo.of(store, notes, note)) if note.is_meant_as_rule else None,
    }


def _order(found: _Found) -> tuple[object, ...]:
    """Rules come first, the strictest at the top. Then the newest notes."""
    note = found.note
    strictness = get_args(RuleAction).index(note.action) if note.is_meant_as_rule else -1
    return note.has_lapsed, -strictness, -note.date.timestamp(), note.path


def _mentions(note: Note, words: list[str]) -> bool:
    triggers = (value for values in note.triggers for value in values)
    text = fold("\n".join([note.id, note.title, note.text, *note.topics, *triggers]))
    return all(word in text for word in words)


@router.get("/notes")
def list_notes(
    store: RequestedStore,
    text: str = "",
    only: Literal["", "rules", "notes"] = "",
    scope: str = "",
    page: PageNumber = 1,
) -> Json:
    words = fold(text).split()
    matches = [
        found
        for found in _all_notes(store)
        if only in ("", "rules" if found.note.is_meant_as_rule else "notes")
        and scope in ("", found.folder.scope)
        and (not words or _mentions(found.note, words))
    ]
    part, pager = paging(len(matches), page)
    folders = note_folders(store)
    rows = [_row(store, folders, found) for found in sorted(matches, key=_order)[part]]
    return pager | {"items": rows, "warnings": store.unreadable_notes()}


def _find(store: Store, name: NoteName) -> _Found | None:
    """The id is looked up among the folder's files, and never joined to its path."""
    folder = note_folders(store).get(name.folder)
    for notes in rule_sources(store):
        if folder and folder in notes.folders:
            path = next((path for path in notes.files(folder) if path.stem == name.id), None)
            try:
                return _Found(notes, folder, note) if path and (note := notes.read(folder, path)) else None
            except Unreadable as error:
                raise Unreadable(f"{path} cannot be read: {error}.") from None
    return None


def require_note(store: Store, name: NoteName) -> _Found:
    if found := _find(store, name):
        return found
    raise NotFound(f"There is no note {quoted(name.id, 70)} here. It may have been deleted, or shared with the team.")


def _writable_folder(store: Store, name: str) -> Folder:
    if name == "team":
        store.blocks.require_team()
    folder = note_folders(store).get(name)
    if folder is None or folder.scope != name:
        raise Refused("That folder of notes is switched off in the settings, or is only read here.")
    return folder


@router.get("/note")
def read_note(store: RequestedStore, folder: str, id: str) -> Json:
    found = require_note(store, NoteName(folder=folder, id=id))
    note, team = found.note, store.team
    return _row(store, note_folders(store), found) | {
        "path": str(note.path),
        "draft": as_json(NoteDraft.of_note(note, store.secrets)),
        "addedBy": store.authors(team).of_file(note.path) if team and note.is_team else "",
        "warnings": [str(warning) for warning in note.warnings if warning.kind != "rule"],
    }


@router.get("/notes/topics")
def topics(store: RequestedStore) -> list[str]:
    notes = store.all_notes
    return sorted({topic.name for folder in notes.folders for topic in read_topics(notes, folder)[0]})


@router.post("/notes/save", response_model=None)
def save(action: Action, saving: Saving) -> Json | JsonResponse:
    store = action.store
    folder = _writable_folder(store, saving.folder)
    found = _find(store, saving) if saving.id else None
    try:
        if saving.opened and not found:
            raise Conflict(f"The note {quoted(saving.opened.name, 70)}", None, saving.edited)
        change = save_note(store, folder, found.note.path if found else None, saving.opened, saving.edited)
    except Conflict as conflict:
        return conflict_response(conflict)
    note = parse_note(change.after.path, change.after.data or b"", store.secrets)
    text = f"Saved the {folder.scope} {'rule' if note.is_rule else 'note'} {quoted(note.title, 70)}."
    if note.is_in_force and (replay := RuleReplay.of(store, note)).checked:
        text += f" It matches {replay.matched:,} of the last {replay.checked:,} commands that agents ran here."
    text += COMMIT_TO_SHARE * (folder.scope == "team")
    return action.done(text, change.warnings, item=item_at(store, note.path))


@router.post("/notes/delete")
def delete(action: Action, name: NoteName) -> Json:
    store = action.store
    folder, note = _writable_folder(store, name.folder), require_note(store, name).note
    change = store.writer.apply(require_readable(store.blocks.read(folder.scope, note.path)), DELETION)
    return action.done(f"Deleted {quoted(note.title, 70)}." + COMMIT_TO_SHARE * note.is_team, change.warnings)


@router.post("/rules/test")
def test_command(store: RequestedStore, given: Command) -> Json:
    result = try_command(store, given.command, str(store.project.top), is_powershell=given.is_powershell)
    rules = [as_json(rule) | {"item": item_at(store, rule.path)} for rule in result.rules]
    return {"verdict": result.verdict, "rules": rules, "warnings": result.warnings}


@router.post("/rules/allow-once")
def allow_once(action: Action, name: NoteName) -> Json:
    found = require_note(action.store, name)
    return action.done(allow_rule_once(action.store, found.note.id, found.folder.scope).message)
