"""Pass a purge on to the other machines, without writing the purged text down again.

A purge travels as an "order": a small JSON file in the remote. An order to purge text points at a place in the remote's
history that has the text, and each machine reads the text from there.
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
from agent_memory_blocks.upkeep.purge import EntryPurge, Purge, SessionPurge, TextPurge, run_purge

PREFIX = "purges/"
_PURGE_TYPES: dict[str, type[Purge]] = {"text": TextPurge, "entry": EntryPurge, "session": SessionPurge}
_BLOBS_PER_BATCH = 2_000


def _text_order(repository: Repository, blobs: list[str], purge: TextPurge) -> dict[str, Any] | None:
    """An order that points at the first blob found to contain the purged text, or None if no blob does."""
    for start in range(0, len(blobs), _BLOBS_PER_BATCH):
        for blob, data in repository.read(blobs[start : start + _BLOBS_PER_BATCH], limits.SESSION_BYTES).items():
            if match := purge.pattern.search(data.decode(errors="replace")):
                return {"purged": "text", "blob": blob, "span": match.span()}
    return None


def queue_order(store: Store, repository: Repository, purge: Purge) -> bool:
    """Queue an order for the next sync if the remote's history may have what was purged. Returns whether it did."""
    order: dict[str, Any] | None = dict(purge.audit)
    blobs = repository.blobs_of_history()
    if isinstance(purge, TextPurge):
        order = _text_order(repository, blobs, purge)
    if order and blobs:
        write_json(store.paths.sync / PREFIX / f"{os.urandom(8).hex()}.json", order)
    return bool(order and blobs)


def queued_orders(store: Store) -> dict[str, bytes]:
    """The order files that have not been sent yet, by the paths that they will have in the remote."""
    return {PREFIX + path.name: path.read_bytes() for path in sorted((store.paths.sync / PREFIX).glob("*.json"))}


def remote_orders(repository: Repository, tree: Mapping[str, Blob], done: list[str]) -> list[dict[str, Any]]:
    """The parsed orders in the remote's tree, except those whose paths are in `done`."""
    new = [blob.id for path, blob in tree.items() if path.startswith(PREFIX) and path not in done]
    return list(parse_orders(repository, list(repository.read(new, 1_000).values())))


def parse_orders(repository: Repository, files: list[bytes]) -> Iterator[dict[str, Any]]:
    """Parse order files, and add the purged text to each order for text. Damaged orders are skipped."""
    for data in files:
        # The blob is missing if the remote's history was rewritten after the order was made.
        with contextlib.suppress(ValueError, LookupError, TypeError):
            order = dict(json.loads(data))
            if order["purged"] == "text":
                source = repository.read([order["blob"]], limits.SESSION_BYTES)[order["blob"]]
                order["text"] = source.decode(errors="replace")[slice(*order["span"])]
            yield order


def apply_order(store: Store, order: dict[str, Any]) -> None:
    """Carry out another machine's purge on this machine."""
    try:
        purge = _PURGE_TYPES[order["purged"]](store, str(order.get("text") or order["id"]))
    except (Refused, KeyError):
        return  # this machine never had what was purged
    run_purge(store, purge)
