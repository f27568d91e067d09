"""The part of an item that best shows why it was found."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.search.ranking import Ranking

_SNIPPET_CHARS = 240


class Excerpts:
    """Quotes from one item's units. The first unit is the item's title."""

    def __init__(self, rows: Sequence[tuple[int, str]]) -> None:
        """`rows` has the id and the text of each unit."""
        self.units = slice(rows[0][0], rows[-1][0] + 1) if rows else slice(0, 0)
        """The range of the item's unit ids, which are consecutive."""
        self._texts: list[str] = [text for _, text in rows]

    def snippet(self, ranking: Ranking | None) -> str:
        """The best line in full, with as many of its neighbours as fit. With no ranking, the start of the text."""
        texts = self._texts[1:]
        if not texts:
            return ""
        start = int(ranking.line_scores[self.units][1:].argmax()) if ranking else 0
        end = start + 1
        size = len(texts[start])
        while end < len(texts) and size + len(texts[end]) < _SNIPPET_CHARS:
            size += len(texts[end])
            end += 1
        while start > 0 and size + len(texts[start - 1]) < _SNIPPET_CHARS:
            size += len(texts[start - 1])
            start -= 1
        pieces = texts[start:end]
        if start > 0:
            pieces.insert(0, "…")
        if end < len(texts):
            pieces.append("…")
        return one_line(" ".join(pieces))

    def passage(self, ranking: Ranking) -> str:
        """The item's title, followed by the passage whose own score and best line's score have the highest sum."""
        if not self._texts:
            return ""
        passage_of_unit = ranking.columns.unit_passage[self.units]
        scores = ranking.passage_scores[passage_of_unit] + ranking.line_scores[self.units]
        best = int(passage_of_unit[scores.argmax()])
        return "\n".join(text for index, text in enumerate(self._texts) if index == 0 or passage_of_unit[index] == best)
