"""The tools that write, read and search the journal."""

from __future__ import annotations

import os
import re
from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.base.text import count, fenced, fold, one_line, quoted
from agent_memory_blocks.records.project_identity import Identity
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.query import ProjectFilter, Query, any_project
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import AlsoAccepts, Filled, Record, Result, Tool
from agent_memory_blocks.tools.hit_models import Explain, Explanation, hit_lines


def tag_list(tags: str | list[str] | None) -> list[str]:
    given = re.split(r"[,，、](?![^{]*\})", tags) if isinstance(tags, str) else tags or []
    found: dict[str, str] = {}
    for tag in filter(None, map(one_line, given)):
        found.setdefault(fold(tag), tag)
    if len(found) > limits.TAGS or any(len(tag) > limits.TAG_CHARS for tag in found):
        raise ValueError(f"should be at most {limits.TAGS} tags of at most {limits.TAG_CHARS} characters")
    return list(found.values())


Line = Annotated[Filled, Field(max_length=limits.LINE_CHARS)]
Bound = Annotated[
    Line, AlsoAccepts(date), BeforeValidator(lambda given: given.isoformat() if isinstance(given, date) else given)
]
Tags = Annotated[str | list[str] | None, AfterValidator(tag_list)]


class Written(Result):
    id: str
    title: str

    def summary(self) -> str:
        return f"Journaled as {self.id}."


class JournalWrite(Tool):
    """Record a decision, finding or fix, with its reasons, to be found by search later. Entries never change."""

    command = "journal write"
    effect = "adds"
    part = "journal"
    title: Line
    body: Annotated[str, Field(max_length=limits.ENTRY_CHARS)]
    tags: Annotated[Tags, Field(description="Comma-separated")] = None
    supersedes: Annotated[Line | None, Field(description="Id of an entry that this one corrects")] = None

    def run(self, store: Store) -> Written:
        entry_id = store.journal.write(self.title, self.body, tag_list(self.tags), self.supersedes)
        return Written(id=entry_id, title=one_line(self.title))


class EntryInfo(Record):
    id: str
    title: str
    created: str
    project: str
    tags: list[str]
    superseded_by: str | None

    @property
    def heading(self) -> str:
        tags = f" [{', '.join(self.tags)}]" if self.tags else ""
        mark = f" (superseded by {self.superseded_by})" if self.superseded_by else ""
        return one_line(f"{self.id} ({self.created[:10]}) {self.title}{tags}{mark}")


class EntryContent(Result, EntryInfo):
    body: str
    branch: str
    agent: str
    model: str
    provider: str
    session_id: str
    supersedes: list[str]
    retracted_by: str | None

    @property
    def about(self) -> str:
        known = {"project": self.project, "branch": self.branch, "supersedes": ", ".join(self.supersedes)}
        return one_line("; ".join(f"{name}: {value}" for name, value in known.items() if value))

    def summary(self) -> str:
        return "\n".join(filter(None, [self.heading, self.about, fenced(self.body)]))


class JournalRead(Tool):
    """Read a whole journal entry."""

    command = "journal read"
    effect = "reads"
    part = "journal"
    id: Line

    def run(self, store: Store) -> EntryContent:
        entry = store.journal.read(self.id)
        successor, marker = store.engine.replacements(entry.id)
        derived = {"created": dates.iso(entry.created), "superseded_by": successor, "retracted_by": marker}
        warnings = [warning.message for warning in entry.warnings]
        if marker:
            warnings.insert(0, f"This entry was retracted by {marker}: do not rely on it.")
        return EntryContent.model_validate(vars(entry) | derived | {"warnings": warnings})


class EntryHit(EntryInfo):
    snippet: str
    score: float
    explain: Explanation | None


class EntryPage(Result):
    total: int
    offset: int
    entries: list[EntryHit]
    mode: Literal["hybrid", "keywords", "newest"]

    def summary(self) -> str:
        if not self.total:
            return "No journal entries found."
        lines = [hit_lines(entry.heading, entry.snippet, entry.explain) for entry in self.entries]
        return "\n".join([*lines, *filter(None, [self.paging])])

    @property
    def paging(self) -> str:
        shown = self.offset + len(self.entries)
        if not self.entries:
            return f"There {'is' if self.total == 1 else 'are'} only {count(self.total, 'entry', 'entries')}."
        return f"{self.total - shown:,} more: use offset {shown}." if shown < self.total else ""


class JournalSearch(Tool):
    """Search the journal by meaning and keywords. With no text, list the newest entries."""

    command = "journal search"
    positional = "text"
    effect = "reads"
    part = "journal"
    text: Annotated[str | None, Field(max_length=limits.QUERY_CHARS)] = None
    project: Annotated[Line | None, Field(description="Another project's path or name, or all")] = None
    tags: Annotated[Tags, Field(description="Comma-separated; all must match")] = None
    since: Annotated[Bound | None, Field(description="YYYY-MM-DD, or an age such as 7d")] = None
    until: Bound | None = None
    limit: Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)] = 10
    offset: Annotated[int, Field(ge=0)] = 0
    explain: Explain = False

    def run(self, store: Store) -> EntryPage:
        text = (self.text or "").strip()
        since, until = bound("since", self.since), bound("until", self.until)
        if since and until and since > until:
            raise Refused("journalSearch: `since` is later than `until`. Swap them.")
        query = Query(text, [JOURNAL], tag_list(self.tags), since, until, self.limit, self.offset, explain=self.explain)
        in_project = self._in_project(store)
        page = store.search(query, in_project)
        if page.elsewhere and (page.knows_project or not self.project):
            page.warnings.append(f'Other projects have {count(page.elsewhere, "match", "matches")}: use project "all".')
        if self.project and in_project is not any_project and not page.knows_project:
            page.warnings.append(f"No entry was written in a project called {quoted(self.project)}.")
        return EntryPage(
            total=page.total,
            offset=self.offset,
            entries=[
                EntryHit.model_validate(vars(hit) | {"created": dates.iso(hit.created)}, from_attributes=True)
                for hit in page.hits
            ],
            mode="hybrid" if page.by_meaning else "keywords" if text else "newest",
            warnings=page.warnings,
        )

    def _in_project(self, store: Store) -> ProjectFilter:
        named = self.project
        if named is None or named == ".":
            return store.identity().owns
        if named.lower() == "all":
            return any_project
        is_path = (os.path.isabs(named) or named[0] in ".~") and store.mode != "server"
        if is_path and os.path.isdir(os.path.expanduser(named)):
            return Identity(locate(named), store.paths.known_projects).owns
        wanted = fold(named.rstrip("/\\"))
        return lambda *recorded: any(wanted in (fold(each), fold(re.split(r"[/\\]", each)[-1])) for each in recorded)


def bound(name: str, text: str | None) -> datetime | None:
    moment = dates.parse_bound(text, end=name == "until") if text else None
    if text and moment is None:
        raise BadArguments(f"journalSearch: `{name}` should be a date such as 2026-03-04, or an age such as 7d.")
    return moment
