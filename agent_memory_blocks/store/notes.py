"""Read the notes: one topic a file, in `notes/` inside a block folder."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.decoding import check_name, read_bytes
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.store import document
from agent_memory_blocks.store.block import Scope
from agent_memory_blocks.store.blocks import Blocks


class Note(NamedTuple):
    """With any secret hidden."""

    path: Path
    title: str
    text: str


def read_notes(blocks: Blocks, scope: Scope) -> Iterator[Note]:
    for path in sorted((blocks.folder(scope) / "notes").glob("*")):
        with contextlib.suppress(Unreadable):
            if not document.is_markdown(path.name):
                continue
            check_name(path.name)
            if scope == "project":
                blocks.project.check_inside(path)
            parsed = document.parse(read_bytes(path) or b"")
            title = one_line(parsed.header.text("name")) or path.stem
            text = document.tidy(f"{parsed.header.text('description')}\n\n{parsed.body}")
            yield Note(path, blocks.secrets.hide(title), blocks.secrets.hide(text))
