"""Detect whether a prompt asks for something to be remembered, forgotten or looked up."""

from __future__ import annotations

import re

# This must not match phrases such as "memory leak", "in-memory cache", "remember-me cookie" and "fire and forget".
_INTENT = r"""(?xi)
    (?<![a-z_])(?:
        remember(?![ _-]me\b) | memori[sz]e | (?<!and[ -])forget(?![ ]to\b)
      | keep[ ](?:this[ ]|that[ ])?in[ ]mind | from[ ]now[ ]on | for[ ](?:future[ ]reference|next[ ]time)
      | (?:make|take)[ ]a[ ]note | (?:note|write|jot)[ ](?:this|that|it)[ ]down | do[ ]you[ ]recall
      | your[ ]memor(?:y|ies) | (?:save|add|store|commit)[ ](?:this|that|it)[ ](?:to|in)[ ]memory
      | journal[ ](?:this|that|it) | (?:the|your|my|our)[ ]journal | what[ ]do[ ]you[ ]know[ ]about[ ]me
    )(?![a-z_(])
    | [記记](?:住|得|下|一下|[著着]) | 忘[記记掉了] | [別别]忘 | 牢[記记]
    | [記记][憶忆](?![體体化卡]) | [從从][現现]在(?:起|[開开]始)
    | 覚えて | 忘れて | 기억해
    """
_CHARS_AT_EACH_END = 5_000
# Every English match contains one of these. Most prompts have none, which saves compiling the slow pattern.
_CUES = (
    "remember",
    "memor",
    "forget",
    "mind",
    "now on",
    "for future",
    "next time",
    "note",
    "down",
    "recall",
    "journal",
    "about me",
)


def shows_memory_intent(prompt: str) -> bool:
    """Whether the prompt asks to use memory. Only the start and the end of a very long prompt are checked."""
    if len(prompt) > 2 * _CHARS_AT_EACH_END:
        prompt = f"{prompt[:_CHARS_AT_EACH_END]} {prompt[-_CHARS_AT_EACH_END:]}"
    lowercase = prompt.lower()
    may_match = not lowercase.isascii() or any(cue in lowercase for cue in _CUES)
    return may_match and re.search(_INTENT, prompt) is not None
