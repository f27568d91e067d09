"""Get vectors from an OpenAI-compatible or Ollama server that is named in the settings."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.http import BadStatus, Retries, request_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.embed import patience
from agent_memory_blocks.embed.backend import Rejected, Unavailable, Vectors

if TYPE_CHECKING:
    from agent_memory_blocks.settings.schema import SearchSettings

_DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "ollama": "http://127.0.0.1:11434"}
_PATHS = {"openai": "/embeddings", "ollama": "/api/embed"}
_BATCH_SIZE = 64
# How long a smaller size is kept. The server may have refused only a few long texts.
_BATCH_SIZE_SECONDS = 3600
# Servers differ in the status with which they refuse too many texts, or too many tokens.
_MAYBE_TOO_LARGE = (400, 413, 422)
# After a failure the server is left alone for this long, so that not every search waits for a server that hangs.
_REST_SECONDS = 30
# While Ollama loads, only the other searches for the same prompt are spared.
_LOADING_REST_SECONDS = 3
_MAX_REST_SECONDS = 3600
_SECONDS_BETWEEN_LOADERS = 30


def _reason_for(error: BadStatus) -> str:
    advice = "try again later" if error.is_temporary else "check search.url, search.model and the key"
    return f"answered with {error.with_message}; {advice}"


class EndpointBackend:
    """It may be used from several threads. What it learns of the server's limits is saved for other processes."""

    def __init__(self, settings: SearchSettings, cache: Path) -> None:
        kind = settings.backend
        self._is_ollama = kind == "ollama"
        self._timeout_seconds = settings.timeout_seconds
        self._url = (settings.url or _DEFAULT_URLS[kind]).rstrip("/").removesuffix(_PATHS[kind]) + _PATHS[kind]
        # OpenAI's key is not sent to another server unless the settings name it.
        self._key_variable = settings.api_key_env or (
            "OPENAI_API_KEY" if self._url.startswith(_DEFAULT_URLS["openai"]) else None
        )
        self._options = {"model": settings.model}
        if self._is_ollama and settings.keep_alive_minutes is not None:
            self._options["keep_alive"] = f"{settings.keep_alive_minutes}m"
        self._notes_file = cache / f"server-{short_hash(f'{self._url} {settings.model}')}.json"
        self._has_answered = False
        self._failures: dict[float, tuple[float, str]] = {}
        """By the seconds that its caller would retry: when the rest after a failure ends, and the reason."""

    def _key(self) -> str:
        if self._key_variable and not variable(self._key_variable):
            raise Unavailable(f"the embedding server needs a key in the variable {self._key_variable}")
        return variable(self._key_variable) if self._key_variable else ""

    def is_available(self) -> bool:
        self._key()
        return True

    def fetch(self) -> None:
        """There is nothing to download."""

    def _noted(self, name: str) -> float:
        value = read_json(self._notes_file).get(name)
        return value if isinstance(value, int | float) else 0

    def _note(self, **values: object) -> None:
        with contextlib.suppress(OSError):
            write_json(self._notes_file, read_json(self._notes_file) | values, durable=False)

    @property
    def batch_size(self) -> int:
        """How many texts go into one request."""
        is_recent = abs(time.time() - self._noted("batch_size_time")) < _BATCH_SIZE_SECONDS
        return max(1, int(self._noted("batch_size"))) if is_recent else _BATCH_SIZE

    def embed(self, texts: Sequence[str], *, query: bool) -> Vectors:
        waiting = patience.current()
        # That a prompt gave up says nothing about how a more patient caller would fare.
        for retry_seconds, (rest_end, reason) in self._failures.copy().items():
            if retry_seconds >= waiting.retry_seconds and time.monotonic() < rest_end:
                raise Unavailable(reason)
        self._wait_as_asked(waiting)
        rest_seconds: float = _REST_SECONDS
        try:
            vectors = self._embed_in_batches(texts, waiting)
            self._failures.clear()
            return vectors
        except BadStatus as error:
            reason = _reason_for(error)
            if error.status in _MAYBE_TOO_LARGE:
                raise Rejected(f"the embedding server {reason}") from None
            if error.is_temporary and error.retry_after is not None:
                rest_seconds = 0
        except OSError as error:
            seconds = min(self._timeout_seconds, waiting.answer_seconds)
            reason = f"could not be reached, or took over {seconds:g} s; check that it runs, and search.url"
            if self._is_ollama and isinstance(error, TimeoutError):
                reason = f"took over {seconds:g} s; it may be loading the model, so try again shortly"
                rest_seconds = _REST_SECONDS if waiting.retry_seconds else _LOADING_REST_SECONDS
        except (ValueError, KeyError, TypeError):
            reason = "did not answer with vectors; check search.url and search.backend"
        reason = f"the embedding server {reason}"
        self._failures[waiting.retry_seconds] = (time.monotonic() + rest_seconds, reason)
        raise Unavailable(reason)

    def _note_retry_after(self, error: BadStatus) -> None:
        if error.retry_after is not None:
            self._note(
                busy_until=time.time() + min(error.retry_after, _MAX_REST_SECONDS), busy_reason=_reason_for(error)
            )

    def _wait_as_asked(self, waiting: patience.Patience) -> None:
        """Keep to the Retry-After that any of our processes got. Raises Unavailable if the caller cannot wait."""
        seconds = self._noted("busy_until") - time.time()
        if 0 < seconds <= _MAX_REST_SECONDS and not Retries(waiting.retry_seconds, waiting.cancelled).wait(seconds):
            raise Unavailable(f"the embedding server {read_json(self._notes_file).get('busy_reason', 'is busy')}")

    def _embed_in_batches(self, texts: Sequence[str], waiting: patience.Patience) -> Vectors:
        """A batch that the server refuses is halved. The size is kept only if every text went through with it."""
        size = known_size = self.batch_size
        rows: list[Vectors] = []
        while batch := texts[len(rows) : len(rows) + size]:
            try:
                rows.extend(self._vectors_in(self._post(batch, waiting), len(batch)))
            except BadStatus as error:
                if error.status not in _MAYBE_TOO_LARGE or len(batch) == 1:
                    raise
                size = (len(batch) + 1) // 2
        if size < known_size:
            self._note(batch_size=size, batch_size_time=time.time())
        return np.stack(rows)

    def _post(self, texts: Sequence[str], waiting: patience.Patience) -> Any:
        seconds = min(self._timeout_seconds, waiting.answer_seconds)
        retries = Retries(waiting.retry_seconds, waiting.cancelled)
        while True:
            try:
                reply = request_json(
                    self._url,
                    self._options | {"input": texts},
                    self._key(),
                    seconds,
                    retries=retries,
                    on_busy=self._note_retry_after,
                )
                self._has_answered = True
                return reply
            except TimeoutError:
                if not self._is_ollama:
                    raise
                self._start_loading()
                if self._has_answered or not retries.wait():
                    raise

    def _start_loading(self) -> None:
        from agent_memory_blocks.embed.ollama_loader import start_loading  # seldom needed

        if not 0 <= time.time() - self._noted("loader_started") < _SECONDS_BETWEEN_LOADERS:
            self._note(loader_started=time.time())
            start_loading(self._url, self._options | {"input": ["ready"]}, self._key())

    def _vectors_in(self, reply: Any, count: int) -> Vectors:
        if self._is_ollama:
            rows = reply["embeddings"]
        else:
            rows = [row["embedding"] for row in sorted(reply["data"], key=lambda row: dict(row).get("index", 0))]
        vectors = np.array(rows, np.float32)
        if vectors.ndim != 2 or len(vectors) != count or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError
        return vectors
