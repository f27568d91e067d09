"""What is asked of a search, and what it answers."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.search.indexer.sources import IndexSource

_HASHED = re.compile("[0-9a-f]{16}:")
Kind = Literal["journal", "block", "note", "session"]


def is_label(tag: str) -> bool:
    """False for the tags that only the index uses."""
    return tag not in ("", "normal") and not _HASHED.match(tag)


class BlockFact(NamedTuple):
    """A fact of a block."""

    id: str
    body: str
    line: int = 0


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
    journal: bool = True
    others: Mapping[str, Sequence[BlockFact]] = field(default_factory=dict)
    """Facts to search too, by the folder that they come from. They replace what the index had from that folder."""
    sources: Sequence[IndexSource] = ()
    """Folders of notes and of sessions to search too."""
    skip: Sequence[Sequence[str]] = ()
    """Leaves out the turns that have all the tags of any one of these."""
    explain: bool = False
    by_meaning: bool = True
    for_prompt: bool = False
    """Somebody is waiting who did not ask: little is indexed or embedded first, and hits come with their evidence."""
    favoured: Sequence[str] = ()
    """Items with any of these tags are hits, whatever their words."""
    with_counts: bool = False
    leave: str = ""
    """A file whose changes need not be read now."""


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
    kind: Kind
    id: str
    title: str
    created: datetime
    project: str
    tags: list[str]
    snippet: str
    score: float
    superseded_by: str | None
    source: BlockFact | None
    path: Path | None
    """Of a note."""
    explain: Why | None
    evidence: Evidence | None

    @property
    def labels(self) -> list[str]:
        """Its tags as a person knows them. A note's are its severity, its type and its topics."""
        return list(filter(is_label, self.tags))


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
