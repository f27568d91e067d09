"""Carry a purge to the other machines, without writing the text down again.

An order points at a place in the remote's history where the text stands. Each machine reads it from there.
"""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import write_json
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.repository import Blob, Repository
from agent_memory_blocks.upkeep.purge import EntryPurge, Purge, SessionPurge, TextPurge, carry_out

PREFIX = "purges/"
_KINDS: dict[str, type[Purge]] = {"text": TextPurge, "entry": EntryPurge, "session": SessionPurge}
_BATCH = 2_000


def announce(store: Store, repository: Repository, purge: Purge) -> bool:
    """Queue the order. Returns whether the remote's history may have what was purged."""
    order: dict[str, Any] | None = dict(purge.audit)
    blobs = repository.blobs_of_history()
    if isinstance(purge, TextPurge):
        batches = (
            repository.read(blobs[at : at + _BATCH], limits.SESSION_BYTES) for at in range(0, len(blobs), _BATCH)
        )
        found = (
            (blob, purge.pattern.search(data.decode(errors="replace")))
            for batch in batches
            for blob, data in batch.items()
        )
        order = next(({"purged": "text", "blob": blob, "span": match.span()} for blob, match in found if match), None)
    if order and blobs:
        write_json(store.paths.sync / PREFIX / f"{os.urandom(8).hex()}.json", order)
    return bool(order and blobs)


def queued(store: Store) -> dict[str, bytes]:
    return {PREFIX + path.name: path.read_bytes() for path in sorted((store.paths.sync / PREFIX).glob("*.json"))}


def orders(repository: Repository, tree: Mapping[str, Blob], done: list[str]) -> list[dict[str, Any]]:
    """With the text filled in."""
    new = [blob.id for path, blob in tree.items() if path.startswith(PREFIX) and path not in done]
    return list(parsed(repository, list(repository.read(new, 1_000).values())))


def parsed(repository: Repository, files: list[bytes]) -> Iterator[dict[str, Any]]:
    for data in files:
        # A history that was rewritten since no longer has the text.
        with contextlib.suppress(ValueError, LookupError, TypeError):
            order = dict(json.loads(data))
            if order["purged"] == "text":
                source = repository.read([order["blob"]], limits.SESSION_BYTES)[order["blob"]]
                order["text"] = source.decode(errors="replace")[slice(*order["span"])]
            yield order


def obey(store: Store, order: dict[str, Any]) -> None:
    try:
        purge = _KINDS[order["purged"]](store, str(order.get("text") or order["id"]))
    except (Refused, KeyError):
        return  # this machine never had it
    carry_out(store, purge)
