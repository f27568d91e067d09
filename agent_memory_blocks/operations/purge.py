"""Remove a text, an entry or a session for good, here and on the machines that sync."""

from __future__ import annotations

from collections.abc import Callable

from pydantic import Field

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.records import layout
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.run import Syncer
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.upkeep.purge import (
    EntryPurge,
    Finding,
    Purge,
    SessionPurge,
    TextPurge,
    run_purge,
)


class PurgeFinding(Record):
    """One place that holds what is to be purged."""

    place: str
    detail: str
    """What was found there. It may quote the purged text."""


class PurgeReport(Result):
    """Where something was found, and whether it was removed."""

    dry_run: bool
    places: list[str]
    """The places that it was removed from, or in a dry run would be."""
    left: list[str]
    """The places that it has to be removed from by hand, such as a file's name or another tool's file."""
    findings: list[PurgeFinding] = Field(exclude=True)
    """Both `places` and `left`, with details. The JSON form omits them, because it must not repeat the text."""

    @classmethod
    def of(cls, findings: list[Finding], warnings: list[str], *, dry_run: bool) -> PurgeReport:
        return cls(
            dry_run=dry_run,
            places=[finding.place for finding in findings if finding.remove],
            left=[finding.place for finding in findings if not finding.remove],
            findings=[PurgeFinding(place=finding.place, detail=finding.detail) for finding in findings],
            warnings=warnings,
        )

    def summary(self) -> str:
        if not self.findings:
            return f"It is not stored anywhere on this machine.\n{layout.UNKNOWN_PROJECTS}"
        if self.dry_run:
            return "\n".join(f"{finding.place}: {finding.detail}" for finding in self.findings)
        return (
            f"Removed from {count(len(self.places), 'place')} and from the index.\n{layout.UNKNOWN_PROJECTS}\n"
            "Backups, git history and your agents' own transcripts may still have it. If it is a secret, replace it."
        )


def _choose_purge(store: Store, text: str | None, entry_id: str | None, session: str | None) -> Purge:
    if [text, entry_id, session].count(None) != 2:
        raise BadArguments("Give exactly one of these: a text, the id of a journal entry, or the id of a session.")
    if session is not None:
        return SessionPurge(store, session)
    if text is not None and not store.journal.has(text):
        return TextPurge(store, text)
    return EntryPurge(store, entry_id or text or "")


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
    warnings = []
    if isinstance(purge, TextPurge) and (
        missing := layout.missing_projects(store.paths, store.identity().known_projects)
    ):
        warnings.append(
            f"Not searched, as moved or deleted: {join_first_few(missing)}. If one was moved, run the purge there too."
        )
    preview = PurgeReport.of(findings, warnings, dry_run=True)
    if on_preview:
        on_preview(preview)
    if dry_run:
        return preview
    if findings and confirm:
        confirm()
    syncer = Syncer(store)
    if syncer.is_in_use and (findings or confirm is None):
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
    report = PurgeReport.of(findings, warnings, dry_run=False)
    if report.left:
        report.warnings.append(f"It is still in: {', '.join(report.left)}.")
    return report
