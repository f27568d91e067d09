"""Notes and rules: one item for each file, in every folder of notes."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.notes import Folder, Notes, is_note
from agent_memory_blocks.search.index.items import Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import FolderSource, source_key
from agent_memory_blocks.search.kinds.kind import FullText, Kind, StoreView
from agent_memory_blocks.search.query import Hit

NOTE = "note"


def _source(notes: Notes, folder: Folder) -> FolderSource:
    def read(path: Path, is_indexed: object) -> list[Item] | None:
        note = notes.read(folder, path)
        if note is None:
            return None
        units, chunks = passages.cut(note.title, note.text)
        # The viewer shows these as a note's tags, and filters by them.
        tags = [note.severity if note.severity != "normal" else "", note.type, *note.topics]
        item = Item(
            id=note.id,
            title=note.title,
            units=units,
            chunks=chunks,
            created=note.date.timestamp(),
            tags=list(filter(None, tags)),
            severity=note.severity,
            note_type=note.type,
            topics=note.topics,
        )
        return [item]

    return FolderSource(NOTE, folder.path, is_note, read)


class NoteKind(Kind):
    name = NOTE
    read_with = "memoryNote"

    def sources(self, store: StoreView) -> list[FolderSource]:
        notes = store.notes
        return [_source(notes, folder) for folder in notes.folders]

    def full_text(self, store: StoreView, hit: Hit) -> FullText:
        notes = store.notes
        folder = next((folder for folder in notes.folders if source_key(NOTE, folder.path) == hit.source), None)
        note = notes.read(folder, folder.path / hit.file) if folder else None
        if note is None:
            raise Refused(f"The note {hit.id} was deleted just now.")
        gone = [path for path in notes.paths_to_verify(note) if not os.path.lexists(store.project.top / path)]
        warning = f"Warning: {quoted(gone[0])} is gone, so check this before you rely on it." if gone else ""
        return FullText(note.text, note.body or note.text, warning)
