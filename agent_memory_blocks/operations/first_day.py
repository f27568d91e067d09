"""Fill a new memory from what is on the disk: past conversations, commits, and hosts' instruction and memory files."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, one_line, quoted
from agent_memory_blocks.operations.inbox import InboxItem, list_inbox
from agent_memory_blocks.operations.transfer import AddedItem, SkippedItem, count_added
from agent_memory_blocks.recall.queries import recall_for_prompt
from agent_memory_blocks.records import layout
from agent_memory_blocks.records.project_identity import KnownProjects
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.tools.recall import MemoryRecall
from agent_memory_blocks.transcripts import find
from agent_memory_blocks.transcripts.transcript import SkipCounts
from agent_memory_blocks.transfer.conversations import Conversation, ConversationWriter, without_copies
from agent_memory_blocks.transfer.memory_files import import_found, project_files, user_files
from agent_memory_blocks.transfer.project_finder import ProjectFinder
from agent_memory_blocks.transfer.save import Report
from agent_memory_blocks.upkeep.duplicates import statements

_SHOWN_LESSONS = 3
_EXAMPLE_TRIES = 20
_MAX_PROMPT_CHARS = 300


class FoundInProject(Record):
    """What there is to bring in for one project."""

    project: str
    conversations: dict[str, int]
    """By host, how many are new or have changed since they were imported."""
    first_day: str | None
    last_day: str | None
    megabytes: float
    commits: int
    files: list[str]

    def summary(self) -> str:
        lines = []
        if self.conversations:
            hosts = ", ".join(f"{host} {number:,}" for host, number in self.conversations.items())
            days = " to ".join(dict.fromkeys(filter(None, (self.first_day, self.last_day))))
            total = count(sum(self.conversations.values()), "conversation")
            lines.append(f"{total} ({hosts}), {days}, {self.megabytes:,.1f} MB")
        if self.commits:
            lines.append(count(self.commits, "commit"))
        return "\n  ".join([one_line(self.project), *([*lines, *self.files] or ["nothing new"])])


class RecallExample(Record):
    prompt: str
    context: str
    is_automatic: bool
    """Whether `context` would be added to that prompt. Otherwise it is what a search for those words finds."""

    def summary(self) -> str:
        lead = "the prompt {} now gets" if self.is_automatic else "a search for {} finds"
        return f"For example, {lead.format(quoted(self.prompt, _MAX_PROMPT_CHARS))}:\n{self.context}"


class InitReport(Result):
    """What was found and, unless it was a dry run, what was brought in."""

    dry_run: bool
    found: list[FoundInProject]
    skipped: list[SkippedItem]
    added: list[AddedItem] = Field(default_factory=list)
    commits: int = 0
    """How many commits are indexed."""
    lessons: list[InboxItem] = Field(default_factory=list)
    """What waits in this project's inbox."""
    example: RecallExample | None = None

    @property
    def has_anything(self) -> bool:
        return any(project.conversations or project.commits or project.files for project in self.found)

    def summary(self) -> str:
        skipped = [item.summary() for item in self.skipped]
        if self.dry_run:
            return "\n".join([*(project.summary() for project in self.found), *skipped])
        lines = [f"Added {count_added(self.added)}." if self.added else "Nothing new was added.", *skipped]
        if self.commits:
            lines.append(f"Indexed {count(self.commits, 'commit')}. The index follows the history from now on.")
        if self.lessons:
            lines += ["", f"Found {count(len(self.lessons), 'possible lesson')} in what you told your agents, such as:"]
            lines += [f"  {quoted(item.text, 150)}" for item in self.lessons[:_SHOWN_LESSONS]]
            lines.append("None is in memory yet. Review them with `agent-memory inbox`, or /memory-review in an agent.")
        if self.example:
            lines += ["", self.example.summary()]
        return "\n".join(lines)


class _Sources:
    """What there is for one project, in any of its clones and worktrees."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.conversations: list[Conversation] = []
        self.files: list[Path] = []

    @property
    def exists(self) -> bool:
        return self.store.project.root.is_absolute() and os.path.isdir(self.store.project.root)

    def describe(self) -> FoundInProject:
        new = [each.transcript for each in self.conversations if not (each.why_left_out or each.is_up_to_date)]
        return FoundInProject(
            project=printable(str(self.store.project.root)),
            conversations=Counter(transcript.host for transcript in new),
            first_day=dates.day(min(transcript.started for transcript in new)) if new else None,
            last_day=dates.day(max(transcript.started for transcript in new)) if new else None,
            megabytes=round(sum(transcript.size for transcript in new) / 1e6, 1),
            commits=self.store.count_commits() if self.exists else 0,
            files=[printable(str(path)) for path in self.files],
        )


def _find_sources(store: Store, skipped: SkipCounts, *, every_project: bool) -> tuple[list[_Sources], int]:
    """The sources of each project, this one first, and how many conversations of other projects are left out."""
    finder = ProjectFinder(store)
    by_root = {store.project.root: _Sources(store)}

    def sources_of(other: Store) -> _Sources:
        root = (store if finder.is_this_project(other) else other).project.root
        return by_root.setdefault(root, _Sources(other))

    elsewhere = 0
    for transcript in find.on_this_machine(skipped):
        owner = finder.store_for(transcript.folder)
        if not transcript.folder:
            skipped["conversations that name no folder"] += 1
        elif every_project or finder.is_this_project(owner):
            sources_of(owner).conversations.append(Conversation(transcript, owner))
        else:
            elsewhere += 1
    if every_project:
        for project, _ in layout.projects(store.paths, KnownProjects(store.paths.known_projects, save=False)):
            sources_of(finder.store_for(str(project.root)))
    for sources in (sources for sources in by_root.values() if sources.exists):
        for folder in dict.fromkeys([sources.store.project.root, sources.store.project.top]):
            found = find.at_path(folder / ".specstory", skipped) if os.path.isdir(folder / ".specstory") else ()
            sources.conversations += [Conversation(transcript, sources.store) for transcript in found]
        sources.conversations = without_copies(sources.conversations)
    return list(by_root.values()), elsewhere


def _add_new_files(projects: list[_Sources], *, every_project: bool) -> None:
    """Give each project the files that hold anything that it lacks. The user's own go with the first."""
    for sources in (sources for sources in projects if sources.exists):
        for path in (*project_files(sources.store), *(user_files() if sources is projects[0] else ())):
            if import_found(sources.store, path, every_project=every_project, dry_run=True).added:
                sources.files.append(path)


