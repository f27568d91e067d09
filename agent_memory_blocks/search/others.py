"""Put facts and notes into the index, beside the journal, so that one ranking covers them all."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.index import records
from agent_memory_blocks.search import passages
from agent_memory_blocks.search.live_index import LiveIndex
from agent_memory_blocks.search.query import Text


@functools.lru_cache(maxsize=4096)
def _content(text: Text) -> str:
    return short_hash(repr((text.kind, text.id, text.title, text.body)))


def _item(key: str, text: Text) -> records.Item:
    units, chunks = passages.cut(text.title, text.body)
    return records.Item(key, 0, units=units, chunks=chunks)


def take_in(index: LiveIndex, by_folder: Mapping[str, Sequence[Text]]) -> dict[int, Text]:
    """Returns the texts by their ids in the index. A key is made from the content, so an edit is a new item."""
    table = index.files.table
    prefixes = {folder: f"{short_hash(folder)}/" for folder in by_folder}
    wanted = {
        prefixes[folder] + _content(text): text for folder, texts in by_folder.items() for text in reversed(texts)
    }
    ours = tuple(prefixes.values())
    gone = [key for key in table.other_ids if key.startswith(ours) and key not in wanted] if ours else []
    if (new := [_item(key, text) for key, text in wanted.items() if key not in table.other_ids]) or gone:
        with index.database.transaction(write=True) as sql:
            records.update(sql, new, gone)
        table = index.files.read_index()
    return {table.other_ids[key]: text for key, text in wanted.items() if key in table.other_ids}
