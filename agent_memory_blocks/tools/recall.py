"""The tool that searches every kind of memory at once."""

from __future__ import annotations

import dataclasses
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.memory import Store
from agent_memory_blocks.search.query import Hit, Kind
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.facts import Phrase
from agent_memory_blocks.tools.ranked import Explain, Explanation, everything, hit_lines


class RecallHit(Record):
    kind: Kind
    id: str
    """For a fact, its block's name. For a session, its turn's id."""
    title: str
    snippet: str
    score: float
    created: str | None
    superseded_by: str | None
    explain: Explanation | None

    @classmethod
    def of(cls, hit: Hit) -> RecallHit:
        created = dates.iso(hit.created) if hit.kind in ("journal", "session") else None
        return cls.model_validate(vars(hit) | {"created": created}, from_attributes=True)

    def __str__(self) -> str:
        day = f"({self.created[:10]})" if self.created else ""
        mark = f"(superseded by {self.superseded_by})" if self.superseded_by else ""
        heading = one_line(f"{self.kind} {self.id} {day} {self.title if self.title != self.id else ''} {mark}")
        return hit_lines(heading, self.snippet, self.explain)


class Recalled(Result):
    hits: list[RecallHit]

    def summary(self) -> str:
        return "\n".join(map(str, self.hits)) or "Nothing found. If you expected something, ask in other words."


class MemoryRecall(Tool):
    """Search everything remembered, by meaning and keywords."""

    effect = "reads"
    part = None
    query: Phrase
    limit: Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)] = 8
    explain: Explain = False

    def run(self, store: Store) -> Recalled:
        query = dataclasses.replace(everything(store), text=self.query.strip(), limit=self.limit, explain=self.explain)
        page = store.engine.search(query)
        if page.elsewhere:
            matches = count(page.elsewhere, "match", "matches")
            page.warnings.append(f'Other projects have {matches}: use journalSearch with project "all".')
        return Recalled(hits=list(map(RecallHit.of, page.hits)), warnings=page.warnings)
