"""One note or rule: read, save and delete it."""

from __future__ import annotations

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.operations.drafts import Conflict
from agent_memory_blocks.operations.editing import DELETION
from agent_memory_blocks.operations.note_editing import NoteDraft, save_note
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.note import parse_note
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.records.topics import read_topics
from agent_memory_blocks.rules.loading import rule_sources
from agent_memory_blocks.servers.http.routing import JsonResponse, NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import (
    Json,
    UserAction,
    as_json,
    conflict_response,
    new_router,
)
from agent_memory_blocks.servers.http.viewer.links import item_at, note_folders
from agent_memory_blocks.servers.http.viewer.note_list import FoundNote, note_row
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.notes import RuleReplay

router = new_router()


class NoteName(Record):
    folder: str
    """A key of `note_folders`."""
    id: str


class Saving(NoteName):
    """The id is empty for a new note."""

    opened: NoteDraft | None
    edited: NoteDraft


def _find(store: Store, name: NoteName) -> FoundNote | None:
    """The id is looked up among the folder's files, and never joined to its path."""
    folder = note_folders(store).get(name.folder)
    for notes in rule_sources(store):
        if folder and folder in notes.folders:
            path = next((path for path in notes.files(folder) if path.stem == name.id), None)
            try:
                return FoundNote(notes, folder, note) if path and (note := notes.read(folder, path)) else None
            except Unreadable as error:
                raise Unreadable(f"{path} cannot be read: {error}.") from None
    return None


def require_note(store: Store, name: NoteName) -> FoundNote:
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
    return note_row(store, note_folders(store), found) | {
        "path": str(note.path),
        "draft": as_json(NoteDraft.of_note(note, store.secrets)),
        # The text of such a note is made up from both sides, and its header may have markers too.
        "isInMerge": note.is_team and any(warning.kind == "merge" for warning in note.warnings),
        "addedBy": store.authors(team).of_file(note.path) if team and note.is_team else "",
        "warnings": [str(warning) for warning in note.warnings if warning.kind != "rule"],
    }


@router.get("/notes/topics")
def topics(store: RequestedStore) -> list[str]:
    notes = store.all_notes
    return sorted({topic.name for folder in notes.folders for topic in read_topics(notes, folder)[0]})


@router.post("/notes/save", response_model=None)
def save(action: UserAction, saving: Saving) -> Json | JsonResponse:
    store = action.store
    folder = _writable_folder(store, saving.folder)
    found = _find(store, saving) if saving.id else None
    try:
        if saving.opened and not found:
            raise Conflict(f"The note {quoted(saving.opened.name, 70)}", None, saving.edited, saving.edited)
        change = save_note(store, folder, found.note.path if found else None, saving.opened, saving.edited)
    except Conflict as conflict:
        return conflict_response(conflict)
    note = parse_note(change.after.path, change.after.data or b"", store.secrets)
    text = f"Saved the {folder.scope} {'rule' if note.is_rule else 'note'} {quoted(note.title, 70)}."
    if note.is_in_force and (replay := RuleReplay.of(store, note)).checked:
        text += f" It matches {replay.matched:,} of the last {replay.checked:,} commands that agents ran here."
    return action.done(text, change.warnings, item=item_at(store, note.path))


@router.post("/notes/delete")
def delete(action: UserAction, name: NoteName) -> Json:
    store = action.store
    folder, note = _writable_folder(store, name.folder), require_note(store, name).note
    change = store.writer.apply(require_readable(store.blocks.read(folder.scope, note.path)), DELETION)
    return action.done(f"Deleted {quoted(note.title, 70)}.", change.warnings)
