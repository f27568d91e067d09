"""The index's numbers in memory, as arrays by row id, kept in step by reading only what is new."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base.text import fold
from agent_memory_blocks.search.index.records import ENTRY, FACT, LOG, NOTE, TURN

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
_T = TypeVar("_T", bound=np.generic)
KINDS = (ENTRY, FACT, NOTE, LOG, TURN)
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


class Columns:
    """Row 0 of each array, and every removed row, belongs to an item that is not `alive`."""

    def __init__(self, epoch: str = "") -> None:
        self.epoch = epoch
        self.version = 0
        """Goes up with every change."""
        self._removals = 0
        self.groups: dict[str, dict[str, int]] = defaultdict(dict)
        """The ids, by a key's group with its slash, and then by its name."""
        self.kind = np.zeros(1, np.int8)
        """For each item, the place in KINDS of what its key starts with."""
        self.alive: Mask = np.zeros(1, np.bool_)
        self.fingerprint = np.zeros(1, np.int64)
        self.created = np.zeros(1, np.float64)
        self.project: Ints = np.zeros(1, np.int32)
        self.projects: dict[str, int] = {}
        self.tagged: dict[str, list[int]] = defaultdict(list)
        self.supersedes: dict[int, list[str]] = {}
        self.retracts: dict[int, list[str]] = {}
        self.problems: dict[int, tuple[str, str]] = {}
        self.unit_item: Ints = np.zeros(1, np.int32)
        self.unit_passage: Ints = np.zeros(1, np.int32)
        """A passage goes by the id of its first unit."""
        self.unit_length: Ints = np.zeros(1, np.int32)
        self.chunk_item: Ints = np.zeros(1, np.int32)
        self.chunk_unit: Ints = np.zeros(1, np.int32)
        self.chunk_role = np.zeros(1, np.int8)
        self.chunk_size: Ints = np.zeros(1, np.int32)

    @property
    def ids(self) -> dict[str, int]:
        """Of journal entries, by file name."""
        return self.groups[ENTRY]

    def of_kind(self, kind: str) -> Mask:
        return np.asarray(self.alive & (self.kind == KINDS.index(kind)))

    def with_tags(self, tags: Iterable[str]) -> Mask:
        """The items that have all of them."""
        mask = self.alive.copy()
        for tag in tags:
            has_tag = np.zeros_like(mask)
            has_tag[self.tagged.get(fold(tag), [])] = True
            mask &= has_tag
        return mask

    def updated(self, sql: sqlite3.Connection) -> Columns:
        """This table brought up to date, or a new one if the index was rebuilt. Call it inside a transaction."""
        epoch, removals = sql.execute("SELECT epoch, removals FROM meta").fetchone()
        table = self if epoch == self.epoch else Columns(epoch)
        if removals != table._removals:
            table._drop_removed(sql)
            table._removals = removals
        if table._add_items(sql):
            table._add_parts(sql)
        return table

    def _drop_removed(self, sql: sqlite3.Connection) -> None:
        self.alive[:] = False
        self.alive[_columns(sql, "id", "items WHERE id <", len(self.alive))[0]] = True
        alive = self.alive.tolist()
        for group in self.groups.values():
            for name in [name for name, item in group.items() if not alive[item]]:
                del group[name]
        self.supersedes = {item: keys for item, keys in self.supersedes.items() if alive[item]}
        self.retracts = {item: keys for item, keys in self.retracts.items() if alive[item]}
        self.problems = {item: problem for item, problem in self.problems.items() if alive[item]}
        self.version += 1

    def _add_items(self, sql: sqlite3.Connection) -> bool:
        known = len(self.alive)
        cursor = sql.execute(
            "SELECT id, key, stamp, created, project, tags, supersedes, retracts, problem FROM items"
            " WHERE id >= ? ORDER BY id",
            (known,),
        )
        while rows := cursor.fetchmany(_BATCH):
            items, keys, fingerprints, created, projects, tags, *_ = zip(*rows, strict=True)
            ids = np.array(items)
            self.kind = _extended(self.kind, ids, [KINDS.index(key[0]) if "/" in key else 0 for key in keys])
            self.alive = _extended(self.alive, ids, True)
            self.fingerprint = _extended(self.fingerprint, ids, fingerprints)
            self.created = _extended(self.created, ids, created)
            groups = [self.projects.setdefault(project, len(self.projects)) for project in projects]
            self.project = _extended(self.project, ids, groups)
            folded = {listed: [fold(tag) for tag in json.loads(listed or "[]")] for listed in set(tags)}
            for item, key, _, _, _, listed, replaced, retracted, problem in rows:
                cut = key.rfind("/") + 1
                self.groups[key[:cut]][key[cut:]] = item
                for tag in folded[listed]:
                    self.tagged[tag].append(item)
                if replaced:
                    self.supersedes[item] = json.loads(replaced)
                if retracted:
                    self.retracts[item] = json.loads(retracted)
                if problem:
                    self.problems[item] = (key, problem)
            self.version += 1
        return len(self.alive) > known

    def _add_parts(self, sql: sqlite3.Connection) -> None:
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

    def find(self, entry_id: str) -> int | None:
        return self.ids.get(f"{entry_id}.md") or self.ids.get(f"{entry_id}.MD") or self.ids.get(entry_id)

    def _named_by(self, links: dict[int, list[str]]) -> dict[int, int]:
        """For each item that others name, the newest of those."""
        found: dict[int, int] = {}
        for item in sorted(links, key=lambda item: self.created[item]):
            found |= {old: item for old in map(self.find, links[item]) if old and old != item}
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
