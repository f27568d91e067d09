"""Search the spaces that a user may read. PostgreSQL picks a shortlist, and the code of local search ranks it."""

from __future__ import annotations

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.terms import text_terms
from agent_memory_blocks.embed import patience
from agent_memory_blocks.embed.backend import Unavailable
from agent_memory_blocks.embed.calibration import Scale
from agent_memory_blocks.hub.messages import Hit, Hits, Kind, Search
from agent_memory_blocks.search import bm25, semantic
from agent_memory_blocks.search.date_phrases import named_period
from agent_memory_blocks.search.index import lookups
from agent_memory_blocks.search.kinds.block import BLOCK
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.relation import RELATION
from agent_memory_blocks.search.ranking import Ranking
from agent_memory_blocks.search.results import rank
from agent_memory_blocks.search.snippets import Excerpts
from agent_memory_blocks.servers.hub import shortlist
from agent_memory_blocks.servers.hub.candidates import Candidates, CandidateScorer
from agent_memory_blocks.servers.hub.database import Sql, array_literal
from agent_memory_blocks.servers.hub.embedder import Embedder, as_literal
from agent_memory_blocks.servers.hub.indexing import stemmer
from agent_memory_blocks.servers.hub.space import no_access, spaces_of_caller

_LONGER_SHORTLIST = 30
_KINDS: dict[str, Kind] = {BLOCK: "fact", NOTE: "note", JOURNAL: "entry", RELATION: "relation"}


class SpaceSearch:
    """One search, within one transaction."""

    def __init__(self, sql: Sql, embedder: Embedder, wanted: Search) -> None:
        readable = spaces_of_caller(sql)
        if unknown := [name for name in wanted.spaces if name not in readable]:
            raise no_access(unknown[0])
        self._sql = sql
        self._wanted = wanted
        self._names = {readable[name].id: name for name in wanted.spaces or readable}
        self._spaces = array_literal(self._names)
        self._warnings: list[str] = []
        self._period = named_period(wanted.query, dates.now().replace(tzinfo=None))
        self._phrase = self._period.phrase if self._period else ""
        self._stems = bm25.query_stems(stemmer(), wanted.query, self._phrase).stems
        all_stems = {*self._stems, *lookups.stems(stemmer(), text_terms(wanted.query))}
        self._counts = shortlist.statistics(sql, self._spaces, all_stems)
        self._vector: tuple[str, Scale] | None = None
        try:
            self._embed_query(embedder)
        except Unavailable as reason:
            self._warnings.append(f"Searched by keywords only: {reason}.")

    def _embed_query(self, embedder: Embedder) -> None:
        model, text = embedder.model(self._sql), semantic.text_to_embed(self._wanted.query, self._period)
        if not (text and model.can_read(text)):
            return
        passages, texts_with = self._counts.totals.passages, self._counts.texts_with
        significant = bm25.without_common_words(
            stemmer(), text, passages, lambda stem: 2 * texts_with.get(stem, (0, 0))[1] > passages
        )
        with patience.using(patience.SEARCH):
            self._vector = as_literal(semantic.query_vector(model, text, significant, Secrets(()))), model.scale
        waiting = "SELECT FROM chunks WHERE text IS NOT NULL AND space_id = ANY (%s) LIMIT 1"
        if self._sql.execute(waiting, (self._spaces,)).rowcount:
            self._warnings.append("Vectors are still coming for some items; until then only keywords find them.")

    def _shortlisted(self, times: int) -> Candidates:
        sql, spaces, has_vector = self._sql, self._spaces, bool(self._vector) and not self._warnings
        ids = shortlist.by_words(sql, spaces, self._stems, self._counts, times, has_vector=has_vector)
        if self._period:
            ids.update(shortlist.by_date(sql, spaces, self._period))
        if self._vector:
            ids.update(shortlist.by_meaning(sql, spaces, self._vector[0], self._counts, times))
        return Candidates(sql, shortlist.with_corrections(sql, ids))

    def _ranking(self, candidates: Candidates) -> Ranking:
        columns, query = candidates.columns, self._wanted.query
        keywords = CandidateScorer(candidates, self._stems, self._counts).match(stemmer(), query, self._phrase)
        similarities = candidates.similarities(*self._vector, self._counts) if self._vector else None
        ranking = rank(columns, candidates.holding, keywords, similarities, query, self._period)
        ranking.diversify()
        ranking.prefer_corrections(columns.successors())
        return ranking

    def hits_among(self, candidates: Candidates) -> Hits:
        ranking = self._ranking(candidates)
        items, successors = ranking.top(self._wanted.limit).tolist(), candidates.columns.successors()
        ids = {item: int(candidates.ids[item]) for item in (*items, *successors.values())}
        stored = self._sql.execute(
            "SELECT items.id, items.space_id, kind, details, title, units, path, author, time"
            " FROM items JOIN files ON files.id = file_id WHERE items.id = ANY (%s)",
            (array_literal(ids.values()),),
        )
        rows = {row.id: row for row in stored}

        def hit(item: int) -> Hit:
            row = rows[ids[item]]
            return Hit(
                space=self._names[row.space_id],
                path=row.path,
                kind="rule" if row.kind == NOTE and row.details else _KINDS[row.kind],
                title=row.title,
                snippet=Excerpts(list(enumerate(row.units, int(candidates.first_units[item])))).snippet(ranking),
                score=ranking.shown_score(item),
                author=row.author,
                time=row.time,
                superseded_by=rows[ids[successors[item]]].path if item in successors else None,
            )

        return Hits(hits=list(map(hit, items)), warnings=self._warnings)

    def run(self) -> Hits:
        """If most of the shortlist has lapsed or was retracted, it may have crowded out what holds."""
        candidates = self._shortlisted(1)
        if 2 * candidates.holding.sum() < candidates.columns.alive.sum():
            candidates = self._shortlisted(_LONGER_SHORTLIST)
        return self.hits_among(candidates)
