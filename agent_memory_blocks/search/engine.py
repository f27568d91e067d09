"""The entry point of search: update the index, embed what is new, rank, and warn when the results are incomplete."""

from __future__ import annotations

import contextlib
import copy
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.embed import patience
from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import ranking, semantic
from agent_memory_blocks.search.bm25 import KeywordScorer
from agent_memory_blocks.search.date_phrases import Period, named_period
from agent_memory_blocks.search.filters import matching_items
from agent_memory_blocks.search.index.columns import Mask
from agent_memory_blocks.search.index.connection import IndexBusy, IndexConnection
from agent_memory_blocks.search.index.items import ProjectRef
from agent_memory_blocks.search.index.lookups import hit_id
from agent_memory_blocks.search.indexer.embedding_queue import EmbeddingQueue
from agent_memory_blocks.search.indexer.indexer import Indexer
from agent_memory_blocks.search.indexer.sources import IndexSource
from agent_memory_blocks.search.kinds.journal import journal_source
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Page, ProjectFilter, Query, SearchScope
from agent_memory_blocks.search.results import PageBuilder

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

# How often a search is run if the files of its hits keep changing.
_MAX_ATTEMPTS = 3
# Once a prompt has found the index locked, prompts do not try to update it for this long.
_BUSY_SECONDS = 5


