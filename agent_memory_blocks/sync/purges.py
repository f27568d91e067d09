"""Pass a purge on to the other machines, without writing the purged text down again, and keep it done.

A purge travels as an "order": a small JSON file in the remote. An order to purge text has a digest of it and, if the
remote's history has the text, points at that place. Release 1 understands only the pointer.

An order stays in force: what it names is purged again if it comes back. It is lifted when a tool stores the text anew.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import write_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import strings_in
from agent_memory_blocks.sessions import log as session_log
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.areas import Area
from agent_memory_blocks.sync.repository import Blob, Repository
from agent_memory_blocks.sync.text_digest import TextDigest
from agent_memory_blocks.upkeep.purge import (
    EntryPurge,
    Finding,
    Purge,
    SessionPurge,
    TextPurge,
    run_purge,
    stored_texts,
)
from agent_memory_blocks.upkeep.scrub import REPLACEMENT, purge_pattern, scrub_event, scrub_markdown

PREFIX = "purges/"
# An empty file with an order's name in this folder says that the order is lifted.
_LIFTED_PREFIX = "lifted-purges/"
_PURGE_TYPES: dict[str, type[Purge]] = {"text": TextPurge, "entry": EntryPurge, "session": SessionPurge}
_BLOBS_PER_BATCH = 2_000
# The actions in the undo history that copy a text from elsewhere, which is no decision to store it again.
_COPYING_ACTIONS = ("sync", "import")


def _pointer_to(repository: Repository, purge: TextPurge) -> dict[str, Any]:
    """The blob and the span at which the remote's history has the purged text. Empty if it does not."""
    blobs = repository.blobs_of_history()
    for start in range(0, len(blobs), _BLOBS_PER_BATCH):
        for blob, data in repository.read(blobs[start : start + _BLOBS_PER_BATCH], limits.SESSION_BYTES).items():
            if match := purge.pattern.search(data.decode(errors="replace")):
                return {"blob": blob, "span": match.span()}
    return {}


def queue_order(store: Store, repository: Repository, purge: Purge) -> bool:
    """Queue an order for the next sync. Returns whether the remote's history may have what is purged."""
    order: dict[str, Any] = {**purge.audit, "time": time.time()}
    if isinstance(purge, TextPurge):
        order |= {"digest": TextDigest.of(purge.text), **_pointer_to(repository, purge)}
    write_json(store.paths.purge_orders / f"{os.urandom(8).hex()}.json", order)
    return "blob" in order if isinstance(purge, TextPurge) else bool(repository.blobs_of_history())


def queued_orders(store: Store) -> dict[str, Path]:
    """The order files that have not been sent yet, by the paths that they will have in the remote."""
    folders = (store.paths.purge_orders, store.paths.sync / PREFIX)  # release 1 queued them in the second
    return {PREFIX + path.name: path for folder in folders for path in sorted(folder.glob("*.json"))}


