"""A lasting record of what was purged, so that it does not come back from a transcript, a file or a commit.

The record has only hashes. A text is recognized when it is met again.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.records.scrub import REPLACEMENT, purge_pattern
from agent_memory_blocks.records.text_digest import TextDigest
from agent_memory_blocks.sessions.copies import KnownTurns, TurnKey

# Nobody previews what is hidden later on, and a shorter text is part of many other words.
_MIN_CHARS_INSIDE_WORDS = 6


def lasting_pattern(purged: str) -> re.Pattern[str]:
    return purge_pattern(purged, whole_words=len(purged) < _MIN_CHARS_INSIDE_WORDS)


def patterns_in(digests: Sequence[TextDigest], text: str) -> list[re.Pattern[str]]:
    """A pattern for each purged text that this text has, the longest first."""
    found = filter(None, (digest.find_in(text) for digest in digests))
    ordered = sorted(found, key=len, reverse=True)
    return list(map(lasting_pattern, ordered))


class PurgedTexts:
    """The texts that had been purged when this object was first used."""

    def __init__(self, paths: Paths) -> None:
        self._folder = paths.purged / "texts"

    @functools.cached_property
    def _digests(self) -> list[TextDigest]:
        digests = []
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(TypeError):
                digests.append(TextDigest(**read_json(path)))
        return digests

    @property
    def version(self) -> str:
        """Changes whenever another text is purged. Empty if none ever was."""
        names = sorted(os.listdir(self._folder)) if self._folder.is_dir() else []
        return short_hash(" ".join(names)) if names else ""

    def add(self, text: str) -> None:
        digest = TextDigest.of(text)
        if not any(known.length == digest.length and known.find_in(text) for known in self._digests):
            self.add_digest(digest)

    def add_digest(self, digest: TextDigest) -> None:
        write_json(self._folder / f"{short_hash(digest.salt)}.json", digest._asdict())

    def patterns_in(self, text: str) -> list[re.Pattern[str]]:
        return patterns_in(self._digests, text)

    def hide(self, text: str) -> str:
        """The text as a purge would have left it."""
        for pattern in self.patterns_in(text):
            text = pattern.sub(REPLACEMENT, text)
        return text


class PurgedEntries:
    """The journal entries that were purged. An imported entry's id ends in a hash of its origin and its text."""

    def __init__(self, paths: Paths) -> None:
        self._folder = paths.purged / "entries"

    def add(self, entry_id: str) -> None:
        write_json(self._folder / short_hash(entry_id.rpartition("-")[2]), {})

    def has(self, id_suffix: str) -> bool:
        return (self._folder / short_hash(id_suffix)).exists()


class PurgedSessions:
    """The sessions that were purged, with the keys of their turns, by which a fork's copies are recognized."""

    def __init__(self, paths: Paths) -> None:
        self._folder = paths.purged / "sessions"

    def _path(self, session: str) -> Path:
        return self._folder / f"{short_hash(session)}.json"

    def add(self, session: str, host: str = "", turns: Sequence[TurnKey] = ()) -> None:
        if turns or not self.has(session):
            write_json(self._path(session), {"host": host, "turns": turns})

    def has(self, session: str) -> bool:
        return self._path(session).exists()

    def known_turns(self) -> KnownTurns:
        known = KnownTurns()
        for record in map(read_json, self._folder.glob("*.json")):
            with contextlib.suppress(TypeError, KeyError):
                known.add(record["host"], "", [TurnKey(*fields) for fields in record["turns"]])
        return known
