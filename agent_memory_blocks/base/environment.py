"""Environment variables. A thread that works for a hook's process sees that process's variables, not its own."""

from __future__ import annotations

import _thread
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_thread_state = _thread._local()


def variables() -> Mapping[str, str]:
    return getattr(_thread_state, "variables", os.environ)


def variable(name: str) -> str:
    """The variable's value, or an empty string if it is not set."""
    return variables().get(name, "")


def use_in_this_thread(others: Mapping[str, str]) -> None:
    _thread_state.variables = others
