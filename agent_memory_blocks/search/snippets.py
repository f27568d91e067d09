"""The part of an item that best shows why it was found."""

from __future__ import annotations

import sqlite3

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.search.index.lookups import units_of
from agent_memory_blocks.search.ranking import Ranking

_CHARS = 240


class Excerpts:
    """One item's units. The first is its title."""

    def __init__(self, sql: sqlite3.Connection, item: int) -> None:
        rows = units_of(sql, item)
        self.span = slice(rows[0][0], rows[-1][0] + 1) if rows else slice(0, 0)
        self._texts: list[str] = [text for _, text in rows]

    def snippet(self, ranking: Ranking | None) -> str:
        """The best line whole, with as many of its neighbours as fit. With no ranking, the opening."""
        texts = self._texts[1:]
        if not texts:
            return ""
        start = int(ranking.lines[self.span][1:].argmax()) if ranking else 0
        end, size = start + 1, len(texts[start])
        while end < len(texts) and size + len(texts[end]) < _CHARS:
            size, end = size + len(texts[end]), end + 1
        while start > 0 and size + len(texts[start - 1]) < _CHARS:
            size, start = size + len(texts[start - 1]), start - 1
        return one_line(" ".join(["…"] * (start > 0) + texts[start:end] + ["…"] * (end < len(texts))))

    def best_passage(self, ranking: Ranking) -> int:
        passages = ranking.table.unit_passage[self.span]
        return int(passages[(ranking.passages[passages] + ranking.lines[self.span]).argmax()])

    def passage(self, ranking: Ranking) -> str:
        """The passage that has the best evidence, under the title."""
        if not self._texts:
            return ""
        passages, best = ranking.table.unit_passage[self.span], self.best_passage(ranking)
        return "\n".join(text for at, text in enumerate(self._texts) if at == 0 or passages[at] == best)
