"""The index's numbers in memory, as arrays by row id, kept in step by reading only what is new."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base.text import fold
from agent_memory_blocks.search.index.items import ProjectRef

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
_T = TypeVar("_T", bound=np.generic)
_V = TypeVar("_V")
_BATCH = 4096


def _extended(column: NDArray[_T], ids: NDArray[Any], values: Any) -> NDArray[_T]:
    grown = np.zeros(int(ids.max()) + 1, column.dtype)
    grown[: len(column)] = column
    grown[ids] = values
    return grown


def _columns(sql: sqlite3.Connection, columns: str, rows: str, bound: int) -> list[Ints]:
    """Each column comes as one text, which is several times quicker to hand over than rows are."""
    joined = ", ".join(f"group_concat({column})" for column in columns.split())
    texts = sql.execute(f"SELECT {joined} FROM {rows} ?", (bound,)).fetchone()
    return [np.fromstring(text or "", np.int32, sep=",") for text in texts]


def _codes(known: dict[_V, int], values: Iterable[_V]) -> list[int]:
    """A small number for each value. A value that is new gets the next one."""
    return [known.setdefault(value, len(known)) for value in values]


class Columns:
    """Row 0 of each array, and every removed row, belongs to an item that is not `alive`."""

    def __init__(self, epoch: str = "") -> None:
        self.epoch = epoch
        """Changes when the index is built anew. Empty until the index has been read."""
        self.version = 0
        """Goes up with every change."""
        self._removals = 0
        self.files: dict[str, dict[str, int]] = defaultdict(dict)
        """Row ids, by source and then by file."""
        self.parts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        """The row ids of the parts of a file, by source and file, and then by part."""
        self.alive: Mask = np.zeros(1, np.bool_)
        self.fingerprint = np.zeros(1, np.int64)
        self.created = np.zeros(1, np.float64)
        # Each of these three arrays holds the codes that the mapping below it gives.
        self.kind = np.zeros(1, np.int8)
        self.kinds: dict[str, int] = {"": 0}
        self.source: Ints = np.zeros(1, np.int32)
        self.sources: dict[str, int] = {"": 0}
        self.project: Ints = np.zeros(1, np.int32)
        self.projects: dict[tuple[str, str], int] = {ProjectRef(): 0}
        # What few items have is kept as lists of row ids, which may include removed rows.
        self.tagged: dict[str, list[int]] = defaultdict(list)
        self.by_topic: dict[tuple[str, str], list[int]] = defaultdict(list)
        """By source and topic, because each folder of notes has its own topics."""
        self.by_session: dict[str, list[int]] = defaultdict(list)
        self.unfinished: list[int] = []
        self.about_memory: list[int] = []
        self.supersedes: dict[int, list[str]] = {}
        self.retracts: dict[int, list[str]] = {}
        self.problems: dict[int, tuple[str, str]] = {}
        """For each file that could not be read, its name and the reason."""
        self.unit_item: Ints = np.zeros(1, np.int32)
        self.unit_passage: Ints = np.zeros(1, np.int32)
        """A passage goes by the id of its first unit."""
        self.unit_length: Ints = np.zeros(1, np.int32)
        self.chunk_item: Ints = np.zeros(1, np.int32)
        self.chunk_unit: Ints = np.zeros(1, np.int32)
        self.chunk_role = np.zeros(1, np.int8)
        self.chunk_size: Ints = np.zeros(1, np.int32)

    def mask_of(self, items: Sequence[int]) -> Mask:
        mask = np.zeros_like(self.alive)
        mask[items] = True
        return mask

    def of_kind(self, kind: str) -> Mask:
        return np.asarray(self.alive & (self.kind == self.kinds.get(kind, -1)))

    def searchable_in(self, sources: Collection[str]) -> Mask:
        """The items of these sources that can be hits."""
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
        """Each topic is given with its source."""
        return self.mask_of([item for source, topic in topics for item in self.by_topic.get((source, fold(topic)), ())])

    def updated(self, sql: sqlite3.Connection) -> Columns:
        """This table brought up to date, or a new one if the index was rebuilt. Call it inside a transaction."""
        epoch, removals = sql.execute("SELECT epoch, removals FROM meta").fetchone()
        table = self if epoch == self.epoch else Columns(epoch)
        if removals != table._removals:
            table._drop_removed(sql)
            table._removals = removals
        if table._add_items(sql):
            table._add_units_and_chunks(sql)
        return table

    def _drop_removed(self, sql: sqlite3.Connection) -> None:
        self.alive[:] = False
        self.alive[_columns(sql, "id", "items WHERE id <", len(self.alive))[0]] = True
        alive = self.alive.tolist()
        for group in (*self.files.values(), *self.parts.values()):
            for name in [name for name, item in group.items() if not alive[item]]:
                del group[name]
        self.supersedes = {item: keys for item, keys in self.supersedes.items() if alive[item]}
        self.retracts = {item: keys for item, keys in self.retracts.items() if alive[item]}
        self.problems = {item: problem for item, problem in self.problems.items() if alive[item]}
        self.version += 1

    def _add_items(self, sql: sqlite3.Connection) -> bool:
        known = len(self.alive)
        cursor = sql.execute(
            "SELECT id, source, file, part, fingerprint, kind, created, project_path, project_id, tags FROM items"
            " WHERE id >= ? ORDER BY id",
            (known,),
        )
        while rows := cursor.fetchmany(_BATCH):
            items, sources, files, parts, fingerprints, kinds, created, paths, project_ids, tags = zip(
                *rows, strict=True
            )
            ids = np.array(items)
            self.alive = _extended(self.alive, ids, True)
            self.fingerprint = _extended(self.fingerprint, ids, fingerprints)
            self.created = _extended(self.created, ids, created)
            self.kind = _extended(self.kind, ids, _codes(self.kinds, kinds))
            self.source = _extended(self.source, ids, _codes(self.sources, sources))
            self.project = _extended(self.project, ids, _codes(self.projects, zip(paths, project_ids, strict=True)))
            folded = {listed: [fold(tag) for tag in json.loads(listed or "[]")] for listed in set(tags)}
            for item, source, file, part, listed in zip(items, sources, files, parts, tags, strict=True):
                if part:
                    self.parts[source, file][part] = item
                else:
                    self.files[source][file] = item
                for tag in folded[listed]:
                    self.tagged[tag].append(item)
            self.version += 1
        if len(self.alive) == known:
            return False
        self._add_rare_fields(sql, known)
        return True

    def _add_rare_fields(self, sql: sqlite3.Connection, first: int) -> None:
        """Read apart from the other columns, because most rows of a large index have none of them."""
        rows = sql.execute(
            "SELECT id, source, file, supersedes, retracts, problem, topics, session, is_unfinished, is_about_memory"
            " FROM items WHERE id >= ? AND (is_unfinished OR is_about_memory"
            " OR supersedes != '' OR retracts != '' OR problem != '' OR topics != '' OR session != '')",
            (first,),
        )
        for item, source, file, supersedes, retracts, problem, topics, session, is_unfinished, is_about_memory in rows:
            if supersedes:
                self.supersedes[item] = json.loads(supersedes)
            if retracts:
                self.retracts[item] = json.loads(retracts)
            if problem:
                self.problems[item] = (file, problem)
            for topic in json.loads(topics) if topics else ():
                self.by_topic[source, fold(topic)].append(item)
            if session:
                self.by_session[session].append(item)
            if is_unfinished:
                self.unfinished.append(item)
            if is_about_memory:
                self.about_memory.append(item)

    def _add_units_and_chunks(self, sql: sqlite3.Connection) -> None:
        ids, items, places, lengths = _columns(sql, "id item place length", "units WHERE id >=", len(self.unit_item))
        if len(ids):
            self.unit_item = _extended(self.unit_item, ids, items)
            self.unit_passage = _extended(self.unit_passage, ids, ids - places)
            self.unit_length = _extended(self.unit_length, ids, lengths)
        ids, items, units, roles, sizes = _columns(
            sql, "id item unit role size", "chunks WHERE id >=", len(self.chunk_item)
        )
        if len(ids):
            self.chunk_item = _extended(self.chunk_item, ids, items)
            self.chunk_unit = _extended(self.chunk_unit, ids, units)
            self.chunk_role = _extended(self.chunk_role, ids, roles)
            self.chunk_size = _extended(self.chunk_size, ids, sizes)

    def find(self, source: str, entry_id: str) -> int | None:
        """The row of a journal entry."""
        files = self.files[source]
        return files.get(f"{entry_id}.md") or files.get(f"{entry_id}.MD") or files.get(entry_id)

    def source_of(self, item: int) -> str:
        return list(self.sources)[int(self.source[item])]

    def _named_by(self, links: dict[int, list[str]]) -> dict[int, int]:
        """For each item that others name, the newest of those."""
        found: dict[int, int] = {}
        for item in sorted(links, key=lambda item: self.created[item]):
            named = (self.find(self.source_of(item), entry_id) for entry_id in links[item])
            found |= {old: item for old in named if old and old != item}
        return found

    def retractions(self) -> dict[int, int]:
        """For each retracted item, its marker."""
        return self._named_by(self.retracts)

    def successors(self) -> dict[int, int]:
        """For each superseded item, its latest correction that was not retracted."""
        retracted = self.retractions()
        following = self._named_by(self.supersedes)
        following |= self._named_by({item: old for item, old in self.supersedes.items() if item not in retracted})
        found = {}
        for old in following:
            chain, item = {old: None}, old
            while (item := following.get(item, old)) not in chain:
                chain[item] = None
            if standing := [item for item in list(chain)[1:] if item not in retracted]:
                found[old] = standing[-1]
        return found
