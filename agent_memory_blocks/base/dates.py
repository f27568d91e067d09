"""Read times as people and other tools write them, and write them one way."""

from __future__ import annotations

import re
from datetime import MAXYEAR, UTC, datetime, timedelta

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?(?!\d)")
_JOURNAL_ID = re.compile(r"(\d{8})-(\d{6})-(\d{3})")
_SPELLED = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def iso_of(timestamp: float) -> str:
    return iso(datetime.fromtimestamp(timestamp, UTC))


def parse_time(text: str) -> datetime | None:
    """None for anything ambiguous, such as 01/02/2026. A time with no zone is UTC."""
    text = re.sub(r" ?(?:UTC|GMT|z)$", "Z", text.strip()[:100])
    if re.fullmatch(r"\d{10}|\d{13}", text):
        return datetime.fromtimestamp(int(text) / 10 ** (len(text) - 10), UTC)
    if day := _YEAR_FIRST.match(text):
        clock = re.sub(r"^[T ]+(\d):", r" 0\1:", text[day.end() :])
        text = f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}" + re.sub(r" (?=[+-]\d)", "", clock)
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        pass
    for form in _SPELLED:
        try:
            return datetime.strptime(text.replace(",", ""), form).replace(tzinfo=UTC)
        except ValueError:
            continue
    return None


def time_in_name(name: str) -> datetime | None:
    """The time that a journal id or a dated file name starts with."""
    if parts := _JOURNAL_ID.match(name):
        return parse_time(f"{parts[1]}T{parts[2]}.{parts[3]}")
    day = _YEAR_FIRST.match(name)
    return parse_time(day[0]) if day else None


def parse_bound(text: str, *, end: bool) -> datetime | None:
    """One end of a period: a time, a day, a month or a year (all of it), or an age such as `7d`."""
    text = text.strip()
    if age := re.fullmatch(r"(\d{1,4}) ?([hdw])", text):
        return datetime.now(UTC) - timedelta(hours=int(age[1]) * {"h": 1, "d": 24, "w": 168}[age[2]])
    if period := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
        first = parse_time(f"{period[1]}-{period[2] or '01'}-01")
        if first is None or not end or first.year == MAXYEAR:
            return first
        following = (first + timedelta(days=31 if period[2] else 366)).replace(day=1)
        return following - timedelta(milliseconds=1)
    moment = parse_time(text)
    if moment and end and ":" not in text and not moment.hour + moment.minute + moment.second:
        return moment.replace(hour=23, minute=59, second=59, microsecond=999_000)
    return moment
