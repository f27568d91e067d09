"""Journal entries: one item for each file."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TeamFolder, is_link
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.journal import Entry, read_entry
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.search.index.items import Item, ProjectRef
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.kind import FullText, Kind, StoreView
from agent_memory_blocks.search.query import Hit

JOURNAL = "journal"


def entry_item(entry: Entry) -> Item:
    units, chunks = passages.cut(" ".join([entry.title, *entry.tags]), entry.body)
    return Item(
        id=entry.id,
        title=entry.title,
        units=units,
        chunks=chunks,
        created=entry.created.timestamp(),
        until=validity.end_timestamp(entry.until),
        project=ProjectRef(entry.project, one_line(entry.project_id)),
        tags=entry.tags,
        supersedes=entry.supersedes,
        retracts=entry.retracts,
    )


def journal_source(folder: Path, secrets: Secrets, team: TeamFolder | None = None) -> FolderSource:
    def read(path: Path, is_indexed: object) -> list[Item] | None:
        entry = read_entry(path, secrets, team)
        return [entry_item(entry)] if entry else None

    return FolderSource(JOURNAL, folder, is_markdown, read, must_be_readable=not team)


class JournalKind(Kind):
    name = JOURNAL
    matches_date_phrases = True
    extra_threshold = 0.02
    can_be_replaced = True
    read_with = "journalRead"

    def sources(self, store: StoreView) -> list[FolderSource]:
        sources = [journal_source(store.paths.journal, store.secrets)]
        if (team := store.team) and not is_link(team.journal):
            sources.append(journal_source(team.journal, store.secrets, team))
        return sources if store.settings.journal.enabled else []

    def team_file(self, team: TeamFolder, hit: Hit) -> Path:
        return team.journal / hit.file

    def full_text(self, store: StoreView, hit: Hit) -> FullText:
        body = store.journal_for("team" if hit.is_team else None).read(hit.id).body
        return FullText(body, body or hit.title)
