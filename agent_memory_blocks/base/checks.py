"""The result of one health check that `doctor` runs."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Check(NamedTuple):
    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
    """What the user should do about a warning or a failure."""
