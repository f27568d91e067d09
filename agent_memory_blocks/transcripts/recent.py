"""Recognize repeats in a stream of any length, in a fixed amount of memory."""

from __future__ import annotations

_GENERATION_KEYS = 100_000


class RecentKeys:
    """A set that forgets its oldest keys. It keeps only their hashes."""

    def __init__(self) -> None:
        self._newer: set[int] = set()
        self._older: set[int] = set()

    def __contains__(self, key: object) -> bool:
        return hash(key) in self._newer or hash(key) in self._older

    def add(self, key: object) -> bool:
        """Returns whether the key is new."""
        if key in self:
            return False
        if len(self._newer) >= _GENERATION_KEYS:
            self._older, self._newer = self._newer, set()
        self._newer.add(hash(key))
        return True
