"""Fill a new memory from what is on the disk: past conversations, commits, and hosts' instruction and memory files."""

from __future__ import annotations

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, one_line, quoted
from agent_memory_blocks.operations.inbox import InboxItem, list_inbox
from agent_memory_blocks.operations.transfer import AddedItem, SkippedItem, count_added
from agent_memory_blocks.recall.queries import recall_for_prompt
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.tools.recall import MemoryRecall
from agent_memory_blocks.transcripts.transcript import SkipCounts
from agent_memory_blocks.transfer.conversation_writer import ConversationWriter
from agent_memory_blocks.transfer.conversations import Selection, select
from agent_memory_blocks.transfer.discovery import ProjectSources, add_new_files, find_conversations
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.memory_files import import_found
from agent_memory_blocks.transfer.save import Report
from agent_memory_blocks.upkeep.duplicates import statements

_SHOWN_LESSONS = 3
_EXAMPLE_TRIES = 15
# The example is the newest that adds this much to its prompt, or else the one that adds most.
_ENOUGH_CHARS = 700
_MAX_PROMPT_CHARS = 300


class FoundInProject(Record):
    """What there is to bring in for one project."""

    project: str
    exists: bool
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
            lines.append(f"{total} ({hosts}), {days}" + (f", {self.megabytes:,.1f} MB" if self.megabytes else ""))
        if self.commits:
            lines.append(count(self.commits, "commit"))
        heading = one_line(self.project) + ("" if self.exists else " (not on this machine)")
        return "\n  ".join([heading, *([*lines, *self.files] or ["nothing to bring in"])])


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
    def needs_consent(self) -> bool:
        """Commits need none: they are only indexed, as any search would."""
        return any(project.conversations or project.files for project in self.found)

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


def _describe(sources: ProjectSources, selection: Selection) -> FoundInProject:
    new = [conversation.transcript for conversation in selection.new]
    return FoundInProject(
        project=printable(str(sources.store.project.root)),
        exists=sources.exists,
        conversations=Counter(transcript.host for transcript in new),
        first_day=dates.day(min(transcript.started for transcript in new)) if new else None,
        last_day=dates.day(max(transcript.started for transcript in new)) if new else None,
        megabytes=round(sum(transcript.size for transcript in new) / 1e6, 1),
        commits=sources.store.count_commits() if sources.exists else 0,
        files=[printable(str(path)) for path in sources.files],
    )


def _preview(store: Store, projects: list[ProjectSources], skipped: list[Skipped]) -> InitReport:
    selections = [select(store.paths, sources.conversations) for sources in projects]
    skipped = [*(item for selection in selections for item in selection.left_out), *skipped]
    preview = InitReport(
        dry_run=True,
        found=list(map(_describe, projects, selections)),
        skipped=[SkippedItem(**item._asdict()) for item in skipped],
    )
    if any(selection.new for selection in selections):
        days = store.settings.capture.max_days
        preview.warnings.append(f"Conversations are redacted, and kept on this machine for {days:g} days from now.")
        preview.warnings.append("You can stop at any point with Ctrl-C, and run this again later.")
    if not all(sources.exists for sources in projects):
        preview.warnings.append(
            "If a project has moved, run `agent-memory import <its transcripts> --scope project` in its new folder."
        )
    if any(path.is_file() for sources in projects for path in sources.files):
        preview.warnings.append(
            "An instruction file is copied for all agents. One that reads the file itself then gets its text twice;"
            " --no-files leaves the files out."
        )
    return preview


def _example(store: Store) -> RecallExample | None:
    """What a prompt would get that began a session or names a commit. If none gets anything, what a search finds."""
    goals = (session.goal for session in store.sessions.newest_first())
    prompts = list(itertools.islice((goal for goal in goals if 0 < len(goal) <= _MAX_PROMPT_CHARS), _EXAMPLE_TRIES))
    if store.commits:
        newest = store.commits.search(Query(kinds=[COMMIT], limit=_EXAMPLE_TRIES)).hits
        prompts += [commit.title for commit in newest]
    contexts = {prompt: recall_for_prompt(store, prompt).text for prompt in prompts}

    def news_in(prompt: str) -> int:
        return min(_ENOUGH_CHARS, len(contexts[prompt].replace(prompt, "")))

    if any(contexts.values()):
        best = max(prompts, key=news_in)
        return RecallExample(prompt=best, context=contexts[best], is_automatic=True)
    facts = (fact.text for fact in statements(store, store.blocks.scan()[0], store.notes.scan()[0]))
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
    projects, elsewhere = find_conversations(store, skipped, every_project=every_project)
    left_out = add_new_files(projects, every_project=every_project) if with_files else []
    if elsewhere:
        left_out.append(Skipped(f"{count(elsewhere, 'conversation')} of other projects", "add --all"))
    preview = _preview(store, projects, left_out)
    if dry_run:
        return preview
    approve(preview)

    conversations = [conversation for sources in projects for conversation in sources.conversations]
    report = Report("")
    for sources in projects:
        for path in sources.files:
            report.extend(import_found(sources.store, path, every_project=every_project, dry_run=False))
    ConversationWriter(store, report, skipped, dry_run=False).add_all(conversations, progress)
    result = InitReport(
        dry_run=False,
        found=preview.found,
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
