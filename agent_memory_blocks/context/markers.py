"""The markers around the text that we add to a conversation. Session capture uses them to leave that text out."""

from __future__ import annotations

from agent_memory_blocks.base.text import without_control_tokens

_OPEN, _CLOSE = "[agent-memory]", "[/agent-memory]"


def framed(text: str) -> str:
    """The text between our markers. A closing marker inside it is altered, so that stored text cannot end the frame."""
    content = without_control_tokens(text).replace(_CLOSE, "(/agent-memory)")
    return f"{_OPEN}\n{content}\n{_CLOSE}" if text else ""


def unframed(text: str, opening: str = _OPEN, closing: str = _CLOSE) -> str:
    """The text with every framed part removed, including the markers."""
    *closed, rest = text.split(closing)
    return "".join(part.partition(opening)[0] if opening in part else part + closing for part in closed) + rest


def without_hook_text(prompt: str) -> str:
    """A prompt without our framed text, and without the tags in which one host puts the text of any hook."""
    return unframed(unframed(prompt), "<hook_context>", "</hook_context>")
