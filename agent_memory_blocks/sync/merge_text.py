"""A three-way merge within one fact, such as a code block or a paragraph, by lines and sentences."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from agent_memory_blocks.base.text import sentences
from agent_memory_blocks.records.markdown.facts import strip_prefix


class _Change(NamedTuple):
    """One side replaced the base's parts from `start` up to `end`."""

    start: int
    end: int
    parts: list[str]


def _parts(text: str) -> list[str]:
    """The text in parts that add up to it: its bullet, and its sentences and lines, each with the space before it."""
    rest = strip_prefix(text)
    parts = [text.removesuffix(rest)]
    space = ""
    for line in rest.split("\n"):
        for sentence in sentences(line) or [""]:
            parts.append(space + sentence.rstrip())
            space = sentence[len(sentence.rstrip()) :]
        space += "\n"
    return parts


def _changes(base: list[str], side: list[str]) -> Iterator[_Change]:
    old, new = ([part.lstrip(" ") for part in parts] for parts in (base, side))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for kind, start, end, side_start, side_end in matcher.get_opcodes():
        if kind != "equal":
            yield _Change(start, end, side[side_start:side_end])


def _includes(parts: list[str], other: list[str]) -> bool:
    return any(parts[start : start + len(other)] == other for start in range(len(parts)))


def _indent(parts: list[str]) -> int:
    """The smallest indentation among the parts that start a line. It is 0 if there is none."""
    lines = (part.lstrip("\n") for part in parts if part.startswith("\n") and part.strip())
    return min((len(line) - len(line.lstrip()) for line in lines), default=0)


def merge_text(base: str, ours: str, theirs: str) -> str | None:
    """The text with the changes of both sides, or None if they changed the same part in different ways.

    A change is known by where it is, so the same line may be added in two places.
    """
    old = _parts(base)
    changes = [*_changes(old, _parts(theirs)), *_changes(old, _parts(ours))]
    merged: list[str] = []
    last = _Change(-1, 0, [])
    # Of two insertions in one place, the more indented belongs to the line above, so it goes first.
    for change in sorted(changes, key=lambda each: (each.start, each.end, -_indent(each.parts), -len(each.parts))):
        is_insertion = change.start == change.end
        if change == last or (is_insertion and change[:2] == last[:2] and _includes(last.parts, change.parts)):
            continue
        if is_insertion and change[:2] == last[:2] and _includes(change.parts, last.parts):
            del merged[-len(last.parts) :]
        if change.start < last.end and (change.parts or last.parts):
            return None
        removed = old[last.start : last.end] if change.start == last.end and last.start >= 0 else []
        if is_insertion and removed and removed[0].startswith("\n") and _indent(change.parts) > _indent(removed):
            return None  # it was added under a line that the other side replaced
        merged += old[last.end : change.start] + change.parts
        last = change._replace(end=max(change.end, last.end))
    prefix, *rest = merged + old[last.end :]
    return prefix + "".join(rest).lstrip()
