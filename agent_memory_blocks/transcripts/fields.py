"""Read the fields of a transcript's records. A missing field is empty, and one of the wrong type raises WrongType."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

Record = dict[str, Any]
_LATEST_SECONDS = 1e11


class WrongType(Exception):
    """A record is not as its format says. Readers count it, and go on with the next."""


def text_at(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    raise WrongType(key)


def object_at(record: Record, key: str) -> Record:
    value = record.get(key)
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    raise WrongType(key)


def objects_at(record: Record, key: str) -> list[Record]:
    value = record.get(key)
    if value is None:
        return []
    if isinstance(value, list) and all(isinstance(each, dict) for each in value):
        return value
    raise WrongType(key)


def parts_at(record: Record, key: str) -> list[Record]:
    """The parts of a message's content. A plain string is one part."""
    value = record.get(key)
    return [{"type": "text", "text": value}] if isinstance(value, str) else objects_at(record, key)


def seconds(value: object) -> float:
    """An ISO 8601 text, or a Unix time in seconds or milliseconds, as a Unix time. 0 if it is no plausible time."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return 0
        value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, int | float) and _LATEST_SECONDS <= value < 1000 * _LATEST_SECONDS:
        value /= 1000
    return value if isinstance(value, int | float) and 0 < value < _LATEST_SECONDS else 0
