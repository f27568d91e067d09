"""The embedding model in use, whichever back end runs it."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import DEFAULT_MODEL, Paths, short_hash
from agent_memory_blocks.base.text import is_latin
from agent_memory_blocks.embed import calibration
from agent_memory_blocks.embed.backend import Backend, Unavailable, Vectors, use_recorded_model_folder
from agent_memory_blocks.embed.download import Download
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.embed.transformers import TransformersBackend

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

# Two vectors for one text come from the same model if their cosine is at least this. It is below 1 because a
# quantised model's output varies by about 0.01 with the other texts in the batch.
_SAME_MODEL_COSINE = 0.97


def _make_backend(settings: SearchSettings, paths: Paths) -> Backend:
    if settings.backend == "onnx":
        return OnnxBackend(settings.model)
    if settings.backend == "sentence-transformers":
        return TransformersBackend(settings.model, paths.home)
    from agent_memory_blocks.embed.endpoint import EndpointBackend  # the HTTP client is slow to import

    return EndpointBackend(settings, paths.cache)


class Model:
    """Embeds texts with the back end that the settings name, and notices when the model behind a name changes.

    For that it keeps a profile in the cache: the model's `key`, its `scale`, and its vector for a fixed probe text.
    """

    def __init__(self, settings: SearchSettings, paths: Paths) -> None:
        use_recorded_model_folder(paths)
        self.name = settings.model
        self.english_only = self.name in (DEFAULT_MODEL, DEFAULT_MODEL.partition("/")[2])
        self.is_remote = settings.backend in ("openai", "ollama")
        self.is_loaded_by_server = settings.backend == "ollama"
        self._prefixes = {True: settings.query_prefix, False: settings.document_prefix}
        """The prefix for a text, by whether the text is a query."""
        self._settings_hash = short_hash(repr((settings.backend, self.name, settings.url, self._prefixes)))
        self._backend = _make_backend(settings, paths)
        self.download = Download(self._backend, f"{settings.backend}:{self.name}", paths.cache)
        # A server takes several requests at once, so no prompt has to queue behind a batch that waits for a retry.
        self._embed_lock = contextlib.nullcontext() if self.is_remote else threading.Lock()
        # The model in a folder or on a server can be replaced. The built-in one cannot, so it needs no profile.
        self._profile_file = None if settings.backend == "onnx" else paths.cache / f"model-{self._settings_hash}.json"
        self._profile = read_json(self._profile_file) if self._profile_file else {}
        self._is_identified = False

    @property
    def is_quick(self) -> bool:
        """Whether a text can be embedded without first loading PyTorch."""
        return self._profile_file is None or self.is_remote or self._is_identified

    @property
    def batch_size(self) -> int | None:
        """How many texts a server takes in one request, beside the probe text. None for a local model."""
        size: int | None = getattr(self._backend, "batch_size", None)
        return size and max(1, size - 1)

    @property
    def key(self) -> str:
        """Identifies the model. It is stored with each vector, so that vectors of two models are never compared."""
        return str(self._profile.get("key", self._settings_hash))

    @property
    def scale(self) -> calibration.Scale:
        return calibration.Scale(*self._profile.get("scale", calibration.DEFAULT))

    def can_read(self, text: str) -> bool:
        """To a model that knows English only, any two texts in another script look alike."""
        return not self.english_only or is_latin(text)

    def identify(self) -> None:
        """Check which model actually answers, and update `key` and `scale` if it is new. Raises Unavailable."""
        if self._profile_file is None or self._is_identified:
            return
        probe = self._embed([self._probe_text], query=False)[0]
        profile = read_json(self._profile_file) or self._profile
        if not _is_same_model(profile, probe):
            questions, answers = zip(*calibration.PAIRS, strict=True)
            question_vectors = self._embed(self._prefixed(questions, query=True), query=True)
            answer_vectors = self._embed(self._prefixed(answers, query=False), query=False)
            scale = calibration.Scale.measure(question_vectors, answer_vectors)
            key = short_hash(f"{self._settings_hash}{probe.round(3).tolist()}")
            profile = {"key": key, "probe": probe.tolist(), "scale": list(scale)}
            with contextlib.suppress(OSError):
                write_json(self._profile_file, profile)
        self._profile = profile
        self._is_identified = True

    def embed(self, texts: Sequence[str], *, query: bool = False) -> Vectors:
        """Return a unit vector for each text. Raises Unavailable."""
        if not (self.is_remote and self._is_identified):
            return self._embed(self._prefixed(texts, query=query), query=query)
        # A server's model can be replaced at any time, so every request includes the probe text to check it.
        vectors = self._embed([*self._prefixed(texts, query=query), self._probe_text], query=query)
        if not _is_same_model(self._profile, vectors[-1]):
            self._is_identified = False
            raise Unavailable("the server's model has changed; the next search starts to embed with the new one")
        return vectors[:-1]

    @property
    def _probe_text(self) -> str:
        return self._prefixes[False] + calibration.PAIRS[0][1]

    def _prefixed(self, texts: Sequence[str], *, query: bool) -> list[str]:
        return [self._prefixes[query] + text for text in texts]

    def _embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        with self._embed_lock:
            vectors = self._backend.embed(texts, query=query)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def _is_same_model(profile: dict[str, Any], probe: Vectors) -> bool:
    """Whether a new vector for the probe text matches the one saved in the profile."""
    saved = np.array(profile.get("probe", []), np.float32)
    return saved.shape == probe.shape and bool(saved @ probe >= _SAME_MODEL_COSINE)
