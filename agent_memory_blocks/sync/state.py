"""What this machine knows of the remote, and which files have changed here since."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.files.write import append_json, fingerprint, read_json, write_json
from agent_memory_blocks.records.layout import names_in
from agent_memory_blocks.sync.areas import Area, LeftOut
from agent_memory_blocks.sync.repository import blob_id

_GENERATIONS_KEY = "seals"
"""The name of `generations` in the state file, which is part of format 1."""
HELD = "held"
"""Stands in for the blob id of a file that is left out or unreadable, and so is neither sent nor overwritten."""


@dataclass
class State:
    """The content of state.json. If it is lost, no memory is: the next sync works out the bases from the history."""

    url: str = ""
    branch: str = ""
    store_id: str = ""
    """The id in the remote's marker file."""
    object_format: str = "sha1"
    """The hash that the remote's ids are made with."""
    head: str = ""
    """The remote's commit as of the last round."""
    bases: dict[str, dict[str, str]] = field(default_factory=dict)
    """By area key and file name, the remote blob that the local file was last synced with: the next merge's base."""
    generations: dict[str, int] = field(default_factory=dict)
    """By area key, the generation number that was last written into the area's folder."""
    looks: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    """A cache. By area key and file name, the file's fingerprint, the blob that would be sent, and its mtime."""
    looked_with: str = ""
    """The settings under which `looks` was filled. The cache is emptied when they change."""
    doubted: list[str] = field(default_factory=list)
    """The keys of the areas whose folders may be copies, until their files have been brought up to date."""
    keeps_all: bool = False
    """True after `sync init` has accepted a remote that did not match. The next sync keeps what either side has."""
    pushing: dict[str, Any] = field(default_factory=dict)
    """A commit whose push has not been confirmed, and the bases to record if it did reach the remote."""
    purges: list[str] = field(default_factory=list)
    """The paths of the purge orders that this machine has already dealt with."""
    purges_seen_at: dict[str, float] = field(default_factory=dict)
    """By path, when this machine first saw each order. The purge was no later, whatever time the order has."""
    purge_blobs: dict[str, str] = field(default_factory=dict)
    """The blob ids of the orders and of the files that lift them, by path. They are sent again if they get lost."""
    unfinished_purge: str = ""
    """The path of the order that was being carried out when a sync was interrupted."""
    synced: float = 0
    """The time of the last successful sync, or 0."""
    waiting_since: float = 0
    """The time of the oldest change that a failed sync could not send, or 0."""
    error: str = ""
    """Why the last sync failed. Empty if it succeeded."""
    reports: list[dict[str, Any]] = field(default_factory=list)
    """The latest conflicts, each with its `time` and `text`."""

    @classmethod
    def load(cls, folder: Path) -> State:
        """Read the saved state, and add the merges that `record_merge` has logged since it was saved."""
        stored = read_json(folder / "state.json")
        stored["generations"] = stored.pop(_GENERATIONS_KEY, {})
        state = cls(**{key: value for key, value in stored.items() if key in vars(cls())})
        with contextlib.suppress(OSError):
            for line in (folder / "merged.jsonl").read_bytes().splitlines():
                with contextlib.suppress(ValueError, TypeError):
                    state.set_base(*json.loads(line))
        return state

    def save(self, folder: Path) -> None:
        stored = dict(vars(self))
        stored[_GENERATIONS_KEY] = stored.pop("generations")
        write_json(folder / "state.json", stored, "state.tmp")
        (folder / "merged.jsonl").unlink(missing_ok=True)

    def use_format(self, object_format: str) -> None:
        if object_format != self.object_format:
            self.object_format, self.looks = object_format, {}

    def set_base(self, key: str, name: str, blob: str) -> None:
        """Set the base of a file in the area `key`. An empty `blob` removes it."""
        bases = self.bases.setdefault(key, {})
        if blob:
            bases[name] = blob
        else:
            bases.pop(name, None)
            self.looks.get(key, {}).pop(name, None)

    def doubt(self, area: Area) -> None:
        if area.kind != "sessions" and area.key not in self.doubted:
            self.doubted.append(area.key)

    def record_merge(self, folder: Path, key: str, name: str, blob: str) -> None:
        """Set a file's base, and log that on disk at once.

        Otherwise, after a kill, a fact that was received and then removed by the user would be received again.
        """
        self.set_base(key, name, blob)
        append_json(folder / "merged.jsonl", [key, name, blob])

    def local_blob(self, area: Area, name: str, warnings: list[str]) -> str:
        """The id of the blob that would be sent for a local file. Empty if it is missing, HELD if it is held back."""
        cache = self.looks.setdefault(area.key, {})
        path = f"{area.folder}{os.sep}{name}"
        current = fingerprint(path)
        # Release 1, which kept no mtime, would send some files that are now held back.
        if (cached := cache.get(name)) and cached[0] == current and (cached[2:] or cached[1] == HELD):
            return str(cached[1])
        try:
            text, has_secret = area.outgoing(name)
            blob = blob_id(None if text is None else text.encode(), self.object_format)
            cache[name] = [current, blob, os.stat(path).st_mtime_ns if blob else 0]
        except LeftOut:
            cache[name] = [current, HELD]
            has_secret = False
        except (Unreadable, FileNotFoundError) as error:
            warnings.append(f"{printable(path)} is not synced: {error}.")
            return HELD
        if has_secret:
            warnings.append(f"{path} holds a secret or a private span, which stays here: others get [hidden] for it.")
        return str(cache[name][1])

    def local_blobs(self, area: Area, warnings: list[str]) -> dict[str, str] | None:
        """The `local_blob` of each file in the area by name, or None if the folder does not exist."""
        names = names_in(area.folder, area.kind)
        blobs = {name: self.local_blob(area, name, warnings) for name in names or ()}
        self.looks[area.key] = {name: cached for name, cached in self.looks.get(area.key, {}).items() if name in blobs}
        return None if names is None else blobs

    def last_seen(self, area: Area) -> dict[str, tuple[str, int]]:
        """The blob and the modification time of each file, as of the last look at it. Release 1 kept no times."""
        timed = {name: look[1:] for name, look in self.looks.get(area.key, {}).items() if look[2:] and look[1]}
        return {name: (blob, modified) for name, (blob, modified) in timed.items()}

    def unsent_files(self, area: Area) -> Iterator[Path]:
        """The files with changes that have not been sent."""
        local = self.local_blobs(area, [])
        bases = self.bases.get(area.key, {})
        if local is not None:
            for name in {*local, *bases}:
                if local.get(name, "") not in (HELD, bases.get(name, "")):
                    yield area.folder / name
