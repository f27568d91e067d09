"""The undo history: the versions of each block, stored in the state folder as one JSON file per version."""

from __future__ import annotations

import contextlib
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.clock import confirmed_time
from agent_memory_blocks.base.files.read import Encoding
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import short_hash

BY_HAND = "hand or another program"
"""The `by` of a change that did not go through the writer."""


@dataclass(frozen=True)
class Version:
    """A block's file after one change."""

    number: int
    file: str
    time: float
    by: str
    """Who made the change. Empty for the first version, which is only a starting point."""
    action: str
    text: str | None
    """The file's text with secrets hidden, or None if there was no file."""
    encoding: str = "utf-8"
    mark: str = ""
    """The file's byte order mark, in hexadecimal."""
    restores: int | None = None
    """For an undo, the number of the version that it restored. The next undo goes further back from there."""

    @property
    def is_by_hand(self) -> bool:
        """Whether we found the file like this, and did not write it."""
        return self.by in ("", BY_HAND)

    def encode(self, text: str) -> bytes:
        """The text as bytes, in the encoding that the file had."""
        return Encoding(self.encoding, bytes.fromhex(self.mark)).encode(text)


def temporary_file(root: Path) -> Path:
    """The one temporary file through which versions are written, by whoever holds the history lock."""
    return root / "version.tmp"


class VersionLog:
    """The versions of one block. Hold the history lock while writing to it."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder

    @classmethod
    def of(cls, root: Path, owner: str, file_name: str) -> VersionLog:
        """The history of one file. `owner` names the folder for its scope or project, under the history's `root`."""
        return cls(root, root / owner / short_hash(file_name))

    @classmethod
    def all_of(cls, root: Path, owner: str = "*") -> list[VersionLog]:
        return [cls(root, folder) for folder in sorted(root.glob(f"{owner}/*"))]

    def numbers(self) -> list[int]:
        try:
            return sorted(int(name[:-5]) for name in os.listdir(self._folder) if name[:-5].isdecimal())
        except OSError:
            return []

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.json"

    def get(self, number: int) -> Version | None:
        try:
            return Version(**read_json(self._path(number)))
        except TypeError:
            return None

    def last(self) -> Version | None:
        numbers = self.numbers()
        return self.get(numbers[-1]) if numbers else None

    def versions(self) -> list[Version]:
        return [version for version in map(self.get, self.numbers()) if version]

    def next_number(self) -> int:
        return max(self.numbers(), default=0) + 1

    def put(self, version: Version) -> None:
        write_json(self._path(version.number), asdict(version), temporary_file(self._root))

    def trim(self) -> None:
        """Delete the oldest versions beyond the limits on count and size.

        The size limit spares the newest two, so that the last change can be undone however large it was.
        """
        size = 0
        for kept, number in enumerate(reversed(self.numbers())):
            size += self._path(number).stat().st_size
            if kept >= limits.HISTORY_VERSIONS or (kept >= 2 and size > limits.HISTORY_BYTES):
                self._path(number).unlink()

    def delete_if_expired(self, last: Version) -> None:
        """Delete this history if its `last` version shows that the file was deleted long ago."""
        if last.text is None:
            with contextlib.suppress(OSError):
                now = confirmed_time(self._root.with_suffix(".clock"), [self._path(last.number).stat().st_ctime])
                if now - last.time > limits.HISTORY_DELETED_DAYS * 24 * 3600:
                    self.delete()

    def delete(self) -> None:
        import shutil  # it loads three compression libraries, and few commands delete a history

        shutil.rmtree(self._folder)

    def _resolve_undo(self, version: Version | None) -> Version | None:
        """If the version is an undo, the version that it restored. Otherwise the version itself."""
        return self.get(version.restores) if version and version.restores else version

    def undoable(self) -> tuple[Version, Version] | None:
        """The last change that has not been undone, and the version before it."""
        change = self._resolve_undo(self.last())
        earlier = self.get(change.number - 1) if change else None
        return (change, earlier) if change and earlier else None
