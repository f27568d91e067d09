"""Checks that keep an accident, on this machine or in the remote, from being synced as a mass deletion."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count
from agent_memory_blocks.records.history import BY_HAND
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.areas import Area
from agent_memory_blocks.sync.repository import Blob, Repository
from agent_memory_blocks.sync.selection import find_selection
from agent_memory_blocks.sync.state import State

MARKER = "agent-memory-sync.json"
"""The file that marks a repository as a sync remote. It holds the format's version and a random id."""
FORMAT = 1
# The files that a hosting service may put into a new repository, which still counts as empty.
_STARTER_FILE = re.compile(r"(?i)(?:readme|licen[cs]e)(?:\.\w+)?|\.git(?:ignore|attributes|keep)")
_MANY_DELETIONS = 20


class Mismatch(Refused):
    """The remote does not match this machine's sync state, or syncing with it would delete too much."""


def confirm_push(state: State) -> None:
    """Update the state once the commit in `state.pushing` is known to have reached the remote."""
    for base in state.pushing["bases"]:
        state.set_base(*base)
    state.head, state.pushing = state.pushing["commit"], {}


def _read_marker(repository: Repository, tree: Mapping[str, Blob]) -> dict[str, Any]:
    """The content of the remote's marker file, or an empty dict if it is missing or damaged."""
    with contextlib.suppress(ValueError, KeyError, TypeError):
        marker = json.loads(repository.read([tree[MARKER].id], 1_000)[tree[MARKER].id])
        return {"format": int(marker["format"]), "id": str(marker["id"])}
    return {}


def check_remote(
    store: Store, repository: Repository, state: State, head: str, tree: Mapping[str, Blob]
) -> dict[str, Any]:
    """Check that the remote holds this memory, and update `state` to match it. Raises Refused.

    Returns the remote's marker, or a new marker if it has none yet.
    """
    marker = _read_marker(repository, tree)
    if marker.get("format", FORMAT) > FORMAT:
        raise Refused("The remote was written by a newer agent-memory. Upgrade this machine's.")
    if not marker and not all(map(_STARTER_FILE.fullmatch, tree)):
        raise Refused(
            "The remote holds something other than memory, so nothing was changed. Give sync an empty repository."
        )
    if state.store_id and marker.get("id") != state.store_id:
        raise Mismatch(
            f"The remote is {'another memory' if marker else 'empty'} now, so nothing was changed."
            " If that is intended, run `agent-memory sync init <url>`, which keeps what both sides have."
        )
    state.store_id = marker.get("id", "")
    if state.pushing and head and repository.common_ancestor(state.pushing["commit"], head) == state.pushing["commit"]:
        confirm_push(state)
    state.pushing = {}
    if state.head and (shared := repository.common_ancestor(state.head, head) if head else "") != state.head:
        # The remote's history was rewound or rewritten, so the files that it lacks are not deletions. The bases go back
        # to the last commit that both histories share.
        old = repository.tree(shared)
        state.bases = {
            area.key: {name: old[area.prefix + name].id for name in state.bases[area.key] if area.prefix + name in old}
            for area in find_selection(store, tree, state.bases).areas
            if area.key in state.bases
        }
    return marker or {"format": FORMAT, "id": os.urandom(8).hex()}


def has_vanished(area: Area, local: Mapping[str, str] | None, bases: Mapping[str, str]) -> bool:
    """Whether a folder is missing, or has lost all of its synced files in a way that looks like an accident.

    That takes more than one file. Blocks and notes that were deleted with our own tools do not count.
    """
    if local is None:
        return True
    if local.keys() & bases.keys() or area.kind == "sessions":
        return False
    if area.kind == "journal":
        return len(bases) > 1
    versions = (area.store.blocks.recorder.log(area.scope, area.folder / name).last() for name in bases)
    return sum(last is None or last.text is not None or last.by == BY_HAND for last in versions) > 1


def check_deletions(diffs: Sequence[tuple[str, str, str]], known: int) -> None:
    """Raise Mismatch if one side has deleted many files and over half of all, or the remote has lost every file.

    `diffs` holds the base, local and remote blob id of each file that differs. `known` counts the synced files.
    """
    here = sum(bool(base and remote and not local) for base, local, remote in diffs)
    there = sum(bool(base and local and not remote) for base, local, remote in diffs)
    for number, where in ((here, "here"), (there, "in the remote")):
        if (number > _MANY_DELETIONS and 2 * number > known) or (number == there == known > 1):
            raise Mismatch(
                f"{count(number, 'file')} of {known:,} were deleted {where}, so nothing was changed. If that is"
                " intended, add --allow-deletes (in Python, allow_deletes=True)."
                " To get them back, run `agent-memory sync init <url>` again."
            )
