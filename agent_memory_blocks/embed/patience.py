"""How long the work of the current thread can wait for an embedding server. One process does every kind of work."""

from __future__ import annotations

import contextlib
import contextvars
import math
import threading
from collections.abc import Iterator
from typing import NamedTuple


class Patience(NamedTuple):
    answer_seconds: float
    """How long one answer may take, unless the settings allow less."""
    retry_seconds: float
    """For how long a request is repeated while the server is busy."""
    cancelled: threading.Event | None = None
    """Ends the wait for a retry."""


PROMPT = Patience(1.2, 0)
SEARCH = Patience(math.inf, 10)
# Rate limits are mostly counted by the minute.
INDEXING = Patience(math.inf, 150)

_current = contextvars.ContextVar("patience", default=SEARCH)


def current() -> Patience:
    return _current.get()


@contextlib.contextmanager
def using(patience: Patience) -> Iterator[None]:
    token = _current.set(patience)
    try:
        yield
    finally:
        _current.reset(token)
