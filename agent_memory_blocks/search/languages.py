"""Estimate how much of a store an English-only model cannot read."""

from __future__ import annotations

import sqlite3

from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.search.index.items import OTHER_SCRIPT
from agent_memory_blocks.search.index.lookups import first_chunks

_SAMPLE_ITEMS = 500
# The commonest words of the larger languages in Latin script, without their accents.
_FOREIGN_WORDS = frozenset(
    """
    el la los las que por para con una del se es le les des une est dans pour pas sur avec et du der die das und ist
    nicht mit ein eine auf wir nao com uma il che di non della het een van niet ist nie sie jest yang dan untuk ve bir
    icin cua va khong
    """.split()  # noqa: SIM905
)


def _is_foreign(role: int, text: str) -> bool:
    """Whether a chunk is in another script, or has clearly more common words of other languages than of English."""
    if role & OTHER_SCRIPT:
        return True
    terms = text_terms(text)
    foreign_count = sum(term in _FOREIGN_WORDS for term in terms)
    english_count = sum(term in STOP_WORDS for term in terms)
    return foreign_count > 1 + english_count


def foreign_share(sql: sqlite3.Connection) -> float:
    """The share of the newest items that are not in English. Each item is judged by its first passage."""
    rows = first_chunks(sql, _SAMPLE_ITEMS)
    return sum(_is_foreign(role, text) for role, text in rows) / max(1, len(rows))
