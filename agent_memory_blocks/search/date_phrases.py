"""Find the period that a query names, such as "last week" or "in March", and how near each item is to it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.terms import STOP_WORDS, query_terms

_DAY_SECONDS = 86_400
# Words that ask what happened, without naming a subject.
_GENERIC_WORDS = frozenset(
    """
    anything changed changes decided decisions done entries everything happen happened journal learn learned notes show
    work worked working 做了 干了 发生 生了
    """.split()  # noqa: SIM905
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_NUMBERS = {"a": 1, "a couple of": 2, "a few": 3} | {
    word: value
    for value, word in enumerate("one two three four five six seven eight nine ten".split(), 1)  # noqa: SIM905
}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365, "天": 1, "周": 7, "週": 7, "个月": 30, "個月": 30}

# The pieces of regular expression that `_PHRASES` is made of.
_MONTH = "(?P<month>" + "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)]) + r")\b\.?"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_COUNT = r"(?P<count>\d{1,3}|" + "|".join(sorted(_NUMBERS, key=len, reverse=True)) + ")"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"
# A month alone needs a word before it that makes it a date: "may" and "march" are verbs too.
_BEFORE_MONTH = r"\b(?:in|during|from|of|around|last|this(?! may)|early|late|mid)[ -]"


class Period(NamedTuple):
    """A period that a query names. It includes `start` and excludes `end`."""

    start: datetime
    end: datetime
    phrase: str
    """The part of the query that names the period."""
    is_yearly: bool = False
    """True for a month or a day without a year. The same days of earlier years then count too, with less weight."""

    def removed_from(self, query: str) -> str:
        return re.sub(re.escape(self.phrase), " ", query, flags=re.IGNORECASE)

    def is_only_subject_of(self, query: str) -> bool:
        """Whether the query asks about nothing but the period, as "what did we do yesterday" does."""
        return set(query_terms(self.removed_from(query))) <= STOP_WORDS | _GENERIC_WORDS

    def nearness(self, created: NDArray[np.float64]) -> NDArray[np.float32]:
        """For each timestamp, 1 if it is inside the period, and a value that falls towards 0 outside it.

        The value falls more slowly after the period than before it, because things are written down after they happen.
        """
        length = (self.end - self.start).total_seconds()
        since_start = created - self.start.timestamp()
        weight = np.ones(len(created))
        if self.is_yearly:
            years = np.minimum(0, np.round((since_start - length / 2) / (365.25 * _DAY_SECONDS)))
            since_start = since_start - years * 365.25 * _DAY_SECONDS
            weight = np.where(years < 0, 0.8, 1)
        # A distance of 1 is two days before the period, or seven days after it.
        distance = np.maximum(-since_start / (2 * _DAY_SECONDS), (since_start - length) / (7 * _DAY_SECONDS))
        return np.asarray(weight * np.where(distance > 0, 0.75, 1) * np.exp(-np.clip(distance, 0, 50)), np.float32)


Span = tuple[datetime, datetime]


def _month_span(day: datetime, months_later: int = 0) -> Span:
    """The calendar month that contains `day`, or the one that is `months_later` after it."""

    def first_day(month_number: int) -> datetime:
        return day.replace(year=month_number // 12, month=month_number % 12 + 1, day=1)

    month_number = day.year * 12 + day.month - 1 + months_later
    return first_day(month_number), first_day(month_number + 1)


def _day_span(start: datetime, count: int = 1) -> Span:
    return start, start + timedelta(days=count)


def _calendar_date(parts: dict[str, str], today: datetime) -> Span:
    """A named year, month or day. Without a year, it is the latest such month or day that has begun."""
    year = int(parts.get("year", today.year))
    if "month" not in parts:
        return today.replace(year, 1, 1), today.replace(year + 1, 1, 1)
    name = parts["month"]
    month = int(name) if name.isdigit() else [full_name[:3] for full_name in _MONTHS].index(name[:3]) + 1
    start = today.replace(year, month, int(parts.get("day", 1)))
    if "year" not in parts and start > today:
        start = start.replace(year - 1)
    return _day_span(start) if "day" in parts else _month_span(start)


def _this_or_last(parts: dict[str, str], today: datetime) -> Span:
    """The current or the previous calendar week, month or year."""
    steps_back = 1 if parts["which"] in ("last", "previous", "上", "去") else 0
    if parts["unit"] in ("week", "周", "週", "星期"):
        return _day_span(today - timedelta(days=today.weekday() + 7 * steps_back), 7)
    if parts["unit"] in ("month", "月"):
        return _month_span(today, -steps_back)
    return _calendar_date({"year": str(today.year - steps_back)}, today)


def _length_in_days(parts: dict[str, str]) -> tuple[int, int]:
    """The days in a phrase such as "three weeks", and the days in one of its units: (21, 7)."""
    count = parts.get("count", "1")
    unit_days = _UNIT_DAYS[parts["unit"]]
    return (_NUMBERS.get(count) or int(count)) * unit_days, unit_days


def _ago(parts: dict[str, str], today: datetime) -> Span:
    """For "three weeks ago", one week with that day in its middle."""
    days, unit_days = _length_in_days(parts)
    return _day_span(today - timedelta(days=days + unit_days // 2), unit_days)


def _past(parts: dict[str, str], today: datetime) -> Span:
    """For "the past three weeks", the time from then to the end of today."""
    days, _ = _length_in_days(parts)
    return _day_span(today - timedelta(days=days), days + 1)


def _last_weekday(parts: dict[str, str], today: datetime) -> Span:
    """The latest day before today that has the given name."""
    days_back = (today.weekday() - _WEEKDAYS.index(parts["weekday"]) - 1) % 7 + 1
    return _day_span(today - timedelta(days=days_back))


# Each pattern comes with the function that turns its named groups into a span. The first valid match is used.
_PHRASES: tuple[tuple[str, Callable[[dict[str, str], datetime], Span]], ...] = (
    (rf"(?<!\d){_YEAR}[-/年](?P<month>\d\d?)(?:[-/月](?P<day>\d\d?)[日号號]?|月|\b)", _calendar_date),
    (rf"\b{_DAY_OF_MONTH} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
    (rf"\b{_MONTH} {_DAY_OF_MONTH}(?:,? ?{_YEAR})?", _calendar_date),
    (rf"\b{_MONTH},? (?:of )?{_YEAR}", _calendar_date),
    (rf"{_BEFORE_MONTH}{_MONTH}", _calendar_date),
    (r"(?<!\d)(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号號]|份)?", _calendar_date),
    (rf"\b(?:in|during|from|of) {_YEAR}", _calendar_date),
    (rf"\b{_COUNT} {_UNIT} ago\b", _ago),
    (r"(?P<count>\d{1,3})(?P<unit>天|[周週]|[个個]月)前", _ago),
    (rf"\b(?:last|past) {_COUNT} {_UNIT}", _past),
    (rf"\b(?:past|the last) {_UNIT}(?! of)", _past),
    (r"\b(?P<which>this|last|previous) (?P<unit>week|month|year)\b(?! of)", _this_or_last),
    (r"(?P<which>[上本这這])[个個]?(?P<unit>[周週月]|星期)", _this_or_last),
    (r"(?P<which>[去今])(?P<unit>年)", _this_or_last),
    (rf"\b(?:last|on) (?P<weekday>{'|'.join(_WEEKDAYS)})\b", _last_weekday),
    (r"\byesterday\b|\blast night\b|昨天", lambda _, today: _day_span(today - timedelta(days=1))),
    (r"\btoday\b|\bthis (?:morning|afternoon)\b|今天", lambda _, today: _day_span(today)),
    (r"\brecently\b|\blately\b|最近", lambda _, today: _day_span(today - timedelta(days=14), 15)),
)
# Every date phrase contains one of these cues. Most queries have none, and then `_PHRASES` is never compiled.
_CUE = re.compile(r"\d|day|week|month|year|night|morning|noon|recent|lately|[天周週月年期近]|" + r"\b" + _MONTH)


def named_period(query: str, now: datetime) -> Period | None:
    """The period that the query names in English or Chinese, or None.

    If `now` has no time zone, the period is in the user's, with the offset that applied on its own days.
    """
    text = query.lower()
    if not _CUE.search(text):
        return None
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    for pattern, to_span in _PHRASES:
        if match := re.search(pattern, text):
            parts = {name: value for name, value in match.groupdict().items() if value}
            with contextlib.suppress(ValueError, OverflowError):  # no such date, as in "February 31"
                start, end = (time if time.tzinfo else dates.local(time) for time in to_span(parts, today))
                return Period(start, end, match[0], is_yearly="month" in parts and "year" not in parts)
    return None
