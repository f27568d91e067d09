"""Embed the text that has no vector yet: a small backlog during a search, and a large one in the background."""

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
from agent_memory_blocks.embed import patience
from agent_memory_blocks.embed.backend import Unavailable
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.index.columns import Ints, Mask
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.index.vector_table import add_vectors, texts_without_vector
from agent_memory_blocks.search.index.vectors import quantize

# A search waits for a backlog up to this size: one long entry, or a day's short ones.
_SMALL_BACKLOG_CHARS = 80_000
_SMALL_BACKLOG_CHUNKS = 600
# How long a search waits for embedding, and how long recall on a prompt does.
_SEARCH_WAIT_SECONDS = 10
_PROMPT_WAIT_SECONDS = 0.7
_BATCH_CHARS = 4_000
_BATCH_CHUNKS = 60


class EmbeddingQueue:
    """Embeds the chunks that lack a vector, newest first. Items of the `last_kinds` wait for all other items.

    In a hook no background thread is started, because the process ends too soon.
    """

    def __init__(self, index: IndexConnection, paths: Paths, last_kinds: Collection[str], *, in_hook: bool) -> None:
        self._last_kinds = last_kinds
        self._index = index
        self._paths = paths
        self._in_hook = in_hook
        self._worker: threading.Thread | None = None
        self._stopping = threading.Event()
        self.is_in_use = False
        """Whether any search has asked for vectors yet."""

    def _backlog(self, model: Model, items: Mask | None = None) -> tuple[Ints, Ints, bool]:
        """The chunks to embed, in order; their sizes; and whether the index has any usable vector already.

        `items` limits the backlog to the chunks of those items.
        """

        def look_up() -> tuple[Ints, Ints, bool]:
            matrix = self._index.matrix(model)
            columns = matrix.columns
            chunks = matrix.missing
            if items is not None and len(chunks):
                chunks = chunks[np.isin(columns.chunk_item[chunks], np.flatnonzero(items))]
            if len(chunks):
                is_last = np.array([kind in self._last_kinds for kind in columns.kinds])[columns.kind]
                chunks = chunks[np.argsort(is_last[columns.chunk_item[chunks]], kind="stable")]
            return chunks, columns.chunk_size[chunks], bool(matrix.usable.any())

        return self._index.run(look_up)

    def _embed(self, model: Model, chunks: list[int]) -> None:
        """Embed these chunks and save their vectors. The index's lock is not held while the model works."""
        database = self._index.database
        model.identify()
        model_key = model.key
        texts = self._index.run(lambda: texts_without_vector(database.sql, model_key, chunks))
        if not texts:
            return
        packed = quantize(model.embed(list(texts.values())))

        def save() -> None:
            with database.transaction(write=True) as sql:
                add_vectors(sql, model_key, zip(texts, packed, strict=True))

        self._index.run(save)

    def _embed_in_batches(self, model: Model, chunks: Ints, sizes: Ints) -> Iterator[int]:
        """Embed and save one batch at a time. After each batch, yield how many chunks are done."""
        done = 0
        while done < len(chunks):
            most = min(_BATCH_CHUNKS, model.batch_size or _BATCH_CHUNKS)
            fitting_count = int((sizes[done : done + most].cumsum() <= _BATCH_CHARS).sum())
            batch = chunks[done : done + max(1, fitting_count)]
            self._embed(model, batch.tolist())
            done += len(batch)
            yield done

    def has_vectors(self, model: Model) -> bool:
        """Like `catch_up`, for a search that embeds nothing."""
        self.is_in_use = True
        return self._index.run(lambda: bool(self._index.matrix(model).usable.any()))

    def finish(self, model: Model, progress: Progress | None) -> None:
        """Embed the whole backlog before returning."""
        chunks, sizes, _ = self._backlog(model)
        for done in self._embed_in_batches(model, chunks, sizes):
            if progress:
                progress("Embedding", done, len(chunks))

    def catch_up(self, model: Model, items: Mask, *, for_prompt: bool) -> bool:
        """Embed these items now if their backlog is small, and otherwise leave most of it to the background thread.

        Returns whether there are any vectors to search.
        """
        self.is_in_use = True
        chunks, sizes, has_vectors = self._backlog(model, items)
        is_large = len(chunks) > _SMALL_BACKLOG_CHUNKS or sizes.sum() > _SMALL_BACKLOG_CHARS
        use_background = is_large and not self._in_hook
        if use_background and not has_vectors:
            self.start(model)
            return False
        deadline = time.monotonic() + (_PROMPT_WAIT_SECONDS if for_prompt else _SEARCH_WAIT_SECONDS)
        # Even with a large backlog the first batch is embedded now, because it holds the newest text.
        for _ in self._embed_in_batches(model, chunks, sizes):
            if use_background or time.monotonic() > deadline:
                self.start(model)
                break
        return has_vectors or bool(len(chunks))

    def start(self, model: Model) -> None:
        """Start the background thread, unless it is running already or this process is a hook."""
        if not self._in_hook and (self._worker is None or not self._worker.is_alive()):
            self._worker = threading.Thread(target=self._work_in_background, args=(model,), daemon=True)
            # The process crashes if a thread is still inside the model's runtime when the interpreter exits.
            atexit.unregister(self.stop)
            atexit.register(self.stop)
            self._worker.start()

    def _work_in_background(self, model: Model) -> None:
        import filelock  # slow to import, and most searches have no backlog

        try:
            # Only one process embeds in the background. The others read the vectors that it saves.
            with (
                contextlib.suppress(filelock.Timeout, Unavailable),
                patience.using(patience.INDEXING._replace(cancelled=self._stopping)),
                filelock.FileLock(self._index.database.path.with_name("embedding.lock"), timeout=0, mode=0o600),
            ):
                chunks, sizes, _ = self._backlog(model)
                for _done in self._embed_in_batches(model, chunks, sizes):
                    if self._stopping.is_set():
                        return
        except Exception as error:  # nobody is waiting for this thread, so its faults go to the log
            faults.report(self._paths.faults, "embedding", error)

    def stop(self) -> None:
        """Stop the background thread, and wait for it to finish its current batch."""
        if self._worker:
            self._stopping.set()
            self._worker.join()
            self._stopping.clear()
            self._worker = None
            atexit.unregister(self.stop)
