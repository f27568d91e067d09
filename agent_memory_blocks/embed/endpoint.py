"""Get vectors from an OpenAI-compatible or Ollama server that is named in the settings."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

import numpy as np

from agent_memory_blocks.base.http import BadStatus, post_json
from agent_memory_blocks.embed.backend import Unavailable, Vectors

_DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://127.0.0.1:11434"}
_PATHS = {"openai": "/embeddings", "ollama": "/api/embed"}
_BATCH_SIZE = 64
# After a failure the server is left alone for this long, so that not every search waits for a server that hangs.
_RETRY_SECONDS = 30


class EndpointBackend:
    def __init__(self, kind: str, model: str, url: str | None, key_variable: str | None, seconds: float) -> None:
        self._kind = kind
        self._model = model
        self._timeout_seconds = seconds
        self._url = (url or _DEFAULT_URLS[kind]).rstrip("/").removesuffix(_PATHS[kind]) + _PATHS[kind]
        # OpenAI's key is not sent to another server unless the settings name it.
        self._key_variable = key_variable or (
            "OPENAI_API_KEY" if self._url.startswith(_DEFAULT_URLS["openai"]) else None
        )
        self._failure = (0.0, "")
        """The monotonic time at which the server may be tried again, and the reason why it last failed."""

    def is_available(self) -> bool:
        if self._key_variable and not os.environ.get(self._key_variable):
            raise Unavailable(f"the embedding server needs a key in the variable {self._key_variable}")
        return True

    def fetch(self) -> None:
        """There is nothing to download."""

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        retry_at, reason = self._failure
        if time.monotonic() < retry_at:
            raise Unavailable(reason)
        try:
            batches = (texts[start : start + _BATCH_SIZE] for start in range(0, len(texts), _BATCH_SIZE))
            return np.concatenate([self._request_vectors(batch) for batch in batches])
        except BadStatus as error:
            reason = f"answered with status {error.status}; check search.url, search.model and the key"
        except OSError:
            reason = (
                f"could not be reached, or took over {self._timeout_seconds:g} s; check that it runs, and search.url"
            )
        except (ValueError, KeyError, TypeError):
            reason = "did not answer with vectors; check search.url and search.backend"
        self._failure = (time.monotonic() + _RETRY_SECONDS, f"the embedding server {reason}")
        raise Unavailable(self._failure[1])

    def _request_vectors(self, texts: Sequence[str]) -> Vectors:
        key = os.environ[self._key_variable] if self._key_variable else None
        reply = post_json(self._url, {"model": self._model, "input": texts}, key, self._timeout_seconds)
        if self._kind == "ollama":
            rows = reply["embeddings"]
        else:
            rows = [row["embedding"] for row in sorted(reply["data"], key=lambda row: dict(row).get("index", 0))]
        vectors = np.array(rows, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError
        return vectors
