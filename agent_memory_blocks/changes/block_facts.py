"""A block's facts, each with the headings that say what it is about."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.identity import outline, placed


class LabelledFact(NamedTuple):
    text: str
    """Without its bullet and date. Nested bullets stay in their parent."""
    labels: tuple[str, ...]
    """The headings and lines such as `Staging:` that it is under."""
    day: str
    """Its date, or else that of the last dated fact above it. Empty if there is none."""

    @property
    def with_labels(self) -> str:
        """The fact with its labels as a title."""
        return "\n".join([" ".join(self.labels), self.text]).strip()


def are_under_other_labels(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """Whether one block keeps two facts apart, so that they are not about one thing."""
    shared = min(len(first), len(second))
    return first[:shared] != second[:shared]


@functools.lru_cache(maxsize=64)
def block_facts(value: str) -> list[LabelledFact]:
    """The top-level facts of a block's value, in order."""
    top_level = set(facts.top_level(value))
    found = []
    day = ""
    for place, node in placed(outline(value)):
        text = facts.strip_prefix(node.fact.text)
        day = facts.day_of(node.fact.text) or day
        if node.fact in top_level and not node.is_label and re.search(r"\w", text):
            found.append(LabelledFact(text, tuple(above.key for above in place if above.is_label), day))
    return found
