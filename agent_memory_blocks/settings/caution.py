"""What stands in for a setting that could not be read. A default must not delete, capture or send in its place."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple


class Precaution(NamedTuple):
    unreadable: tuple[str, ...]
    """The settings that call for it, if any of them cannot be read."""
    values: Mapping[str, Any]
    """The settings that then apply."""
    effect: str
    """What that means, for the warning."""


SYNC_NEEDS = ("sync.url", "sync.enabled", "sync.exclude", "secrets.allow")
"""Sync is refused while one of the user's own settings with these names cannot be read."""

_PRECAUTIONS = (
    Precaution(("capture.enabled",), {"capture.enabled": False}, "nothing is captured"),
    Precaution(
        ("capture.maxDays", "capture.maxMegabytes"),
        {"capture.maxDays": math.inf, "capture.maxMegabytes": math.inf},
        "no session is deleted",
    ),
    Precaution(SYNC_NEEDS, {"sync.enabled": False}, "nothing is synced"),
    # The default address would get the user's text, and the default model would replace the stored vectors.
    Precaution(
        ("search.backend", "search.model", "search.url", "search.apiKeyEnv"),
        {"search.backend": "none"},
        "search uses keywords",
    ),
)


def precautions(unreadable: Collection[str]) -> list[Precaution]:
    return [precaution for precaution in _PRECAUTIONS if any(name in unreadable for name in precaution.unreadable)]
