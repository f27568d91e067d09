"""Where the items of the index come from: a folder of files, or a list that is already in memory."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.search.index.items import Item


def source_key(kind: str, folder: Path) -> str:
    """Names a source in the index. All projects share one index, so a search covers only the sources it names."""
    return short_hash(f"{kind} {folder}")


class FolderSource(NamedTuple):
    """A folder whose files are read when they are new or have changed."""

    kind: str
    folder: Path
    accepts: Callable[[str], bool]
    """Tells by a file's name whether it is indexed."""
    read: Callable[[Path, Callable[[str], bool]], Sequence[Item] | None]
    """Gives the items of a file, or None if the file has gone. Raises Unreadable.

    A file with several items gives each a `part`. For every part it calls the second argument, which tells whether the
    index has that part already, and it returns only the new ones. Parts that it does not ask about are removed.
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
    """What the list was read from. It only serves to tell this source from others of its kind."""
    entries: Mapping[str, Any]
    """By a name that is made from the content, so that an edited entry is a new one. Hits have it as their `file`."""
    make_item: Callable[[Any], Item]
    """Called only for the entries that the index does not have yet."""

    @property
    def key(self) -> str:
        return source_key(self.kind, self.folder)


IndexSource = FolderSource | ListSource
