"""Facts that hold only for a time: `- [2026-01-02] Deploys are frozen [until 2026-03-04]`.

The marker has square brackets so that prose, such as "Ann led the team (until 2024-05)", is never taken for one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from agent_memory_blocks.base import validity
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.facts import Fact
from agent_memory_blocks.records.markdown.identity import Node, outline

# A marker, with its time in group 1. Code in backticks is matched only to be skipped, and a link is no marker.
_MARKER = re.compile(r"`[^`\n]*`| ?\\?[\[【［] ?until[:：\s]\s?([^\[\]】］\n\\]{1,40})\\?[\]】］](?!\()", re.IGNORECASE)


def _markers(text: str) -> list[re.Match[str]]:
    return [match for match in _MARKER.finditer(text) if match[1] and re.search(r"\d", match[1])]


def until_of(text: str) -> str:
    """The time in a fact's marker as it is written, or an empty string."""
    return next((match[1].strip() for match in _markers(text)), "")


def without_marker(text: str) -> str:
    for match in reversed(_markers(text)):
        text = text[: match.start()] + text[match.end() :]
    return text


def marked(text: str, until: str) -> str:
    """A fact with this `until` at the end of its first line, or with no marker if `until` is empty."""
    first_line, newline, rest = without_marker(text).partition("\n")
    return f"{first_line.rstrip()} [until {until}]{newline}{rest}" if until else first_line + newline + rest


def _ends(nodes: Iterable[Node], inherited: str) -> Iterator[tuple[Node, str]]:
    for node in nodes:
        fact = node.fact
        own = "" if fact.kind == "code" else until_of(fact.own_text)
        # A dated fact was remembered by itself, and may stand under a heading only because that was the block's last.
        until = own or ("" if facts.day_of(fact.text) else inherited)
        if until:
            yield node, until
        yield from _ends(node.children, until if node.is_label else inherited if not fact.children else "")


def ends(body: str) -> dict[Fact, str]:
    """The facts that have an `until`: their own, or that of the heading or the line such as `Staging:` above them."""
    if not _markers(body):  # most blocks have none, and need not be parsed
        return {}
    return {node.fact: until for node, until in _ends(outline(body), "")}


def lapsed(body: str, at: datetime | None = None) -> list[Fact]:
    """The facts whose `until` has passed, by default now."""
    return [fact for fact, until in ends(body).items() if validity.has_lapsed(until, at)]


def without_lapsed(body: str) -> str:
    gone = lapsed(body)
    return facts.without(body, gone).strip("\n") if gone else body


def with_lapsed_blank(body: str) -> str:
    """The body with empty lines in place of the lapsed facts, so that the others keep their line numbers."""
    gone = {line for fact in lapsed(body) for line in range(fact.start, fact.end)}
    return "\n".join("" if number in gone else line for number, line in enumerate(body.split("\n")))


def next_lapse(body: str) -> float | None:
    """The timestamp after which the first of a body's markers has passed, if it has any."""
    moments = (validity.last_moment(match[1]) for match in _markers(body))
    return min((moment.timestamp() for moment in moments if moment), default=None)


def unreadable_times(body: str) -> list[str]:
    """The times in markers that are not understood. Their facts stay."""
    return [until for until in dict.fromkeys(ends(body).values()) if validity.last_moment(until) is None]
