"""Load shortlisted items into the arrays that local search ranks."""

from __future__ import annotations

import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from agent_memory_blocks.embed.backend import Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.relations.relation import FOREVER, Relation
from agent_memory_blocks.relations.timeline import Period, Statement, periods
from agent_memory_blocks.search import semantic
from agent_memory_blocks.search.bm25 import KeywordScorer
from agent_memory_blocks.search.filters import matching_items
from agent_memory_blocks.search.index.columns import Columns, Ints, Mask
from agent_memory_blocks.search.index.items import LINE, PASSAGE
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.relation import RELATION
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.servers.hub.database import Sql, array_literal
from agent_memory_blocks.servers.hub.shortlist import Statistics

_SOURCE = "hub"


class Candidates:
    """As in any `Columns`, item 0 and unit 0 stand for none."""

    def __init__(self, sql: Sql, ids: Collection[int]) -> None:
        self._sql = sql
        query = "SELECT id, space_id, kind, created, until, stems, places, key, details FROM items WHERE id = ANY (%s)"
        rows = sorted(sql.execute(query, (array_literal(ids),), binary=True).fetchall())
        self.ids = np.array([0, *(row.id for row in rows)])
        self.unit_stems: list[list[str]] = [[], *(line.split() for row in rows for line in row.stems.split("\n"))]
        self.columns = columns = Columns()
        columns.alive = self.ids > 0
        columns.created = np.array([0, *(row.created for row in rows)], np.float64)
        columns.kind = np.array([0, *(columns.kinds.setdefault(row.kind, len(columns.kinds)) for row in rows)], np.int8)
        columns.sources[_SOURCE], columns.source = 1, columns.alive.astype(np.int32)
        columns.until = {item: row.until for item, row in enumerate(rows, 1) if row.until}
        unit_counts = [1, *(len(row.places) for row in rows)]
        self.first_units = np.cumsum([0, *unit_counts], dtype=np.int32)
        places = np.array([0, *(place for row in rows for place in row.places)], np.int32)
        columns.unit_item = np.repeat(np.arange(len(self.ids), dtype=np.int32), unit_counts)
        columns.unit_passage = np.arange(len(places), dtype=np.int32) - places
        columns.unit_length = np.array(list(map(len, self.unit_stems)), np.int32)
        self._link_entries({item: row for item, row in enumerate(rows, 1) if row.kind == JOURNAL})
        self._end_relations({item: row for item, row in enumerate(rows, 1) if row.kind == RELATION})
        has_begun = ~columns.of_kind(RELATION) | (columns.created <= time.time())
        self.holding: Mask = matching_items(columns, Query(), [_SOURCE]) & has_begun

    def _link_entries(self, rows: dict[int, Any]) -> None:
        """An entry corrects only those of its own space."""
        for item, row in rows.items():
            self.columns.files[_SOURCE][f"{row.space_id}/{row.details['id']}.md"] = item
            for name, links in (("supersedes", self.columns.supersedes), ("retracts", self.columns.retracts)):
                if row.details[name]:
                    links[item] = [f"{row.space_id}/{entry_id}" for entry_id in row.details[name]]

    def _end_relations(self, rows: dict[int, Any]) -> None:
        groups = defaultdict(list)
        for item, row in rows.items():
            relation = Relation(*row.details["relation"])
            period = Period(relation.start, relation.end, relation.since, relation.until)
            groups[row.space_id, row.key].append(Statement(item, "team", relation.key[2], relation.replaces, period))
        for statements in groups.values():
            for item, period in periods(sorted(statements, key=lambda each: each.period.first)).items():
                self.columns.created[item] = min(max(period.first / 1000, 0), FOREVER)
                if period.last != FOREVER:
                    self.columns.until[item] = max(period.last / 1000, 1)

    def similarities(self, vector: str, scale: Scale, counts: Statistics) -> semantic.Similarities:
        """Compare every chunk of these items with the query."""
        (packed,) = self._sql.execute(
            "SELECT string_agg(int8send(id) || int8send(item_id) || int4send(coalesce(passage_unit, -1))"
            " || int4send(coalesce(line_unit, -1)) || int4send(size)"
            " || float8send(coalesce(-(embedding <#> %s::halfvec), 'NaN')), '') FROM chunks WHERE item_id = ANY (%s)",
            (vector, array_literal(self.ids.tolist())),
            binary=True,
        ).fetchall()[0]  # one value is several times quicker to pass to Python than rows are
        fields = {"id": ">i8", "item": ">i8", "passage": ">i4", "line": ">i4", "size": ">i4", "cosine": ">f8"}
        rows = np.frombuffer(packed or b"", list(fields.items()))
        passages, lines = rows[rows["passage"] >= 0], rows[rows["line"] >= 0]
        chunks, columns = np.concatenate([passages, lines]), self.columns
        columns.chunk_item = self.ids.searchsorted(chunks["item"]).astype(np.int32)
        columns.chunk_unit = self.first_units[columns.chunk_item] + np.concatenate([passages["passage"], lines["line"]])
        columns.chunk_role = np.repeat(np.array([PASSAGE, LINE], np.int8), [len(passages), len(lines)])
        columns.chunk_size = chunks["size"].astype(np.int32)
        usable = ~np.isnan(chunks["cosine"])
        return semantic.Similarities(
            np.flatnonzero(usable).astype(np.int32),
            scale.to_default_scale(chunks["cosine"][usable].astype(np.float32)),
            semantic.floors_by_item(columns, [counts.chunks_by_kind.get(kind, 0) for kind in columns.kinds]),
            _StoredVectors(self._sql, chunks["id"], columns.mostly_in(usable)),
            scale,
        )


class _StoredVectors:
    def __init__(self, sql: Sql, chunk_ids: Any, is_embedded: Mask) -> None:
        self._sql = sql
        self._chunk_ids = chunk_ids
        self.is_embedded = is_embedded

    def vectors(self, chunks: Ints) -> Vectors:
        ids = self._chunk_ids[chunks].tolist()
        query = "SELECT id, halfvec_send(embedding) FROM chunks WHERE id = ANY (%s)"
        found = dict(self._sql.execute(query, (array_literal(ids),), binary=True).fetchall())
        # Four bytes of header come before the values.
        return np.array([np.frombuffer(found[chunk], ">f2", offset=4) for chunk in ids], np.float32)


class CandidateScorer(KeywordScorer):
    """Scores the candidates as if they were among all the items of the searched spaces."""

    def __init__(self, candidates: Candidates, stems: Collection[str], counts: Statistics) -> None:
        super().__init__(candidates.columns, counts.totals)
        self._counts = counts
        self._units: dict[str, list[int]] = {stem: [] for stem in stems}
        for unit, its_stems in enumerate(candidates.unit_stems):
            for stem in its_stems:
                if stem in self._units:
                    self._units[stem].append(unit)

    def _occurrences(self, sql: sqlite3.Connection, stem: str) -> Ints:
        return np.array(self._units[stem], np.int32)

    def _texts_with(self, stem: str, items: Ints, passages: Ints) -> tuple[int, int]:
        return self._counts.texts_with.get(stem, (0, 0))
