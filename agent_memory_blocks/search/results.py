"""Turn a query and its vector into a page of hits, from the index as it is."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import semantic
from agent_memory_blocks.search.bm25 import KeywordMatches, KeywordScorer
from agent_memory_blocks.search.date_phrases import Period
from agent_memory_blocks.search.filters import matching_items
from agent_memory_blocks.search.index.columns import Columns, Ints, Mask
from agent_memory_blocks.search.index.lookups import StoredItem, hit_id, stored_item, units_of
from agent_memory_blocks.search.index.vectors import VectorMatrix
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.registry import kind_named
from agent_memory_blocks.search.query import Evidence, Hit, Page, Query, ScoreExplanation, SearchScope
from agent_memory_blocks.search.ranking import Ranking, top_items
from agent_memory_blocks.search.snippets import Excerpts

_EPOCH = datetime.fromtimestamp(0, UTC)


def _term_presence(units: slice, ranking: Ranking) -> dict[str, bool]:
    """For each of the query's terms, whether it occurs in this range of units."""
    presence = {}
    for term in ranking.keywords.terms:
        start, stop = term.units.searchsorted([units.start, units.stop])
        presence[term.word] = bool(start < stop)
    return presence


def rank(
    columns: Columns,
    candidates: Mask,
    keywords: KeywordMatches,
    similarities: semantic.Similarities | None,
    text: str,
    period: Period | None,
    on_topic: Mask | None = None,
) -> Ranking:
    """Score the candidates, also by the period and the topics that the query names."""
    date_nearness = None
    if period:
        is_dated = np.array([kind_named(name).matches_date_phrases for name in columns.kinds])[columns.kind]
        date_nearness = period.nearness(columns.created) * (columns.alive & is_dated)
    ranking = Ranking(columns, candidates, keywords, similarities, date_nearness)
    if on_topic is not None:
        ranking.boost_by_topic(on_topic)
    if period and date_nearness is not None and period.is_only_subject_of(text):
        ranking.restrict_to_period(date_nearness >= 1)
    return ranking


