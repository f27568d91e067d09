"""Turn a query and its vector into a page of hits, from the index as it is."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import semantic
from agent_memory_blocks.search.bm25 import Keywords, Matches
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.filters import matching_items
from agent_memory_blocks.search.index.columns import Ints, Mask
from agent_memory_blocks.search.index.lookups import StoredItem, hit_id, stored_item
from agent_memory_blocks.search.index.vectors import Matrix
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.registry import kind_named
from agent_memory_blocks.search.query import Evidence, Hit, Page, Query, SearchScope, Why
from agent_memory_blocks.search.ranking import Ranking, first
from agent_memory_blocks.search.snippets import Excerpts

_EPOCH = datetime.fromtimestamp(0, UTC)


def _words_in(units: slice, ranking: Ranking) -> dict[str, bool]:
    """Each of the query's words, and whether these units have it."""
    spans = ((term.word, term.units.searchsorted([units.start, units.stop])) for term in ranking.words.terms)
    return {word: bool(first < after) for word, (first, after) in spans}


@dataclass
class PageBuilder:
    """Used inside one transaction."""

    sql: sqlite3.Connection
    keywords: Keywords
    query: Query
    scope: SearchScope
    period: Period | None
    vectors: tuple[Matrix, Scale, Vectors] | None
    reranker: CrossEncoder | None

    def page(self) -> tuple[Page, list[StoredItem | None]]:
        """The page, and the stored item behind each hit. None stands for one that another process has just removed."""
        table, query = self.keywords.table, self.query
        page = Page(by_meaning=self.vectors is not None)
        matching, here = matching_items(table, query, self.scope.sources), table.in_projects(self.scope.projects)
        entries = table.of_kind(JOURNAL)
        page.knows_project = bool((here & entries).any())
        among = matching & here
        successors, ranking = table.successors(), None
        if query.text:
            words = self.keywords.match(self.sql, query.text, self.period.words if self.period else "")
            ranking = self._rank(words, among)
            self._refine(ranking, page)
            ranking.prefer_corrections(successors)
            among = ranking.relevant
        page.total = int(np.count_nonzero(among))
        if not page.total and not query.for_prompt and (foreign := matching & entries & ~here).any():
            page.elsewhere = int(np.count_nonzero(self._rank(ranking.words, foreign).relevant if ranking else foreign))
        if query.with_counts:
            days, numbers = np.unique(
                table.created[among].astype("datetime64[s]").astype("datetime64[D]"), return_counts=True
            )
            page.days = dict(zip(map(str, days), numbers.tolist(), strict=True))
            page.tags = {tag: n for tag, items in table.tagged.items() if (n := int(among[items].sum()))}
        score = ranking.score if ranking else np.zeros(len(among), np.float32)
        items = first(table, score, among, query.offset + query.limit)[query.offset :].tolist()
        stored = [stored_item(self.sql, item) for item in items]
        page.hits = [
            self._hit(item, row, ranking, successors.get(item)) for item, row in zip(items, stored, strict=True) if row
        ]
        return page, stored

    def _rank(self, words: Matches, among: Mask) -> Ranking:
        table = self.keywords.table
        favoured = among & table.with_any_topic(self.query.topics) if self.query.topics else None
        measured = semantic.measure(*self.vectors, words, among, favoured) if self.vectors else None
        dated = None
        if self.period:
            is_dated = np.array([kind_named(name).matches_date_phrases for name in table.kinds])[table.kind]
            dated = self.period.nearness(table.created) * (table.alive & is_dated)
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

    def _hit(self, item: int, row: StoredItem, ranking: Ranking | None, successor: int | None) -> Hit:
        excerpts = Excerpts(self.sql, item)
        return Hit(
            kind=row.kind,
            id=row.id,
            title=row.title,
            created=_EPOCH + timedelta(seconds=float(self.keywords.table.created[item])),
            project=row.project_path,
            tags=row.tags,
            snippet=excerpts.snippet(ranking),
            score=ranking.shown_score(item) if ranking else 0,
            superseded_by=hit_id(self.sql, successor),
            source=row.source,
            file=row.file,
            severity=row.severity,
            note_type=row.note_type,
            topics=row.topics,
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
