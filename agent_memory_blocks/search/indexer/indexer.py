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

# How long recall on a prompt may spend on indexing one folder.
_PROMPT_SECONDS = 0.6


def _progress_with_deadline() -> Progress:
    """A progress callback that stops a long job between two batches. The next search goes on from there."""
    deadline = time.monotonic() + _PROMPT_SECONDS

    def check_deadline(stage: str, done: int, total: int) -> None:
        if done < total and time.monotonic() > deadline:
            raise TimeoutError

    return check_deadline


class Indexer:
    """Indexes sources of both sorts, folders and lists. Call its methods inside `IndexConnection.run`."""

    def __init__(self, index: IndexConnection, *, in_hook: bool) -> None:
        self._index = index
        self._in_hook = in_hook
        self._folder_indexers: dict[str, FolderIndexer] = {}

    def _folder_indexer(self, source: FolderSource) -> FolderIndexer:
        key = source.key
        if key not in self._folder_indexers:
            self._folder_indexers[key] = FolderIndexer(
                source, self._index.database, self._index.refresh_columns, in_hook=self._in_hook
            )
        return self._folder_indexers[key]

    def update(
        self,
        sources: Sequence[IndexSource],
        progress: Progress | None = None,
        *,
        thorough: bool = False,
        for_prompt: bool = False,
        skip_file: str = "",
    ) -> Columns:
        """Index what has changed in the sources, and return the updated columns.

        With `thorough`, every file is checked for changes. With `for_prompt`, a long job is left unfinished. A change
        to the file named `skip_file` is left for a later update.
        """
        folders = [source for source in sources if isinstance(source, FolderSource)]
        if not folders:
            self._index.refresh_columns()
        for source in folders:
            try:
                self._folder_indexer(source).refresh(
                    _progress_with_deadline() if for_prompt else progress, thorough=thorough, skip_file=skip_file
                )
            except TimeoutError:
                self._index.refresh_columns()
        self.update_lists(sources)
        return self._index.columns

    def update_lists(self, sources: Sequence[IndexSource]) -> None:
        """Update only the sources that are lists. This reads no stored file."""
        for source in sources:
            if not isinstance(source, ListSource):
                continue
            indexed = self._index.columns.files[source.key]
            if indexed.keys() == source.entries.keys():
                continue
            new = [
                source.make_item(entry)._replace(file=name)
                for name, entry in source.entries.items()
                if name not in indexed
            ]
            gone = [ItemKey(name) for name in indexed if name not in source.entries]
            with self._index.database.transaction(write=True) as sql:
                update(sql, source.key, source.kind, new, gone)
            self._index.refresh_columns()

    def is_current(self, source: str, file: str) -> bool:
        """Whether a file is still as it was indexed. This is always true for a source that is not a folder."""
        folder_indexer = self._folder_indexers.get(source)
        return folder_indexer is None or folder_indexer.is_current(file)
