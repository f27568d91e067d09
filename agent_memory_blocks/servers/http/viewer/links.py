"""Say which item a file or a search hit is, so that a page can link to it."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base.paths import RELATIONS_FOLDER, subfolder_of
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.rules.loading import rule_sources
from agent_memory_blocks.search.indexer.sources import source_key
from agent_memory_blocks.search.kinds.block import BLOCK
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.relation import RELATION
from agent_memory_blocks.servers.http.viewer.common import Json
from agent_memory_blocks.store import Store


def note_folders(store: Store) -> dict[str, Folder]:
    """The folders of notes, by their names in addresses. That is the scope, or a hash for one that is only read."""
    folders = {}
    for notes in rule_sources(store):
        for folder in notes.folders:
            is_writable = folder.is_ours and notes.project == store.project and folder.scope not in folders
            folders[folder.scope if is_writable else source_key(NOTE, folder.path)] = folder
    return folders


def note_item(folders: dict[str, Folder], note_id: str, source: str) -> Json | None:
    """The note with this id in a source of the index. If that source is not known, in the first folder that has one."""
    names = [name for name, folder in folders.items() if source_key(NOTE, folder.path) == source] or [
        name for name, folder in folders.items() if (folder.path / f"{note_id}.md").exists()
    ]
    return {"kind": NOTE, "id": note_id, "folder": names[0]} if names else None


def item_at(store: Store, path: Path) -> Json | None:
    """The item that is stored in a file. None for any other file, such as the settings."""
    if not is_markdown(path.name):
        return None
    team = store.team
    if path.parent in (store.paths.journal, team and team.journal):
        return {"kind": JOURNAL, "id": path.stem}
    if team and path.parent.parent == team.facts:
        return {"kind": BLOCK, "id": f"team/{path.parent.name}"}
    if subfolder_of(path) == RELATIONS_FOLDER:
        return {"kind": RELATION, "id": ""}
    blocks = store.blocks
    if scope := next((scope for scope in blocks.all_scopes if blocks.block_folder(scope) == path.parent), None):
        return {"kind": BLOCK, "id": f"{scope}/{path.stem}"}
    name = next((name for name, folder in note_folders(store).items() if folder.path == path.parent), None)
    return {"kind": NOTE, "id": path.stem, "folder": name} if name else None
