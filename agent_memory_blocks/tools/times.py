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
