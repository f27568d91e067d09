"""Search as the tools use it: bring the index up to date, get what vectors there are, and say what an answer lacks."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import count, is_latin, some
from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import ranking
from agent_memory_blocks.search.bm25 import Keywords
from agent_memory_blocks.search.date_phrases import Period, named_period
from agent_memory_blocks.search.filters import matching_items
from agent_memory_blocks.search.index.columns import Mask
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.index.items import ProjectRef, remove_other_sources
from agent_memory_blocks.search.index.lookups import hit_id
from agent_memory_blocks.search.index.vector_table import keep_vectors_of, remove_unused_vectors
from agent_memory_blocks.search.indexer.embedding_queue import EmbeddingQueue
from agent_memory_blocks.search.indexer.indexer import Indexer
from agent_memory_blocks.search.indexer.sources import FolderSource, IndexSource
from agent_memory_blocks.search.kinds.journal import JOURNAL, journal_source
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.languages import foreign_share
from agent_memory_blocks.search.query import Page, ProjectFilter, Query, SearchScope
from agent_memory_blocks.search.results import PageBuilder
from agent_memory_blocks.search.unreadable import unreadable_entries

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

# The model reads no further, and a server may refuse more.
_QUERY_CHARS = 2_000
_ATTEMPTS = 3


def _text_to_embed(text: str, period: Period | None) -> str:
    """A date phrase is no part of the meaning, and punctuation alone has none. Empty if nothing else is left."""
    if period:
        text = "" if period.is_all_of(text) else period.removed_from(text)
    return text if any(map(str.isalnum, text)) else ""


@dataclass(frozen=True)
class Status:
    entries: int
    without_vectors: int
    foreign_share: float
    unreadable: list[str]


class Engine:
    """Safe to use from several threads."""

    def __init__(
        self, paths: Paths, settings: SearchSettings, secrets: Secrets, *, wait_for_download: bool, in_hook: bool
    ) -> None:
        self.settings, self.secrets = settings, secrets
        self.model = None if settings.backend == "none" else Model(settings, paths, in_hook=in_hook)
        self._reranker = CrossEncoder(settings.reranker, paths.home) if settings.reranker else None
        self.reranker_download = (
            Download(self._reranker, f"{settings.reranker}", paths.cache) if self._reranker else None
        )
        self._paths = paths
        self._wait_for_download = wait_for_download
        self._index = IndexConnection(paths, in_hook=in_hook)
        self._indexer = Indexer(self._index, in_hook=in_hook)
        last_kinds = [name for name, kind in KINDS.items() if kind.is_embedded_last]
        self._embedding_queue = EmbeddingQueue(self._index, paths, last_kinds, in_hook=in_hook)
        self._journal = journal_source(paths.journal, secrets)
        self._cached_keywords: Keywords | None = None

    def search(
        self, query: Query, sources: Sequence[IndexSource], in_project: ProjectFilter, skip_file: str = ""
    ) -> Page:
        """Index the `sources` of the query's kinds, then search them. A change to `skip_file` is not read now.

        The index is free for other threads while the model works.
        """
        index = self._index

        def update(*, thorough: bool = False) -> None:
            self._indexer.update(sources, thorough=thorough, for_prompt=query.for_prompt, skip_file=skip_file)

        def prepare() -> tuple[Mask, str]:
            update()
            among = self._needing_vectors(query, self._scope(sources, in_project))
            if not meant or self.model is None or not query.by_meaning:
                return among, meant
            with index.database.transaction() as sql:
                return among, self._keywords().without_common_words(sql, meant)

        def current_page() -> Page:
            """No hit is returned whose file has changed since it was indexed."""
            if index.table.epoch:
                self._indexer.update_lists(sources)
            else:
                update()  # the index was found damaged, and is empty now
            for _ in range(_ATTEMPTS):
                page, is_current = self._page(query, self._scope(sources, in_project), period, vector, reranker)
                if is_current:
                    break
                update(thorough=True)
            return page

        # In a prompt, "today" and "last week" are seldom about when something was saved.
        period = None if query.for_prompt else named_period(query.text, datetime.now(UTC).astimezone())
        meant = _text_to_embed(query.text, period)
        among, significant = index.run(prepare)
        vector, reranker, warnings = None, None, []
        if meant and among.any() and query.by_meaning:
            try:
                vector = self._query_vector(meant, significant, among, for_prompt=query.for_prompt)
            except Unavailable as reason:
                warnings.append(f"Searched by keywords only: {reason}.")
            try:
                reranker = None if query.for_prompt else self._ready_reranker()
            except Unavailable as reason:
                warnings.append(f"Not reranked: {reason}.")
        page = index.run(current_page)
        page.warnings[:0] = warnings
        return page

    def _scope(self, sources: Sequence[IndexSource], in_project: ProjectFilter) -> SearchScope:
        projects = (ProjectRef(*project) for project in self._index.table.projects if in_project(*project))
        return SearchScope(frozenset(source.key for source in sources), frozenset(projects))

    def _needing_vectors(self, query: Query, scope: SearchScope) -> Mask:
        """The items whose vectors a query needs. Other projects' entries count too, for `Page.elsewhere`."""
        table, others = self._index.table, scope.sources - {self._journal.key}
        among = matching_items(table, Query(), scope.sources - others)
        if others:
            among |= matching_items(table, query, others) & table.in_projects(scope.projects)
        return among

    def _keywords(self) -> Keywords:
        table, cached = self._index.table, self._cached_keywords
        if cached is None or cached.table is not table or cached.version != table.version:
            cached = self._cached_keywords = Keywords(table)
        return cached

    def _query_vector(self, text: str, significant: str, among: Mask, *, for_prompt: bool) -> Vectors | None:
        if self.model is None:
            raise Unavailable('search.backend is "none"')
        if for_prompt and not self.model.download.is_here():
            raise Unavailable("the model is not downloaded")
        self.model.download.require(wait=self._wait_for_download)
        # To a model that knows English only, any two texts in another script look alike.
        if self.model.english_only and not is_latin(text):
            return None
        self.model.identify()
        if not self._embedding_queue.catch_up(self.model, among, for_prompt=for_prompt):
            return None
        # A word that is in most passages pulls the vector towards all of them, so it counts half.
        texts = [text, significant] if significant != text else [text]
        texts = [(self.secrets.hide(each) if self.model.is_remote else each)[:_QUERY_CHARS] for each in texts]
        vector = self.model.embed(texts, query=True).sum(axis=0)
        return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-12), np.float32)

    def _ready_reranker(self) -> CrossEncoder | None:
        if self._reranker and self.reranker_download:
            self.reranker_download.require(wait=self._wait_for_download)
            self._reranker.load()
        return self._reranker

    def _page(
        self,
        query: Query,
        scope: SearchScope,
        period: Period | None,
        vector: Vectors | None,
        reranker: CrossEncoder | None,
    ) -> tuple[Page, bool]:
        """A page from the index as it is, and whether the files of all its hits are still as they were indexed."""
        index, matrix, vectors = self._index, None, None
        if self.model and query.text and query.by_meaning and self._embedding_queue.is_in_use:
            matrix = index.matrix(self.model)
            vectors = None if vector is None else (matrix, self.model.scale, vector)
        with index.database.transaction() as sql:
            page, stored = PageBuilder(sql, self._keywords(), query, scope, period, vectors, reranker).page()
        if matrix and len(matrix.missing) and (waiting := matrix.waiting(self._needing_vectors(query, scope))):
            page.warnings.append(
                f"Vectors are still coming for {count(waiting, 'item')}; until then only keywords find them."
                " `agent-memory reindex` finishes the work."
            )
        if self._journal.key in scope.sources and (problems := self._unreadable_in_index()):
            page.warnings.append(f"Left out because unreadable: {some(problems, 3, '; ')}.")
        # A part is named after its content, so it is right even if its file has grown since.
        return page, all(item and (item.part or self._indexer.is_current(item.source, item.file)) for item in stored)

    def _unreadable_in_index(self) -> list[str]:
        table = self._index.table
        problems = (problem for item, problem in table.problems.items() if table.source_of(item) == self._journal.key)
        return [f"{self._paths.journal / file}: {reason}" for file, reason in problems]

    def warm_up(self, sources: Sequence[IndexSource], *, load_model: bool) -> None:
        """Index what is new and embed it in the background, so that no prompt has to wait for that."""
        with contextlib.suppress(Refused):
            self._index.run(lambda: self._indexer.update(sources))
            if (model := self.model) and model.download.is_here():
                if load_model and not model.is_remote:
                    model.identify()
                if self._index.run(lambda: len(self._index.matrix(model).missing)):
                    self._embedding_queue.start(model)

    def replacements(self, entry_id: str) -> tuple[str | None, str | None]:
        """The ids of the entry that supersedes this one, and of the marker that retracts it."""

        def look() -> tuple[str | None, str | None]:
            table, sql = self._indexer.update([self._journal]), self._index.database.sql
            item = table.find(self._journal.key, entry_id) or 0
            return hit_id(sql, table.successors().get(item)), hit_id(sql, table.retractions().get(item))

        return self._index.run(look)

    def with_all_words(self, query: Query, sources: Sequence[IndexSource]) -> list[str]:
        """The ids of the newest items, in any project, that have all of the query's words. Loads no model."""

        def look() -> list[str]:
            table = self._indexer.update(sources)
            among = matching_items(table, query, {source.key for source in sources})
            with self._index.database.transaction() as sql:
                coverage = self._keywords().match(sql, query.text).coverage
                items = ranking.first(table, np.zeros_like(coverage), among & (coverage > 0.999), query.limit).tolist()
                return list(filter(None, (hit_id(sql, item) for item in items)))

        return self._index.run(look)

    def _with_journal(self, sources: Sequence[IndexSource]) -> list[IndexSource]:
        """All projects share the journal, so it is kept indexed even where one of them has switched it off."""
        return [self._journal, *(source for source in sources if source.kind != JOURNAL)]

    def scrub(self, sources: Sequence[IndexSource]) -> None:
        """Leave nothing in the index that the files no longer have.

        The folders among `sources` are checked. Everything else is dropped, and indexed again when it is next searched.
        """
        folders = [source for source in self._with_journal(sources) if isinstance(source, FolderSource)]

        def drop_and_compact() -> None:
            self._indexer.update(folders, thorough=True)
            with self._index.database.transaction(write=True) as sql:
                remove_other_sources(sql, [source.key for source in folders])
                remove_unused_vectors(sql)
            self._index.database.scrub()

        self._embedding_queue.stop()
        self._index.run(drop_and_compact)

    def status(self) -> Status:
        def look() -> tuple[int, int, float]:
            table = self._indexer.update([self._journal], thorough=True)
            waiting = self._index.matrix(self.model).waiting(table.alive) if self.model else 0
            return int(table.of_kind(JOURNAL).sum()), waiting, foreign_share(self._index.database.sql)

        return Status(*self._index.run(look), unreadable_entries(self._paths, self.secrets))

    def reindex(self, sources: Sequence[IndexSource], progress: Progress | None = None) -> Status:
        """Returns when every vector is in place. Without the model it refuses, with the keywords indexed."""
        self._embedding_queue.stop()
        self._index.run(lambda: self._indexer.update(self._with_journal(sources), progress, thorough=True))
        try:
            if self.model:
                self.model.download.fetch()
                self.model.identify()
            while (status := self.status()).without_vectors and self.model:
                self._embedding_queue.finish(self.model, progress)
        except Unavailable as reason:
            raise Refused(f"Keywords are indexed, but vectors are missing: {reason}.") from reason
        if model := self.model:
            self._index.run(lambda: keep_vectors_of(self._index.database.sql, model.key))
        try:
            if self.reranker_download:
                self.reranker_download.fetch()
        except Unavailable as reason:
            raise Refused(f"The index is complete, but there is no reranker: {reason}.") from reason
        return status

    def close(self) -> None:
        self._embedding_queue.stop()
        self._index.close()
