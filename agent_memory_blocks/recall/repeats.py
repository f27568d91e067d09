"""Recognize the items that would only repeat a block, or another item."""

from __future__ import annotations

import re
from collections.abc import Iterable

from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall.content import Content

# A line counts as being in the blocks if they have this share of its significant words in one place.
_IN_BLOCK_SHARE = 0.85
# Two items are copies if this share of each one's subject words is in the other.
_COPY_SHARE = 0.85
# An item rewords another if they share this many subject words, and it adds only one or two, or this share of its own.
_MIN_SHARED_WORDS = 3
_NEW_WORDS_SHARE = 0.2
# It may add a larger share if their vectors are this alike.
_HIGH_LIKENESS = 0.8
_NEW_WORDS_SHARE_IF_ALIKE = 0.5
# Words are compared by their start, so that `approve` matches `approval`.
_ROOT_CHARS = 5
ENVIRONMENT = r"\b(?:prod(?=uction\b|\b)|staging|local(?=ly\b|\b))"
# What tells two similar facts apart: a number or a letter, a name in code, an environment, or a negation.
_DETAIL = (
    rf"`[^`]+`|\b[^\W\d_]*[\d_]\w*|--\w+|(?<![\w'’])[b-hj-z](?![\w'’.])|{ENVIRONMENT}"
    r"|\b(?:not|never|no|don't)\b(?!.{0,200}\b(?:without|unless|until|before)\b)|不"
)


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


def _roots(words: Iterable[str]) -> set[str]:
    return {word[:_ROOT_CHARS] if word.isalpha() and len(word) < 3 * _ROOT_CHARS else word for word in words}


def _roots_of(content: Content) -> set[str]:
    """A title often only labels the fact, so it counts only if the text alone says too little."""
    in_text = content.words & subject_words(content.statement)
    return _roots(in_text if len(in_text) >= _MIN_SHARED_WORDS else content.words)


def _has_same_details(content: Content, other: Content) -> bool:
    ours, theirs = (set(re.findall(_DETAIL, (each.statement or each.text).lower())) for each in (content, other))
    return ours == theirs


def is_copy(content: Content, other: Content) -> bool:
    ours, theirs = content.words, other.words
    return len(ours & theirs) >= _COPY_SHARE * max(1, len(ours), len(theirs)) and _has_same_details(content, other)


def is_rewording(content: Content, other: Content, wanted_words: set[str]) -> bool:
    """Whether an item is probably the other's fact in other words, and fits the wanted words no better."""
    ours, theirs, wanted = _roots_of(content), _roots_of(other), _roots(wanted_words)
    if len(ours & theirs) < _MIN_SHARED_WORDS or len(ours & wanted) > len(theirs & wanted):
        return False
    likeness = content.hit.evidence.likeness.get(other.hit.id, 0) if content.hit.evidence else 0
    share = _NEW_WORDS_SHARE_IF_ALIKE if likeness >= _HIGH_LIKENESS else _NEW_WORDS_SHARE
    return len(ours - theirs) <= max(min(2, len(ours & theirs) // 2), share * len(ours)) and _has_same_details(
        content, other
    )
