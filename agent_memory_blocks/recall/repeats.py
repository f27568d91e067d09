"""Recognize the items that would only repeat a block, or another item."""

from __future__ import annotations

import re
from collections.abc import Iterable

from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.recall.content import Content

# A line counts as being in the blocks if they have this share of its significant words in one place.
_IN_BLOCK_SHARE = 0.85
# Two items say the same if this share of each one's subject words is in the other.
_SAME_WORDS_SHARE = 0.85
# They may well say the same if their vectors are this alike, and they share a smaller part of those words.
_SIMILAR_LIKENESS = 0.72
_SIMILAR_WORDS_SHARE = 0.5
# What tells two similar facts apart: a number, a name in code, or a negation.
_DETAIL = r"`[^`]+`|\w*[\d_]\w*|--\w+|\b(?:not|never|no|don't)\b|不"


def _significant_words(text: str) -> set[str]:
    return set(text_terms(text)) - STOP_WORDS


def words_of_blocks(values: Iterable[str]) -> list[set[str]]:
    """The significant words of each line of the blocks, together with those of the next line."""
    lines = [line for value in values for line in value.split("\n") if line.strip()]
    return [_significant_words(" ".join(lines[start : start + 2])) for start in range(len(lines))]


def is_in_blocks(text: str, block_words: list[set[str]]) -> bool:
    """Whether the blocks already say what each line of the text says."""
    words_by_line = [words for line in text.split("\n") if (words := _significant_words(line))]
    return bool(words_by_line) and all(
        any(len(words & known) >= _IN_BLOCK_SHARE * len(words) for known in block_words) for words in words_by_line
    )


def _shared_part(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(1, len(ours), len(theirs))


def _has_same_details(content: Content, other: Content) -> bool:
    ours, theirs = (set(re.findall(_DETAIL, each.text.lower())) for each in (content, other))
    return ours == theirs


def says_the_same(content: Content, other: Content) -> bool:
    return _shared_part(content.words, other.words) >= _SAME_WORDS_SHARE and _has_same_details(content, other)


def is_rewording(content: Content, other: Content, wanted_words: set[str]) -> bool:
    """Whether an item is probably the other's fact in other words, and has none of the wanted words to add."""
    if not _has_same_details(content, other) or len(content.words & wanted_words - other.words) > len(
        other.words & wanted_words - content.words
    ):
        return False
    share = _shared_part(content.words, other.words)
    likeness = content.hit.evidence.likeness.get(other.hit.id) if content.hit.evidence else None
    if likeness is None:
        return share >= _SIMILAR_WORDS_SHARE
    return likeness >= _SIMILAR_LIKENESS and share >= _SIMILAR_WORDS_SHARE / 2
