"""One finding of `doctor`."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Check(NamedTuple):
    name: str
    status: Literal["ok", "warn", "fail"]
    detail: str
    fix: str = ""
