"""Whether a prompt asks for something to be remembered, forgotten or looked up."""

from __future__ import annotations

import re

# Programmers also say "memory leak", "in-memory cache", "remember-me cookie" and "fire and forget".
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
_END_CHARS = 5_000
# The pattern is slow to compile, and most prompts have none of these.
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
    prompt = prompt if len(prompt) <= 2 * _END_CHARS else f"{prompt[:_END_CHARS]} {prompt[-_END_CHARS:]}"
    small = prompt.lower()
    return (not small.isascii() or any(cue in small for cue in _CUES)) and re.search(_INTENT, prompt) is not None
