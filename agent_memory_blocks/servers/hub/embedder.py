"""Give the chunks their vectors, in the background. No write waits for the model, and hub processes share the work."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.embed.backend import Rejected, Unavailable, Vectors
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.database import Database, Sql

if TYPE_CHECKING:
    from agent_memory_blocks.base.paths import Paths
    from agent_memory_blocks.settings.schema import SearchSettings

_BATCH_CHUNKS = 32
_BATCH_FILES = 1_000
_IDLE_SECONDS = 2
_SECONDS_AFTER_FAILURE = 10
_MAX_DIMENSIONS = 4_000
_MAX_DIMENSIONS_IN_BTREE = 1_024
_PROBE = "A plain sentence."
_FAILED = "the hub's model is not available. Its operator finds the cause in its log"
_NO_MODEL = 'search.backend is "none"'


def as_literal(vector: Vectors) -> str:
    return str(vector.astype(float).round(6).tolist())


def _vectors_of(model: Model, texts: dict[int, str]) -> dict[int, str]:
    """A text that an embedding server rejects gets no vector, so that it holds up no other. Raises Unavailable."""
    try:
        return dict(zip(texts, map(as_literal, model.embed(list(texts.values()))), strict=True)) if texts else {}
    except Rejected:
        model.embed([_PROBE])  # raises if it rejects every text
        singles = ({chunk: text} for chunk, text in texts.items()) if len(texts) > 1 else ()
        return {chunk: vector for single in singles for chunk, vector in _vectors_of(model, single).items()}


def _stored_model(sql: Sql) -> str | None:
    found = sql.execute("SELECT name FROM model").fetchone()
    return found.name if found else None


class Embedder:
    """The model is the one that the settings on the hub's machine name. The database records which that is."""

    def __init__(self, settings: SearchSettings, paths: Paths) -> None:
        self._model = None if settings.backend == "none" else Model(settings, paths)
        self._name = f"{settings.backend} {settings.model} {settings.document_prefix}".strip()
        self.is_remote = bool(self._model and self._model.is_remote)
        self._is_loaded = False
        self._has_work = threading.Event()
        self.problem = "the model is still being loaded" if self._model else _NO_MODEL
        """Why there are no vectors just now. Empty if all is well."""

    def check_model(self, sql: Sql) -> None:
        if self._model and (stored := _stored_model(sql)) not in (None, self._name):
            raise Unavailable(
                f"the database has the vectors of another model ({stored}) than the settings name ({self._name})."
                " Name that one, or stop all hubs and run `agent-memory hub reindex`"
            )

    def model(self, sql: Sql) -> Model:
        """The model, if it is ready. Raises Unavailable."""
        if not (self._model and self._is_loaded):
            raise Unavailable(self.problem)
        self.check_model(sql)
        return self._model

    def _load(self) -> int:
        """Returns the number of dimensions. Raises Unavailable."""
        if self._model is None:
            raise Unavailable(_NO_MODEL)
        self._model.download.require(wait=True)
        self._model.identify()
        if (dimensions := self._model.embed([_PROBE]).shape[1]) > _MAX_DIMENSIONS:
            raise Unavailable(f"pgvector indexes at most {_MAX_DIMENSIONS:,} dimensions. Choose a smaller model")
        return int(dimensions)

    def _adopt(self, sql: Sql, dimensions: int) -> None:
        """Record the model, in a database that has none yet."""
        with sql.transaction():
            sql.execute("LOCK model IN SHARE ROW EXCLUSIVE MODE")
            if _stored_model(sql) is None:
                sql.execute("INSERT INTO model VALUES (%s)", (self._name,))
                query = "SELECT FROM pg_attribute WHERE attrelid = 'chunks'::regclass AND atttypmod = %s"
                if not sql.execute(query, (dimensions,)).rowcount:
                    included = "item_id, embedding" if dimensions <= _MAX_DIMENSIONS_IN_BTREE else "item_id"
                    sql.execute(
                        "DROP INDEX chunks_by_space;"
                        f" ALTER TABLE chunks ALTER embedding TYPE halfvec({dimensions}) USING NULL;"
                        f" CREATE INDEX chunks_by_space ON chunks (space_id) INCLUDE ({included})"
                    )
        self._is_loaded = True

    def start_with(self, sql: Sql) -> None:
        """Load the model, which may mean downloading it. Raises Unavailable."""
        self._adopt(sql, self._load())

    def _embed_batch(self, sql: Sql) -> int:
        """The newest come first, so that a large import holds up no later write. Returns how many there were.

        Chunks are claimed with advisory locks, because a writer would have to wait for a lock on their rows.
        """
        with sql.transaction():
            model = self.model(sql)
            rows = sql.execute(
                "SELECT id, text FROM (SELECT id, text FROM chunks WHERE text IS NOT NULL ORDER BY id DESC LIMIT 1000)"
                " newest WHERE pg_try_advisory_xact_lock(id) LIMIT %s",
                (_BATCH_CHUNKS,),
                prepare=False,
            ).fetchall()
            vectors = _vectors_of(model, {row.id: row.text for row in rows if model.can_read(row.text)})
            sql.cursor().executemany(
                "UPDATE chunks SET embedding = %s, text = NULL"
                " WHERE id = (SELECT id FROM chunks WHERE id = %s AND text IS NOT NULL FOR NO KEY UPDATE SKIP LOCKED)",
                [(vectors.get(row.id), row.id) for row in rows],
            )
        return len(rows)

    def wake(self) -> None:
        self._has_work.set()

    def run(self, database: Database, report: Callable[[Exception], object]) -> None:
        """Work until the process ends."""
        while self._model:
            self._has_work.clear()
            try:
                with database.as_owner() as sql:
                    if not self._is_loaded:
                        self.start_with(sql)
                    is_done = not self._embed_batch(sql)
                self.problem = ""
                self._has_work.wait(_IDLE_SECONDS if is_done else 0)
            except Exception as error:  # the thread must outlive any fault
                if self.problem != _FAILED:
                    report(error)
                self.problem = _FAILED  # the cause may quote another space's text, so it is only in the log
                time.sleep(_SECONDS_AFTER_FAILURE if isinstance(error, Unavailable) else _IDLE_SECONDS)

    def reindex(self, sql: Sql, progress: Progress) -> int:
        """Build the whole index again, for this model. Returns the number of files."""
        dimensions = self._load() if self._model else 0
        with sql.transaction():
            sql.execute("LOCK spaces IN EXCLUSIVE MODE; TRUNCATE items, links, chunks, totals, term_counts, model")
            total = sql.execute("SELECT count(*) AS files FROM files WHERE text IS NOT NULL").fetchall()[0].files
            with sql.cursor("all_files") as cursor:
                cursor.execute(
                    "SELECT id, space_id, path, text, time FROM files WHERE text IS NOT NULL ORDER BY space_id"
                )
                for done in range(0, total, _BATCH_FILES):
                    indexing.index_files(sql, cursor.fetchmany(_BATCH_FILES))
                    progress("Indexing", min(done + _BATCH_FILES, total), total)
            if dimensions:
                self._adopt(sql, dimensions)
        chunks, done = sql.execute("SELECT count(*) AS chunks FROM chunks").fetchall()[0].chunks, 0
        while dimensions and (embedded := self._embed_batch(sql)):
            progress("Embedding", done := done + embedded, chunks)
        sql.execute("ANALYZE items, chunks, term_counts")
        return int(total)
