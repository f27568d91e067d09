"""Read the notes: one topic a file, in `notes/` inside a block folder."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.store import document
from agent_memory_blocks.store.block import Broken, Scope
from agent_memory_blocks.store.blocks import Blocks


class Note(NamedTuple):
    """With any secret hidden."""

    path: Path
    title: str
    text: str


def notes_folder(blocks: Blocks, scope: Scope) -> Path:
    return blocks.folder(scope) / "notes"


def read_note(blocks: Blocks, scope: Scope, path: Path) -> Note | None:
    """None when there is no such file. Raises Unreadable."""
    data = blocks.read_bytes(scope, path)
    if data is None:
        return None
    parsed = document.parse(data)
    title = one_line(parsed.header.text("name")) or path.stem
    text = document.tidy(f"{parsed.header.text('description')}\n\n{parsed.body}")
    return Note(path, blocks.secrets.hide(title), blocks.secrets.hide(text))


def read_notes(blocks: Blocks) -> tuple[list[Note], list[Broken]]:
    notes: list[Note] = []
    broken = []
    for scope in blocks.scopes:
        for path in sorted(path for path in notes_folder(blocks, scope).glob("*") if document.is_markdown(path.name)):
            try:
                notes += filter(None, [read_note(blocks, scope, path)])
            except Unreadable as error:
                broken.append(Broken(scope, path, str(error)))
    return notes, broken
