"""A model's files: fetched once, and allowed to be absent."""

from __future__ import annotations

import contextlib
import threading
import time
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.embed.backend import Downloadable, Unavailable

_RETRY_SECONDS = 600


class Download:
    def __init__(self, source: Downloadable, name: str, cache: Path) -> None:
        self._source = source
        self._last_failure = cache / f"download-{short_hash(name)}.json"
        self._here = False
        self._thread: threading.Thread | None = None

    def is_here(self) -> bool:
        """Raises Unavailable when no download would help."""
        self._here = self._here or self._source.is_here()
        return self._here

    def fetch(self) -> None:
        """Download the model unless it is here. Raises Unavailable."""
        if self.is_here():
            return
        try:
            self._source.fetch()
        except Unavailable as error:
            reason = f"{error}; run `agent-memory reindex` when online"
            with contextlib.suppress(OSError):
                write_json(self._last_failure, {"time": time.time(), "reason": reason})
            raise Unavailable(reason) from error

    def require(self, *, wait: bool) -> None:
        """Like `fetch`, but a download that failed lately is not tried again, and without `wait` none is waited for."""
        if self.is_here():
            return
        failure = read_json(self._last_failure)
        if time.time() - failure.get("time", 0) < _RETRY_SECONDS:
            raise Unavailable(failure["reason"])
        if wait:
            self.fetch()
            return
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._fetch_quietly, daemon=True)
            self._thread.start()
        raise Unavailable("the model is still being downloaded")

    def _fetch_quietly(self) -> None:
        with contextlib.suppress(Unavailable):
            self.fetch()
