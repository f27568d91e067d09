"""The marks around what we add to a conversation, by which capture knows not to store it again."""

from __future__ import annotations

_OPEN, _CLOSE = "[agent-memory]", "[/agent-memory]"


def framed(text: str) -> str:
    """Stored text inside cannot close the frame."""
    return f"{_OPEN}\n{text.replace(_CLOSE, '(/agent-memory)')}\n{_CLOSE}" if text else ""


def unframed(text: str, opening: str = _OPEN, closing: str = _CLOSE) -> str:
    """The text without anything that stands in a frame."""
    *closed, rest = text.split(closing)
    return "".join(part.partition(opening)[0] if opening in part else part + closing for part in closed) + rest
