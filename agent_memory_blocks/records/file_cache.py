"""Remember what was worked out from each file of a folder, until that file changes."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.files.write import fingerprint, read_json, write_json
from agent_memory_blocks.base.paths import short_hash


class FileCache:
    """One JSON value for each file of `folder`, stored in a file of its own in `cache_folder`.

    `purpose` tells the caches of one folder apart, and `depends_on` is all else that the values depend on.
    """

    def __init__(self, cache_folder: Path, folder: Path, purpose: str, depends_on: object = None) -> None:
        self._file = cache_folder / f"{short_hash(f'{purpose} {folder}')}.json"
        self._prefix = os.path.join(folder, "")
        self._key = short_hash(repr((__version__, fingerprint(__file__), os.path.realpath(folder), depends_on)))

    def _read(self) -> dict[str, tuple[int, Any]]:
        stored = read_json(self._file)
        with contextlib.suppress(KeyError, TypeError, ValueError):
            if stored["key"] == self._key:
                return {name: (its_fingerprint, value) for name, its_fingerprint, value in stored["files"]}
        return {}

    def values(self, names: Iterable[str], work_out: Callable[[str], Any]) -> dict[str, Any]:
        """The value for each file's name. `work_out` gives it for a new or changed file, or None to leave it out."""
        old = self._read()
        new = {}
        for name in names:
            # The fingerprint is taken before the file is read, so that an edit made meanwhile is noticed the next time.
            current = fingerprint(self._prefix + name)
            if (known := old.get(name)) and known[0] == current:
                new[name] = known
            elif (value := work_out(name)) is not None:
                new[name] = (current or 0, value)
        if new != old:
            # The names are not stored as keys, because `purge` searches only values.
            files = [[name, *entry] for name, entry in new.items()]
            with contextlib.suppress(OSError):
                write_json(self._file, {"key": self._key, "files": files}, durable=False)
        return {name: value for name, (_, value) in new.items()}
