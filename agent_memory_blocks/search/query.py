"""What is asked of a search, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from agent_memory_blocks.base.text import fold
from agent_memory_blocks.search.table import Mask, Table


@dataclass(frozen=True)
class Query:
    text: str = ""
    in_project: Callable[[str, str], bool] | None = None
    """Asked about the path and the project id that an entry records. None stands for every project."""
    tags: Sequence[str] = ()
    since: datetime | None = None
    until: datetime | None = None
    limit: int = 10
    offset: int = 0

    def filtered(self, table: Table) -> Mask:
        """The items that pass every filter but the project's."""
        mask = table.alive.copy()
        mask[[*table.problems, *table.retracts, *table.retractions()]] = False
        for tag in self.tags:
            has_tag = np.zeros_like(mask)
            has_tag[table.tagged.get(fold(tag), [])] = True
            mask &= has_tag
        if self.since:
            mask &= table.created >= self.since.timestamp()
        if self.until:
            mask &= table.created <= self.until.timestamp()
        return mask

    def local(self, table: Table) -> Mask:
        if self.in_project is None or not table.projects:
            return table.alive
        return np.array([self.in_project(*project.rpartition("\n")[::2]) for project in table.projects])[table.project]


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    created: datetime
    project: str
    tags: list[str]
    snippet: str
    score: float
    superseded_by: str | None


@dataclass
class Page:
    total: int = 0
    hits: list[Hit] = field(default_factory=list)
    elsewhere: int = 0
    """How many entries of other projects match, when none of this project's does."""
    knows_project: bool = False
    by_meaning: bool = False
    warnings: list[str] = field(default_factory=list)
