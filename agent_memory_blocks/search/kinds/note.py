"""Notes and rules: one item for each file, in every folder of notes."""

from __future__ import annotations

import contextlib
from pathlib import Path

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import NOTES_FOLDER, short_hash
from agent_memory_blocks.base.team_folder import TeamFolder, is_link
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Folder, Notes, is_note
from agent_memory_blocks.records.past import Span, note_spans, time_of_text
from agent_memory_blocks.relations.neighbours import neighbours
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import FolderSource, ListSource, source_key
from agent_memory_blocks.search.kinds.kind import FullText, Kind, Past, StoreView
from agent_memory_blocks.search.query import Hit

NOTE = "note"


def note_item(note: Note) -> Item:
    units, chunks = passages.cut(note.title, note.text)
    # The viewer shows these as a note's tags, and filters by them.
    tags = [note.severity if note.severity != "normal" else "", note.type, *note.topics]
    return Item(
        id=note.id,
        title=note.title,
        units=units,
        chunks=chunks,
        created=note.date.timestamp(),
        until=validity.end_timestamp(note.until),
        tags=list(filter(None, tags)),
        severity=note.severity,
        note_type=note.type,
        topics=note.topics,
    )


def _past_item(span: Span[Note]) -> Item:
    return note_item(span.what)._replace(created=span.start, until=span.end)


def _source(store: StoreView, notes: Notes, folder: Folder) -> FolderSource:
    def read(path: Path, is_indexed: object) -> list[Item] | None:
        if (note := notes.read(folder, path)) is None:
            return None
        if not folder.is_ours or folder.scope == "team":
            return [note_item(note)]
        log = store.blocks.recorder.log(folder.scope, path)
        return [note_item(note)._replace(created=time_of_text(log, note, notes.secrets))]

    return FolderSource(NOTE, folder.path, is_note, read)


def _note_of(notes: Notes, hit: Hit) -> tuple[Folder, Note]:
    folder = next((folder for folder in notes.folders if source_key(NOTE, folder.path) == hit.source), None)
    note = notes.read(folder, folder.path / hit.file) if folder else None
    if folder is None or note is None:
        raise Refused(f"The note {hit.id} was deleted just now.")
    return folder, note


class NoteKind(Kind):
    name = NOTE
    read_with = "memoryNote"

    def sources(self, store: StoreView) -> list[FolderSource]:
        notes = store.notes
        return [
            _source(store, notes, folder)
            for folder in notes.folders
            if folder.scope != "team" or not is_link(folder.path)
        ]

    def team_file(self, team: TeamFolder, hit: Hit) -> Path:
        return team.notes / hit.file

    def past(self, store: StoreView) -> Past:
        """A note that has no history holds from its date on."""
        past_sources = []
        recorded = []
        for folder in (folder for folder in store.notes.folders if folder.is_ours):
            entries = {}
            for path, log in store.blocks.histories(folder.scope, NOTES_FOLDER).items():
                recorded.append((source_key(NOTE, folder.path), path.name))
                for span in note_spans(path, log.versions(), store.secrets):
                    entries[short_hash(repr((path.name, span.what.title, span.what.text, span.start, span.end)))] = span
            past_sources.append(ListSource(NOTE, folder.path / "past", entries, _past_item))
        return Past([*self.sources(store), *past_sources], recorded)

    def full_text(self, store: StoreView, hit: Hit) -> FullText:
        folder, note = _note_of(store.notes, hit)
        paths = store.notes.paths_to_verify(note)
        return FullText(note.text, note.body or note.text, paths, folder.scope != "global")

    def neighbours(self, store: StoreView, hit: Hit) -> str:
        with contextlib.suppress(Refused):
            return str(neighbours(store.blocks, store.notes, _note_of(store.notes, hit)[1]))
        return ""
