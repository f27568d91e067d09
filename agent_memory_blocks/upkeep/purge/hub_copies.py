"""Purges and a hub. The user's purge does not reach the hub, and an admin's does not reach the user's own memory."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import HubCopy, all_copies
from agent_memory_blocks.base.paths import SUBFOLDERS
from agent_memory_blocks.context.shown import forget_hub_texts
from agent_memory_blocks.hub import file_names
from agent_memory_blocks.hub.state import open_state
from agent_memory_blocks.records.scrub import scrub_markdown
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.purge.finding import Finding


def _scrub_sent(copy: HubCopy, path: str, pattern: re.Pattern[str]) -> None:
    with open_state(copy, write=True) as state:
        if (row := state.row(path)).change_id and row.sent:
            state.record_attempt(path, row.change_id, scrub_markdown(row.sent.encode(), pattern).decode())


def _drop_notices(copy: HubCopy, pattern: re.Pattern[str]) -> None:
    with open_state(copy, write=True) as state:
        status = state.status
        notices = [(when, text) for when, text in status.notices if not pattern.search(text)]
        state.update(notices=notices, error="" if pattern.search(status.error) else status.error)


def findings(store: Store, pattern: re.Pattern[str], in_file: Callable[[Path], Iterator[Finding]]) -> Iterator[Finding]:
    """The text in files that wait to be sent, which `in_file` finds, and in those that a hub has."""
    for copy in all_copies(store.paths, store.project):
        with open_state(copy) as state:
            rows, status = state.rows(), state.status
        if any(map(pattern.search, (status.error, *(text for _, text in status.notices)))):
            yield Finding(f"the conflicts and refusals of {copy.space}", "", partial(_drop_notices, copy, pattern))
        shared = [path for path, row in rows.items() if pattern.search(f"{row.text or ''}\0{row.base or ''}")]
        for path in (path for path, row in rows.items() if path not in shared and pattern.search(row.sent or "")):
            detail = "it may have reached the hub; if a sync brings it back, an admin has to purge it"
            yield Finding(f"the unconfirmed change to {path}", detail, partial(_scrub_sent, copy, path, pattern))
        for path in shared:
            yield Finding(
                str(copy.path / path), "the hub has it; an admin removes it with `agent-memory hub purge`", None
            )
        for file in file_names.markdown_files(copy):
            if file_names.path_of(copy, file) not in shared:
                yield from in_file(file)


def refuse_entry(store: Store, entry_id: str) -> None:
    journal = store.journal_with(entry_id)
    if isinstance(journal.team, HubCopy):
        path = file_names.path_of(journal.team, journal.path(entry_id))
        raise Refused(f"That entry is the hub's. An admin removes it with `agent-memory hub purge --path {path}`.")


def move_mutes(copy: HubCopy, new_paths: Mapping[str, str | None]) -> None:
    """A mute is named after its file, which a purge has renamed or deleted."""
    for old, new in new_paths.items():
        if (mute := copy.mute_file(Path(old).stem)).exists():
            mute.unlink()
            if new:
                copy.mute_file(Path(new).stem).touch(0o600)


def erase_history_of(store: Store, copy: HubCopy, paths: Iterable[str]) -> None:
    """After queued changes were refused. A search of the past would otherwise show them as the team's."""
    recorder = dataclasses.replace(store.blocks.recorder, team_key=copy.history_key)
    for file in (copy.path / path for path in paths):
        block = copy.facts / f"{file.parent.name}.md" if file.parent.parent == copy.facts else file
        with recorder.writing(), contextlib.suppress(FileNotFoundError):
            recorder.log("team", block).delete()


def erase_traces(store: Store, copy: HubCopy) -> None:
    """Erase what is kept of a space besides its files, after an admin's purge or when the user leaves it.

    The undo history goes whole, as the hub's log has it all. So do the caches, which are rebuilt when needed.
    """
    paths = store.paths
    with store.lock.held(), store.blocks.recorder.writing():
        for owner in (copy.history_key, *(f"{copy.history_key}-{name}" for name in SUBFOLDERS)):
            shutil.rmtree(paths.history / owner, ignore_errors=True)
    forget_hub_texts(paths)
    for file in paths.snapshots.glob("*.json"):
        file.unlink(missing_ok=True)
    store.scrub_index()
