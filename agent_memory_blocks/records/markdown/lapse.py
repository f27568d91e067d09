"""Facts that hold only for a time: `- [2026-01-02] Deploys are frozen [until 2026-03-04]`.

The marker has square brackets so that prose, such as "Ann led the team (until 2024-05)", is never taken for one.
"""

from __future__ import annotations

import functools
import math
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.base import validity
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.facts import Fact

if TYPE_CHECKING:
    from agent_memory_blocks.records.markdown.identity import Node

# A marker, with its time in group 1. Code in backticks is matched only to be skipped, and a link is no marker.
_MARKER = re.compile(r"`[^`\n]*`| ?\\?[\[【［] ?until[:： ] ?([^\[\]】］\n\\]{1,40})\\?[\]】］](?!\()", re.IGNORECASE)
# What was meant as a time, unlike "further notice".
_LIKE_A_TIME = re.compile(r"\d|day\b|\b(?:tomorrow|tonight|next|week|month|year)", re.IGNORECASE)


def _markers(text: str) -> list[re.Match[str]]:
    return [match for match in _MARKER.finditer(text) if match[1] and validity.end_timestamp(match[1])]


def until_of(text: str) -> str:
    """The time in a fact's marker as it is written, or an empty string."""
    return next((match[1].strip() for match in _markers(text)), "")


def without_marker(text: str) -> str:
    for match in reversed(_markers(text)):
        text = text[: match.start()] + text[match.end() :]
    return text


def marked(text: str, until: str) -> str:
    """A fact with this `until` at the end of its first line, or with no marker if `until` is empty."""
    own, *nested = re.split(r"(?=\n\s*[-*+] )", text, maxsplit=1)  # a nested bullet keeps its own marker
    first_line, newline, rest = without_marker(own).partition("\n")
    return "".join([f"{first_line.rstrip()} [until {until}]" if until else first_line, newline, rest, *nested])


class _End(NamedTuple):
    fact: Fact
    until: str
    timestamp: float
    needed_until: float
    """The last end of the fact and of those that it is the label of. It is infinite if one of them has none."""


def _ends_in(nodes: Iterable[Node], typed: Mapping[int, Fact], inherited: str) -> Iterator[_End]:
    for node in nodes:
        fact = typed.get(node.fact.start, node.fact)
        own = "" if fact.kind == "code" else until_of(fact.own_text)
        # A fact that was added later than its heading's end only stands there because that heading is the last.
        added = validity.first_moment(facts.day_of(fact.text)) if inherited else None
        is_later = added is not None and validity.has_lapsed(inherited, added)
        until = own or ("" if is_later else inherited)
        below = list(_ends_in(node.children, typed, until if node.is_label else "" if fact.children else inherited))
        timestamp = validity.end_timestamp(until) or math.inf
        needed_until = max([timestamp, *(each.needed_until for each in below if node.is_label)])
        yield _End(fact, until, timestamp, needed_until)
        yield from below


@functools.lru_cache(maxsize=32)  # one write asks about the same body many times
def _ends(body: str, time_zone: object) -> list[_End]:
    if not _markers(body):  # most blocks have none, and need not be parsed
        return []
    from agent_memory_blocks.records.markdown.identity import outline  # so most commands do not need it

    typed = {fact.start: fact for fact in facts.walk(facts.split(body))}
    # A marker after its colon must not hide that `Staging:` is a label.
    return [end for end in _ends_in(outline(without_marker(body)), typed, "") if end.until]


def ends(body: str) -> dict[Fact, str]:
    """The facts that have an `until`: their own, or that of the heading or the line such as `Staging:` above them."""
    return {end.fact: end.until for end in _ends(body, time.tzname)}


def lapsed(body: str, at: float | None = None) -> set[Fact]:
    """The facts whose `until` is before a timestamp, by default now. A label stays while a fact under it does."""
    now = time.time() if at is None else at
    return {end.fact for end in _ends(body, time.tzname) if end.needed_until < now}


def without_lapsed(body: str, at: float | None = None) -> str:
    gone = lapsed(body, at)
    return facts.without(body, gone).strip("\n") if gone else body


def lapsed_lines(body: str) -> set[int]:
    return {line for fact in lapsed(body) for line in range(fact.start, fact.end)}


def with_lapsed_blank(body: str) -> str:
    """The body with empty lines in place of the lapsed facts, so that the others keep their line numbers."""
    gone = lapsed_lines(body)
    return "\n".join("" if number in gone else line for number, line in enumerate(body.split("\n")))


def next_lapse(body: str) -> float | None:
    """The timestamp after which the next of a body's facts lapses, if any will."""
    return min((end.timestamp for end in _ends(body, time.tzname) if end.timestamp >= time.time()), default=None)


def unreadable_times(body: str) -> list[str]:
    """The times in markers that are not understood. Their facts stay."""
    times = (match[1].strip() for match in _MARKER.finditer(body) if match[1] and _LIKE_A_TIME.search(match[1]))
    return [until for until in dict.fromkeys(times) if not validity.end_timestamp(until)]
