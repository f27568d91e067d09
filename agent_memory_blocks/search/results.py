"""Turn a query and its vector into a page of hits, from the index as it is."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import semantic
from agent_memory_blocks.search.bm25 import Keywords, Matches
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.index.columns import KINDS, Columns, Ints, Mask
from agent_memory_blocks.search.index.records import ENTRY, FACT, LOG, NOTE, TURN
from agent_memory_blocks.search.index.vectors import Matrix
from agent_memory_blocks.search.query import BlockFact, Evidence, Hit, Kind, Page, Query, Why, is_label
from agent_memory_blocks.search.ranking import Ranking, first
from agent_memory_blocks.search.snippets import Excerpts

_KINDS: dict[str, Kind] = {ENTRY: "journal", FACT: "block", NOTE: "note", TURN: "session"}
_EPOCH = datetime.fromtimestamp(0, UTC)


def searchable(table: Columns, query: Query) -> Mask:
    """The journal entries that pass every filter but the project's."""
    mask = table.of_kind(ENTRY) & _filtered(table, query) & query.journal
    mask[[*table.problems, *table.retracts, *table.retractions()]] = False
    return mask


def _filtered(table: Columns, query: Query) -> Mask:
    mask = table.with_tags(query.tags)
    if query.since:
        mask &= table.created >= query.since.timestamp()
    if query.until:
        mask &= table.created <= query.until.timestamp()
    return mask


def local(table: Columns, query: Query) -> Mask:
    owns = query.in_project
    if owns is None or not table.projects:
        return table.alive
    return np.array([owns(*project.rpartition("\n")[::2]) for project in table.projects])[table.project]


def beside_the_journal(table: Columns, query: Query, facts: Iterable[int]) -> Mask:
    """The facts, the notes and this project's turns that the query covers."""
    mask = np.zeros_like(table.alive)
    for source in query.sources:
        if source.prefix.startswith(LOG):
            turns = table.of_kind(TURN) & local(table, query)
            for tags in query.skip:
                turns &= ~table.with_tags(tags)
            mask |= turns
        else:
            mask[list(table.groups[source.prefix].values())] = True
    mask[list(facts)] = True
    mask[list(table.problems)] = False
    return mask & _filtered(table, query)


def id_in(key: str) -> str:
    """An entry's, a note's or a turn's."""
    name = key.rpartition("/")[2]
    return name.partition(" ")[2] if "/" in key and key.startswith(TURN) else name[:-3]


def entry_id(sql: sqlite3.Connection, item: int | None) -> str | None:
    row = item and sql.execute("SELECT key FROM items WHERE id = ?", (item,)).fetchone()
    return id_in(row[0]) if row else None


def _words_in(units: slice, ranking: Ranking) -> dict[str, bool]:
    """Each of the query's words, and whether these units have it."""
    spans = ((term.word, term.units.searchsorted([units.start, units.stop])) for term in ranking.words.terms)
    return {word: bool(first < after) for word, (first, after) in spans}


