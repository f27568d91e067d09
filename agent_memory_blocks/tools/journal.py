"""The tools that write, read and search the journal."""

from __future__ import annotations

import contextlib
import os
import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.base.team_folder import TO_CHANGE_FOR_TEAM
from agent_memory_blocks.base.text import count, fenced, fold, join_first_few, one_line, quoted
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.project_identity import Identity
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.query import ProjectFilter, Query, any_project
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import NonBlank, Record, Result, Tool
from agent_memory_blocks.tools.hit_models import Explain, HitRemarks, lapsed_warnings, remarks_on, times_of
from agent_memory_blocks.tools.outdated import Outdated, find_outdated, with_outdated
from agent_memory_blocks.tools.times import AsOf, TimeText, Until, end_of, validity_notice


def tag_list(tags: str | list[str] | None) -> list[str]:
    """Turn a list or comma-separated text into tags, without blanks or repeats. Raises ValueError if over a limit."""
    # A comma inside braces does not split, so that a glob such as `*.{js,ts}` stays whole.
    given = re.split(r"[,，、](?![^{]*\})", tags) if isinstance(tags, str) else tags or []
    unique: dict[str, str] = {}
    for tag in filter(None, map(one_line, given)):
        unique.setdefault(fold(tag), tag)
    if len(unique) > limits.TAGS or any(len(tag) > limits.TAG_CHARS for tag in unique):
        raise ValueError(f"should be at most {limits.TAGS} tags of at most {limits.TAG_CHARS} characters")
    return list(unique.values())


Line = Annotated[NonBlank, Field(max_length=limits.LINE_CHARS)]
Tags = Annotated[str | list[str] | None, AfterValidator(tag_list)]


class Written(Result):
    """The journal entry that was written."""

    id: str
    title: str
    scope: Scope = "project"
    """`team` if it went to the team's journal."""
    until: str | None = None
    """The last day or moment at which the entry holds."""
    copies: list[str] = Field(default_factory=list)
    """The ids of the entries that it supersedes besides the given ones, because they repeat those or this one."""
    outdated: list[Outdated] = Field(default_factory=list)
    """Up to three stored facts that the entry may have made outdated."""

    def summary(self) -> str:
        reply = f"Journaled {'for the team ' * (self.scope == 'team')}as {self.id}.{validity_notice(self.until)}"
        if self.copies:
            reply += f" It also supersedes {count(len(self.copies), 'copy', 'copies')}: {join_first_few(self.copies)}."
        return with_outdated(reply, self.outdated, self.scope, self.until)


class JournalWrite(Tool):
    """Record a decision, finding or fix, with its reasons, to be found by search later. Entries never change."""

    command = "journal write"
    stores_arguments = True
    effect = "adds"
    settings_section = "journal"
    title: Line
    body: Annotated[str, Field(max_length=limits.ENTRY_CHARS)]
    tags: Annotated[Tags, Field(description="Comma-separated")] = None
    supersedes: Annotated[Line | None, Field(description="Ids of the entries that it corrects")] = None
    until: Until = None
    scope: Annotated[Literal["project", "team"] | None, Field(description="team only if asked to share")] = None

    def run(self, store: Store) -> Written:
        until = end_of(self.until)
        corrected = self._corrected(store)
        copies = self._copies(store, corrected) if corrected else []
        journal = store.journal_for(self.scope)
        entry_id = journal.write(self.title, self.body, tag_list(self.tags), [*corrected, *copies], until)
        result = Written(
            id=entry_id, title=one_line(self.title), scope=self.scope or "project", until=until or None, copies=copies
        )
        result.warnings += journal.warnings
        if not validity.has_lapsed(until):
            settled = {entry_id, *corrected, *copies}
            result.outdated = find_outdated(
                store, f"{result.title}\n{self.body}", is_new=lambda stored: stored.id in settled
            )
        return result

    def _corrected(self, store: Store) -> list[str]:
        """The ids in `supersedes`. The name of a file that was written by hand may have a comma itself."""
        given = self.supersedes or ""
        journal = store.journal_for(self.scope)
        ids = [given] if store.journal_with(given).has(given) else list(filter(str.strip, given.split(",")))
        for entry_id in ids:
            if not journal.has(entry_id) and (other := store.journal_with(entry_id)).has(entry_id):
                whose = f"the team's. {TO_CHANGE_FOR_TEAM}" if other.team else "the user's own. Leave `supersedes` out."
                raise Refused(f"Nothing was saved: the entry {quoted(entry_id, 70)} is {whose}")
        return [journal.path(entry_id).stem for entry_id in ids]

    def _copies(self, store: Store, corrected: list[str]) -> list[str]:
        """The copies of the corrected entries, and this very text if it was first written without `supersedes`."""
        from agent_memory_blocks.changes.replace import entries_that_say  # most writes correct nothing

        texts = [(self.title, self.body)] if not end_of(self.until) else []  # a copy may hold for longer
        for entry_id in corrected:
            with contextlib.suppress(Refused):  # an entry that cannot be read can still be superseded
                entry = store.journal_for(self.scope).read(entry_id)
                texts.append((entry.title, entry.body))
        copies = (entry for text in texts for entry in entries_that_say(store, *text, self.scope))
        return list(dict.fromkeys(entry.id for entry in copies if entry.id not in corrected))


