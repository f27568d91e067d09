"""Cut a text along its markdown structure into units, and group those into passages."""

from __future__ import annotations

import re
from collections.abc import Iterator

from agent_memory_blocks.base.text import is_latin, one_line
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.search.index.items import LINE, OTHER_SCRIPT, PASSAGE, Chunk, Unit

# This is about 170 tokens. The model reads 256, but a single fact has little effect on a longer passage's vector.
_PASSAGE_CHARS = 700
# A fact that is longer than this is split into several units.
_UNIT_CHARS = 240
# A shorter sentence is joined with the next one.
_MIN_UNIT_CHARS = 50
# A shorter line gets no vector of its own.
_MIN_LINE_CHARS = 12
# The most text of the title and the heading that is put before a passage.
_CONTEXT_CHARS = 120
# Matches after the end of a sentence in Latin or CJK punctuation, and before an item of a list.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n(?=\s*(?:[-*+]|\d+[.)])\s)")


def _wrap(text: str) -> Iterator[str]:
    """Split a very long sentence into pieces of about a unit's length, at spaces where it has any."""
    start = 0
    while len(text) - start > 2 * _UNIT_CHARS:
        space = text.rfind(" ", start + _MIN_UNIT_CHARS, start + _UNIT_CHARS)
        end = space if space > 0 else start + _UNIT_CHARS
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()


def _unit_texts(fact: facts.Fact) -> Iterator[str]:
    """Yield a short fact whole. Split a long one by sentences, or by lines if it is code. A text may be empty."""
    if len(fact.text) <= _UNIT_CHARS:
        yield one_line(fact.text)
        return
    if fact.kind == "code":
        parts = fact.text.split("\n")
        min_chars = _UNIT_CHARS // 2
    else:
        parts = _SENTENCE_END.split(fact.text)
        min_chars = _MIN_UNIT_CHARS
    text = ""
    for part in parts:
        text = one_line(f"{text} {part}")
        if len(text) >= min_chars:
            yield from _wrap(text)
            text = ""
    yield text


def _with_script_flag(chunk: Chunk) -> Chunk:
    return chunk if is_latin(chunk.text) else chunk._replace(role=chunk.role | OTHER_SCRIPT)


def cut(title: str, body: str) -> tuple[list[Unit], list[Chunk]]:
    """The units of an item, and the chunks to embed: each passage under its title and heading, and each line alone."""
    units = [Unit(title, 0)]
    # For the position of each passage's first unit, the text that is put before the passage.
    contexts = {0: ""}
    heading = ""
    passage_chars = 0
    for fact in facts.split(body):
        is_heading = fact.kind == "heading"
        if is_heading:
            heading = fact.text.strip("# ")
        for text in filter(None, _unit_texts(fact)):
            if passage_chars > 0 and (is_heading or passage_chars + len(text) > _PASSAGE_CHARS):
                context = title if is_heading else f"{title} {heading}"
                contexts[len(units)] = one_line(context, _CONTEXT_CHARS)
                passage_chars = 0
                units.append(Unit(text, 0))
            else:
                units.append(Unit(text, units[-1].place + 1))
            if not is_heading:
                passage_chars += len(text)
    passage_starts = list(contexts)
    has_only_title = len(units) == 1
    chunks = [
        Chunk(
            "\n".join([contexts[start], *(unit.text for unit in units[start:end])]).strip(),
            start,
            PASSAGE | LINE if has_only_title else PASSAGE,
        )
        for start, end in zip(passage_starts, [*passage_starts[1:], len(units)], strict=True)
    ]
    if not has_only_title:
        chunks += [
            Chunk(unit.text, position, LINE) for position, unit in enumerate(units) if len(unit.text) >= _MIN_LINE_CHARS
        ]
    return units, [_with_script_flag(chunk) for chunk in chunks]
