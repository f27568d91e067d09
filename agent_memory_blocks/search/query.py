"""What is asked of a search, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from agent_memory_blocks.search.index.items import ProjectRef

ProjectFilter = Callable[[str, str], bool]
"""Tells from a project's path and id, as an item records them, whether the item is wanted."""


def any_project(path: str, project_id: str) -> bool:
    return True


@dataclass(frozen=True)
class Query:
    text: str = ""
    """With no text, the hits are the newest items."""
    kinds: Collection[str] = ("journal",)
    """Names from `kinds/registry.py`."""
    tags: Sequence[str] = ()
    """A hit has all of them."""
    since: datetime | None = None
    until: datetime | None = None
    limit: int = 10
    offset: int = 0
    session: str = ""
    """The agent session that asks. Its unfinished turn holds the question and not the answer, so it is left out."""
    explain: bool = False
    by_meaning: bool = True
    for_prompt: bool = False
    """True for automatic recall, which must not keep the user waiting.

    Little is indexed or embedded first, and each hit comes with its `Evidence`. All turns of `session` are left out,
    and so are turns that are unfinished or only about memory.
    """
    topics: Collection[tuple[str, str]] = ()
    """Notes with any of these topics are hits, whatever their words. Each topic is given after its source's key."""
    with_counts: bool = False
    """Whether to count all matches by day and by tag."""


class SearchScope(NamedTuple):
    """The part of the index that a query covers, worked out once the index is up to date."""

    sources: frozenset[str]
    projects: frozenset[ProjectRef]


@dataclass(frozen=True)
class Evidence:
    """How well an item's best passage fits the query."""

    passage: str
    cosine: float | None
    words: float
    """Its BM25, as a share of what an average passage would get for having every term."""
    shared: list[str]
    terms: int
    """How many the query has."""
    among: int
    """How many lines and passages of the item's kind were searched."""


@dataclass(frozen=True)
class Why:
    parts: dict[str, float]
    """They add up to the score."""
    words: list[str]
    missing: list[str]
    cosine: float | None
    floor: float | None
    period: str | None


@dataclass(frozen=True)
class Hit:
    kind: str
    id: str
    title: str
    created: datetime
    project: str
    tags: list[str]
    snippet: str
    score: float
    superseded_by: str | None
    source: str
    """The key of the source that it came from."""
    file: str
    """Its file in that source, or its name in a list."""
    severity: str
    note_type: str
    topics: list[str]
    """These three are empty unless it is a note."""
    explain: Why | None
    evidence: Evidence | None


@dataclass
class Page:
    total: int = 0
    hits: list[Hit] = field(default_factory=list)
    elsewhere: int = 0
    """How many entries of other projects match, when nothing of this project does."""
    knows_project: bool = False
    by_meaning: bool = False
    days: dict[str, int] = field(default_factory=dict)
    tags: dict[str, int] = field(default_factory=dict)
    """These two count every match, when the query asks for that."""
    warnings: list[str] = field(default_factory=list)
