"""Checks that keep an accident, here or in the remote, from reading as "everything was deleted"."""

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

MARKER, FORMAT = "agent-memory-sync.json", 1
_STARTER_FILE = re.compile(r"(?i)(?:readme|licen[cs]e)(?:\.\w+)?|\.git(?:ignore|attributes|keep)")
_MANY_DELETIONS = 20


class Mismatch(Refused):
    """What this machine remembers of the remote cannot be right, or would delete too much."""


def pushed(state: State) -> None:
    for base in state.pushing["bases"]:
        state.set_base(*base)
    state.head, state.pushing = state.pushing["commit"], {}


def _marker(repository: Repository, tree: Mapping[str, Blob]) -> dict[str, Any]:
    with contextlib.suppress(ValueError, KeyError, TypeError):
        marker = json.loads(repository.read([tree[MARKER].id], 1_000)[tree[MARKER].id])
        return {"format": int(marker["format"]), "id": str(marker["id"])}
    return {}


def check_remote(
    store: Store, repository: Repository, state: State, head: str, tree: Mapping[str, Blob]
) -> dict[str, Any]:
    """Bring `state` in line with the remote as it is. Returns its marker, or a new one. Raises Refused."""
    marker = _marker(repository, tree)
    if marker.get("format", FORMAT) > FORMAT:
        raise Refused("The remote was written by a newer agent-memory. Upgrade this machine's.")
    if not marker and not all(map(_STARTER_FILE.fullmatch, tree)):
        raise Refused(
            "The remote holds something other than memory, so nothing was changed. Give sync an empty repository."
        )
    if state.store_id and marker.get("id") != state.store_id:
        raise Mismatch(
            f"The remote is {'another memory' if marker else 'empty'} now, so nothing was changed."
            " If that is meant, run `agent-memory sync init <url>`, which keeps what both sides have."
        )
    state.store_id = marker.get("id", "")
    if state.pushing and head and repository.common_ancestor(state.pushing["commit"], head) == state.pushing["commit"]:
        pushed(state)
    state.pushing = {}
    if state.head and (shared := repository.common_ancestor(state.head, head) if head else "") != state.head:
        # It was rewound or rewritten. What it lacks now was not deleted by anyone.
        old = repository.tree(shared)
        state.bases = {
            area.key: {name: old[area.prefix + name].id for name in state.bases[area.key] if area.prefix + name in old}
            for area in find_selection(store, tree, state.bases).areas
            if area.key in state.bases
        }
    return marker or {"format": FORMAT, "id": os.urandom(8).hex()}


def has_vanished(area: Area, local: Mapping[str, str] | None, bases: Mapping[str, str]) -> bool:
    """A folder that is gone, or has lost several files and kept none, other than through our own tools."""
    if local is None:
        return True
    if local.keys() & bases.keys() or area.kind == "sessions":
        return False
    if area.kind == "journal":
        return len(bases) > 1
    versions = (area.store.blocks.recorder.log(area.scope, area.folder / name).last() for name in bases)
    return sum(last is None or last.text is not None or last.by == BY_HAND for last in versions) > 1


def check_deletions(steps: Sequence[tuple[str, str, str]], state: State) -> None:
    """`steps`: the base, local and remote blob of each file that differs."""
    known = sum(len(bases) for key, bases in state.bases.items() if key != "sessions")
    here = sum(bool(base and remote and not local) for base, local, remote in steps)
    there = sum(bool(base and local and not remote) for base, local, remote in steps)
    for number, where in ((here, "here"), (there, "in the remote")):
        if (number > _MANY_DELETIONS and 2 * number > known) or (number == there == known > 1):
            raise Mismatch(
                f"{count(number, 'file')} of {known:,} were deleted {where}, so nothing was changed. If that is meant,"
                " add --allow-deletes. To get them back, run `agent-memory sync init <url>` again."
            )
