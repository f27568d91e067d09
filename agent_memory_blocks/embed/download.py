"""Download a model's files once, in the foreground or the background, and remember a recent failure."""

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
    """The download of one model. A failure is saved in `cache`, so that other processes do not retry at once."""

    def __init__(self, source: Downloadable, name: str, cache: Path) -> None:
        self._source = source
        self._failure_file = cache / f"download-{short_hash(name)}.json"
        self._is_available = False
        self._thread: threading.Thread | None = None

    def is_available(self) -> bool:
        """Whether the model can run without a download. Raises Unavailable if a download would not help."""
        self._is_available = self._is_available or self._source.is_available()
        return self._is_available

    def fetch(self) -> None:
        """Download the model unless it is already available. Raises Unavailable."""
        if self.is_available():
            return
        try:
            self._source.fetch()
        except Unavailable as error:
            reason = f"{error}; run `agent-memory reindex` when online"
            with contextlib.suppress(OSError):
                write_json(self._failure_file, {"time": time.time(), "reason": reason})
            raise Unavailable(reason) from error

    def require(self, *, wait: bool) -> None:
        """Make sure that the model is available, or raise Unavailable.

        Unlike `fetch`, this does not retry a download that failed recently. Without `wait`, it starts the download in
        the background and raises at once.
        """
        if self.is_available():
            return
        failure = read_json(self._failure_file)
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