def _example(store: Store) -> RecallExample | None:
    """What a prompt would get that began a session or names a commit. If none gets anything, what a search finds."""
    goals = (session.goal for session in store.sessions.newest_first())
    prompts = list(itertools.islice((goal for goal in goals if 0 < len(goal) <= _MAX_PROMPT_CHARS), _EXAMPLE_TRIES))
    if store.commits:
        newest = store.commits.search(Query(kinds=[COMMIT], limit=_EXAMPLE_TRIES)).hits
        prompts += [commit.title for commit in newest]
    for prompt in prompts:
        if context := recall_for_prompt(store, prompt).text:
            return RecallExample(prompt=prompt, context=context, is_automatic=True)
    facts = (fact.text for fact in statements(store.blocks.scan()[0], store.notes.scan()[0]))
    for prompt in (one_line(text, 100) for text in itertools.chain(prompts[:1], itertools.islice(facts, 1))):
        if (found := MemoryRecall(query=prompt, limit=1).run(store)).hits:
            return RecallExample(prompt=prompt, context=found.summary(), is_automatic=False)
    return None


def _embed(stores: list[Store], progress: Progress) -> list[str]:
    """Returns the warnings. This step takes longest, so the user may cut it short and still get the report."""
    try:
        return [problem for store in stores for problem in store.reindex(progress).unreadable]
    except Refused as reason:
        return [str(reason)]
    except KeyboardInterrupt:
        return ["Search by keyword works. The rest is embedded while agents run, or by `agent-memory reindex`."]


def initialize(
    store: Store,
    *,
    every_project: bool,
    with_files: bool,
    dry_run: bool,
    approve: Callable[[InitReport], None],
    progress: Progress,
) -> InitReport:
    """`approve` is called with what was found before anything is written, and can raise an exception to stop."""
    skipped = SkipCounts()
    projects, elsewhere = _find_sources(store, skipped, every_project=every_project)
    if with_files:
        _add_new_files(projects, every_project=every_project)
    conversations = [conversation for sources in projects for conversation in sources.conversations]
    left_out = Counter(filter(None, (conversation.why_left_out for conversation in conversations)))
    result = InitReport(
        dry_run=True,
        found=[sources.describe() for sources in projects],
        skipped=[SkippedItem(what=count(number, "conversation"), why=why) for why, number in left_out.items()],
    )
    if elsewhere:
        result.skipped.append(
            SkippedItem(what=f"{count(elsewhere, 'conversation')} of other projects", why="add --all")
        )
    if any(project.conversations for project in result.found):
        days = store.settings.capture.max_days
        result.warnings.append(f"Conversations are redacted, and kept on this machine for {days:g} days from now.")
        result.warnings.append("You can stop at any point with Ctrl-C, and run this again later.")
    if any(path.is_file() for sources in projects for path in sources.files):
        result.warnings.append(
            "An instruction file is copied for all agents. One that reads the file itself then gets its text twice;"
            " --no-files leaves the files out."
        )
    if dry_run:
        return result
    approve(result)

    report = Report("")
    for sources in projects:
        for path in sources.files:
            report.extend(import_found(sources.store, path, every_project=every_project, dry_run=False))
    ConversationWriter(store, report, skipped, dry_run=False).add_all(conversations, progress)
    result = InitReport(
        dry_run=False,
        found=result.found,
        skipped=[SkippedItem(**item._asdict()) for item in report.skipped],
        added=[AddedItem(**item._asdict()) for item in report.added],
        lessons=list_inbox(store, with_wording=False).items,
        warnings=report.warnings,
    )
    existing = [sources.store for sources in projects if sources.exists]
    store.index_sessions(progress)
    for each in existing:
        with contextlib.suppress(Refused):  # the next step reports it
            result.commits += each.index_commits(progress)
    result.warnings += _embed(existing, progress)
    result.example = _example(store)
    return result
