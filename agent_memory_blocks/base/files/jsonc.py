"""JSON as people write it: with comments and trailing commas."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

# The two patterns below also match whole strings, in order to skip them. Only group 1 is to be removed.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*+[\]}}])")


def _blank(match: re.Match[str]) -> str:
    # Removed text is replaced by spaces, so that parse errors name the right line and column.
    return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]


def without_comments(text: str) -> str:
    return _COMMENT.sub(_blank, text) if "//" in text or "/*" in text else text


def to_strict_json(text: str) -> str:
    """The text as strict JSON of the same length, with spaces in place of comments and trailing commas."""
    return _TRAILING_COMMA.sub(_blank, without_comments(text))


def loads(text: str, object_pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """Parse `text`; a file with nothing in it is an empty object. Raises ValueError."""
    strict = to_strict_json(text)
    try:
        return json.loads(strict, object_pairs_hook=object_pairs_hook) if strict.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
