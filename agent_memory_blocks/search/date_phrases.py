"""Find the period that a query names, such as "last week" or "in March", and how near each item is to it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agent_memory_blocks.base.terms import STOP_WORDS, query_terms

_DAY = 86_400
_GENERAL = frozenset(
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
_MONTH = "(?P<month>" + "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)]) + r")\b\.?"
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_COUNT = r"(?P<count>\d{1,3}|" + "|".join(sorted(_NUMBERS, key=len, reverse=True)) + ")"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"
# A month alone needs a word before it that makes it a date: "may" and "march" are verbs too.
_WHEN = r"\b(?:in|during|from|of|around|last|this(?! may)|early|late|mid)[ -]"


class Period(NamedTuple):
    start: datetime
    end: datetime
    words: str
    """The part of the query that names it."""
    yearly: bool = False
    """No year was named, so the same days of earlier years count too, for less."""

    def removed_from(self, query: str) -> str:
        return re.sub(re.escape(self.words), " ", query, flags=re.IGNORECASE)

    def is_all_of(self, query: str) -> bool:
        """Whether the query asks about nothing but the period, as "what did we do yesterday" does."""
        return set(query_terms(self.removed_from(query))) <= STOP_WORDS | _GENERAL

    def nearness(self, created: NDArray[np.float64]) -> NDArray[np.float32]:
        """One inside the period. It fades more slowly after it, as things are written down after they happen."""
        start, length = self.start.timestamp(), (self.end - self.start).total_seconds()
        since, weight = created - start, np.ones(len(created))
        if self.yearly:
            years = np.minimum(0, np.round((since - length / 2) / (365.25 * _DAY)))
            since, weight = since - years * 365.25 * _DAY, np.where(years < 0, 0.8, 1)
        days = np.maximum(-since / (2 * _DAY), (since - length) / (7 * _DAY))
        return np.asarray(weight * np.where(days > 0, 0.75, 1) * np.exp(-np.clip(days, 0, 50)), np.float32)


Span = tuple[datetime, datetime]


def _month(today: datetime, months_on: int = 0) -> Span:
    def first(index: int) -> datetime:
        return today.replace(year=index // 12, month=index % 12 + 1, day=1)

    index = today.year * 12 + today.month - 1 + months_on
    return first(index), first(index + 1)


def _days(start: datetime, count: int = 1) -> Span:
    return start, start + timedelta(days=count)


def _calendar(parts: dict[str, str], today: datetime) -> Span:
    year = int(parts.get("year", today.year))
    if "month" not in parts:
        return today.replace(year, 1, 1), today.replace(year + 1, 1, 1)
    name = parts["month"]
    month = int(name) if name.isdigit() else [each[:3] for each in _MONTHS].index(name[:3]) + 1
    start = today.replace(year, month, int(parts.get("day", 1)))
    if "year" not in parts and start > today:
        start = start.replace(year - 1)
    return _days(start) if "day" in parts else _month(start)


def _this_or_last(parts: dict[str, str], today: datetime) -> Span:
    back = int(parts["which"] in ("last", "previous", "上", "去"))
    if parts["unit"] in ("week", "周", "週", "星期"):
        return _days(today - timedelta(days=today.weekday() + 7 * back), 7)
    if parts["unit"] in ("month", "月"):
        return _month(today, -back)
    return _calendar({"year": str(today.year - back)}, today)


def _length(parts: dict[str, str]) -> tuple[int, int]:
    count, unit = parts.get("count", "1"), _UNIT_DAYS[parts["unit"]]
    return (_NUMBERS.get(count) or int(count)) * unit, unit


def _ago(parts: dict[str, str], today: datetime) -> Span:
    days, unit = _length(parts)
    return _days(today - timedelta(days=days + unit // 2), unit)


def _past(parts: dict[str, str], today: datetime) -> Span:
    days, _ = _length(parts)
    return _days(today - timedelta(days=days), days + 1)


def _weekday(parts: dict[str, str], today: datetime) -> Span:
    return _days(today - timedelta(days=(today.weekday() - _WEEKDAYS.index(parts["weekday"]) - 1) % 7 + 1))


_FORMS: tuple[tuple[str, Callable[[dict[str, str], datetime], Span]], ...] = (
    (rf"(?<!\d){_YEAR}[-/年](?P<month>\d\d?)(?:[-/月](?P<day>\d\d?)[日号號]?|月|\b)", _calendar),
    (rf"\b{_DAY_OF_MONTH} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"\b{_MONTH} {_DAY_OF_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"\b{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"{_WHEN}{_MONTH}", _calendar),
    (r"(?<!\d)(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号號]|份)?", _calendar),
    (rf"\b(?:in|during|from|of) {_YEAR}", _calendar),
    (rf"\b{_COUNT} {_UNIT} ago\b", _ago),
    (r"(?P<count>\d{1,3})(?P<unit>天|[周週]|[个個]月)前", _ago),
    (rf"\b(?:last|past) {_COUNT} {_UNIT}", _past),
    (rf"\b(?:past|the last) {_UNIT}(?! of)", _past),
    (r"\b(?P<which>this|last|previous) (?P<unit>week|month|year)\b(?! of)", _this_or_last),
    (r"(?P<which>[上本这這])[个個]?(?P<unit>[周週月]|星期)", _this_or_last),
    (r"(?P<which>[去今])(?P<unit>年)", _this_or_last),
    (rf"\b(?:last|on) (?P<weekday>{'|'.join(_WEEKDAYS)})\b", _weekday),
    (r"\byesterday\b|\blast night\b|昨天", lambda _, today: _days(today - timedelta(days=1))),
    (r"\btoday\b|\bthis (?:morning|afternoon)\b|今天", lambda _, today: _days(today)),
    (r"\brecently\b|\blately\b|最近", lambda _, today: _days(today - timedelta(days=14), 15)),
)
# Spares most queries the compiling of the forms.
_CUE = re.compile(r"\d|day|week|month|year|night|morning|noon|recent|lately|[天周週月年期近]|" + r"\b" + _MONTH)


def named_period(query: str, now: datetime) -> Period | None:
    text, today = query.lower(), now.replace(hour=0, minute=0, second=0, microsecond=0)
    for pattern, span in _FORMS if _CUE.search(text) else ():
        if match := re.search(pattern, text):
            parts = {name: value for name, value in match.groupdict().items() if value}
            with contextlib.suppress(ValueError, OverflowError):
                return Period(*span(parts, today), match[0], yearly="month" in parts and "year" not in parts)
    return None
