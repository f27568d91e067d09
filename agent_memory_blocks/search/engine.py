"""Answer a query: bring the index up to date, rank, and say what the answer lacks."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.secrets import Secrets
from agent_memory_blocks.base.text import count, is_latin, some
from agent_memory_blocks.embed.backend import Unavailable, Vectors
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search import ranking
from agent_memory_blocks.search.backlog import Backlog
from agent_memory_blocks.search.follow import Progress
from agent_memory_blocks.search.live_index import LiveIndex
from agent_memory_blocks.search.query import Hit, Page, Query
from agent_memory_blocks.search.snippets import snippet
from agent_memory_blocks.search.table import Mask
from agent_memory_blocks.search.unreadable import unreadable_entries
from agent_memory_blocks.store.settings import SearchSettings

_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class Status:
    entries: int
    without_vectors: int
    unreadable: list[str]


class Engine:
    """Safe to use from several threads."""

    def __init__(self, paths: Paths, settings: SearchSettings, secrets: Secrets, *, wait_for_download: bool) -> None:
        self.settings, self.secrets = settings, secrets
        self.model = None if settings.backend == "none" else Model(settings.backend, settings.model, paths)
        self._paths = paths
        self._wait_for_download = wait_for_download
        self._index = LiveIndex(paths, secrets)
        self._backlog = Backlog(self._index, paths)

    def search(self, query: Query) -> Page:
        index = self._index
        has_entries = index.run(lambda: bool(index.files.refresh().ids))
        vector, warnings = None, []
        if query.text and has_entries:
            try:
                vector = self._query_vector(query.text)
            except Unavailable as reason:
                warnings.append(f"Searched by keywords only: {reason}.")
        page = index.run(lambda: self._fresh_page(query, vector))
        page.warnings[:0] = warnings
        return page

    def _query_vector(self, text: str) -> Vectors | None:
        if self.model is None:
            raise Unavailable('search.backend is "none"')
        self.model.require(wait=self._wait_for_download)
        # To a model that knows English only, any two texts in another script look alike.
        if self.model.english_only and not is_latin(text):
            return None
        self._backlog.catch_up(self.model)
        vector: Vectors = self.model.embed([text], query=True)[0]
        return vector

    def _fresh_page(self, query: Query, vector: Vectors | None) -> Page:
        """No hit is returned whose file has changed since it was indexed."""
        files = self._index.files
        if not files.table.epoch:
            files.refresh()
        for _ in range(3):
            page, keys = self._page(query, vector)
            if len(keys) == len(page.hits) and all(map(files.is_current, keys)):
                break
            files.refresh(thorough=True)
        return page

    def _page(self, query: Query, vector: Vectors | None) -> tuple[Page, list[str]]:
        index, table = self._index, self._index.files.table
        page = Page(by_meaning=vector is not None, warnings=self._unreadable())
        matrix = index.matrix(self.model) if self.model and vector is not None else None
        if matrix and (waiting := matrix.waiting()):
            page.warnings.append(
                f"Vectors are still coming for {count(waiting, 'entry', 'entries')}; until then only keywords find"
                " them. `agent-memory reindex` finishes the work."
            )
        passing, local, successors = query.filtered(table), query.local(table), table.successors()
        page.knows_project = bool((local & table.alive).any())
        with index.database.transaction() as sql:
            words = index.keywords().match(sql, query.text) if query.text else None

            def judge(among: Mask) -> tuple[Mask, np.ndarray, ranking.Similarity | None]:
                if words is None:
                    return among, np.zeros(len(among), np.float32), None
                meaning = None
                if matrix and vector is not None:
                    chunks = np.flatnonzero(matrix.usable & among[table.chunk_item]).astype(np.int32)
                    meaning = ranking.Similarity(chunks, matrix.cosines(chunks, vector))
                score = ranking.scores(table, words, meaning)
                ranking.prefer_corrections(score, successors)
                return among & (score > 0), score, meaning

            wanted, score, meaning = judge(passing & local)
            page.total = int(wanted.sum())
            if not page.total and (others := passing & ~local).any():
                page.elsewhere = int(judge(others)[0].sum())
            keys = []
            for item in ranking.order(table, score, wanted, query.offset + query.limit)[query.offset :]:
                row = sql.execute("SELECT key, title, project, tags FROM items WHERE id = ?", (item,)).fetchone()
                if row is None:
                    keys.append("")  # removed by another process just now
                    continue
                key, title, project, tags = row
                keys.append(key)
                page.hits.append(
                    Hit(
                        id=key[:-3],
                        title=title,
                        created=_EPOCH + timedelta(seconds=float(table.created[item])),
                        project=project.rpartition("\n")[0],
                        tags=json.loads(tags or "[]"),
                        snippet=snippet(sql, table, item, words, meaning),
                        score=round(float(score[item]), 4),
                        superseded_by=self._id_of(successors.get(item)),
                    )
                )
        return page, keys

    def _id_of(self, item: int | None) -> str | None:
        row = item and self._index.database.sql.execute("SELECT key FROM items WHERE id = ?", (item,)).fetchone()
        return str(row[0])[:-3] if row else None

    def _unreadable(self) -> list[str]:
        problems = [f"{self._paths.journal / key}: {why}" for key, why in self._index.files.table.problems.values()]
        return [f"Left out because unreadable: {some(problems, 3, '; ')}."] if problems else []

    def fate(self, entry_id: str) -> tuple[str | None, str | None]:
        """The ids of the entry that supersedes this one, and of the marker that retracts it."""

        def look() -> tuple[str | None, str | None]:
            table = self._index.files.refresh()
            item = table.find(entry_id) or 0
            return self._id_of(table.successors().get(item)), self._id_of(table.retractions().get(item))

        return self._index.run(look)

    def with_words(self, text: str, most: int) -> list[str]:
        """The ids of the newest entries, of any project, that have all of the text's words. Loads no model."""

        def look() -> list[str]:
            table = self._index.files.refresh()
            with self._index.database.transaction() as sql:
                coverage = self._index.keywords().match(sql, text).coverage
            wanted = Query().filtered(table) & (coverage > 0.999)
            return list(filter(None, map(self._id_of, ranking.order(table, np.zeros_like(coverage), wanted, most))))

        return self._index.run(look)

    def scrub(self) -> None:
        """Leave nothing in the index that the files no longer have."""
        self._backlog.stop()
        self._index.run(lambda: self._index.files.refresh(thorough=True))
        self._index.run(self._index.database.scrub)

    def status(self) -> Status:
        def look() -> tuple[int, int]:
            table = self._index.files.refresh(thorough=True)
            waiting = self._index.matrix(self.model).waiting() if self.model else 0
            return len(table.ids) - len(table.problems), waiting

        return Status(*self._index.run(look), unreadable_entries(self._paths, self.secrets))

    def reindex(self, progress: Progress | None = None) -> Status:
        """Returns when every vector is in place. Without the model it refuses, with the keywords indexed."""
        self._backlog.stop()
        self._index.run(lambda: self._index.files.refresh(progress, thorough=True))
        try:
            if self.model:
                self.model.fetch()
            while (status := self.status()).without_vectors and self.model:
                for done, total in self._backlog.work(self.model):
                    if progress:
                        progress("Embedding", done, total)
        except Unavailable as reason:
            raise Refused(f"Keywords are indexed, but there are no vectors: {reason}.") from reason
        return status

    def close(self) -> None:
        self._backlog.stop()
        self._index.close()
