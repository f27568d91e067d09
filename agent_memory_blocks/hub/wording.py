"""A hub's search results as text, for a model and for a terminal."""

from __future__ import annotations

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.text import one_line, quoted
from agent_memory_blocks.hub.messages import Hit, Hits


def _hit_text(hit: Hit) -> str:
    """Others wrote it, so it is quoted as data."""
    heading = f"{hit.space} {one_line(hit.path)} ({hit.kind}, {dates.day(hit.time)}, {one_line(hit.author)})"
    if hit.superseded_by:
        heading += f", superseded by {one_line(hit.superseded_by)}"
    texts = (quoted(text, len(text)) for text in (hit.title, hit.snippet) if text)
    return f"{heading}\n  {' '.join(texts)}"


def hits_text(found: Hits) -> str:
    return "\n".join(map(_hit_text, found.hits)) or "Nothing matches."
