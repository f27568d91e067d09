"""The list of notes and rules."""

from __future__ import annotations

import contextlib
import functools
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import fold, one_line
from agent_memory_blocks.operations.rules import RuleInfo
from agent_memory_blocks.records.note import Action, Note, parse_note
from agent_memory_blocks.records.notes import Folder, Notes
from agent_memory_blocks.rules.loading import rule_notes
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import (
    Json,
    PageNumber,
    as_json,
    new_router,
    paging,
)
from agent_memory_blocks.servers.http.viewer.links import note_folders
from agent_memory_blocks.store import Store

router = new_router()
_MAX_CACHED = 10_000
_PREVIEW_CHARS = 240


class FoundNote(NamedTuple):
    notes: Notes
    folder: Folder
    note: Note


@functools.lru_cache(_MAX_CACHED)
def _parse(path: Path, data: bytes, secrets: Secrets, its_fingerprint: int | None) -> Note:
    """The list is polled. The fingerprint is in the cache's key because a note may have its file's date."""
    return parse_note(path, data, secrets)


def _all_notes(store: Store) -> list[FoundNote]:
    """The notes that the project sees, and the rules that it inherits."""
    own = store.all_notes
    found = []
    for folder, path in own.all_files():
        with contextlib.suppress(Unreadable):
            if (data := own.read_bytes(folder, path)) is not None:
                found.append(FoundNote(own, folder, _parse(path, data, own.secrets, fingerprint(path))))
    inherited = rule_notes(store) if store.project.outer_projects else []
    return found + [
        FoundNote(notes, notes.folder_of(note.path), note)
        for notes, note in inherited
        if notes.project != store.project
    ]


def note_row(store: Store, folders: dict[str, Folder], found: FoundNote) -> Json:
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


def _order(found: FoundNote) -> tuple[object, ...]:
    """Rules come first, the strictest at the top. Then the newest notes."""
    note = found.note
    strictness = get_args(Action).index(note.action) if note.is_meant_as_rule else -1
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
    rows = [note_row(store, folders, found) for found in sorted(matches, key=_order)[part]]
    return pager | {"items": rows, "warnings": store.unreadable_notes()}
