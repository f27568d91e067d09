"""List the stored statements that a later one may have outdated, and those that contradict each other."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.changes.candidates import ended_entries
from agent_memory_blocks.changes.claims import read
from agent_memory_blocks.changes.pairs import disagreeing
from agent_memory_blocks.records.journal import Entry, read_entry
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.search.index.sentences import Links
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.duplicates import Statement, is_comparable
from agent_memory_blocks.upkeep.sleep import SESSION_TAG

# This many of the journal's newest files are read, and this many entries of the project are compared.
_MAX_FILES, _MAX_ENTRIES = 2_000, 500
# The texts share this many characters. Where they are many, only the start of each is compared.
_TOTAL_CHARS, _MIN_CHARS = 500_000, 300
_MAX_OUTDATED = 50
_JOURNAL = "journal "


class Conflict(NamedTuple):
    older: Statement
    newer: Statement
    older_text: str
    newer_text: str
    """A whole fact, or the sentence of a note or an entry that disagrees."""
    is_contradiction: bool
    """True if one forbids what the other asks for. False if the newer seems to tell of a change."""


def _newest_entries(store: Store) -> Iterator[Entry]:
    folder = store.paths.journal
    names: list[str] = []
    with contextlib.suppress(OSError):
        names = sorted(filter(is_markdown, os.listdir(folder)), reverse=True)
    for name in names[:_MAX_FILES]:
        with contextlib.suppress(Unreadable):
            if entry := read_entry(folder / name, store.secrets):
                yield entry


def _entry_statements(store: Store) -> list[Statement]:
    """The newest entries of this project that still hold. A session's summary only tells what happened."""
    owns = store.identity().owns
    own = (entry for entry in _newest_entries(store) if owns(entry.project, entry.project_id))
    entries = list(itertools.islice((entry for entry in own if SESSION_TAG not in entry.tags), _MAX_ENTRIES))
    ended = ended_entries([Links(entry.id, entry.supersedes, entry.retracts) for entry in entries])
    return [
        Statement(
            _JOURNAL + entry.id,
            str(store.paths.journal / f"{entry.id}.md"),
            entry.body,
            entry.title,
            time=entry.created.timestamp(),
        )
        for entry in reversed(entries)
        if entry.id not in ended and not entry.retracts and not validity.has_lapsed(entry.until)
    ]


def oldest_first(statements: Iterable[Statement]) -> list[Statement]:
    """Facts of one time keep their order, except that those from the first that tells of a change come last."""
    timed = []
    changed: set[tuple[str, float]] = set()
    for each in statements:
        if each.is_fact and any(claim.is_change for claim in read(each.text).claims):
            changed.add((each.place, each.time))
        timed.append((each.time, (each.place, each.time) in changed, each))
    return [each for *_, each in sorted(timed, key=lambda row: row[:2])]


def _start_of(text: str, max_chars: int) -> str:
    """The text up to the last end of a line or a sentence within the limit."""
    if len(text) <= max_chars:
        return text
    return text[: 1 + max(text.rfind(end, 0, max_chars) for end in ("\n", ". ", "。"))]


def conflicts(store: Store, statements: Sequence[Statement]) -> list[Conflict]:
    """The pairs among these statements and the newest journal entries. Contradictions first, and then the surest."""
    ordered = oldest_first([*statements, *(_entry_statements(store) if store.settings.journal.enabled else ())])
    max_chars = max(_MIN_CHARS, _TOTAL_CHARS // max(1, len(ordered)))
    pairs = disagreeing([_start_of(f"{each.title}\n{each.text}".strip(), max_chars) for each in ordered])
    listed = {each: position for position, each in enumerate(statements)}
    found = []
    for (first, second), pair in sorted(pairs.items(), key=lambda item: -item[1].strength):
        older, newer = ordered[first], ordered[second]
        sides = ((older, pair.earlier), (newer, pair.later))
        is_label = any(each.labels and sentence in each.title for each, sentence in sides)
        if is_comparable((older, newer)) and not is_label:
            old_text, new_text = (each.text if each.is_fact else sentence for each, sentence in sides)
            # An entry records its time, so it cannot be wrong: only outdated.
            is_contradiction = pair.is_opposite and not any(each.place.startswith(_JOURNAL) for each, _ in sides)
            if is_contradiction and listed[older] > listed[newer]:
                # Neither holds by being newer, and a file's time changes with any edit. So their order stays as given.
                older, newer, old_text, new_text = newer, older, new_text, old_text
            found.append(Conflict(older, newer, old_text, new_text, is_contradiction))
    outdated = [each for each in found if not each.is_contradiction]
    return [each for each in found if each.is_contradiction] + outdated[:_MAX_OUTDATED]
