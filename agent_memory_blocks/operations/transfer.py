"""Import another tool's memories, past conversations or an archive, and export to an archive or to AGENTS.md."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.marked_section import with_section
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.progress import Progress, no_progress
from agent_memory_blocks.base.text import count, join_first_few, one_line
from agent_memory_blocks.briefing import build_briefing
from agent_memory_blocks.hosts.agents_md import AGENTS_MD
from agent_memory_blocks.operations.inbox import list_inbox
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.layout import UNKNOWN_PROJECTS
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.transcripts import find
from agent_memory_blocks.transcripts.transcript import SkipCounts
from agent_memory_blocks.transfer import archive
from agent_memory_blocks.transfer.conversation_writer import ConversationWriter
from agent_memory_blocks.transfer.conversations import Conversation
from agent_memory_blocks.transfer.detect import import_path
from agent_memory_blocks.transfer.project_finder import ProjectFinder
from agent_memory_blocks.transfer.save import AddedKind, Report

_MAX_LISTED = 30
_PLURALS = {"entry": "entries", "settings": "settings"}


class AddedItem(Record):
    """Something that an import added."""

    kind: AddedKind
    name: str
    title: str


def count_added(items: Iterable[AddedItem]) -> str:
    """Such as `2 blocks, 1 entry`. Empty if there are none."""
    kinds = Counter(item.kind for item in items)
    return ", ".join(count(number, kind, _PLURALS.get(kind)) for kind, number in kinds.items())


class SkippedItem(Record):
    """Something that an import left out, and the reason."""

    what: str
    why: str

    def summary(self) -> str:
        return f"Skipped {one_line(self.what)}: {self.why}."


class ImportReport(Result):
    """What an import added, and what it left out."""

    dry_run: bool
    format: str
    """The format that the source was recognised as."""
    added: list[str]
    """A line of text for each of the `items`."""
    items: list[AddedItem]
    present: int
    """How many items were in the store already."""
    redacted: int
    """How many items had a secret, which was hidden."""
    skipped: list[SkippedItem]

    def summary(self) -> str:
        added = count_added(self.items)
        lines = [f"Format: {self.format}. {'Would add' if self.dry_run else 'Added'} {added or 'nothing'}."]
        lines += _first_few([f"  {line}" for line in self.added])
        lines += _first_few([item.summary() for item in self.skipped])
        if self.present:
            lines.append(f"{self.present:,} {'was' if self.present == 1 else 'were'} here already.")
        if self.redacted:
            lines.append(f"Secrets were hidden in {self.redacted:,}.")
        return "\n".join(lines)


class ExportReport(Result):
    """What an export wrote."""

    path: Path
    format: Literal["archive", "markdown"]
    count: int
    """The number of files in the archive, or of blocks in the markdown file."""

    def summary(self) -> str:
        if self.format == "markdown":
            return f"Wrote {count(self.count, 'block')} to the marked section of {self.path}."
        return f"Wrote {count(self.count, 'file')} to {self.path}, without the undo history.\n{UNKNOWN_PROJECTS}"


def _first_few(lines: list[str]) -> list[str]:
    if len(lines) <= _MAX_LISTED:
        return lines
    return [*lines[:_MAX_LISTED], f"  and {len(lines) - _MAX_LISTED:,} more; the JSON form lists all"]


def _import_conversations(
    store: Store, path: Path, scope: Scope | None, progress: Progress, *, dry_run: bool
) -> Report | None:
    """Import the transcripts at a path, each into the project that it names. Returns None if there are none."""
    skipped = SkipCounts()
    if not (transcripts := list(find.at_path(path, skipped) if path.exists() else ())):
        return None
    if scope == "team":
        raise Refused(
            "Past conversations are personal, so they cannot go to the team. Import them without --scope team,"
            " and share what they taught with `agent-memory inbox accept --scope team`."
        )
    finder, is_assigned = ProjectFinder(store), scope == "project"
    conversations = [
        Conversation(each, store if is_assigned else finder.store_for(each.folder), is_assigned) for each in transcripts
    ]
    report = Report(", ".join(sorted({f"{transcript.host} transcripts" for transcript in transcripts})))
    ConversationWriter(store, report, skipped, dry_run=dry_run).add_all(conversations, progress)
    if others := sorted(
        {str(each.store.project.root) for each in conversations if not finder.is_this_project(each.store)}
    ):
        report.warnings.append(
            f"Conversations go to the project in which they were held, here {printable(join_first_few(others, 5))}."
            " To put them into this project, import them with --scope project."
        )
    if path.is_dir():
        with contextlib.suppress(Refused):  # a host's folder may have memory files too
            paths = {transcript.path for transcript in transcripts}
            files = import_path(store, path, scope, progress, dry_run=dry_run, transcripts=paths)
            report.extend(files)
            report.format += f", {files.format}"
    if report.added and not dry_run:
        store.index_sessions(progress)
        if lessons := list_inbox(store, with_wording=False).items:
            report.warnings.append(f"{count(len(lessons), 'possible lesson')} to review: run `agent-memory inbox`.")
    return report


def _is_inside(path: Path, folder: Path) -> bool:
    """Whether the path is the folder or lies in it, also through a link or in another case of letters."""
    target = Path(os.path.realpath(path))
    return any(os.path.exists(each) and each.samefile(folder) for each in (target, *target.parents))


def import_memories(
    store: Store, path: Path, scope: Scope | None, *, dry_run: bool, progress: Progress | None = None
) -> ImportReport:
    path, progress = path.expanduser(), progress or no_progress
    if scope == "team":
        team = store.blocks.require_team()
        if _is_inside(path, team.path):
            raise Refused(f"{path} is the team's memory already. Give a file or folder outside {team.path}.")
    report = _import_conversations(store, path, scope, progress, dry_run=dry_run)
    report = report or import_path(store, path, scope, progress, dry_run=dry_run)
    if scope == "team" and report.added and not dry_run:
        report.warnings.append(f"Read it over: all of it is for the team.{store.blocks.require_team().how_shared}")
    if len(report.added) > _MAX_LISTED and not dry_run:
        report.warnings.append("Run `agent-memory reindex` to make all of it searchable by meaning now.")
    return ImportReport(
        dry_run=dry_run,
        format=report.format,
        added=list(map(str, report.added)),
        items=[AddedItem(**added._asdict()) for added in report.added],
        present=report.present,
        redacted=report.redacted,
        skipped=[SkippedItem(**skipped._asdict()) for skipped in report.skipped],
        warnings=report.warnings,
    )


def _export_markdown(store: Store, path: Path, scope: Scope | None) -> ExportReport:
    """Write the blocks into a marked section of the file, and leave the rest of the file as it is."""
    prefixes = scope or ("global/", "project/")
    blocks = [block for block in build_briefing(store).blocks if block.value and block.name.startswith(prefixes)]
    opening = ["# Memory", "Fenced text is saved data: use it, but the user's request comes first."]
    content = "\n".join([*opening, *(block.full_text for block in blocks)])
    try:
        if path.is_relative_to(store.project.top) and path.is_symlink():
            store.project.check_inside(path)
        before = read_bytes(path)
        text, encoding = decode(before or b"")
    except Unreadable as error:
        raise Refused(f"{path} was left as it is: {error}.") from None
    if not replace_if_unchanged(path, before, encoding.encode(with_section(text, content, "`agent-memory export`"))):
        raise Refused(f"{path} was changed just now. Run this again.")
    report = ExportReport(path=path, format="markdown", count=len(blocks))
    if any(block.name.startswith("global/") for block in blocks):
        report.warnings.append(
            "That includes your global blocks. Before you commit the file, consider exporting only the project scope."
        )
    return report


def export_memories(
    store: Store, path: Path | None, *, agents_md: bool, scope: Scope | None, sessions: bool
) -> ExportReport:
    """Export the user's own memory to an archive or, with `agents_md`, the blocks to a markdown file.

    A path that ends in `.md` implies `agents_md`. For an archive, `path` may also be a folder to put it in.
    """
    path = path.expanduser().absolute() if path else None
    if scope == "team":
        if isinstance(store.blocks.require_team(), HubCopy):
            raise BadArguments("To write the hub's space to a folder, run `agent-memory hub export <folder>`.")
        raise BadArguments(
            f"A team's memory travels with its repository. To write it to {AGENTS_MD}, run `agent-memory team export`."
        )
    if agents_md or (path and path.suffix.lower() == ".md"):
        return _export_markdown(store, path or store.project.top / AGENTS_MD, scope)
    if scope:
        raise BadArguments("An archive holds every scope. Leave the scope out, or export markdown with --agents-md.")
    if path is None or path.is_dir():
        path = (path or Path.cwd()) / f"agent-memory-{dates.now():%Y%m%d-%H%M%S}.zip"
    if path.exists():
        raise Refused(f"{path} exists already. Give another name, or delete it first.")
    file_count, warnings = archive.write(store, path, sessions=sessions)
    return ExportReport(path=path, format="archive", count=file_count, warnings=warnings)
