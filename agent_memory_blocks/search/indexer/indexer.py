"""Bring the index up to date with a list of sources."""

from __future__ import annotations

import time
from collections.abc import Sequence

from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.search.index.columns import Columns
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.index.items import ItemKey, update
from agent_memory_blocks.search.indexer.folder import FolderIndexer
from agent_memory_blocks.search.indexer.sources import FolderSource, IndexSource, ListSource

_PROMPT_SECONDS = 0.6


def _with_deadline() -> Progress:
    """Stops a long job between two batches. The next search goes on from there."""
    deadline = time.monotonic() + _PROMPT_SECONDS

    def check(stage: str, done: int, total: int) -> None:
        if done < total and time.monotonic() > deadline:
            raise TimeoutError

    return check


class Indexer:
    """Call its methods inside `IndexConnection.run`."""

    def __init__(self, index: IndexConnection, *, in_hook: bool) -> None:
        self._index, self._in_hook = index, in_hook
        self._folders: dict[str, FolderIndexer] = {}

    def _folder(self, source: FolderSource) -> FolderIndexer:
        if (key := source.key) not in self._folders:
            self._folders[key] = FolderIndexer(source, self._index.database, self._index.read, in_hook=self._in_hook)
        return self._folders[key]

    def update(
        self,
        sources: Sequence[IndexSource],
        progress: Progress | None = None,
        *,
        thorough: bool = False,
        for_prompt: bool = False,
        skip_file: str = "",
    ) -> Columns:
        """`thorough` checks every file. `for_prompt` leaves a long job unfinished. `skip_file` is not read now."""
        folders = [source for source in sources if isinstance(source, FolderSource)]
        if not folders:
            self._index.read()
        for source in folders:
            try:
                self._folder(source).refresh(
                    _with_deadline() if for_prompt else progress, thorough=thorough, skip_file=skip_file
                )
            except TimeoutError:
                self._index.read()
        self.update_lists(sources)
        return self._index.table

    def update_lists(self, sources: Sequence[IndexSource]) -> None:
        """Update only the sources that are lists, which reads no file."""
        for source in sources:
            if (
                isinstance(source, ListSource)
                and (indexed := self._index.table.files[source.key]).keys() != source.entries.keys()
            ):
                new = [
                    source.make_item(entry)._replace(file=name)
                    for name, entry in source.entries.items()
                    if name not in indexed
                ]
                gone = [ItemKey(name) for name in indexed if name not in source.entries]
                with self._index.database.transaction(write=True) as sql:
                    update(sql, source.key, source.kind, new, gone)
                self._index.read()

    def is_current(self, source: str, file: str) -> bool:
        """Whether a file is still as it was indexed."""
        folder = self._folders.get(source)
        return folder is None or folder.is_current(file)
