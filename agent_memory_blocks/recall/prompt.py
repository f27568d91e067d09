"""A prompt as recall reads it: its queries, its subject words, its names and its errors."""

from __future__ import annotations

import re
from typing import NamedTuple

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import is_latin, one_line
from agent_memory_blocks.context.prompt import HEAD_CHARS, MAX_ERRORS, is_trivial
from agent_memory_blocks.context.subject import is_routine, subject_words
from agent_memory_blocks.search.languages import foreign_stop_words, without_filler

# A longer prompt has enough other words to drown out an error line or a name.
_CHATTY_CHARS = 120
_MAX_NAMES = 4


class QueryPart(NamedTuple):
    """A prompt, or a part of it that is searched for alone because the rest would drown it out."""

    text: str
    names: frozenset[str] = frozenset()
    """If there are any, a hit must have one of these search terms."""


def is_in_other_script(text: str) -> bool:
    """Whether a text is mostly in a script other than Latin. A word in Latin letters counts as one letter."""
    return not is_latin(re.sub("[A-Za-z]+", "a", text))


def names_in(text: str) -> list[str]:
    """The identifiers and file names in a text. Amid another script, every word in Latin letters counts as a name."""
    tokens = re.findall(r"[A-Za-z_][\w.-]*\w(?![\w.-]*/)", re.sub(r"https?://\S+", " ", text), re.ASCII)
    is_foreign = is_in_other_script(text)
    names = (token for token in tokens if is_foreign or re.search(r"[a-z][A-Z]|\w_\w|\w\w\.[a-z]", token))
    return list(dict.fromkeys(name for name in names if subject_words(name)))


class Prompt:
    """`text` is the part of a prompt that is worth searching for, as `context/prompt.py` extracts it."""

    def __init__(self, text: str, *, english_only_model: bool) -> None:
        self.text = text
        self.english_only_model = english_only_model
        self._stop_words = foreign_stop_words(text)
        # This removes the filler of other languages. The functions that read the result ignore English filler.
        plain_text = without_filler(text, self._stop_words)
        self.words = subject_words(plain_text)
        self.is_trivial = is_trivial(plain_text)
        self.is_routine = is_routine(plain_text)
        self.names = names_in(text)
        self.errors = error_lines(text)
        self.is_in_other_script = is_in_other_script(text)
        self.misleads_model = english_only_model and (bool(self._stop_words) or self.is_in_other_script)
        """To a model that knows only English, any two texts in another language look somewhat alike."""
        self.queries = self._queries()
        """The first is the whole prompt."""

    def _queries(self) -> list[QueryPart]:
        text = self.text
        texts = [text]
        if len(text) > HEAD_CHARS:
            sentences = [each for each in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text) if each.strip()]
            texts += [sentence for sentence in (sentences[0], sentences[-1]) if not is_trivial(sentence)]
        parts = [QueryPart(one_line(without_filler(each, self._stop_words))) for each in texts]
        if len(text) > _CHATTY_CHARS or self.is_in_other_script:
            parts += [QueryPart(error.signature) for error in self.errors[-MAX_ERRORS:] if error.is_specific]
            if names := self.names[:_MAX_NAMES]:
                parts.append(QueryPart(" ".join(names), frozenset(query_terms(name)[0] for name in names)))
        return list(dict.fromkeys(parts))
