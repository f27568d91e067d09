"""An in-memory copy of the index's numeric columns, as arrays by row id. An update reads only the new rows."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base.text import fold
from agent_memory_blocks.search.index.database import HAS_RARE_FIELDS
from agent_memory_blocks.search.index.items import ProjectRef

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
_T = TypeVar("_T", bound=np.generic)
_V = TypeVar("_V")
_BATCH_ROWS = 4096


def _extended(column: NDArray[_T], ids: NDArray[Any], values: Any) -> NDArray[_T]:
    """A longer copy of the column, with `values` at the new `ids` and zeros in any gaps."""
    grown = np.zeros(int(ids.max()) + 1, column.dtype)
    grown[: len(column)] = column
    grown[ids] = values
    return grown


def _read_int_columns(sql: sqlite3.Connection, names: str, from_clause: str, bound: int) -> list[Ints]:
    """Read columns of integers as arrays. `from_clause` ends in a comparison, which `bound` completes.

    SQLite joins each column into one string, which is several times quicker to pass to Python than rows are.
    """
    joined = ", ".join(f"group_concat({name})" for name in names.split())
    texts = sql.execute(f"SELECT {joined} FROM {from_clause} ?", (bound,)).fetchone()
    return [np.fromstring(text or "", np.int32, sep=",") for text in texts]


def _assign_codes(codes: dict[_V, int], values: Sequence[_V]) -> list[int]:
    """The small number that stands for each value. A new value is added to `codes` with the next free number."""
    for value in dict.fromkeys(values):
        codes.setdefault(value, len(codes))
    return [codes[value] for value in values]


class Columns:
    """What a search filters and ranks by, for every item, unit and chunk of the index.

    An array named `unit_*` is indexed by a unit's row id, one named `chunk_*` by a chunk's, and the others by an
    item's. Row 0 of each array, and every removed row, belongs to an item that is not `alive`.
    """

    def __init__(self, epoch: str = "") -> None:
        self.epoch = epoch
        """A random id that changes when the index is rebuilt. Empty until the index has been read."""
        self.version = 0
        """Goes up with every change."""
        self._removals = 0
        """The index's count of removed items at the last update."""
        self.files: dict[str, dict[str, int]] = defaultdict(dict)
        """The row id of each file's own item, by source and then by file."""
        self.parts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        """The row ids of the parts of a file, by source and file, and then by part."""
        self.alive: Mask = np.zeros(1, np.bool_)
        """The items that are still in the index."""
        self.fingerprint = np.zeros(1, np.int64)
        self.created = np.zeros(1, np.float64)
        # Each of these three arrays holds the codes that the mapping below it gives.
        self.kind = np.zeros(1, np.int8)
        self.kinds: dict[str, int] = {"": 0}
        self.source: Ints = np.zeros(1, np.int32)
        self.sources: dict[str, int] = {"": 0}
        self.project: Ints = np.zeros(1, np.int32)
        self.projects: dict[tuple[str, str], int] = {ProjectRef(): 0}
        # Properties that few items have are kept as lists of row ids, which may include removed rows.
        self.tagged: dict[str, list[int]] = defaultdict(list)
        self.by_topic: dict[tuple[str, str], list[int]] = defaultdict(list)
        """Keyed by source and topic, because each folder of notes has its own topics."""
        self.by_session: dict[str, list[int]] = defaultdict(list)
        self.unfinished: list[int] = []
        self.never_recalled: list[int] = []
        self.until: dict[int, float] = {}
        """For each item that has an end, the timestamp of its last moment."""
        self.supersedes: dict[int, list[str]] = {}
        """For each correction, the ids of the journal entries that it supersedes."""
        self.retracts: dict[int, list[str]] = {}
        """For each retraction marker, the ids of the journal entries that it retracts."""
        self.problems: dict[int, tuple[str, str]] = {}
        """For each file that could not be read, its name and the reason."""
        self.unit_item: Ints = np.zeros(1, np.int32)
        self.unit_passage: Ints = np.zeros(1, np.int32)
        """The passage that each unit is in. A passage is identified by the id of its first unit."""
        self.unit_length: Ints = np.zeros(1, np.int32)
        """How many terms each unit has."""
        self.chunk_item: Ints = np.zeros(1, np.int32)
        self.chunk_unit: Ints = np.zeros(1, np.int32)
        """The first unit that each chunk covers."""
        self.chunk_role = np.zeros(1, np.int8)
        self.chunk_size: Ints = np.zeros(1, np.int32)
        """How many characters each chunk has."""

    def mask_of(self, items: Sequence[int]) -> Mask:
        mask = np.zeros_like(self.alive)
        mask[items] = True
        return mask

    def of_kind(self, kind: str) -> Mask:
        return np.asarray(self.alive & (self.kind == self.kinds.get(kind, -1)))

    def searchable_in(self, sources: Collection[str]) -> Mask:
        """The items of these sources that can be hits. An item with no kind only records that its file was read."""
        is_wanted = np.array([source in sources for source in self.sources])
        return np.asarray(self.alive & is_wanted.take(self.source) & (self.kind != 0))

    def in_projects(self, projects: Collection[ProjectRef]) -> Mask:
        return np.asarray(np.array([project in projects for project in self.projects]).take(self.project))

    def with_tags(self, tags: Iterable[str]) -> Mask:
        """The items that have all of these tags."""
        mask = self.alive.copy()
        for tag in tags:
            mask &= self.mask_of(self.tagged.get(fold(tag), []))
        return mask

    def with_any_topic(self, topics: Iterable[tuple[str, str]]) -> Mask:
        """The items that have any of these topics. Each is a pair of a source's key and a topic's name."""
        return self.mask_of([item for source, topic in topics for item in self.by_topic.get((source, fold(topic)), ())])

    def mostly_in(self, chunks: Mask) -> Mask:
        """The items that have more than half of their text in these chunks."""
        in_chunks = np.bincount(self.chunk_item, self.chunk_size * chunks, len(self.alive))
        return 2 * in_chunks > np.bincount(self.chunk_item, self.chunk_size, len(self.alive))

    def lapsed(self, at: float) -> Mask:
        """The items whose end is before this timestamp."""
        return self.mask_of([item for item, end in self.until.items() if end < at])

    def begun(self, at: float) -> Mask:
        """The items that had been written by then. One that was written after its end tells of an earlier time."""
        told_afterwards = [item for item, end in self.until.items() if end < self.created[item]]
        return np.asarray((self.created <= at) | self.mask_of(told_afterwards))

    def update(self, sql: sqlite3.Connection) -> Columns:
        """Read the index's changes, and return `self`, or a new object if the index was rebuilt.

        Call it inside a transaction.
        """
        epoch, removals = sql.execute("SELECT epoch, removals FROM meta").fetchone()
        columns = self if epoch == self.epoch else Columns(epoch)
        if removals != columns._removals:
            columns._drop_removed(sql)
            columns._removals = removals
        if columns._add_items(sql):
            columns._add_units_and_chunks(sql)
        return columns

    def _drop_removed(self, sql: sqlite3.Connection) -> None:
        self.alive[:] = False
        self.alive[_read_int_columns(sql, "id", "items WHERE id <", len(self.alive))[0]] = True
        alive = self.alive.tolist()
        for items_by_name in (*self.files.values(), *self.parts.values()):
            for name in [name for name, item in items_by_name.items() if not alive[item]]:
                del items_by_name[name]
        self.until = {item: end for item, end in self.until.items() if alive[item]}
        self.supersedes = {item: entry_ids for item, entry_ids in self.supersedes.items() if alive[item]}
        self.retracts = {item: entry_ids for item, entry_ids in self.retracts.items() if alive[item]}
        self.problems = {item: problem for item, problem in self.problems.items() if alive[item]}
        self.version += 1

    def _add_items(self, sql: sqlite3.Connection) -> bool:
        """Read the items that were added since the last update. Returns whether there were any."""
        first_new_id = len(self.alive)
        cursor = sql.execute(
            "SELECT id, source, file, part, fingerprint, kind, created, project_path, project_id, tags FROM items"
            " WHERE id >= ? ORDER BY id",
            (first_new_id,),
        )
        while rows := cursor.fetchmany(_BATCH_ROWS):
            items, sources, files, parts, fingerprints, kinds, created, paths, project_ids, tags = zip(
                *rows, strict=True
            )
            ids = np.array(items)
            self.alive = _extended(self.alive, ids, True)
            self.fingerprint = _extended(self.fingerprint, ids, fingerprints)
            self.created = _extended(self.created, ids, created)
            self.kind = _extended(self.kind, ids, _assign_codes(self.kinds, kinds))
            self.source = _extended(self.source, ids, _assign_codes(self.sources, sources))
            projects = list(zip(paths, project_ids, strict=True))
            self.project = _extended(self.project, ids, _assign_codes(self.projects, projects))
            # Many items have the same tags, so each distinct list is parsed only once.
            parsed_tags = {tags_json: [fold(tag) for tag in json.loads(tags_json or "[]")] for tags_json in set(tags)}
            for item, source, file, part, tags_json in zip(items, sources, files, parts, tags, strict=True):
                if part:
                    self.parts[source, file][part] = item
                else:
                    self.files[source][file] = item
                for tag in parsed_tags[tags_json]:
                    self.tagged[tag].append(item)
            self.version += 1
        if len(self.alive) == first_new_id:
            return False
        self._add_rare_fields(sql, first_new_id)
        return True

    def _add_rare_fields(self, sql: sqlite3.Connection, first_new_id: int) -> None:
        """Read the fields that few items have. A query of their own lets SQLite skip most rows of a large index."""
        rows = sql.execute(
            "SELECT id, source, file, supersedes, retracts, problem, topics, session, is_unfinished, is_never_recalled,"
            f" until FROM items WHERE id >= ? AND {HAS_RARE_FIELDS}",
            (first_new_id,),
        )
        for (
            item,
            source,
            file,
            supersedes,
            retracts,
            problem,
            topics,
            session,
            is_unfinished,
            is_never_recalled,
            until,
        ) in rows:
            if until:
                self.until[item] = until
            if supersedes:
                self.supersedes[item] = json.loads(supersedes)
            if retracts:
                self.retracts[item] = json.loads(retracts)
            if problem:
                self.problems[item] = (file, problem)
            if topics:
                for topic in json.loads(topics):
                    self.by_topic[source, fold(topic)].append(item)
            if session:
                self.by_session[session].append(item)
            if is_unfinished:
                self.unfinished.append(item)
            if is_never_recalled:
                self.never_recalled.append(item)

    def _add_units_and_chunks(self, sql: sqlite3.Connection) -> None:
        ids, items, places, lengths = _read_int_columns(
            sql, "id item place length", "units WHERE id >=", len(self.unit_item)
        )
        if len(ids):
            self.unit_item = _extended(self.unit_item, ids, items)
            self.unit_passage = _extended(self.unit_passage, ids, ids - places)
            self.unit_length = _extended(self.unit_length, ids, lengths)
        ids, items, units, roles, sizes = _read_int_columns(
            sql, "id item unit role size", "chunks WHERE id >=", len(self.chunk_item)
        )
        if len(ids):
            self.chunk_item = _extended(self.chunk_item, ids, items)
            self.chunk_unit = _extended(self.chunk_unit, ids, units)
            self.chunk_role = _extended(self.chunk_role, ids, roles)
            self.chunk_size = _extended(self.chunk_size, ids, sizes)

    def find_entry(self, source: str, entry_id: str) -> int | None:
        """The row id of a journal entry, or None if the entry is not indexed."""
        files = self.files[source]
        return files.get(f"{entry_id}.md") or files.get(f"{entry_id}.MD") or files.get(entry_id)

    def source_of(self, item: int) -> str:
        return list(self.sources)[int(self.source[item])]

    def _reverse_links(self, links: dict[int, list[str]]) -> dict[int, int]:
        """`links` gives the entry ids that items refer to. Map each such entry to the newest item that refers to it."""
        newest_referrer: dict[int, int] = {}
        for item in sorted(links, key=lambda item: self.created[item]):
            targets = (self.find_entry(self.source_of(item), entry_id) for entry_id in links[item])
            newest_referrer |= {target: item for target in targets if target and target != item}
        return newest_referrer

    def retractions(self) -> dict[int, int]:
        """For each retracted item, the marker that retracts it."""
        return self._reverse_links(self.retracts)

    def successors(self, at: float | None = None) -> dict[int, int]:
        """For each superseded item, its latest correction that was not retracted, of those written by the time `at`."""
        retracted = self.retractions()
        links = {item: ids for item, ids in self.supersedes.items() if at is None or self.created[item] <= at}
        correction_of = self._reverse_links(links)
        # Where an item has several corrections, one that was not retracted is preferred.
        correction_of |= self._reverse_links({item: ids for item, ids in links.items() if item not in retracted})
        successors = {}
        for old in correction_of:
            # Follow the corrections of corrections until they end or go round in a circle.
            chain = {old: None}  # used as an ordered set
            item = old
            while (item := correction_of.get(item, old)) not in chain:
                chain[item] = None
            if valid_corrections := [item for item in list(chain)[1:] if item not in retracted]:
                successors[old] = valid_corrections[-1]
        return successors