@dataclass
class Answer:
    """Used inside one transaction."""

    sql: sqlite3.Connection
    keywords: Keywords
    query: Query
    period: Period | None
    others: dict[int, BlockFact]
    vectors: tuple[Matrix, Scale, Vectors] | None
    reranker: CrossEncoder | None

    def page(self) -> tuple[Page, list[str]]:
        """Also the key of each hit; an empty one for an item that has just gone."""
        table, query = self.keywords.table, self.query
        page = Page(by_meaning=self.vectors is not None)
        entries, here = searchable(table, query), local(table, query)
        page.knows_project = bool((here & table.of_kind(ENTRY)).any())
        among = entries & here
        if query.sources or self.others:
            among |= beside_the_journal(table, query, self.others)
        successors, ranking = table.successors(), None
        if query.text:
            words = self.keywords.match(self.sql, query.text, self.period.words if self.period else "")
            ranking = self._rank(words, among)
            self._refine(ranking, page)
            ranking.prefer_corrections(successors)
            among = ranking.relevant
        page.total = int(np.count_nonzero(among))
        if not page.total and not query.for_prompt and (foreign := entries & ~here).any():
            page.elsewhere = int(np.count_nonzero(self._rank(ranking.words, foreign).relevant if ranking else foreign))
        if query.with_counts:
            days, numbers = np.unique(
                table.created[among].astype("datetime64[s]").astype("datetime64[D]"), return_counts=True
            )
            page.days = dict(zip(map(str, days), numbers.tolist(), strict=True))
            page.tags = {
                tag: n for tag, items in table.tagged.items() if is_label(tag) and (n := int(among[items].sum()))
            }
        score = ranking.score if ranking else np.zeros(len(among), np.float32)
        files = []
        for item in first(table, score, among, query.offset + query.limit)[query.offset :].tolist():
            row = self.sql.execute("SELECT key, title, project, tags FROM items WHERE id = ?", (item,)).fetchone()
            files.append(row[0] if row else "")
            if row:
                page.hits.append(self._hit(item, row, ranking, successors.get(item)))
        return page, files

    def _rank(self, words: Matches, among: Mask) -> Ranking:
        table = self.keywords.table
        favoured = None
        if self.query.favoured:
            favoured = among & np.any([table.with_tags([tag]) for tag in self.query.favoured], axis=0)
        measured = semantic.measure(*self.vectors, words, among, favoured) if self.vectors else None
        dated = (
            self.period.nearness(table.created) * (table.of_kind(ENTRY) | table.of_kind(TURN)) if self.period else None
        )
        ranking = Ranking(table, among, words, measured, dated)
        if favoured is not None:
            ranking.favour(favoured)
        if self.period and dated is not None and self.period.is_all_of(self.query.text):
            ranking.keep_to_period(dated >= 1)
        return ranking

    def _refine(self, ranking: Ranking, page: Page) -> None:
        def judge(items: Ints) -> Vectors:
            passages = [Excerpts(self.sql, item).passage(ranking) for item in items.tolist()]
            return reranker.judge(self.query.text, passages)

        if self.reranker:
            reranker = self.reranker
            try:
                ranking.rerank(judge)
            except Unavailable as reason:
                page.warnings.append(f"Not reranked: {reason}.")
        ranking.diversify()

    def _hit(self, item: int, row: tuple[str, ...], ranking: Ranking | None, successor: int | None) -> Hit:
        key, title, project, tags = row
        group, _, name = key.rpartition("/")
        source, excerpts = self.others.get(item), Excerpts(self.sql, item)
        return Hit(
            kind=_KINDS[KINDS[self.keywords.table.kind[item]]],
            id=source.id if source else id_in(key),
            title=source.id if source else title,
            created=_EPOCH + timedelta(seconds=float(self.keywords.table.created[item])),
            project=project.rpartition("\n")[0],
            tags=json.loads(tags or "[]"),
            snippet=excerpts.snippet(ranking),
            score=ranking.shown_score(item) if ranking else 0,
            superseded_by=entry_id(self.sql, successor),
            source=source,
            path=next((each.folder / name for each in self.query.sources if each.prefix == f"{group}/"), None),
            explain=self._why(item, excerpts.span, ranking) if ranking and self.query.explain else None,
            evidence=self._evidence(item, excerpts, ranking) if ranking and self.query.for_prompt else None,
        )

    def _evidence(self, item: int, excerpts: Excerpts, ranking: Ranking) -> Evidence:
        return Evidence(
            passage=excerpts.passage(ranking),
            cosine=float(ranking.passage_cosines[item]) if ranking.judged[item] else None,
            words=float(ranking.words.passages[excerpts.span].max(initial=0)),
            terms=len(ranking.words.terms),
            among=int(ranking.sizes[ranking.table.kind[item]]),
            shared=[word for word, is_there in _words_in(excerpts.span, ranking).items() if is_there],
        )

    def _why(self, item: int, units: slice, ranking: Ranking) -> Why:
        has, measured, period = _words_in(units, ranking), ranking.meaning, self.period
        return Why(
            parts=ranking.shown_parts(item),
            words=[word for word in has if has[word]],
            missing=[word for word in has if not has[word]],
            cosine=round(float(ranking.closest[item]), 3) if measured else None,
            floor=round(float(measured.floors[item]), 3) if measured else None,
            period=f"{period.start:%Y-%m-%d} to {period.end - timedelta(days=1):%Y-%m-%d}" if period else None,
        )
