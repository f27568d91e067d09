"""The embedding model in use, whichever back end runs it."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Sequence

import numpy as np

from agent_memory_blocks.base.files import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.embed import calibration
from agent_memory_blocks.embed.backend import Backend, Unavailable, Vectors
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.embed.transformers import TransformersBackend
from agent_memory_blocks.store.settings import DEFAULT_MODEL, SearchSettings

_CHECK_SECONDS = 60
_SAME_MODEL = 0.98


def _backend(settings: SearchSettings, paths: Paths) -> Backend:
    if settings.backend == "onnx":
        return OnnxBackend(settings.model)
    if settings.backend == "sentence-transformers":
        return TransformersBackend(settings.model, paths.home)
    from agent_memory_blocks.embed.endpoint import EndpointBackend  # the HTTP client is slow to import

    return EndpointBackend(
        settings.backend, settings.model, settings.url, settings.api_key_env, settings.timeout_seconds
    )


class Model:
    def __init__(self, settings: SearchSettings, paths: Paths) -> None:
        self.name = settings.model
        self.english_only = self.name in (DEFAULT_MODEL, DEFAULT_MODEL.partition("/")[2])
        self.is_remote = settings.backend in ("openai", "ollama")
        self._prefixes = {True: settings.query_prefix, False: settings.document_prefix}
        self._setup = short_hash(repr((settings.backend, self.name, settings.url, self._prefixes)))
        self._backend = _backend(settings, paths)
        self.download = Download(self._backend, f"{settings.backend}:{self.name}", paths.cache)
        self._running = threading.Lock()
        # A folder or a server can change the model behind a name. The built-in one cannot change.
        self._profile_file = None if settings.backend == "onnx" else paths.cache / f"model-{self._setup}.json"
        self._profile = read_json(self._profile_file) if self._profile_file else {}
        self._checked_until = 0.0

    @property
    def key(self) -> str:
        """Stored with each vector, so that those of two models are never compared."""
        return str(self._profile.get("key", self._setup))

    @property
    def scale(self) -> calibration.Scale:
        return calibration.Scale(*self._profile.get("scale", calibration.DEFAULT))

    def identify(self) -> None:
        """Make sure that `key` and `scale` are those of the model that answers now. Raises Unavailable."""
        if self._profile_file is None or time.monotonic() < self._checked_until:
            return
        questions, answers = zip(*calibration.PAIRS, strict=True)
        probe = self._embed(answers[:1], query=False)[0]
        profile = read_json(self._profile_file) or self._profile
        known = np.array(profile.get("probe", []), np.float32)
        if known.shape != probe.shape or known @ probe < _SAME_MODEL:
            scale = calibration.Scale.measured(self._embed(questions, query=True), self._embed(answers, query=False))
            key = short_hash(f"{self._setup}{(probe > 0).tolist()}")
            profile = {"key": key, "probe": probe.tolist(), "scale": list(scale)}
            with contextlib.suppress(OSError):
                write_json(self._profile_file, profile)
        self._profile, self._checked_until = profile, time.monotonic() + _CHECK_SECONDS

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """Vectors of length one. Raises Unavailable."""
        vectors = self._embed(texts, query=query)
        if "probe" in self._profile and vectors.shape[1] != len(self._profile["probe"]):
            self._checked_until = 0
            raise Unavailable("the model changed just now; the next search starts to embed with the new one")
        return vectors

    def _embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        with self._running:
            vectors = self._backend.embed([self._prefixes[query] + text for text in texts], query=query)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)