class EntryInfo(Record):
    """A journal entry without its body."""

    id: str
    title: str
    created: str
    """When the entry was written, in ISO 8601 form and UTC."""
    project: str
    """The path of the project that the entry was written in. Empty if it belongs to no project."""
    tags: list[str]
    superseded_by: str | None
    """The id of a later entry that corrects this one."""
    until: str | None = None
    """The last moment at which the entry holds, in ISO 8601 form and UTC."""

    @property
    def heading(self) -> str:
        tags = f" [{', '.join(self.tags)}]" if self.tags else ""
        remarks = remarks_on(self.until, self.superseded_by)
        return one_line(f"{self.id} ({dates.day(self.created)}) {self.title}{tags} {remarks}")


class EntryContent(Result, EntryInfo):
    """A whole journal entry, with where it was written and by whom. A detail that was not recorded is empty."""

    body: str
    branch: str
    agent: str
    model: str
    provider: str
    session_id: str
    supersedes: list[str]
    """The ids of the earlier entries that this one corrects."""
    retracted_by: str | None
    """The id of the entry that retracts this one. Searches do not find a retracted entry."""

    is_team: bool = False
    """Whether it is from the team's journal."""
    added_by: str = ""
    """For a team's entry that is committed, the day and the author, from git."""

    @property
    def about(self) -> str:
        """One line with the entry's project and branch, and the entries that it supersedes."""
        details = {"project": self.project, "branch": self.branch, "supersedes": ", ".join(self.supersedes)}
        if self.is_team:
            details = {"the team's": self.added_by or "no author in git", "supersedes": details["supersedes"]}
        return one_line("; ".join(f"{name}: {value}" for name, value in details.items() if value))

    def summary(self) -> str:
        return "\n".join(filter(None, [self.heading, self.about, fenced(self.body)]))


class JournalRead(Tool):
    """Read a whole journal entry."""

    command = "journal read"
    effect = "reads"
    settings_section = "journal"
    id: Line

    def run(self, store: Store) -> EntryContent:
        journal = store.journal_with(self.id)
        entry = journal.read(self.id)
        superseded_by, retracted_by = store.successor_and_retraction(entry.id)
        derived = {"created": dates.iso(entry.created), "superseded_by": superseded_by, "retracted_by": retracted_by}
        end = validity.last_moment(entry.until)
        derived["until"] = dates.iso(end) if end else None
        warnings = [warning.message for warning in entry.warnings]
        if retracted_by:
            warnings.insert(0, f"This entry was retracted by {retracted_by}: do not rely on it.")
        if team := journal.team:
            derived["added_by"] = store.authors(team).of_file(journal.path(entry.id))
        return EntryContent.model_validate(vars(entry) | derived | {"is_team": bool(team), "warnings": warnings})


class EntryHit(HitRemarks, EntryInfo):
    """A journal entry that a search found."""

    snippet: str
    score: float
    """How well the entry matches; higher is better. It is 0 if the search had no text."""


