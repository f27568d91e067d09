"""Vectors from an OpenAI-compatible or Ollama server that the user has named."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence

import numpy as np

from agent_memory_blocks.base.http import BadStatus, post_json
from agent_memory_blocks.embed.backend import Unavailable, Vectors

_DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://127.0.0.1:11434"}
_PATHS = {"openai": "/embeddings", "ollama": "/api/embed"}
_BATCH = 64
# After a failure, so that a server that hangs does not cost every search its time-out.
_REST_SECONDS = 30


class EndpointBackend:
    def __init__(self, kind: str, model: str, url: str | None, key_variable: str | None, seconds: float) -> None:
        self._kind, self._model, self._seconds = kind, model, seconds
        self._url = (url or _DEFAULT_URLS[kind]).rstrip("/").removesuffix(_PATHS[kind]) + _PATHS[kind]
        # OpenAI's key is not handed to another server unless the settings name it.
        self._key_variable = key_variable or (
            "OPENAI_API_KEY" if self._url.startswith(_DEFAULT_URLS["openai"]) else None
        )
        self._failure = (0.0, "")

    def is_here(self) -> bool:
        if self._key_variable and not os.environ.get(self._key_variable):
            raise Unavailable(f"the embedding server needs a key in the variable {self._key_variable}")
        return True

    def fetch(self) -> None:
        """There is nothing to download."""

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        until, reason = self._failure
        if time.monotonic() < until:
            raise Unavailable(reason)
        try:
            return np.concatenate([self._ask(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])
        except BadStatus as error:
            reason = f"answered with status {error.status}; check search.url, search.model and the key"
        except OSError:
            reason = f"could not be reached, or took over {self._seconds:g} s; check that it runs, and search.url"
        except (ValueError, KeyError, TypeError):
            reason = "did not answer with vectors; check search.url and search.backend"
        self._failure = (time.monotonic() + _REST_SECONDS, f"the embedding server {reason}")
        raise Unavailable(self._failure[1])

    def _ask(self, texts: Sequence[str]) -> Vectors:
        key = os.environ[self._key_variable] if self._key_variable else None
        reply = post_json(self._url, {"model": self._model, "input": texts}, key, self._seconds)
        if self._kind == "ollama":
            rows = reply["embeddings"]
        else:
            rows = [row["embedding"] for row in sorted(reply["data"], key=lambda row: dict(row).get("index", 0))]
        vectors = np.array(rows, np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError
        return vectors
