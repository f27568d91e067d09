"""The time for which something holds, as people and agents write it.

A day is the user's own and counts in full: what holds until 2026-03-04 lapses at the midnight that follows.
"""

from __future__ import annotations

import re
from datetime import datetime

from agent_memory_blocks.base import dates

FORMS = "a date that exists, such as 2026-03-04, or a time, such as 2026-03-04 17:00"
"""What an error message asks for."""
NEVER = "never"
"""The `until` that takes an earlier one away."""


def _parse(text: str, *, end: bool) -> datetime | None:
    # An age such as `7d` would stand for another time on each reading, and a bare number is too easily something else.
    return None if re.fullmatch(r"\s*\d+ ?[hdw]?\s*", text) else dates.parse_bound(text, end=end)


def first_moment(since: str) -> datetime | None:
    """The first moment of a time, a day or a month. None if the text is none of these."""
    return _parse(since, end=False)


def last_moment(until: str) -> datetime | None:
    """The last moment of a time, a day or a month. None if the text is none of these."""
    return _parse(until, end=True)


def written(text: str) -> str:
    """How a time that was given is written to a file: a day or a month as that, and an instant with its offset.

    Raises ValueError if the text is no time.
    """
    first, last = first_moment(text), last_moment(text)
    if first is None or last is None:
        raise ValueError(f"should be {FORMS}")
    if first == last:
        return written_instant(first)
    return dates.day(first) if dates.day(first) == dates.day(last) else dates.day(first)[: len("YYYY-MM")]


def written_instant(moment: datetime) -> str:
    """An instant on the user's clock, no more precise than it needs to be: `2026-03-04T17:00+01:00`."""
    precision = "milliseconds" if moment.microsecond else "seconds" if moment.second else "minutes"
    return dates.local(moment).isoformat(timespec=precision).replace("+00:00", "Z")


def shown_end(until: str) -> str:
    """An end for people to read: its day if it is that day's last moment, and else its time on the user's clock."""
    end = last_moment(until)
    if end is None:
        return until
    return dates.day(end) if end == last_moment(dates.day(end)) else dates.minute(end)


def end_timestamp(until: str) -> float:
    """The timestamp of the last moment of `until`, or 0 if it is empty or cannot be read."""
    end = last_moment(until) if until else None
    if end is None:
        return 0
    return end.timestamp() or -1  # the first instant of 1970 is an end too


def has_lapsed(until: str, at: datetime | None = None) -> bool:
    """Whether `until` has passed, by default now. What has no `until`, or one that cannot be read, holds."""
    end = last_moment(until) if until else None
    return end is not None and end < (at or dates.now())
