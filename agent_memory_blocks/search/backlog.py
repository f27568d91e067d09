"""Embed the text that has no vector yet: a little at once, or a lot in the background."""

from __future__ import annotations

import atexit
import contextlib
import threading
from collections.abc import Iterator

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.backend import Unavailable
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.index import records
from agent_memory_blocks.search.live_index import LiveIndex
from agent_memory_blocks.search.table import Ints
from agent_memory_blocks.search.vectors import pack

# A search waits for this much: one long entry, or a day's short ones. More is a bulk job.
_WAIT_CHARS = 80_000
_BATCH_CHARS = 4_000
_BATCH_CHUNKS = 64


class Backlog:
    def __init__(self, index: LiveIndex, paths: Paths) -> None:
        self._index, self._paths = index, paths
        self._worker: threading.Thread | None = None
        self._stopping = threading.Event()

    def _missing(self, model: Model) -> tuple[Ints, Ints]:
        """The chunks with no vector, newest first, and their sizes."""

        def look() -> tuple[Ints, Ints]:
            matrix = self._index.matrix(model)
            chunks = matrix.missing()
            return chunks, matrix.table.chunk_size[chunks]

        return self._index.run(look)

    def _embed(self, model: Model, chunks: list[int]) -> None:
        database = self._index.database
        texts = self._index.run(lambda: records.texts_without_vector(database.sql, model.key, chunks))
        if not texts:
            return
        packed = pack(model.embed(list(texts.values())))

        def save() -> None:
            with database.transaction(write=True) as sql:
                records.add_vectors(sql, model.key, zip(texts, packed, strict=True))

        self._index.run(save)

    def work(self, model: Model) -> Iterator[tuple[int, int]]:
        """Embed everything, saving each batch. Yields how many chunks are done, and of how many."""
        chunks, sizes = self._missing(model)
        done = 0
        while done < len(chunks):
            fitting = int((sizes[done : done + _BATCH_CHUNKS].cumsum() <= _BATCH_CHARS).sum())
            batch = chunks[done : done + max(1, fitting)]
            self._embed(model, batch.tolist())
            done += len(batch)
            yield done, len(chunks)

    def catch_up(self, model: Model) -> None:
        """Finish a small backlog now. Of a large one do the newest batch, and leave the rest to a thread."""
        _, sizes = self._missing(model)
        if not len(sizes):
            return
        for _ in self.work(model):
            if sizes.sum() > _WAIT_CHARS:
                self._start(model)
                return

    def _start(self, model: Model) -> None:
        if self._worker is None or not self._worker.is_alive():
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
                for _ in self.work(model):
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
