"""Decide what to search for, given a prompt. This runs before anything that is slow to import is loaded."""

from __future__ import annotations

import re

from agent_memory_blocks.base.terms import STOP_WORDS, query_terms
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.markers import unframed

_HEAD_CHARS, _TAIL_CHARS = 700, 400
_MIN_TERMS = 2
_SMALL_TALK = frozenset(
    """
    yes yeah yep ok okay sure thanks thank thx great good nice cool perfect fine right looks sounds lgtm go ahead
    continue proceed next keep going carry try retry done stop wait hi hello hey lets let now still one well much
    lot job work works 好的 好 可以 继续 繼續 谢谢 謝謝 是的 对 對 你好 没问 问题
    """.split()  # noqa: SIM905
)


def searchable_text(prompt: str) -> str:
    """The part of a prompt that is worth searching for. Empty if the prompt is one of our slash commands.

    Text that hooks added is removed. Only the start and the end of a long prompt are kept, because people say what they
    want before or after the text that they paste.
    """
    text = unframed(unframed(prompt), "<hook_context>", "</hook_context>").strip()
    if re.match(r"[/$](?:agent-memory:)?(?:memory|journal|session|commit)-", text):
        return ""
    if len(text) > _HEAD_CHARS + _TAIL_CHARS:
        text = f"{text[:_HEAD_CHARS]}\n{text[-_TAIL_CHARS:]}"
    return text.encode("utf-8", "replace").decode().replace("\0", "")


def search_queries(text: str) -> list[str]:
    """The queries to run for a prompt: its whole text and, if that is long, its first and last sentences.

    Those sentences are tried alone because the rest of a long prompt drowns out the request.
    """
    sentences = [sentence for sentence in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", text) if sentence.strip()]
    outer_sentences = [
        sentence for sentence in sentences[:1] + sentences[-1:] if len(text) > _HEAD_CHARS and not is_trivial(sentence)
    ]
    return list(dict.fromkeys(map(one_line, [text, *outer_sentences])))


def is_trivial(text: str) -> bool:
    """Whether the text has too few words to search for, once stop words and small talk are left out."""
    significant = [term for term in query_terms(text) if term not in STOP_WORDS and term not in _SMALL_TALK]
    return len(significant) < _MIN_TERMS
