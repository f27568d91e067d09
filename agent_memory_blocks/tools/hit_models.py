"""What the results of the search tools share: the explanation of a score, and the lines of a hit."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agent_memory_blocks.tools.declaration import Record

# For people, so models do not pay for it in the schema.
Explain = Annotated[SkipJsonSchema[bool], Field(description="Show why each hit ranked where it did")]


class Explanation(Record):
    parts: dict[str, float]
    words: list[str]
    missing: list[str]
    cosine: float | None
    floor: float | None
    period: str | None

    def __str__(self) -> str:
        parts = " ".join(f"{share:+.3f} {name}" for name, share in self.parts.items())
        details = {
            "has": " ".join(self.words),
            "lacks": " ".join(self.missing),
            "cosine": f"{self.cosine} (floor {self.floor})" if self.floor else "",
            "period": self.period,
        }
        return "; ".join(
            [f"score {sum(self.parts.values()):.3f} = {parts}", *(f"{k} {v}" for k, v in details.items() if v)]
        )


def hit_lines(heading: str, snippet: str, explanation: Explanation | None) -> str:
    return "\n  ".join(filter(None, [heading, snippet, str(explanation or "")]))
