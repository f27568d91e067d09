"""A team's block as files: `facts/<label>/` has one for each fact, and `facts/<label>.md` may have a header and more.

The tools edit a block as one text. It is put together for them, and only the files whose facts differ are saved.
"""

from __future__ import annotations

import difflib
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.dates import dated_id
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.team_folder import TeamFolder, unique_suffix
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.records.markdown.conflict_markers import has_markers
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.team import files, parts
from agent_memory_blocks.records.team.parts import Part

CONFLICT = "two people changed it, and git left its conflict markers"
TO_SETTLE = "Keep the text that holds, delete the rest and the markers, and `git add` the file"
# Among several new facts, one that is this much like an old one is taken for its new wording, and keeps its file.
_MIN_LIKENESS = 0.6
_MAX_COMPARED = 50


class FactFile(NamedTuple):
    path: Path
    data: bytes
    parts: list[Part]


class StoredFact(NamedTuple):
    file: FactFile
    part: Part


@dataclass
class Reading:
    """What has been read of a block's files."""

    header: bytes | None = None
    """The content of `facts/<label>.md`."""
    facts: list[StoredFact] = field(default_factory=list)
    """Oldest first, without those that the user has muted."""
    broken: dict[Path, str] = field(default_factory=dict)
    """The reason for each file that is left out."""
    unread_count: int = 0

    @property
    def distinct(self) -> list[StoredFact]:
        """A fact that two people have remembered counts once."""
        first: dict[object, StoredFact] = {}
        for position, fact in enumerate(self.facts):
            first.setdefault(_statement(fact.part) or position, fact)
        return list(first.values())

    def as_one_file(self) -> bytes | None:
        """The block as the file that it would be in any other scope. None if there is nothing."""
        if self.header is None and not self.facts:
            return None
        return document.parse(self.header or b"").edited(parts.joined([fact.part for fact in self.distinct]))


def _statement(part: Part) -> tuple[object, str] | None:
    """What a dated bullet says, and where. Other parts may be meant twice."""
    return (part.labels, facts.strip_prefix(part.text)) if facts.day_of(part.text) else None


def read_file(team: TeamFolder, path: Path) -> FactFile | None:
    """Raises Unreadable. With conflict markers neither side can be trusted, so such a file counts as unreadable."""
    if (data := team.read_bytes(path)) is None:
        return None
    parsed = document.parse(data)
    if has_markers(document.tidy(parsed.header.source + parsed.source), is_team=True):
        raise Unreadable(f"{CONFLICT}. {TO_SETTLE}")
    return FactFile(path, data, parts.split(parsed.body))


def read(team: TeamFolder, block: Path, *, max_bytes: float = float("inf"), with_muted: bool = False) -> Reading:
    """Read the block whose header is in the file `block`. With `max_bytes`, only that much of its newest files."""
    reading = Reading()
    folder = block.with_suffix("")
    names = list(filter(document.is_markdown, team.kept_names(folder)))
    found = []
    for position, name in enumerate([None, *reversed(names)]):
        if max_bytes <= 0:
            reading.unread_count = len(names) + 1 - position
            break
        path = folder / name if name else block
        try:
            file = read_file(team, path)
        except Unreadable as error:
            reading.broken[path], file = str(error), None
        max_bytes -= max(len(file.data) if file else 0, len(name or ""))
        if file and not name:
            reading.header = file.data
            found.append(file)
        elif file:
            found.insert(0 if reading.header is None else 1, file)
    reading.facts = [
        StoredFact(file, part)
        for file in found
        for part in file.parts
        if with_muted or not team.is_muted(file.path.stem, part.text)
    ]
    return reading


def _rewordings(old: Sequence[Part], new: Sequence[Part], gone: set[Part], added: set[Part]) -> dict[Part, Part]:
    """For each added part that took the place of another, that other one."""
    found = {}
    for _, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        earlier = [part for part in old[old_start:old_end] if part in gone][:_MAX_COMPARED]
        later = [part for part in new[new_start:new_end] if part in added][:_MAX_COMPARED]
        if len(earlier) == len(later) == 1:
            found[later[0]] = earlier[0]
            continue
        for part in later:
            texts = [facts.strip_prefix(each.text) for each in earlier]
            if close := difflib.get_close_matches(facts.strip_prefix(part.text), texts, 1, _MIN_LIKENESS):
                found[part] = earlier.pop(texts.index(close[0]))
    return found


def _moved(old: Sequence[Part], new: Sequence[Part]) -> Counter[Part]:
    """The parts that need new files to be in their new order: all from the first that has changed its place."""
    in_both = {part for part, number in Counter(old).items() if number == 1}
    in_both &= {part for part, number in Counter(new).items() if number == 1}
    pairs = zip(*([part for part in side if part in in_both] for side in (old, new)), strict=True)
    return Counter(part for part, _ in itertools.dropwhile(lambda pair: pair[0] == pair[1], pairs))


def _new_paths(folder: Path) -> Iterator[Path]:
    """Names that sort in the order in which they are given out."""
    now = datetime.now(UTC)
    while True:
        yield folder / f"{dated_id(now, unique_suffix())}.md"
        now += timedelta(milliseconds=1)


