"""Put the facts of blocks into the index, beside the journal, so that one ranking covers them all."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.search.index import records
from agent_memory_blocks.search.index.connection import IndexConnection
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.query import BlockFact


@functools.lru_cache(maxsize=4096)
def _content(text: BlockFact) -> str:
    return short_hash(repr((text.id, text.body)))


def _item(key: str, text: BlockFact) -> records.Item:
    units, chunks = passages.cut("", text.body)
    return records.Item(key, 0, units=units, chunks=chunks)


def take_in(index: IndexConnection, by_folder: Mapping[str, Sequence[BlockFact]]) -> dict[int, BlockFact]:
    """Returns the texts by their ids in the index. A key is made from the content, so an edit is a new item."""
    found: dict[int, BlockFact] = {}
    table = index.table
    for folder, texts in by_folder.items():
        prefix = f"{records.FACT}{short_hash(folder)}/"
        wanted, known = {_content(text): text for text in reversed(texts)}, table.groups[prefix]
        if known.keys() != wanted.keys():
            new = [_item(prefix + name, text) for name, text in wanted.items() if name not in known]
            with index.database.transaction(write=True) as sql:
                records.update(sql, new, [prefix + name for name in known if name not in wanted])
            table = index.read()
        found |= {item: wanted[name] for name, item in table.groups[prefix].items() if name in wanted}
    return found
