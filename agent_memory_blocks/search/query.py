"""The input of a search, `Query`, and its output, a `Page` of hits."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from agent_memory_blocks.search.index.items import ProjectRef

ProjectFilter = Callable[[str, str], bool]
"""Takes the path and the id of an item's project, and returns whether the search covers that project."""


def any_project(path: str, project_id: str) -> bool:
    """The `ProjectFilter` that covers every project."""
    return True


@dataclass(frozen=True)
class Query:
    text: str = ""
    """With no text, the hits are the newest items."""
    kinds: Collection[str] = ("journal",)
    """The kinds of memory to search, by their names in `kinds/registry.py`."""
    tags: Sequence[str] = ()
    """A hit must have all of these tags."""
    since: datetime | None = None
    until: datetime | None = None
    limit: int = 10
    offset: int = 0
    session: str = ""
    """The id of the session that is searching. Its unfinished turn has only the question, so that turn is left out."""
    explain: bool = False
    """Whether each hit comes with a `ScoreExplanation`."""
    by_meaning: bool = True
    """False to search by keywords only, without the embedding model."""
    for_prompt: bool = False
    """True for automatic recall, which must not keep the user waiting.

    Only a short time is spent on indexing and embedding first, and each hit comes with its `Evidence`. All turns of
    `session` are left out, and so are those of subagents and those about memory.
    """
    topics: Collection[tuple[str, str]] = ()
    """Pairs of a source's key and a topic. A note with one of these topics is a hit, whatever its words are."""
    with_counts: bool = False
    """Whether to count all matches by time and by tag."""
    as_of: datetime | None = None
    """Find only what held at this time: what had been written, and had neither lapsed nor been superseded."""
    with_lapsed: bool = False
    """Whether items are found also after their `until` has passed."""
    without_files: Collection[tuple[str, str]] = ()
    """Pairs of a source's key and a file, whose items are not found."""
    with_team: bool = True
    """False to search only the user's own memory."""


class SearchScope(NamedTuple):
    """The part of the index that a query covers, worked out once the index is up to date."""

    sources: frozenset[str]
    projects: frozenset[ProjectRef]


@dataclass(frozen=True)
class Evidence:
    """How well an item matches the query. Recall on prompts decides from this whether the item applies."""

    passage: str
    """The item's title on the first line, followed by its best passage."""
    cosine: float | None
    """The highest cosine of a passage with the query. None if the item could not be compared by meaning."""
    line_cosine: float
    """The highest cosine of a single line or a passage, or 0."""
    keyword_score: float
    """The highest BM25 score of a passage. An average passage would get 1 for having every term."""
    shared_words: list[str]
    """The query's terms that the item contains."""
    rarity: dict[str, float]
    """For each of the query's terms, its weight: from near 0 if every passage has it, to 1 if at most one does."""
    searched_chunks: int
    """How many lines and passages of the item's kind were searched."""
    likeness: Mapping[str, float] = field(default_factory=dict)
    """How alike the item is to each of the other top hits, by their ids. Empty if no vectors were compared."""


@dataclass(frozen=True)
class ScoreExplanation:
    """Why a hit got its score. Tool results copy these fields by name."""

    parts: dict[str, float]
    """The named parts that add up to the score."""
    words: list[str]
    """The query's terms that the item contains."""
    missing: list[str]
    """The query's terms that the item lacks."""
    cosine: float | None
    """The highest cosine of one of the item's lines or passages with the query."""
    floor: float | None
    """The cosine at which the item would be a hit by meaning alone."""
    period: str | None
    """The dates that a phrase in the query was taken to mean."""


@dataclass(frozen=True)
class Hit:
    """An item that a search found. Tool results copy these fields by name."""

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
    """The key of the source that the item came from."""
    file: str
    """The item's file in a `FolderSource`, or its name in a `ListSource`."""
    # The next three fields are empty unless the item is a note.
    severity: str
    note_type: str
    topics: list[str]
    explain: ScoreExplanation | None
    evidence: Evidence | None
    until: datetime | None = None
    """The last moment at which the item holds, if it has an end."""
    is_team: bool = False
    """Whether it is from the team's memory. The store sets it."""
    added_by: str = ""
    """For a team's item that is committed, the day and the author. Recall sets it."""
    differs_from: str | None = None
    """The id of an older hit that says otherwise. Recall sets it."""
    warning: str = ""
    """Says which of the files that the item names are gone or much changed. Recall sets it."""
    neighbours: str = ""
    """Names what the item is linked to. Recall sets it."""


@dataclass
class Page:
    """The result of a search: the hits within the query's offset and limit, and figures about all matches."""

    total: int = 0
    hits: list[Hit] = field(default_factory=list)
    elsewhere: int = 0
    """How many journal entries of other projects match. They are counted only when this project has no match."""
    lapsed: int = 0
    """How many items would match if they had not lapsed. They are counted only when nothing else matches."""
    knows_project: bool = False
    """Whether the searched projects have any journal entry at all."""
    by_meaning: bool = False
    """Whether vectors were used as well as keywords."""
    # The number of matches for each quarter of an hour, by its timestamp, and for each tag, if `Query.with_counts` is
    # set. A day starts on a quarter hour in every time zone, so a browser can add these up to its own days.
    times: dict[int, int] = field(default_factory=dict)
    tags: dict[str, int] = field(default_factory=dict)
    ranked: list[tuple[float, float]] = field(default_factory=list)
    """With `Query.with_counts`, the score and the timestamp of every match, the best first."""
    warnings: list[str] = field(default_factory=list)