class _Plan:
    """The parts that each file is to have after an edit."""

    def __init__(self, reading: Reading, folder: Path) -> None:
        self.contents: dict[Path, list[Part]] = {}
        """Only for the files that change."""
        self._new_paths = _new_paths(folder)
        self._stored: dict[object, list[StoredFact]] = {}
        for fact in reading.facts:
            self._stored.setdefault(_statement(fact.part) or fact.part, []).append(fact)
        self._added_to: dict[Part, Path] = {}

    def _copies(self, part: Part) -> list[StoredFact]:
        if copies := self._stored.get(_statement(part) or part):
            return copies
        raise Refused("Nothing was saved: the text of two of the team's files runs together. Edit them by hand.")

    def _parts_of(self, file: FactFile) -> list[Part]:
        return self.contents.setdefault(file.path, list(file.parts))

    def replace(self, old: Part, new: Part | None) -> None:
        copies = self._copies(old)
        (file, part), *others = copies if _statement(old) else copies[-1:]
        listed = self._parts_of(file)
        if new:
            listed[listed.index(part)] = new
            self._added_to[new] = file.path
        else:
            listed.remove(part)
        for other in others:
            self._parts_of(other.file).remove(other.part)
        copies.pop()

    def is_added(self, part: Part | None) -> bool:
        return part in self._added_to

    def add(self, part: Part) -> None:
        """Add a part in a file of its own, which puts it at the end of its section."""
        self._added_to[part] = path = next(self._new_paths)
        self.contents[path] = [part]

    def insert(self, part: Part, neighbour: Part, *, below: bool) -> None:
        """Add a part next to another one, in that one's file."""
        path = self._added_to.get(neighbour) or self._copies(neighbour)[-1].file.path
        listed = self.contents[path] if path in self.contents else self._parts_of(self._copies(neighbour)[-1].file)
        listed.insert(len(listed) - listed[::-1].index(neighbour) - (not below), part)
        self._added_to[part] = path


def _planned(reading: Reading, folder: Path, before: str, after: str) -> dict[Path, list[Part]]:
    """A new bullet gets a file of its own. Steps, rows and prose keep their place, in a neighbour's file."""
    old = parts.split(before) if after else [fact.part for fact in reading.distinct]
    with_parents = parts.split_with_parents(after)
    new = [part for part, _ in with_parents]
    gone, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    rewordings = _rewordings(old, new, set(gone), set(added))
    moved = _moved(old, new)
    gone, added = gone + moved, added + moved
    plan, new_positions = _Plan(reading, folder), {}
    for position, (part, parent) in enumerate(with_parents):
        if not added[part]:
            continue
        added[part] -= 1
        if (earlier := rewordings.pop(part, None)) and gone[earlier]:
            gone[earlier] -= 1
            plan.replace(earlier, part)
        else:
            new_positions[position] = parent
    for part in gone.elements():
        plan.replace(part, None)
    for position, parent in new_positions.items():
        part, previous = new[position], new[position - 1] if position else None
        kept_below = next((new[each] for each in range(position, len(new)) if each not in new_positions), None)
        continues = previous and previous.labels == part.labels and previous.is_in_series and part.is_in_series
        if previous and (continues or plan.is_added(parent)):
            plan.insert(part, previous, below=True)
        elif kept_below and kept_below.labels == part.labels and (part.kind != "bullet" or part.is_in_series):
            plan.insert(part, kept_below, below=False)
        else:
            plan.add(part)
    return plan.contents


def _refuse_muted(team: TeamFolder, block: Path, reading: Reading, contents: Mapping[Path, list[Part]]) -> None:
    """The user does not see a muted fact, so they might add it again."""
    muted = {_statement(fact.part) for fact in read(team, block, with_muted=True).facts}
    muted -= {None, *(_statement(fact.part) for fact in reading.facts)}
    if any(_statement(part) in muted for listed in contents.values() for part in listed):
        raise Refused("The team has that already, and it is muted here. `agent-memory team unmute` brings it back.")


def _save_all(team: TeamFolder, changes: Iterable[tuple[Path, bytes | None, bytes | None]]) -> None:
    """Removals come last, so that a crash loses no text."""
    changes = sorted((change for change in changes if change[1] != change[2]), key=lambda change: change[2] is None)
    if changes and not files.save_all(team, changes):
        raise Refused("The block was changed just now, so the edit is not complete. Read it, and try again.")


def save(team: TeamFolder, block: Path, before: bytes | None, after: bytes | None, fields: Mapping[str, Value]) -> bool:
    """Save an edit of a block's text, and new header `fields`. Returns False if the block is no longer as `before`."""
    reading = read(team, block)
    if reading.as_one_file() != before:
        return False
    old_body, new_body = (document.parse(data or b"").body for data in (before, after))
    contents = _planned(reading, block.with_suffix(""), old_body, new_body)
    if team.has_mutes:
        _refuse_muted(team, block, reading, contents)
    old_data: dict[Path, bytes | None] = {fact.file.path: fact.file.data for fact in reading.facts}
    old_data[block] = reading.header
    new_data: dict[Path, bytes | None] = {}
    for path, listed in contents.items():
        keeps_header = path == block and document.parse(reading.header or b"").opening
        is_kept = listed or keeps_header
        new_data[path] = document.parse(old_data.get(path) or b"").edited(parts.joined(listed)) if is_kept else None
    header = new_data.get(block, reading.header)
    if after is None and not document.parse(header or b"").body:
        new_data[block] = None
    elif fields:
        if block in reading.broken:
            raise Refused(f"Nothing was saved: {block} cannot be read: {reading.broken[block]}.")
        new_data[block] = document.parse(header or b"").edited(None, fields)
    _save_all(team, ((path, old_data.get(path), data) for path, data in new_data.items()))
    return True
