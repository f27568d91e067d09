"""Remove a text, an entry or a session for good, here and on the machines that sync."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.records import layout
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.run import Syncer
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.upkeep.purge import team_files
from agent_memory_blocks.upkeep.purge.finding import Finding
from agent_memory_blocks.upkeep.purge.git_copies import git_copies
from agent_memory_blocks.upkeep.purge.purges import EntryPurge, Purge, SessionPurge, TextPurge, run_purge


class PurgeFinding(Record):
    """One place that holds what is to be purged."""

    place: str
    detail: str
    """What was found there. It may quote the purged text."""


class GitCopy(Record):
    """What one clone's git still holds of a team's memory. A purge never changes git."""

    repository: Path
    commits: list[str]
    """The commits that added it, or changed a file that has it, newest first. Also those of stashes and the reflog."""
    staged: list[Path]
    """The working trees whose staging area has it."""
    pushed: bool
    """Whether a remote has one of the commits, as far as this clone has fetched."""

    def summary(self) -> str:
        places = []
        if self.commits:
            hashes = join_first_few((commit[:10] for commit in self.commits), 5)
            places.append(f"in {count(len(self.commits), 'commit')} ({hashes})")
        if self.staged:
            places.append(
                f"in the staging area of {join_first_few(map(str, self.staged))}, until you `git add` the change"
            )
        if self.pushed:
            advice = " It was pushed, so the remote and your teammates have copies. If it is a secret, rotate it."
        elif self.commits:
            advice = (
                " As far as this clone knows, it was not pushed: rewrite those commits before you push."
                " If it is a secret, rotate it."
            )
        else:
            advice = ""
        return f"Git still holds it in {self.repository}: {', and '.join(places)}.{advice}"


class PurgeReport(Result):
    """Where something was found, and whether it was removed."""

    dry_run: bool
    places: list[str]
    """The places that it was removed from, or in a dry run would be."""
    left: list[str]
    """The places that it has to be removed from by hand, such as a file's name or another tool's file."""
    findings: list[PurgeFinding] = Field(exclude=True)
    """Both `places` and `left`, with details. The JSON form omits them, because it must not repeat the text."""
    to_commit: list[Path] = Field(default_factory=list)
    """The working trees in which a team's files were changed, or in a dry run would be."""
    in_git: list[GitCopy] = Field(default_factory=list)
    """Where git holds it as part of a team's memory."""

    @classmethod
    def of(cls, findings: list[Finding], in_git: list[GitCopy], warnings: list[str], *, dry_run: bool) -> PurgeReport:
        to_commit = sorted({finding.working_tree for finding in findings if finding.remove and finding.working_tree})
        warnings = [*warnings, *(copy.summary() for copy in in_git)]
        if trees := join_first_few(map(str, to_commit)):
            warnings.append(
                f"This changes the team's files in {trees}, and commits nothing."
                if dry_run
                else f"Commit and push the change in {trees}. Until then, teammates' agents get what was committed."
            )
        return cls(
            to_commit=to_commit,
            in_git=in_git,
            dry_run=dry_run,
            places=[finding.place for finding in findings if finding.remove],
            left=[finding.place for finding in findings if not finding.remove],
            findings=[PurgeFinding(place=finding.place, detail=finding.detail) for finding in findings],
            warnings=warnings,
        )

    def summary(self) -> str:
        if not self.findings:
            where = "Apart from git, it" if self.in_git else "It"
            return f"{where} is not stored anywhere on this machine.\n{layout.UNKNOWN_PROJECTS}"
        if self.dry_run:
            return "\n".join(f"{finding.place}: {finding.detail}" for finding in self.findings)
        return (
            f"Removed from {count(len(self.places), 'place')} and from the index.\n{layout.UNKNOWN_PROJECTS}\n"
            "Backups, git history and your agents' own transcripts may still have it. If it is a secret, replace it."
        )


def _is_entry_id(store: Store, text: str) -> bool:
    """Anybody may name a team's file, so one that is named like an ordinary text does not count."""
    is_team = dates.time_in_name(text) and (store.journal_with(text).team or team_files.journals_with(store, text))
    return store.journal.has(text) or bool(is_team)


def _choose_purge(store: Store, text: str | None, entry_id: str | None, session: str | None) -> Purge:
    if [text, entry_id, session].count(None) != 2:
        raise BadArguments("Give exactly one of these: a text, the id of a journal entry, or the id of a session.")
    if session is not None:
        return SessionPurge(store, session)
    if text is not None and not _is_entry_id(store, text):
        return TextPurge(store, text)
    return EntryPurge(store, entry_id or text or "")


def _find_in_git(store: Store, purge: Purge) -> tuple[list[GitCopy], list[str]]:
    """What git holds of the teams' memory, and a warning for each clone where that is not known."""
    if isinstance(purge, SessionPurge) or (isinstance(purge, EntryPurge) and purge.is_personal):
        return [], []
    found = list(git_copies(team_files.team_folders(store), purge.is_in_team_file))
    copies = [
        GitCopy(repository=each.repository, commits=each.commits, staged=each.staged, pushed=each.is_pushed)
        for each in found
        if each.is_complete
    ]
    return copies, [
        f"Git's history in {each.repository} could not be searched. Assume that it, the remote and teammates have it."
        for each in found
        if not each.is_complete
    ]


def purge_from_store(
    store: Store,
    text: str | None,
    entry_id: str | None,
    session: str | None,
    *,
    dry_run: bool,
    on_preview: Callable[[PurgeReport], None] | None = None,
    confirm: Callable[[], None] | None = None,
) -> PurgeReport:
    """Purge a text, a journal entry or a session. A `text` that is a journal entry's id means that entry.

    `on_preview` is called with what was found. `confirm` is called before anything is removed, and can raise an
    exception to stop the purge.
    """
    purge = _choose_purge(store, text, entry_id, session)
    findings = list(purge.findings())
    in_git, warnings = _find_in_git(store, purge)
    if isinstance(purge, TextPurge) and (
        missing := layout.missing_projects(store.paths, store.identity().known_projects)
    ):
        warnings.append(
            f"Not searched, as moved or deleted: {join_first_few(missing)}. If one was moved, run the purge there too."
        )
    preview = PurgeReport.of(findings, in_git, warnings, dry_run=True)
    if on_preview:
        on_preview(preview)
    if dry_run:
        return preview
    if findings and confirm:
        confirm()
    syncer = Syncer(store)
    is_team_entry = isinstance(purge, EntryPurge) and not purge.is_personal
    if syncer.is_in_use and not is_team_entry and (findings or confirm is None):
        findings, message = syncer.purge(purge)
        warnings.append(message)
    elif findings:
        findings = run_purge(store, purge)
    else:
        if confirm is None:
            purge.keep_out()
        else:
            warnings.append("A transcript or a commit may have it. To keep it from coming in from there, add --yes.")
        store.scrub_index()  # the text may have been taken out of the files by hand
        if syncer.is_in_use:
            warnings.append("To purge it on your other machines all the same, add --yes.")
    report = PurgeReport.of(findings, in_git, warnings, dry_run=False)
    if report.left:
        report.warnings.append(f"It is still in: {', '.join(report.left)}.")
    return report