class EntryPage(Result):
    """One page of the results of a journal search."""

    total: int
    """How many entries match, on all pages."""
    offset: int
    entries: list[EntryHit]
    mode: Literal["hybrid", "keywords", "newest"]
    """How the entries were ranked: by meaning and keywords (`hybrid`), by keywords alone, or by date."""

    def summary(self) -> str:
        if not self.total:
            return "No journal entries found."
        lines = [entry.formatted(entry.heading, entry.snippet) for entry in self.entries]
        return "\n".join([*lines, *filter(None, [self.paging])])

    @property
    def paging(self) -> str:
        """A line that says how to get the next page, or that the offset is past the end. Empty on the last page."""
        shown = self.offset + len(self.entries)
        if not self.entries:
            return f"There {'is' if self.total == 1 else 'are'} only {count(self.total, 'entry', 'entries')}."
        return f"{self.total - shown:,} more: use offset {shown}." if shown < self.total else ""


class JournalSearch(Tool):
    """Search the journal by meaning and keywords. With no text, list the newest entries."""

    command = "journal search"
    positional = "text"
    effect = "reads"
    settings_section = "journal"
    text: Annotated[str | None, Field(max_length=limits.QUERY_CHARS)] = None
    project: Annotated[Line | None, Field(description="Another project's path or name, or all")] = None
    tags: Annotated[Tags, Field(description="Comma-separated; all must match")] = None
    since: Annotated[TimeText | None, Field(description="YYYY-MM-DD, or an age such as 7d")] = None
    until: TimeText | None = None
    limit: Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)] = 10
    offset: Annotated[int, Field(ge=0)] = 0
    explain: Explain = False
    as_of: AsOf = None

    def run(self, store: Store) -> EntryPage:
        text = (self.text or "").strip()
        since, until = parse_date_bound("since", self.since), parse_date_bound("until", self.until)
        if since and until and since > until:
            raise Refused("journalSearch: `since` is later than `until`. Swap them.")
        as_of = validity.last_moment(self.as_of or "")
        tags = tag_list(self.tags)
        query = Query(text, [JOURNAL], tags, since, until, self.limit, self.offset, explain=self.explain, as_of=as_of)
        in_project = self._project_filter(store)
        page = store.search(query, in_project)
        page.warnings += lapsed_warnings(page)
        if text:
            # A write needs neither.
            from agent_memory_blocks.recall.disagreements import newer_first
            from agent_memory_blocks.recall.hits import with_remarks

            # Entries of other projects may differ, and name other files, for good reason.
            if not self.project:
                page.hits = with_remarks(store, query, newer_first(store, text, page.hits))
        if page.elsewhere and (page.knows_project or not self.project):
            page.warnings.append(f'Other projects have {count(page.elsewhere, "match", "matches")}: use project "all".')
        if self.project and in_project is not any_project and not page.knows_project:
            page.warnings.append(f"No entry was written in a project called {quoted(self.project)}.")
        mode: Literal["hybrid", "keywords", "newest"]
        if page.by_meaning:
            mode = "hybrid"
        elif text:
            mode = "keywords"
        else:
            mode = "newest"
        return EntryPage(
            total=page.total,
            offset=self.offset,
            entries=[EntryHit.model_validate(vars(hit) | times_of(hit), from_attributes=True) for hit in page.hits],
            mode=mode,
            warnings=page.warnings,
        )

    def _project_filter(self, store: Store) -> ProjectFilter:
        """The filter that the `project` argument stands for. By default it is the current project."""
        project = self.project
        if project is None or project == ".":
            return store.identity().owns
        if project.lower() == "all":
            return any_project
        is_path = (os.path.isabs(project) or project[0] in ".~") and store.mode != "server"
        if is_path and os.path.isdir(os.path.expanduser(project)):
            return Identity(locate(project), store.paths.known_projects).owns
        wanted = fold(project.rstrip("/\\"))
        # Match the project path or id that an entry records, either in full or by its last component.
        return lambda *recorded: any(
            wanted in (fold(path_or_id), fold(re.split(r"[/\\]", path_or_id)[-1])) for path_or_id in recorded
        )


def parse_date_bound(name: str, text: str | None) -> datetime | None:
    """Parse the `since` or `until` argument, whichever `name` says. Raises BadArguments."""
    moment = dates.parse_bound(text, end=name == "until") if text else None
    if text and moment is None:
        raise BadArguments(
            f"journalSearch: `{name}` should be a date that exists, such as 2026-03-04, or an age such as 7d."
        )
    return moment
