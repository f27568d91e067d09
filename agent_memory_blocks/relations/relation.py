"""A relation, and when two of them are about the same things."""

from __future__ import annotations

import functools
import time
from datetime import UTC, timedelta
from typing import NamedTuple

from agent_memory_blocks.base import dates, validity
from agent_memory_blocks.base.text import fold, one_line, quoted

# Moments are whole milliseconds since 1970, so that one relation can end exactly before the next begins.
ALWAYS, FOREVER = -(2**62), 2**62
_SHOWN_CHARS = 200


def name_key(name: str) -> str:
    """The form in which names are compared: without regard to case, Unicode form and spacing."""
    return one_line(fold(name))


def predicate_key(predicate: str) -> str:
    """Like `name_key`. `works_at` is also the same as `works at`."""
    return name_key(predicate.replace("_", " ")) or predicate


def moment(timestamp: float) -> int:
    return int(timestamp * 1_000_000 + 0.5) // 1000


@functools.lru_cache(maxsize=4096)  # the lines of a file share few dates
def _bound(text: str, zone: object, *, end: bool) -> int | None:
    bound = validity.last_moment(text) if end else validity.first_moment(text)
    return moment(bound.timestamp()) if bound else None


def time_zone() -> tuple[object, ...]:
    """What the moments of a day depend on."""
    return time.tzname, time.timezone


def first_moment(since: str) -> int | None:
    """None if the text is no time."""
    return _bound(since, time_zone(), end=False) if since else ALWAYS


def last_moment(until: str) -> int | None:
    return _bound(until, time_zone(), end=True) if until else FOREVER


def until_before(since: str) -> str:
    """The `until` of something that ends when this time begins: the day before a day, or else an instant."""
    first = validity.first_moment(since)
    if first is None or first.year < 2:
        return since
    before = first.astimezone(UTC) - timedelta(milliseconds=1)
    return validity.written_instant(before) if first == validity.last_moment(since) else dates.day(before)


def _shown_time(text: str) -> str:
    return dates.minute(instant) if ":" in text and (instant := validity.first_moment(text)) else text


class Relation(NamedTuple):
    """A statement, with its times as they are written. An empty time leaves that side open."""

    subject: str
    predicate: str
    object: str
    since: str = ""
    until: str = ""
    replaces: bool = False
    """Whether it ends the other objects that its subject and predicate have at `since`."""

    @property
    def key(self) -> tuple[str, str, str]:
        return name_key(self.subject), predicate_key(self.predicate), name_key(self.object)

    @property
    def start(self) -> int:
        return ALWAYS if (start := first_moment(self.since)) is None else start

    @property
    def end(self) -> int:
        return FOREVER if (end := last_moment(self.until)) is None else end

    @property
    def period(self) -> str:
        """Such as `since 2026-03-04, until 2026-05-01 17:00`, for a reader."""
        times = (("since", self.since), ("until", self.until))
        return ", ".join(f"{word} {_shown_time(text)}" for word, text in times if text)

    def __str__(self) -> str:
        """One line for a model, with the names quoted as data."""
        names = " ".join(quoted(name, _SHOWN_CHARS) for name in (self.subject, self.predicate, self.object))
        return f"{names} ({self.period})" if self.period else names
