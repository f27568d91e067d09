"""The embedding model in use: fetched once, loaded on first need, and allowed to be absent."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from agent_memory_blocks.base.files import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.embed.backend import Backend, Unavailable, Vectors
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.embed.transformers import TransformersBackend

_RETRY_SECONDS = 600


class Model:
    def __init__(self, backend: str, name: str, paths: Paths) -> None:
        self.name = name
        self.key = short_hash(f"{backend}:{name}")
        """Stored with each vector, so that those of two models are never compared."""
        is_default = name.removeprefix("sentence-transformers/") == "all-MiniLM-L6-v2"
        self.english_only = is_default
        self._backend: Backend = OnnxBackend() if backend == "onnx" else TransformersBackend(name, paths.home)
        self._supported = is_default or backend != "onnx"
        self._last_failure: Path = paths.cache / f"download-{self.key}.json"
        self._here = False
        self._download: threading.Thread | None = None
        self._running = threading.Lock()

    def is_here(self) -> bool:
        """Raises Unavailable when no download would help."""
        if not self._supported:
            raise Unavailable(f'{self.name} needs "backend": "sentence-transformers" in the search settings')
        self._here = self._here or self._backend.is_here()
        return self._here

    def fetch(self) -> None:
        """Download the model unless it is here. Raises Unavailable."""
        if self.is_here():
            return
        try:
            self._backend.fetch()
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
        if self._download is None or not self._download.is_alive():
            self._download = threading.Thread(target=self._fetch_quietly, daemon=True)
            self._download.start()
        raise Unavailable("the model is still being downloaded")

    def _fetch_quietly(self) -> None:
        with contextlib.suppress(Unavailable):
            self.fetch()

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """Vectors of length one. Raises Unavailable."""
        with self._running:
            vectors = self._backend.embed(texts, query=query)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
