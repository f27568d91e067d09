"""Find the stored facts that a newly written text may outdate."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.changes.block_facts import are_under_other_labels, block_facts
from agent_memory_blocks.changes.candidates import candidates
from agent_memory_blocks.changes.claims import Reading, read
from agent_memory_blocks.changes.compare import strongest
from agent_memory_blocks.changes.queries import conditions
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.store import Store

_MAX_NAMED = 3
# A sentence that seems to disagree is checked against its whole file. This many files are read at most.
_MAX_FILES = 8
# A fact is not named beside one that is stronger by this much.
_MAX_GAP = 0.35


class Stored(NamedTuple):
    kind: Literal["block", "note", "journal"]
    id: str
    """A block's name, such as `project/project`, or the id of a note or an entry."""
    scope: Scope
    text: str
    """The fact without its bullet and date, or the sentence that disagrees."""


class _Found(NamedTuple):
    strength: float
    stored: Stored


_Skip = Callable[[Stored], bool]


def _in_blocks(store: Store, text: str, skip: _Skip) -> Iterator[_Found]:
    """If the text has gone into a block, the labels that it is under there count as its title."""
    # Of equally strong facts, the last written is the one that held until now.
    listed = [
        (fact, Stored("block", block.name, block.scope, fact.text))
        for block in store.blocks.scan()[0]
        for fact in reversed(block_facts(block.current_value))
    ]
    plain = facts.strip_prefix(text).strip()
    own, own_place = next((each for each in listed if each[0].text == plain and skip(each[1])), (None, None))
    later = read(own.with_labels if own else text)
    for fact, stored in listed:
        if own and own_place and own_place.id == stored.id and are_under_other_labels(own.labels, fact.labels):
            continue
        found = strongest(read(fact.with_labels), later)
        if found and found.earlier not in " ".join(fact.labels) and not skip(stored):
            yield _Found(found.strength, stored)


def _whole_file(store: Store, source: FolderSource, name: str) -> Stored | None:
    """A note or an entry with its title and all its text. None if it is gone, is unreadable or has lapsed."""
    path = source.folder / name
    with contextlib.suppress(Unreadable, Refused, OSError):
        if source.kind == NOTE:
            folder = store.notes.folder_of(path)
            if (note := store.notes.read(folder, path)) and not note.has_lapsed:
                return Stored("note", note.id, folder.scope, f"{note.title}\n{note.text}")
        elif (entry := read_entry(path, store.secrets)) and not validity.has_lapsed(entry.until):
            return Stored("journal", entry.id, "project", f"{entry.title}\n{entry.body}")
    return None


def _in_files(store: Store, later: Reading, skip: _Skip) -> Iterator[_Found]:
    sources = {each.key: each for each in store.index_sources([NOTE, JOURNAL]) if isinstance(each, FolderSource)}
    sentences, ended = candidates(store, list(sources.values()), conditions(later))
    strengths: dict[tuple[str, str], float] = {}
    for source, name, text in sentences:
        is_ended = sources[source].kind == JOURNAL and name.rpartition(".")[0] in ended
        if not is_ended and (found := strongest(read(text), later)):
            strengths[source, name] = max(found.strength, strengths.get((source, name), 0))
    for source, name in sorted(strengths, key=lambda file: (strengths[file], file[1]), reverse=True)[:_MAX_FILES]:
        whole = _whole_file(store, sources[source], name)
        if whole and (found := strongest(read(whole.text), later)):
            stored = whole._replace(text=found.earlier)
            if not skip(stored):
                yield _Found(found.strength, stored)


def outdated_by(store: Store, text: str, *, skip: _Skip) -> list[Stored]:
    """At most three facts of the blocks, the notes and this project's journal that `text` may outdate, the best first.

    `text` is a fact, or a title with its body. `skip` tells what was just written. No model is used.
    """
    later = read(text)
    if not later.claims:
        return []
    found = sorted([*_in_blocks(store, text, skip), *_in_files(store, later, skip)], key=lambda each: -each.strength)
    return list(dict.fromkeys(each.stored for each in found if each.strength > found[0].strength - _MAX_GAP))[
        :_MAX_NAMED
    ]
