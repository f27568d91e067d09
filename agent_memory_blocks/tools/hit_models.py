"""What the tools that rank have in common: their sources, and the account of a score."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.search.indexer import sources
from agent_memory_blocks.search.query import BlockFact, Query
from agent_memory_blocks.store import Store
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


def _facts(name: str, value: str) -> list[BlockFact]:
    said = (fact for fact in facts.split(value) if fact.kind not in ("heading", "frame"))
    return [BlockFact(name, facts.statement(fact.text), fact.start + 1) for fact in said]


@functools.lru_cache(maxsize=64)
def _last_facts(path: Path) -> Callable[[str, str], list[BlockFact]]:
    """One version of each block is kept, or a server would fill up with old ones."""
    return functools.lru_cache(maxsize=1)(_facts)


def facts_by_folder(store: Store, blocks: Iterable[Block], scope: str) -> dict[str, list[BlockFact]]:
    found: dict[str, list[BlockFact]] = {str(store.blocks.folder(each)): [] for each in store.blocks.chosen(scope)}
    for block in blocks:
        found[str(block.path.parent)] += _last_facts(block.path)(block.name, block.shown)
    return found


def everything(store: Store) -> Query:
    """A query over each kind of memory that is switched on, in this project."""
    blocks = store.blocks
    store.logs.prune()
    return Query(
        in_project=store.identity().owns,
        journal=store.settings.journal.enabled,
        others=facts_by_folder(store, blocks.scan()[0], "all"),
        sources=store.sources(),
        skip=asking_turn(store),
    )


def asking_turn(store: Store) -> list[list[str]]:
    """The turn in which a search is made has the question, not the answer."""
    return [[sources.session_tag(store.origin.session), sources.OPEN_TURN]] if store.origin.session else []
