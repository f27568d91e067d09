"""Search as the tools use it: bring the index up to date, get what vectors there are, and say what an answer lacks."""

from __future__ import annotations

import contextlib
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import count, is_latin, some
from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.embed.transformers import CrossEncoder
from agent_memory_blocks.search import date_phrases, ranking, results
from agent_memory_blocks.search.index import records
from agent_memory_blocks.search.index.columns import Mask
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.index.records import FACT, NOTE
from agent_memory_blocks.search.indexer import block_facts, sources
from agent_memory_blocks.search.indexer.embedding_queue import EmbeddingQueue
from agent_memory_blocks.search.indexer.folder import Progress
from agent_memory_blocks.search.indexer.unreadable import unreadable_entries
from agent_memory_blocks.search.languages import foreign_share
from agent_memory_blocks.search.query import BlockFact, Page, Query

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

# The model reads no further, and a server may refuse more.
_QUERY_CHARS = 2_000
_PROMPT_SECONDS = 0.6


def _impatient() -> Progress:
    """Stops a long job between two batches. The next search goes on from there."""
    deadline = time.monotonic() + _PROMPT_SECONDS

    def check(stage: str, done: int, total: int) -> None:
        if done < total and time.monotonic() > deadline:
            raise TimeoutError

    return check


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
        self._index = IndexConnection(paths, secrets, in_hook=in_hook)
        self._backlog = EmbeddingQueue(self._index, paths, in_hook=in_hook)

    def search(self, query: Query) -> Page:
        """The index is free for other threads while the model works."""
        index = self._index
        # In a prompt, "today" and "last week" are seldom about when something was saved.
        period = None if query.for_prompt else date_phrases.named_period(query.text, datetime.now(UTC).astimezone())
        # A time is not part of what is meant, and punctuation alone means nothing.
        meant = (
            "" if period and period.is_all_of(query.text) else period.removed_from(query.text) if period else query.text
        )
        meant = meant if any(map(str.isalnum, meant)) else ""
        among, significant = index.run(lambda: self._prepare(query, meant))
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
        page = index.run(lambda: self._fresh_page(query, period, vector, reranker))
        page.warnings[:0] = warnings
        return page

    def _update(
        self, query: Query, progress: Progress | None = None, *, thorough: bool = False
    ) -> dict[int, BlockFact]:
        followers = [*map(self._index.follower, query.sources), *[self._index.journal] * query.journal]
        self._index.read()
        for follower in followers:
            try:
                follower.refresh(_impatient() if query.for_prompt else progress, thorough=thorough, leave=query.leave)
            except TimeoutError:
                self._index.read()
        return block_facts.take_in(self._index, query.others)

    def _within(self, query: Query, texts: dict[int, BlockFact]) -> Mask:
        """The items whose vectors this query needs. Those of other projects tell whether to look there."""
        among = results.searchable(self._index.table, Query(journal=query.journal))
        if query.sources or texts:
            among |= results.beside_the_journal(self._index.table, query, texts)
        return among

    def _prepare(self, query: Query, meant: str) -> tuple[Mask, str]:
        among = self._within(query, self._update(query))
        if not meant or self.model is None or not query.by_meaning:
            return among, meant
        with self._index.database.transaction() as sql:
            return among, self._index.keywords().without_common_words(sql, meant)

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
        if not self._backlog.catch_up(self.model, among, for_prompt=for_prompt):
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

    def _fresh_page(
        self, query: Query, period: date_phrases.Period | None, vector: Vectors | None, reranker: CrossEncoder | None
    ) -> Page:
        """No hit is returned whose file has changed since it was indexed."""
        index = self._index
        texts = block_facts.take_in(index, query.others) if index.table.epoch else self._update(query)
        for _ in range(3):
            matrix = (
                index.matrix(self.model)
                if self.model and query.text and query.by_meaning and self._backlog.is_in_use
                else None
            )
            vectors = (matrix, self.model.scale, vector) if self.model and matrix and vector is not None else None
            with index.database.transaction() as sql:
                page, files = results.Answer(sql, index.keywords(), query, period, texts, vectors, reranker).page()
            if all(map(index.is_current, files)):
                break
            texts = self._update(query, thorough=True)
        if matrix and len(matrix.missing) and (waiting := matrix.waiting(self._within(query, texts))):
            page.warnings.append(
                f"Vectors are still coming for {count(waiting, 'item')}; until then only keywords find them."
                " `agent-memory reindex` finishes the work."
            )
        problems = [
            f"{self._paths.journal / key}: {why}" for key, why in index.table.problems.values() if "/" not in key
        ]
        if problems and query.journal:
            page.warnings.append(f"Left out because unreadable: {some(problems, 3, '; ')}.")
        return page

    def warm_up(self, everything: Query, *, load: bool) -> None:
        """For a process that stays: index what is new and embed it in the background, so that no prompt has to."""
        with contextlib.suppress(Refused):
            self._index.run(lambda: self._update(everything))
            if (model := self.model) and model.download.is_here():
                if load and not model.is_remote:
                    model.identify()
                if self._index.run(lambda: len(self._index.matrix(model).missing)):
                    self._backlog.start(model)

    def fate(self, entry_id: str) -> tuple[str | None, str | None]:
        """The ids of the entry that supersedes this one, and of the marker that retracts it."""

        def look() -> tuple[str | None, str | None]:
            table, sql = self._index.journal.refresh(), self._index.database.sql
            item = table.find(entry_id) or 0
            return results.entry_id(sql, table.successors().get(item)), results.entry_id(
                sql, table.retractions().get(item)
            )

        return self._index.run(look)

    def with_words(self, query: Query) -> list[str]:
        """The ids of the newest items that have all of the query's words. Loads no model."""

        def look() -> list[str]:
            among, table = self._within(query, self._update(query)), self._index.table
            with self._index.database.transaction() as sql:
                coverage = self._index.keywords().match(sql, query.text).coverage
                wanted = among & (coverage > 0.999)
                items = ranking.first(table, np.zeros_like(coverage), wanted, query.limit).tolist()
                return list(filter(None, (results.entry_id(sql, item) for item in items)))

        return self._index.run(look)

    def scrub(self) -> None:
        """Leave nothing in the index that the files no longer have. Facts and notes return when they are searched."""

        def drop_and_compact() -> None:
            self._update(Query(sources=[sources.sessions(self._paths.sessions)]), thorough=True)
            groups = {group: names for group, names in self._index.table.groups.items() if group[:1] in (FACT, NOTE)}
            with self._index.database.transaction(write=True) as sql:
                records.update(sql, [], [group + name for group, names in groups.items() for name in names])
            self._index.database.scrub()

        self._backlog.stop()
        self._index.run(drop_and_compact)

    def status(self) -> Status:
        def look() -> tuple[int, int, float]:
            table = self._index.journal.refresh(thorough=True)
            waiting = self._index.matrix(self.model).waiting(table.alive) if self.model else 0
            return (
                len(set(table.ids.values()) - table.problems.keys()),
                waiting,
                foreign_share(self._index.database.sql),
            )

        return Status(*self._index.run(look), unreadable_entries(self._paths, self.secrets))

    def reindex(self, everything: Query, progress: Progress | None = None) -> Status:
        """Returns when every vector is in place. Without the model it refuses, with the keywords indexed."""
        self._backlog.stop()
        self._index.run(lambda: self._update(replace(everything, journal=True), progress, thorough=True))
        try:
            if self.model:
                self.model.download.fetch()
                self.model.identify()
            while (status := self.status()).without_vectors and self.model:
                self._backlog.finish(self.model, progress)
        except Unavailable as reason:
            raise Refused(f"Keywords are indexed, but vectors are missing: {reason}.") from reason
        if model := self.model:
            self._index.run(lambda: records.keep_vectors_of(self._index.database.sql, model.key))
        try:
            if self.reranker_download:
                self.reranker_download.fetch()
        except Unavailable as reason:
            raise Refused(f"The index is complete, but there is no reranker: {reason}.") from reason
        return status

    def close(self) -> None:
        self._backlog.stop()
        self._index.close()
