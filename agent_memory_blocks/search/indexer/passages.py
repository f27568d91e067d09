"""Cut a text along its markdown structure into units, and group those into passages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from agent_memory_blocks.base.text import is_latin, one_line
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.search.index.items import LINE, OTHER_SCRIPT, PASSAGE, Chunk, Unit

# About 170 tokens. The model reads 256, and a fact fades in a longer passage.
_PASSAGE_CHARS = 700
_UNIT_CHARS = 240
_LEAST_UNIT_CHARS = 50
_LEAST_LINE_CHARS = 12
_CONTEXT_CHARS = 120
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n(?=\s*(?:[-*+]|\d+[.)])\s)")


def _wrapped(text: str) -> Iterator[str]:
    at = 0
    while len(text) - at > 2 * _UNIT_CHARS:
        space = text.rfind(" ", at + _LEAST_UNIT_CHARS, at + _UNIT_CHARS)
        end = space if space > 0 else at + _UNIT_CHARS
        yield text[at:end].strip()
        at = end
    yield text[at:].strip()


def _pieces(fact: facts.Fact) -> Iterator[str]:
    """A short fact whole; a long one by sentences, or by lines if it is code."""
    if len(fact.text) <= _UNIT_CHARS:
        yield one_line(fact.text)
        return
    piece = ""
    for part in fact.text.split("\n") if fact.kind == "code" else _SENTENCE_END.split(fact.text):
        piece = one_line(f"{piece} {part}")
        if len(piece) >= (_UNIT_CHARS // 2 if fact.kind == "code" else _LEAST_UNIT_CHARS):
            yield from _wrapped(piece)
            piece = ""
    yield piece


def cut(title: str, body: str) -> tuple[list[Unit], list[Chunk]]:
    """Each passage is embedded under its title and heading, and each line by itself."""
    units = [Unit(title, 0)]
    contexts = {0: ""}
    heading, size = "", 0
    for fact in facts.split(body):
        if fact.kind == "heading":
            heading = fact.text.strip("# ")
        for text in filter(None, _pieces(fact)):
            starts = size > 0 and (fact.kind == "heading" or size + len(text) > _PASSAGE_CHARS)
            if starts:
                context = title if fact.kind == "heading" else f"{title} {heading}"
                contexts[len(units)], size = one_line(context, _CONTEXT_CHARS), 0
            units.append(Unit(text, 0 if starts else units[-1].place + 1))
            size += 0 if fact.kind == "heading" else len(text)
    starts_at = list(contexts)
    is_short = len(units) == 1
    chunks = [
        Chunk(
            "\n".join([contexts[start], *(unit.text for unit in units[start:end])]).strip(),
            start,
            PASSAGE | LINE if is_short else PASSAGE,
        )
        for start, end in zip(starts_at, [*starts_at[1:], len(units)], strict=True)
    ]
    if not is_short:
        chunks += [Chunk(unit.text, at, LINE) for at, unit in enumerate(units) if len(unit.text) >= _LEAST_LINE_CHARS]
    return units, [each if is_latin(each.text) else each._replace(role=each.role | OTHER_SCRIPT) for each in chunks]
