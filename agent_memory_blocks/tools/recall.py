"""The tool that searches every kind of memory at once, and shows what a prompt would recall."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, WithJsonSchema

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.context.prompt import asked, is_trivial
from agent_memory_blocks.recall.queries import recall_for_prompt
from agent_memory_blocks.recall.relevance import ScoredHit
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Hit, Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.facts import Phrase
from agent_memory_blocks.tools.hit_models import Explain, Explanation, hit_lines

KindName = Annotated[str, WithJsonSchema({"type": "string", "enum": list(KINDS)})]


class RecallHit(Record):
    kind: KindName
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
        created = dates.iso(hit.created) if KINDS[hit.kind].has_date else None
        return cls.model_validate(vars(hit) | {"created": created}, from_attributes=True)

    def __str__(self) -> str:
        day = f"({self.created[:10]})" if self.created else ""
        mark = f"(superseded by {self.superseded_by})" if self.superseded_by else ""
        heading = one_line(f"{self.kind} {self.id} {day} {self.title if self.title != self.id else ''} {mark}")
        return hit_lines(heading, self.snippet, self.explain)


class Judged(Record):
    kind: KindName
    id: str
    title: str
    fit: float
    bar: float
    reason: str
    left_out: str

    @classmethod
    def of(cls, item: ScoredHit) -> Judged:
        return cls.model_validate(vars(item.hit) | vars(item) | {"fit": round(item.fit, 3), "bar": round(item.bar, 3)})

    def __str__(self) -> str:
        return one_line(f"{self.kind} {self.id}: fit {self.fit} of {self.bar} ({self.reason}) {self.left_out}")


class Recalled(Result):
    hits: list[RecallHit]
    context: str | None = None
    """With `asPrompt` or `explain`: what a prompt of this text would get."""
    injected: list[Judged] | None = None
    missed: list[Judged] | None = None

    def summary(self) -> str:
        if self.context is not None and self.missed is None:
            return self.context or "Nothing saved applies."
        lines = list(map(str, self.hits)) or ["Nothing found. If you expected something, ask in other words."]
        if self.missed is not None:
            lines += [
                "",
                f"As a prompt, it would get:\n{self.context}" if self.context else "As a prompt, it would get nothing.",
            ]
            lines += [f"Injected: {each}" for each in self.injected or ()] + [f"Missed: {each}" for each in self.missed]
        return "\n".join(lines)


class MemoryRecall(Tool):
    """Search everything remembered, by meaning and keywords."""

    command = "recall"
    effect = "reads"
    part = None
    query: Phrase
    limit: Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)] = 8
    explain: Explain = False
    as_prompt: Annotated[bool, Field(description="Only what clearly applies to this task")] = False

    def run(self, store: Store) -> Recalled:
        store.logs.prune()
        session = store.origin.session or ""
        page = store.search(
            Query(self.query.strip(), list(KINDS), limit=self.limit, explain=self.explain, session=session)
        )
        if page.elsewhere and not self.as_prompt:
            matches = count(page.elsewhere, "match", "matches")
            page.warnings.append(f'Other projects have {matches}: use journalSearch with project "all".')
        result = Recalled(hits=list(map(RecallHit.of, page.hits)), warnings=page.warnings)
        if self.explain or self.as_prompt:
            found = recall_for_prompt(store, self.query)
            result.context, result.injected = found.text, list(map(Judged.of, found.chosen))
            result.missed = list(map(Judged.of, found.missed)) if self.explain else None
            result.hits = result.hits if self.explain else [RecallHit.of(each.hit) for each in found.chosen]
            if self.explain and is_trivial(asked(self.query)):
                result.warnings.append("A prompt with fewer than two telling words is matched by topic only.")
            if self.explain and not store.settings.recall.enabled:
                result.warnings.append("Prompts get nothing for now: recall.enabled is off.")
        return result
