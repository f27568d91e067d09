"""What the results of the search tools share: the explanation of a score, and the text form of a hit."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agent_memory_blocks.tools.declaration import Record

# This argument is meant for people. It is left out of the schema, where it would cost the model tokens.
Explain = Annotated[SkipJsonSchema[bool], Field(description="Show why each hit ranked where it did")]


class Explanation(Record):
    """Why a search hit got its score."""

    parts: dict[str, float]
    """What each ranking signal contributed. The values add up to the score."""
    words: list[str]
    """The words of the query that the hit contains."""
    missing: list[str]
    """The words of the query that the hit lacks."""
    cosine: float | None
    """How close the hit is to the query in meaning. None if the search used only keywords."""
    floor: float | None
    """About the highest cosine that an unrelated text would reach by chance in a store of this size."""
    period: str | None
    """The range of dates that the query names, if it has a phrase such as "last week"."""

    def __str__(self) -> str:
        parts = " ".join(f"{share:+.3f} {name}" for name, share in self.parts.items())
        details = {
            "has": " ".join(self.words),
            "lacks": " ".join(self.missing),
            "cosine": f"{self.cosine} (floor {self.floor})" if self.floor else "",
            "period": self.period,
        }
        score = f"score {sum(self.parts.values()):.3f} = {parts}"
        return "; ".join([score, *(f"{name} {value}" for name, value in details.items() if value)])


def format_hit(heading: str, snippet: str, explanation: Explanation | None) -> str:
    return "\n  ".join(filter(None, [heading, snippet, str(explanation or "")]))
