"""Restore the blocks and notes of an earlier commit, and bring back its journal entries that are missing."""

from __future__ import annotations

import functools

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.layout import is_memory_file, is_portable
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import purge_orders
from agent_memory_blocks.sync.areas import normalized_text
from agent_memory_blocks.sync.repository import Repository
from agent_memory_blocks.sync.round import select_for_sync
from agent_memory_blocks.sync.state import HELD, State


def _replace_with(text: str | None, _: str | None) -> str | None:
    """A transform for `Area.change` that ignores the file's current text."""
    return text


def restore(store: Store, repository: Repository, state: State, revision: str, *, dry_run: bool) -> list[str]:
    """Restore a revision, and return the paths of the files that change.

    The changes are ordinary edits: they can be undone, and are sent with the next sync. Nothing that was purged comes
    back, and no journal entry is deleted.
    """
    if not (commit := repository.commit_named(revision)):
        raise Refused(f"The remote has no commit {quoted(revision, 50)}. `agent-memory sync log` lists them.")
    current_tree = repository.tree(repository.head)
    old_tree = repository.tree(commit)
    changed = []
    # A lifted order counts too, because the old versions are from before the purge.
    orders = purge_orders.Orders(store, repository, current_tree, state.purge_blobs).inside_words.values()
    for area in select_for_sync(store, state, current_tree).areas:
        if area.kind == "sessions":
            continue
        names = (
            path.removeprefix(area.prefix)
            for path, blob in old_tree.items()
            if path.startswith(area.prefix) and blob.is_plain_file
        )
        old_blobs = {
            name: old_tree[area.prefix + name].id
            for name in names
            if is_portable(name) and is_memory_file(area.kind, name)
        }
        local = state.local_blobs(area, []) or {}
        if area.kind == "journal":
            wanted = old_blobs.keys() - local.keys() - {f"{order.id}.md" for order in orders}
        else:
            # A file that was never synced is left alone, because the remote's history says nothing about it.
            known = old_blobs.keys() | state.bases.get(area.key, {}).keys()
            wanted = {name for name in known if local.get(name) not in (HELD, old_blobs.get(name))}
        blobs = repository.read((old_blobs.get(name, "") for name in wanted), limits.FILE_BYTES)
        for name in sorted(name for name in wanted if name not in old_blobs or old_blobs[name] in blobs):
            text = purge_orders.cleaned(orders, area, name, normalized_text(blobs.get(old_blobs.get(name, ""))))
            if not dry_run:
                area.change(name, functools.partial(_replace_with, text))
            changed.append(str(area.folder / name))
    return changed
