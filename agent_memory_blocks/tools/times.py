"""The arguments that say when something holds."""

from __future__ import annotations

from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.tools.declaration import AlsoAccepts, NonBlank

TimeText = Annotated[
    NonBlank,
    Field(max_length=limits.LINE_CHARS),
    AlsoAccepts(date),
    BeforeValidator(lambda given: given.isoformat() if isinstance(given, date) else given),
]
"""A time as text. Python callers may give a `date` or a `datetime`."""

Moment = Annotated[TimeText, AfterValidator(validity.written)]
"""A day, a month or an instant, in the form in which it is written to a file. Anything else is refused."""


def _end(text: str) -> str:
    return validity.NEVER if text.strip().lower() == validity.NEVER else validity.written(text)


Until = Annotated[Annotated[TimeText, AfterValidator(_end)] | None, Field(description="Last day or time it holds")]
AsOf = Annotated[Moment | None, Field(description="A date: what held then")]


def end_of(until: str | None) -> str:
    """The end that an `Until` argument stands for, or an empty string for none."""
    return "" if until in (None, validity.NEVER) else str(until)


def validity_notice(until: str | None) -> str:
    """For a reply, a sentence on how long what was saved holds, after a space. Empty if it has no end."""
    if not until:
        return ""
    if validity.has_lapsed(until):
        return f" It held until {until}, which has passed, so only asOf finds it."
    return f" It holds until {until}."
