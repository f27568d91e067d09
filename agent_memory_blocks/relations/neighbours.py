"""What is next to a note: the notes that it links to or that link to it, and the relations of its name."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Iterator
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.markdown.links import wiki_links
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Notes
from agent_memory_blocks.relations.graph import Graph, open_graph
from agent_memory_blocks.relations.relation import Relation, moment, name_key

# How long a call may spend on indexing. The next call goes on from there.
_INDEXING_SECONDS = 0.1
_MAX_CANDIDATES = 20
_SHOWN_ID_CHARS = 80


class Neighbours(NamedTuple):
    notes: tuple[str, ...] = ()
    """Their ids."""
    relations: tuple[Relation, ...] = ()

    def __str__(self) -> str:
        """One line for a model, or nothing."""
        notes = ", ".join(quoted(note, _SHOWN_ID_CHARS) for note in self.notes)
        relations = "; ".join(map(str, self.relations))
        parts = [notes and f"Linked notes: {notes}.", relations and f"Relations: {relations}."]
        return " ".join(filter(None, parts))


def _linked_notes(graph: Graph, notes: Notes, note: Note, keys: list[str]) -> Iterator[str]:
    """Each note is read again, because the index of a large folder may be a little behind."""
    targets = wiki_links(note.text)[:_MAX_CANDIDATES]
    incoming = (line for line in graph.links_of(keys) if line.path != note.path)
    candidates = itertools.chain(
        ((line, True) for line in map(graph.note_called, targets) if line),
        ((line, False) for line in itertools.islice(incoming, _MAX_CANDIDATES)),
    )
    seen = {note.id}
    for line, is_target in candidates:
        with contextlib.suppress(Unreadable, StopIteration):
            other = None if line.path.stem in seen else notes.read(notes.folder_of(line.path), line.path)
            if other and not other.has_lapsed and (is_target or set(map(name_key, wiki_links(other.text))) & {*keys}):
                seen.add(other.id)
                yield other.id


def neighbours(blocks: Blocks, notes: Notes, note: Note, *, max_notes: int = 5, max_relations: int = 3) -> Neighbours:
    """The neighbours that exist and hold now. It never fails, and gives none of what it cannot index in a moment."""
    keys = list(dict.fromkeys(map(name_key, (note.title, note.id))))
    deadline = time.monotonic() + _INDEXING_SECONDS
    with contextlib.suppress(Refused), open_graph(blocks, notes, moment(time.time()), deadline) as graph:
        return Neighbours(
            tuple(itertools.islice(_linked_notes(graph, notes, note, keys), max_notes)),
            tuple(dict.fromkeys(line.held for line in itertools.islice(graph.relations_of(keys), max_relations))),
        )
    return Neighbours()
