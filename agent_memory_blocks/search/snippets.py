"""The part of an item that best shows why it was found."""

from __future__ import annotations

import sqlite3

import numpy as np

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.index.records import PASSAGE
from agent_memory_blocks.search.keywords import Matches
from agent_memory_blocks.search.ranking import Similarity
from agent_memory_blocks.search.table import Table

_CHARS = 240


def snippet(sql: sqlite3.Connection, table: Table, item: int, words: Matches | None, meaning: Similarity | None) -> str:
    """The best unit whole, with as many of its neighbours as fit. With no query, the opening."""
    rows = sql.execute("SELECT id, text FROM units WHERE item = ? ORDER BY id", (item,)).fetchall()[1:]
    if not rows:
        return ""
    first, texts = rows[0][0], [text for _, text in rows]
    merit = np.zeros(len(texts))
    if words and words.terms:
        total = sum(weight for weight, _ in words.terms)
        for weight, units in words.terms:
            low, high = np.searchsorted(units, np.array([first, first + len(texts)], units.dtype))
            merit[units[low:high] - first] += weight / total
    if meaning:
        own = (table.chunk_item[meaning.chunks] == item) & (table.chunk_role[meaning.chunks] & PASSAGE == 0)
        places = table.chunk_unit[meaning.chunks[own]] - first
        merit[places[places >= 0]] += meaning.cosines[own][places >= 0]
    start = int(merit.argmax())
    end, size = start + 1, len(texts[start])
    while end < len(texts) and size + len(texts[end]) < _CHARS:
        size, end = size + len(texts[end]), end + 1
    while start > 0 and size + len(texts[start - 1]) < _CHARS:
        size, start = size + len(texts[start - 1]), start - 1
    return one_line(" ".join(["…"] * (start > 0) + texts[start:end] + ["…"] * (end < len(texts))))