@dataclass
class PageBuilder:
    """Filters, ranks and quotes the items for one query. Use it inside one transaction."""

    sql: sqlite3.Connection
    scorer: KeywordScorer
    query: Query
    scope: SearchScope
    period: Period | None
    vectors: tuple[VectorMatrix, Scale, Vectors] | None
    """The items' vectors, the model's scale, and the query's vector. None for a search by keywords only."""
    reranker: CrossEncoder | None

    def build(self) -> tuple[Page, list[StoredItem | None]]:
        """The page, and the stored item behind each hit. An item that another process has just removed is None."""
        columns = self.scorer.columns
        query = self.query
        page = Page(by_meaning=self.vectors is not None)
        passes_filters = matching_items(columns, query, self.scope.sources)
        in_project = columns.in_projects(self.scope.projects)
        is_entry = columns.of_kind(JOURNAL)
        page.knows_project = bool((in_project & is_entry).any())
        matches = passes_filters & in_project
        successors = {} if query.as_of else columns.successors()  # what held then had no successor yet
        ranking = None
        if query.text:
            keywords = self.scorer.match(self.sql, query.text, self.period.phrase if self.period else "")
            ranking = self._rank(keywords, matches)
            self._rerank_and_diversify(ranking, page)
            ranking.prefer_corrections(successors)
            matches = ranking.relevant
        page.total = int(np.count_nonzero(matches))
        if not page.total and not query.for_prompt:
            page.elsewhere = self._count_matches(passes_filters & is_entry & ~in_project, ranking)
            if columns.until and not query.as_of:
                with_lapsed = matching_items(columns, replace(query, with_lapsed=True), self.scope.sources)
                page.lapsed = self._count_matches(with_lapsed & ~passes_filters & in_project, ranking)
        score = ranking.score if ranking else np.zeros(len(matches), np.float32)
        if query.with_counts:
            every = top_items(columns, score, matches, page.total)
            page.ranked = list(zip(score[every].tolist(), columns.created[every].tolist(), strict=True))
            page.times = _counts_by_quarter_hour(columns.created[matches])
            page.tags = {tag: count for tag, items in columns.tagged.items() if (count := int(matches[items].sum()))}
        items = top_items(columns, score, matches, query.offset + query.limit)[query.offset :].tolist()
        stored = [stored_item(self.sql, item) for item in items]
        rows = {item: row for item, row in zip(items, stored, strict=True) if row}
        page.hits = [self._hit(item, rows, ranking, successors.get(item)) for item in rows]
        return page, stored

    def _count_matches(self, candidates: Mask, ranking: Ranking | None) -> int:
        """How many of these items, which are no hits, match the query's text."""
        if ranking and candidates.any():
            candidates = self._rank(ranking.keywords, candidates).relevant
        return int(np.count_nonzero(candidates))

    def _rank(self, keywords: KeywordMatches, candidates: Mask) -> Ranking:
        columns = self.scorer.columns
        on_topic = candidates & columns.with_any_topic(self.query.topics) if self.query.topics else None
        similarities = semantic.compare(*self.vectors, keywords, candidates, on_topic) if self.vectors else None
        return rank(columns, candidates, keywords, similarities, self.query.text, self.period, on_topic)

    def _rerank_and_diversify(self, ranking: Ranking, page: Page) -> None:
        if reranker := self.reranker:

            def get_logits(items: Ints) -> Vectors:
                passages = [Excerpts(units_of(self.sql, item)).passage(ranking) for item in items.tolist()]
                return reranker.score(self.query.text, passages)

            try:
                ranking.rerank(get_logits)
            except Unavailable as reason:
                page.warnings.append(f"Not reranked: {reason}.")
        ranking.diversify()

    def _hit(self, item: int, rows: dict[int, StoredItem], ranking: Ranking | None, successor: int | None) -> Hit:
        row = rows[item]
        excerpts = Excerpts(units_of(self.sql, item))
        until = self.scorer.columns.until.get(item)
        return Hit(
            kind=row.kind,
            id=row.id,
            title=row.title,
            created=_EPOCH + timedelta(seconds=float(self.scorer.columns.created[item])),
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
            explain=self._explanation(item, excerpts.units, ranking) if ranking and self.query.explain else None,
            evidence=self._evidence(item, excerpts, ranking, rows) if ranking and self.query.for_prompt else None,
            until=_EPOCH + timedelta(milliseconds=round(until * 1000)) if until else None,
        )

    def _evidence(self, item: int, excerpts: Excerpts, ranking: Ranking, rows: dict[int, StoredItem]) -> Evidence:
        return Evidence(
            passage=excerpts.passage(ranking),
            cosine=float(ranking.best_passage_cosines[item]) if ranking.is_embedded[item] else None,
            line_cosine=float(ranking.best_cosines[item]),
            keyword_score=float(ranking.keywords.passages[excerpts.units].max(initial=0)),
            rarity={term.word: term.rarity for term in ranking.keywords.terms},
            searched_chunks=int(ranking.searched_chunks_by_kind[ranking.columns.kind[item]]),
            shared_words=[word for word, is_present in _term_presence(excerpts.units, ranking).items() if is_present],
            likeness={
                rows[other].id: alike for other, alike in ranking.likeness_to_others(item).items() if other in rows
            },
        )

    def _explanation(self, item: int, units: slice, ranking: Ranking) -> ScoreExplanation:
        presence = _term_presence(units, ranking)
        similarities = ranking.similarities
        period = self.period
        return ScoreExplanation(
            parts=ranking.shown_parts(item),
            words=[word for word, is_present in presence.items() if is_present],
            missing=[word for word, is_present in presence.items() if not is_present],
            cosine=round(float(ranking.best_cosines[item]), 3) if similarities else None,
            floor=round(float(similarities.floors[item]), 3) if similarities else None,
            period=f"{period.start:%Y-%m-%d} to {period.end - timedelta(days=1):%Y-%m-%d}" if period else None,
        )


def _counts_by_quarter_hour(timestamps: NDArray[np.float64]) -> dict[int, int]:
    quarters, counts = np.unique(timestamps[timestamps != 0] // 900, return_counts=True)  # 0 stands for no date
    return dict(zip((quarters.astype(np.int64) * 900).tolist(), counts.tolist(), strict=True))
