"""Whether a prompt asks for something to be remembered, forgotten or looked up."""

from __future__ import annotations

import re

# Programmers also say "memory leak", "in-memory cache", "remember-me cookie" and "fire and forget".
_INTENT = re.compile(
    r"""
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
    """,
    re.IGNORECASE | re.VERBOSE,
)


def shows_memory_intent(prompt: str) -> bool:
    return _INTENT.search(prompt) is not None