@dataclass
class Order:
    path: str
    purged: str
    """`text`, `entry` or `session`."""
    time: float
    """When the purge was made. It is 0 in an order of release 1."""
    id: str
    text: str
    """The purged text. Empty until it has been found, if the order has only its digest."""
    digest: TextDigest | None
    is_done: bool = False
    """Whether it has been carried out here. From then on only whole words count, as nobody previews what it finds."""

    @property
    def _pattern(self) -> re.Pattern[str]:
        return purge_pattern(self.text, whole_words=self.is_done)

    @classmethod
    def parse(cls, path: str, data: bytes, repository: Repository) -> Order | None:
        """The order in a file, or None if the file is damaged."""
        with contextlib.suppress(ValueError, LookupError, TypeError, OverflowError):
            fields = dict(json.loads(data))
            digest = TextDigest(*fields["digest"]) if "digest" in fields else None
            if digest:
                digest.find_in("a check of its fields")
            blob = str(fields.get("blob", ""))
            # The blob is missing if the remote's history was rewritten after the order was made.
            source = repository.read([blob], limits.SESSION_BYTES).get(blob)
            text = source.decode(errors="replace")[slice(*fields["span"])] if source else ""
            if fields["purged"] in _PURGE_TYPES:
                return cls(
                    path, fields["purged"], float(fields.get("time", 0)), str(fields.get("id", "")), text, digest
                )
        return None

    def is_in(self, text: str) -> bool:
        """Whether a text has the purged text."""
        text = text.replace(REPLACEMENT, "\0")
        if self.digest and not self.text:
            self.text = self.digest.find_in(text)
        return bool(self.text.strip() and self._pattern.search(text))

    def cleaned(self, area: Area, name: str, text: str | None) -> str | None:
        """A file's text after this purge, or None if the whole file is purged."""
        if self.purged == "entry":
            return None if (area.kind, name) == ("journal", f"{self.id}.md") else text
        if self.purged == "session":
            return None if name.endswith(f"-{short_hash(self.id)}{session_log.SUFFIX}") else text
        if text and area.kind == "sessions":
            return "\n".join(map(self._cleaned_log_line, text.split("\n")))
        if text and self.is_in(text):
            return scrub_markdown(text.encode(), self._pattern).decode()
        return text

    def _cleaned_log_line(self, line: str) -> str:
        event = session_log.parse_line(line)
        if event and self.is_in("\0".join(strings_in(event))):
            return session_log.encode_line(scrub_event(event, self._pattern)).decode()[:-1]
        return line

    def is_overruled_in(self, area: Area, name: str) -> bool:
        """Whether a tool has put the purged text into this file since the purge."""
        if self.purged != "text" or area.kind == "sessions":
            return False
        if area.kind == "journal":
            written = dates.time_in_name(name)
            return not self.time or bool(written and written.timestamp() > self.time)
        versions = area.undo_history(name)
        first = next((version for version in versions if self.is_in(version.text or "")), None)
        is_by_tool = first and not first.is_by_hand and first.action not in _COPYING_ACTIONS
        return not self.time or bool(first and is_by_tool and first.time > self.time)

    def carry_out(self, store: Store) -> list[Finding]:
        """Purge on this machine. Returns what was found."""
        if self.purged == "text" and not self.text and not any(map(self.is_in, stored_texts(store))):
            return []
        try:
            purge = (
                TextPurge(store, self.text, whole_words=self.is_done)
                if self.purged == "text"
                else _PURGE_TYPES[self.purged](store, self.id)
            )
        except Refused:
            return []  # this machine does not have what was purged
        return run_purge(store, purge)


class Orders:
    """The orders in the remote and in this machine's queue."""

    def __init__(
        self, store: Store, repository: Repository, tree: Mapping[str, Blob], done: Collection[str] = ()
    ) -> None:
        """`done` has the paths of the orders that were carried out here before."""
        self._done = set(done)
        self._repository = repository
        self._tree = tree
        self.queued = queued_orders(store)
        self.remote = [path for path in tree if path.startswith(PREFIX)]
        self.newly_lifted: dict[str, bytes] = {}
        """The files to send that lift an order."""

    @functools.cached_property
    def all(self) -> list[Order]:
        blobs = self._repository.read((self._tree[path].id for path in self.remote), 1_000)
        files = {path: blobs.get(self._tree[path].id, b"") for path in self.remote}
        files |= {path: file.read_bytes() for path, file in self.queued.items()}
        parsed = (Order.parse(path, data, self._repository) for path, data in files.items())
        return [replace(order, is_done=order.path in self._done) for order in parsed if order]

    @functools.cached_property
    def as_first_given(self) -> list[Order]:
        return [replace(order, is_done=False) for order in self.all]

    def _lifting_file(self, order: Order) -> str:
        return _LIFTED_PREFIX + order.path.removeprefix(PREFIX)

    def is_lifted(self, order: Order) -> bool:
        return self._lifting_file(order) in self._tree or self._lifting_file(order) in self.newly_lifted

    def lift(self, order: Order) -> None:
        self.newly_lifted[self._lifting_file(order)] = b""

    def in_force(self) -> Iterator[Order]:
        return (order for order in self.all if not self.is_lifted(order))


def cleaned(orders: Iterable[Order], area: Area, name: str, text: str | None) -> str | None:
    """A file's text after all of these purges."""
    for order in orders:
        text = order.cleaned(area, name, text)
    return text
