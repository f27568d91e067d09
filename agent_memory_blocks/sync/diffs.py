"""Find the files that differ between this machine and the remote."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.layout import is_memory_file, is_portable
from agent_memory_blocks.sync import generation, safety_checks
from agent_memory_blocks.sync.areas import Area
from agent_memory_blocks.sync.old_copies import OldCopy
from agent_memory_blocks.sync.repository import Blob
from agent_memory_blocks.sync.state import HELD, State

_Seen = Mapping[str, tuple[str, int]]


class FileDiff(NamedTuple):
    """A file whose base, local and remote versions are not all the same.

    Each version is a blob id, which is empty if the file does not exist there. The base is the version that the two
    sides last had in common.
    """

    area: Area
    name: str
    base: str
    local: str
    remote: str
    old_copy: OldCopy | None = None

    @property
    def path(self) -> str:
        """The file's path in the remote."""
        return self.area.prefix + self.name

    @property
    def is_changed_here(self) -> bool:
        return self.local not in (self.base, self.remote)


def _was_copied_over(area: Area, before: _Seen, after: _Seen) -> bool:
    """Copying files over a folder gives some an earlier time, or rewrites several without a change."""
    rewritten = 0
    for name in before.keys() & after.keys():
        (old_blob, old_time), (blob, time) = before[name], after[name]
        if time < old_time:
            return True
        if time > old_time and blob == old_blob:
            # An edit and its undo leave two versions in the history.
            versions = area.undo_history(name) if area.has_history else []
            rewritten += not any(version.time > old_time / 1e9 for version in versions[-2:-1])
    return rewritten > 1


def _note_doubts(area: Area, local: Mapping[str, str] | None, seen_before: _Seen, state: State) -> None:
    """Record in the state if the area's folder may be a copy, or is not known to have been synced."""
    bases = state.bases.get(area.key)
    has_vanished = bases and safety_checks.has_vanished(area, local, bases)
    if area.kind == "sessions":
        if has_vanished:
            state.bases[area.key] = {}
    # An earlier release synced no relations, and that must not put the other folders in doubt.
    elif (bases is None and area.kind != "relations") or has_vanished or generation.is_replaced(area, state):
        state.doubt(area)
        state.generations.pop(area.key, None)
    elif _was_copied_over(area, seen_before, state.last_seen(area)):
        state.doubt(area)


def find_diffs(areas: list[Area], tree: Mapping[str, Blob], state: State, warnings: list[str]) -> Iterator[FileDiff]:
    """Yield the files that need syncing. Files that cannot be synced safely get a warning instead."""
    by_folder: dict[str, dict[str, Blob]] = defaultdict(dict)
    for path, blob in tree.items():
        name_start = path.rfind("/") + 1
        by_folder[path[:name_start]][path[name_start:]] = blob
    seen_before = {area.key: state.last_seen(area) for area in areas}
    local_blobs = [state.local_blobs(area, warnings) for area in areas]
    for area, local in zip(areas, local_blobs, strict=True):
        _note_doubts(area, local, seen_before[area.key], state)
    # Blocks, notes and the journal are usually restored together, and only one of them may show it.
    doubted_stores = [area.store for area in areas if area.key in state.doubted]
    for area, local in zip(areas, local_blobs, strict=True):
        if area.store in doubted_stores:
            state.doubt(area)
        remote = by_folder[area.prefix]
        bases = state.bases.setdefault(area.key, {})
        local = local or {}
        folded_names = {name.casefold() for name in local}
        for name in sorted({*local, *remote, *bases}):
            diff = FileDiff(
                area, name, bases.get(name, ""), local.get(name, ""), remote[name].id if name in remote else ""
            )
            if diff.local == HELD or diff.base == diff.local == diff.remote or not is_memory_file(area.kind, name):
                continue
            if area.kind == "sessions" and diff.base == diff.local and not diff.remote:
                continue  # it expired on another machine, by that machine's clock and settings
            if name in remote and not (remote[name].is_plain_file and is_portable(name)):
                warnings.append(f"{quoted(diff.path)} in the remote is a link or has an unsafe name, and is ignored.")
            elif not diff.local and name.casefold() in folded_names and os.path.lexists(area.folder / name):
                warnings.append(f"{quoted(diff.path)} differs only in case from a file here. Rename one.")
            else:
                yield diff
