"""Put the blocks and notes back as they were in an earlier commit, and bring back the entries that it had."""

from __future__ import annotations

import functools

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.layout import belongs, is_portable
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync import purges
from agent_memory_blocks.sync.areas import text_of
from agent_memory_blocks.sync.repository import Repository
from agent_memory_blocks.sync.round import select_for_sync
from agent_memory_blocks.sync.state import HELD, State
from agent_memory_blocks.upkeep.purge import pattern_of, scrubbed


def _replaced(data: bytes | None, _: str | None) -> str | None:
    return text_of(data)


def restore(store: Store, repository: Repository, state: State, revision: str, *, dry_run: bool) -> list[str]:
    """Returns the files that change. These are ordinary edits: they can be undone, and go out with the next sync.

    Nothing that was purged comes back, and no journal entry goes.
    """
    if not (commit := repository.commit_named(revision)):
        raise Refused(f"The remote has no commit {quoted(revision, 50)}. `agent-memory sync log` lists them.")
    now, then, changed = repository.tree(repository.head), repository.tree(commit), []
    orders = [*purges.orders(repository, now, []), *purges.parsed(repository, list(purges.queued(store).values()))]
    for area in (area for area in select_for_sync(store, state, now).areas if area.kind != "sessions"):
        names = (
            path.removeprefix(area.prefix)
            for path, blob in then.items()
            if path.startswith(area.prefix) and blob.is_plain_file
        )
        old = {name: then[area.prefix + name].id for name in names if is_portable(name) and belongs(area.kind, name)}
        local = state.local(area, []) or {}
        if area.kind == "journal":
            wanted = old.keys() - local.keys() - {f"{order.get('id')}.md" for order in orders}
        else:
            # A file that never reached the remote is no part of its history.
            known = old.keys() | state.bases.get(area.key, {}).keys()
            wanted = {name for name in known if local.get(name) not in (HELD, old.get(name))}
        blobs = repository.read((old.get(name, "") for name in wanted), limits.FILE_BYTES)
        for name in sorted(name for name in wanted if name not in old or old[name] in blobs):
            data = blobs.get(old.get(name, ""))
            for order in orders:
                data = scrubbed(data, pattern_of(order["text"])) if data and order.get("text") else data
            if not dry_run:
                area.change(name, functools.partial(_replaced, data))
            changed.append(str(area.folder / name))
    return changed
