"""Environment variables. A thread that works for a hook's process sees that process's variables, not its own."""

from __future__ import annotations

import _thread
import contextlib
import os
from collections.abc import Iterator, Mapping

_thread_state = _thread._local()


def variables() -> Mapping[str, str]:
    return getattr(_thread_state, "variables", os.environ)


def variable(name: str) -> str:
    """The variable's value, or an empty string if it is not set."""
    return variables().get(name, "")


@contextlib.contextmanager
def using(others: Mapping[str, str]) -> Iterator[None]:
    """Have this thread see another process's variables."""
    _thread_state.variables = others
    try:
        yield
    finally:
        del _thread_state.variables
