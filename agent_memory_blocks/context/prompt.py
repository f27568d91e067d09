"""Decide what to search for, given a prompt. This runs before anything that is slow to import is loaded."""

from __future__ import annotations

import re

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.base.terms import STOP_WORDS, query_terms
from agent_memory_blocks.context.markers import without_hook_text
from agent_memory_blocks.context.subject import SMALL_TALK
from agent_memory_blocks.hosts.messages import typed_text

HEAD_CHARS, _TAIL_CHARS = 700, 400
MAX_ERRORS = 2
_MIN_TERMS = 2


def searchable_text(prompt: str) -> str:
    """The part of a prompt that is worth searching for. Empty for one of our slash commands or a host's message.

    Text that hooks added is removed. People say what they want before or after the text that they paste, so only the
    start and the end of a long prompt are kept, and any error lines in between.
    """
    text = typed_text(without_hook_text(prompt))
    if re.match(r"[/$](?:agent-memory:)?(?:memory|journal|session|commit)-", text):
        return ""
    if len(text) > HEAD_CHARS + _TAIL_CHARS:
        head, tail = text[:HEAD_CHARS], text[-_TAIL_CHARS:]
        errors = [error.text for error in error_lines(text) if error.text not in head and error.text not in tail]
        text = "\n".join([head, *errors[-MAX_ERRORS:], tail])
    return text.encode("utf-8", "replace").decode().replace("\0", "")


def is_trivial(text: str) -> bool:
    """Whether the text has too few words to search for, once stop words and small talk are left out."""
    significant = [term for term in query_terms(text) if term not in STOP_WORDS and term not in SMALL_TALK]
    return len(significant) < _MIN_TERMS
