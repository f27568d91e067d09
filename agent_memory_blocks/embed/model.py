"""The embedding model in use, whichever back end runs it."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import DEFAULT_MODEL, Paths, short_hash
from agent_memory_blocks.embed import calibration
from agent_memory_blocks.embed.backend import Backend, Unavailable, Vectors
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.embed.transformers import TransformersBackend

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

# Quantised models vary by about a hundredth with the rest of their batch.
_SAME_MODEL = 0.97
_HOOK_SECONDS = 1.2


def _backend(settings: SearchSettings, paths: Paths, most_seconds: float) -> Backend:
    if settings.backend == "onnx":
        return OnnxBackend(settings.model)
    if settings.backend == "sentence-transformers":
        return TransformersBackend(settings.model, paths.home)
    from agent_memory_blocks.embed.endpoint import EndpointBackend  # the HTTP client is slow to import

    return EndpointBackend(
        settings.backend,
        settings.model,
        settings.url,
        settings.api_key_env,
        min(settings.timeout_seconds, most_seconds),
    )


class Model:
    def __init__(self, settings: SearchSettings, paths: Paths, *, in_hook: bool = False) -> None:
        self.name = settings.model
        self.english_only = self.name in (DEFAULT_MODEL, DEFAULT_MODEL.partition("/")[2])
        self.is_remote = settings.backend in ("openai", "ollama")
        self._prefixes = {True: settings.query_prefix, False: settings.document_prefix}
        self._setup = short_hash(repr((settings.backend, self.name, settings.url, self._prefixes)))
        self._backend = _backend(settings, paths, _HOOK_SECONDS if in_hook else settings.timeout_seconds)
        self.download = Download(self._backend, f"{settings.backend}:{self.name}", paths.cache)
        self._running = threading.Lock()
        # A folder or a server can change the model behind a name. The built-in one cannot change.
        self._profile_file = None if settings.backend == "onnx" else paths.cache / f"model-{self._setup}.json"
        self._profile = read_json(self._profile_file) if self._profile_file else {}
        self._is_identified = False

    @property
    def is_quick(self) -> bool:
        """Whether a vector is to be had without loading PyTorch first."""
        return self._profile_file is None or self.is_remote or self._is_identified

    @property
    def key(self) -> str:
        """Stored with each vector, so that those of two models are never compared."""
        return str(self._profile.get("key", self._setup))

    @property
    def scale(self) -> calibration.Scale:
        return calibration.Scale(*self._profile.get("scale", calibration.DEFAULT))

    def identify(self) -> None:
        """Make sure that `key` and `scale` are those of the model that answers. Raises Unavailable."""
        if self._profile_file is None or self._is_identified:
            return
        probe = self._embed([self._probe_text], query=False)[0]
        profile = read_json(self._profile_file) or self._profile
        if not _is_same(profile, probe):
            questions, answers = zip(*calibration.PAIRS, strict=True)
            asked = self._embed(self._prefixed(questions, query=True), query=True)
            scale = calibration.Scale.measured(asked, self._embed(self._prefixed(answers, query=False), query=False))
            key = short_hash(f"{self._setup}{probe.round(3).tolist()}")
            profile = {"key": key, "probe": probe.tolist(), "scale": list(scale)}
            with contextlib.suppress(OSError):
                write_json(self._profile_file, profile)
        self._profile, self._is_identified = profile, True

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """Vectors of length one. Raises Unavailable."""
        if not (self.is_remote and self._is_identified):
            return self._embed(self._prefixed(texts, query=query), query=query)
        # A server can be given another model at any time, so a text whose vector is known goes with every request.
        vectors = self._embed([*self._prefixed(texts, query=query), self._probe_text], query=query)
        if not _is_same(self._profile, vectors[-1]):
            self._is_identified = False
            raise Unavailable("the server's model has changed; the next search starts to embed with the new one")
        return vectors[:-1]

    @property
    def _probe_text(self) -> str:
        return self._prefixes[False] + calibration.PAIRS[0][1]

    def _prefixed(self, texts: Sequence[str], *, query: bool) -> list[str]:
        return [self._prefixes[query] + text for text in texts]

    def _embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        with self._running:
            vectors = self._backend.embed(texts, query=query)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def _is_same(profile: dict[str, Any], probe: Vectors) -> bool:
    known = np.array(profile.get("probe", []), np.float32)
    return known.shape == probe.shape and bool(known @ probe >= _SAME_MODEL)