class Engine:
    """Searches one home folder's index, and keeps it up to date. It is safe to use from several threads."""

    def __init__(
        self, paths: Paths, settings: SearchSettings, secrets: Secrets, *, wait_for_download: bool, in_hook: bool
    ) -> None:
        self.settings = settings
        self.secrets = secrets
        self.model = None if settings.backend == "none" else Model(settings, paths)
        self._reranker = CrossEncoder(settings.reranker, paths.home) if settings.reranker else None
        self.reranker_download = (
            Download(self._reranker, f"{settings.reranker}", paths.cache) if self._reranker else None
        )
        self.paths = paths
        self._wait_for_download = wait_for_download
        self._in_hook = in_hook
        self.journal = journal_source(paths.journal, secrets)
        self._embeds_for_prompts = True
        self._use_index_in(paths.cache)

    def _use_index_in(self, folder: Path) -> None:
        self.index = IndexConnection(self.paths, folder, in_hook=self._in_hook)
        self.indexer = Indexer(self.index, in_hook=self._in_hook)
        last_kinds = [name for name, kind in KINDS.items() if kind.is_embedded_last]
        self.embedding_queue = EmbeddingQueue(self.index, self.paths, last_kinds, in_hook=self._in_hook)
        self._cached_scorer: KeywordScorer | None = None
        self._busy_until = 0.0
        self._separate: dict[Path, Engine] = {}

    def separate(self, folder: Path) -> Engine:
        """An engine with the same models, for a separate index in `folder`. No prompt waits for its vectors."""
        if (engine := self._separate.get(folder)) is None:
            engine = copy.copy(self)
            engine._use_index_in(folder)
            engine._embeds_for_prompts = False
        return self._separate.setdefault(folder, engine)

    def search(
        self, query: Query, sources: Sequence[IndexSource], in_project: ProjectFilter, skip_file: str = ""
    ) -> Page:
        """Index the `sources` of the query's kinds, then search them. A change to `skip_file` is left for later.

        The index's lock is released while the embedding model works, so that other threads can search meanwhile.
        If another process, which may be suspended, keeps the index locked, a prompt searches it as it is.
        """
        if not query.for_prompt or time.monotonic() >= self._busy_until:
            try:
                return self._search(query, sources, in_project, skip_file, updates=True)
            except IndexBusy:
                if not query.for_prompt:
                    raise
                self._busy_until = time.monotonic() + _BUSY_SECONDS
        return self._search(query, sources, in_project, skip_file, updates=False)

    def _search(
        self, query: Query, sources: Sequence[IndexSource], in_project: ProjectFilter, skip_file: str, *, updates: bool
    ) -> Page:
        to_update = sources if updates else ()
        index = self.index

        def update_index(*, thorough: bool = False) -> None:
            self.indexer.update(to_update, thorough=thorough, for_prompt=query.for_prompt, skip_file=skip_file)

        def prepare() -> tuple[Mask, str]:
            """Update the index. Returns the items that need vectors, and `text` without its common words."""
            update_index()
            items = self._items_needing_vectors(query, self._scope(sources, in_project))
            if not text or self.model is None or not query.by_meaning:
                return items, text
            with index.database.transaction() as sql:
                return items, self._keyword_scorer().without_common_words(sql, text)

        def current_page() -> Page:
            """Build the page. If a hit's file has changed since it was indexed, update the index and try again."""
            if index.columns.epoch:
                self.indexer.update_lists(to_update)
            else:
                update_index()  # the index was found damaged, and is empty now
            for _ in range(_MAX_ATTEMPTS):
                page, is_current = self._build_page(query, self._scope(sources, in_project), period, vector, reranker)
                if is_current:
                    break
                update_index(thorough=True)
            return page

        # In a prompt, "today" and "last week" are seldom about when something was saved.
        period = None if query.for_prompt else named_period(query.text, dates.now().replace(tzinfo=None))
        text = semantic.text_to_embed(query.text, period)
        candidates, significant_text = index.run(prepare)
        vector = None
        reranker = None
        warnings = []
        if text and candidates.any() and query.by_meaning:
            # A command only tries recall out, and no agent waits for it.
            to_embed = candidates if updates else np.zeros_like(candidates)
            is_hurried = self._in_hook or (query.for_prompt and not self._wait_for_download)
            try:
                with patience.using(patience.PROMPT if is_hurried else patience.SEARCH):
                    vector = self._query_vector(text, significant_text, to_embed, for_prompt=query.for_prompt)
            except Unavailable as reason:
                warnings.append(f"Searched by keywords only: {reason}.")
            try:
                reranker = None if query.for_prompt else self._load_reranker()
            except Unavailable as reason:
                warnings.append(f"Not reranked: {reason}.")
        page = index.run(current_page)
        page.warnings = warnings + page.warnings
        return page

    def _scope(self, sources: Sequence[IndexSource], in_project: ProjectFilter) -> SearchScope:
        projects = (ProjectRef(*project) for project in self.index.columns.projects if in_project(*project))
        return SearchScope(frozenset(source.key for source in sources), frozenset(projects))

    def _items_needing_vectors(self, query: Query, scope: SearchScope) -> Mask:
        """The items whose vectors a query needs. This includes other projects' entries, for `Page.elsewhere`."""
        columns = self.index.columns
        other_sources = scope.sources - {self.journal.key}
        items = matching_items(columns, Query(with_lapsed=True), scope.sources - other_sources)  # the whole journal
        if other_sources:
            items |= matching_items(columns, query, other_sources) & columns.in_projects(scope.projects)
        return items

    def _keyword_scorer(self) -> KeywordScorer:
        """The scorer for the current version of the index. It is cached until the index changes."""
        columns = self.index.columns
        scorer = self._cached_scorer
        if scorer is None or scorer.columns is not columns or scorer.version != columns.version:
            scorer = self._cached_scorer = KeywordScorer(columns)
        return scorer

    def _query_vector(self, text: str, significant_text: str, candidates: Mask, *, for_prompt: bool) -> Vectors | None:
        """Embed the candidates that lack vectors, and then the query. Raises Unavailable.

        Returns None if the model cannot read the query, or if there are no vectors to compare it with yet.
        """
        if self.model is None:
            raise Unavailable('search.backend is "none"')
        if for_prompt and not self.model.download.is_available():
            raise Unavailable("the model is not downloaded")
        self.model.download.require(wait=self._wait_for_download)
        if not self.model.can_read(text):
            return None
        self.model.identify()
        if for_prompt and not self._embeds_for_prompts:
            has_vectors = self.embedding_queue.has_vectors(self.model)
        else:
            has_vectors = self.embedding_queue.catch_up(self.model, candidates, for_prompt=for_prompt)
        return semantic.query_vector(self.model, text, significant_text, self.secrets) if has_vectors else None

    def _load_reranker(self) -> CrossEncoder | None:
        """The reranker, ready for use, or None if the settings name none. Raises Unavailable."""
        if self._reranker and self.reranker_download:
            self.reranker_download.require(wait=self._wait_for_download)
            self._reranker.load()
        return self._reranker

    def _build_page(
        self,
        query: Query,
        scope: SearchScope,
        period: Period | None,
        vector: Vectors | None,
        reranker: CrossEncoder | None,
    ) -> tuple[Page, bool]:
        """A page from the index as it is, and whether the files of all its hits are still as they were indexed."""
        index = self.index
        matrix = None
        vectors = None
        if self.model and query.text and query.by_meaning and self.embedding_queue.is_in_use:
            matrix = index.matrix(self.model)
            if vector is not None:
                vectors = (matrix, self.model.scale, vector)
        with index.database.transaction() as sql:
            page, stored = PageBuilder(sql, self._keyword_scorer(), query, scope, period, vectors, reranker).build()
        if matrix and len(matrix.missing):
            waiting = matrix.count_waiting(self._items_needing_vectors(query, scope))
            if waiting:
                page.warnings.append(
                    f"Vectors are still coming for {count(waiting, 'item')}; until then only keywords find them."
                    " `agent-memory reindex` finishes the work."
                )
        if self.journal.key in scope.sources and (problems := self._unreadable_in_index()):
            page.warnings.append(f"Left out because unreadable: {join_first_few(problems, 3, '; ')}.")
        # A part is named after its content, so it is still current even if its file has grown since.
        return page, all(item and (item.part or self.indexer.is_current(item.source, item.file)) for item in stored)

    def _unreadable_in_index(self) -> list[str]:
        """The path and the reason for each journal file that the indexer could not read."""
        columns = self.index.columns
        return [
            f"{self.paths.journal / file}: {reason}"
            for item, (file, reason) in columns.problems.items()
            if columns.source_of(item) == self.journal.key
        ]

    def lacks_vectors(self, model: Model) -> bool:
        def look_up() -> bool:
            self.index.refresh_columns()
            return bool(len(self.index.matrix(model).missing))

        return self.index.run(look_up)

    def index_keywords(self, sources: Sequence[IndexSource], progress: Progress | None = None) -> None:
        self.index.run(lambda: self.indexer.update(sources, progress))

    def warm_up(self, sources: Sequence[IndexSource], *, load_model: bool) -> None:
        """Index what is new and embed it in the background, so that no prompt has to wait for that."""
        with contextlib.suppress(Refused):
            self.index_keywords(sources)
            if (model := self.model) and model.download.is_available():
                if load_model and not model.is_remote:
                    model.identify()
                if self.lacks_vectors(model):
                    self.embedding_queue.start(model)
                elif model.is_loaded_by_server:
                    model.identify()

    def successor_and_retraction(self, journal: IndexSource, entry_id: str) -> tuple[str | None, str | None]:
        """The id of the journal entry that supersedes the given entry, and the id of the marker that retracts it."""

        def look_up() -> tuple[str | None, str | None]:
            columns = self.indexer.update([journal])
            sql = self.index.database.sql
            item = columns.find_entry(journal.key, entry_id) or 0
            return hit_id(sql, columns.successors().get(item)), hit_id(sql, columns.retractions().get(item))

        return self.index.run(look_up)

    def ids_with_all_words(self, query: Query, sources: Sequence[IndexSource]) -> list[str]:
        """The ids of the newest items, in any project, that have all of the query's words. Loads no model."""

        def look_up() -> list[str]:
            columns = self.indexer.update(sources)
            candidates = matching_items(columns, query, {source.key for source in sources})
            with self.index.database.transaction() as sql:
                coverage = self._keyword_scorer().match(sql, query.text).coverage
                has_all_words = candidates & (coverage > ranking.FULL_COVERAGE)
                # With equal scores, the newest items come first.
                items = ranking.top_items(columns, np.zeros_like(coverage), has_all_words, query.limit).tolist()
                return list(filter(None, (hit_id(sql, item) for item in items)))

        return self.index.run(look_up)

    def close(self) -> None:
        for engine in list(self._separate.values()):
            engine.close()
        self.embedding_queue.stop()
        self.index.close()
