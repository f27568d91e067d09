"""Recognize text that is not in English by its stop words. An English-only model cannot read it."""

from __future__ import annotations

import functools
import re
import sqlite3

from agent_memory_blocks.base.terms import STOP_WORDS, without_unspaced_filler
from agent_memory_blocks.base.text import is_latin
from agent_memory_blocks.context.subject import is_subject_term
from agent_memory_blocks.search.index.items import OTHER_SCRIPT
from agent_memory_blocks.search.index.lookups import first_chunks

_SAMPLE_ITEMS = 500
_SAMPLE_WORDS = 60
# A text is in a language if that language's stop words are at least this share of its words.
_MIN_STOP_WORD_SHARE = 0.15
_ENGLISH_CLITIC = r"['’](?:s|t|d|m|re|ve|ll)\b"
# A word, without the elision before it, as in French `l'erreur`. Identifiers and paths stay whole.
_WORD = r"[^\s,;:!?¿¡()\[\]\"'’«»„“”。，、।]+(?<!\.)"


@functools.cache
def _stop_word_lists() -> list[frozenset[str]]:
    import stop_words  # plain English text does not need the lists

    languages = (language for language in stop_words.AVAILABLE_LANGUAGES if language != "english")
    return [frozenset(map(str.lower, stop_words.get_stop_words(language, cache=False))) for language in languages]


def foreign_stop_words(text: str) -> frozenset[str]:
    """The stop words of the text's language. Empty for English, and for a language that is not recognized.

    Only one language's list applies, because a stop word of one is a real word in another: `die`, `war`, `net`.
    """
    words = re.findall(_WORD, re.sub(_ENGLISH_CLITIC, "", text[:2_000].lower()))[:_SAMPLE_WORDS]
    english_count = sum(word in STOP_WORDS for word in words)
    if english_count > len(words) / 3:
        return frozenset()
    # Words that any English request may have are no sign of another language.
    unknown = {word for word in words if not word.isascii() or (word.isalpha() and is_subject_term(word))}
    best = max(_stop_word_lists(), key=lambda listed: sum(word in listed for word in unknown))
    count = sum(word in best for word in unknown)
    english_only = sum(word in STOP_WORDS and word not in best for word in words)
    needed = max(2 if is_latin(text) else 1, english_only + 1, _MIN_STOP_WORD_SHARE * len(set(words)))
    return best if count >= needed else frozenset()


def without_filler(text: str, stop_words: frozenset[str]) -> str:
    """The text without these stop words, and without the filler words of Chinese and Japanese."""
    if stop_words:
        text = re.sub(_WORD, lambda word: "" if word[0].lower() in stop_words else word[0], text)
    return without_unspaced_filler(text)


def foreign_share(sql: sqlite3.Connection) -> float:
    """The share of the newest items that are not in English. Each item is judged by its first passage."""
    rows = first_chunks(sql, _SAMPLE_ITEMS)
    return sum(bool(role & OTHER_SCRIPT or foreign_stop_words(text)) for role, text in rows) / max(1, len(rows))
