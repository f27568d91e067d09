"""Where the items of the index come from: a folder of files, a list that is already in memory, or their owner."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.search.index.items import Item


def source_key(kind: str, folder: Path) -> str:
    """The key of a source in the index. All projects share one index, so a search lists the sources that it covers."""
    return short_hash(f"{kind} {folder}")


class FolderSource(NamedTuple):
    """A folder whose files are read when they are new or have changed."""

    kind: str
    folder: Path
    accepts: Callable[[str], bool]
    """Takes a file's name, and returns whether the file should be indexed."""
    read: Callable[[Path, Callable[[str], bool]], Sequence[Item] | None]
    """`read(path, is_indexed)` returns the items of a file, or None if the file no longer exists. Raises Unreadable.

    If a file has several items, each gets a `part`. The function must call `is_indexed(part)` for every part, and
    return only the parts that the index lacks. Indexed parts that it does not ask about are removed.
    """
    must_be_readable: bool = False
    """Whether a search is refused when the folder cannot be listed. If not, the folder counts as empty."""

    @property
    def key(self) -> str:
        return source_key(self.kind, self.folder)


class ListSource(NamedTuple):
    """Items that the caller lists. They replace whatever the index had from this source."""

    kind: str
    folder: Path
    """The folder that the list was read from. It only serves to tell this source from others of its kind."""
    entries: Mapping[str, Any]
    """The entries by name. A name is made from the content, so an edited entry counts as new. It is a hit's `file`."""
    make_item: Callable[[Any], Item]
    """Turns an entry into an item. It is called only for the entries that the index does not have yet."""

    @property
    def key(self) -> str:
        return source_key(self.kind, self.folder)


class FilledSource(NamedTuple):
    """Items that their owner writes to the index itself. A search takes them as they are."""

    kind: str
    folder: Path

    @property
    def key(self) -> str:
        return source_key(self.kind, self.folder)


IndexSource = FolderSource | ListSource | FilledSource
