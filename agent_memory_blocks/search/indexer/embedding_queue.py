"""Embed the text that has no vector yet: a little at once, or a lot in the background."""

from __future__ import annotations

import atexit
import contextlib
import threading
import time
from collections.abc import Collection, Iterator

import numpy as np

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.embed.backend import Unavailable
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.index.columns import Ints, Mask
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.index.vector_table import add_vectors, texts_without_vector
from agent_memory_blocks.search.index.vectors import pack

# A search waits for this much: one long entry, or a day's short ones. More is a bulk job.
_WAIT_CHARS, _WAIT_CHUNKS, _WAIT_SECONDS = 80_000, 600, 10
_PROMPT_SECONDS = 0.7
_BATCH_CHARS, _BATCH_CHUNKS = 4_000, 60


class EmbeddingQueue:
    def __init__(self, index: IndexConnection, paths: Paths, last_kinds: Collection[str], *, in_hook: bool) -> None:
        """Items of the `last_kinds` wait for all others. A hook ends too soon for any work in the background."""
        self._last_kinds = last_kinds
        self._index, self._paths, self._in_hook = index, paths, in_hook
        self._worker: threading.Thread | None = None
        self._stopping = threading.Event()
        self.is_in_use = False
        """Whether a search has come as far as wanting vectors."""

    def _missing(self, model: Model, among: Mask | None = None) -> tuple[Ints, Ints, bool]:
        """The chunks with no vector, newest first; their sizes; and whether any other has a vector."""

        def look() -> tuple[Ints, Ints, bool]:
            matrix = self._index.matrix(model)
            chunks, table = matrix.missing, matrix.table
            if among is not None and len(chunks):
                chunks = chunks[np.isin(table.chunk_item[chunks], np.flatnonzero(among))]
            if len(chunks):
                is_last = np.array([kind in self._last_kinds for kind in table.kinds])[table.kind]
                chunks = chunks[np.argsort(is_last[table.chunk_item[chunks]], kind="stable")]
            return chunks, table.chunk_size[chunks], bool(matrix.usable.any())

        return self._index.run(look)

    def _embed(self, model: Model, chunks: list[int]) -> None:
        database = self._index.database
        model.identify()
        key = model.key
        texts = self._index.run(lambda: texts_without_vector(database.sql, key, chunks))
        if not texts:
            return
        packed = pack(model.embed(list(texts.values())))

        def save() -> None:
            with database.transaction(write=True) as sql:
                add_vectors(sql, key, zip(texts, packed, strict=True))

        self._index.run(save)

    def _batches(self, model: Model, chunks: Ints, sizes: Ints) -> Iterator[int]:
        """Embed and save one batch for each step. Yields how many chunks are done."""
        done = 0
        while done < len(chunks):
            fitting = int((sizes[done : done + _BATCH_CHUNKS].cumsum() <= _BATCH_CHARS).sum())
            batch = chunks[done : done + max(1, fitting)]
            self._embed(model, batch.tolist())
            done += len(batch)
            yield done

    def finish(self, model: Model, progress: Progress | None) -> None:
        chunks, sizes, _ = self._missing(model)
        for done in self._batches(model, chunks, sizes):
            if progress:
                progress("Embedding", done, len(chunks))

    def catch_up(self, model: Model, among: Mask, *, for_prompt: bool) -> bool:
        """Finish a small backlog now, and leave a large one to a thread. Returns whether any vector is there."""
        self.is_in_use = True
        chunks, sizes, has_vectors = self._missing(model, among)
        is_bulk = (len(chunks) > _WAIT_CHUNKS or sizes.sum() > _WAIT_CHARS) and not self._in_hook
        if is_bulk and not has_vectors:
            self.start(model)
            return False
        deadline = time.monotonic() + (_PROMPT_SECONDS if for_prompt else _WAIT_SECONDS)
        # Even of a large one the newest batch is done now: it has what was written last.
        for _ in self._batches(model, chunks, sizes):
            if is_bulk or time.monotonic() > deadline:
                self.start(model)
                break
        return has_vectors or bool(len(chunks))

    def start(self, model: Model) -> None:
        if not self._in_hook and (self._worker is None or not self._worker.is_alive()):
            self._worker = threading.Thread(target=self._work_in_background, args=(model,), daemon=True)
            # A thread that is inside the runtime when the interpreter ends takes the process down with it.
            atexit.register(self.stop)
            self._worker.start()

    def _work_in_background(self, model: Model) -> None:
        import filelock  # most searches have no backlog

        try:
            # One process is enough: the others read what it saves.
            with (
                contextlib.suppress(filelock.Timeout, Unavailable),
                filelock.FileLock(self._paths.cache / "embedding.lock", timeout=0, mode=0o600),
            ):
                for _ in self._batches(model, *self._missing(model)[:2]):
                    if self._stopping.is_set():
                        return
        except Exception as error:  # nobody is waiting for this thread, so its faults go to the log
            faults.report(self._paths.faults, "embedding", error)

    def stop(self) -> None:
        if self._worker:
            self._stopping.set()
            self._worker.join()
            self._stopping.clear()
            self._worker = None
            atexit.unregister(self.stop)
