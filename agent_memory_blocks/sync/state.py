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
"""In place of a blob's id, for a file that is neither sent nor overwritten."""


@dataclass
class State:
    """Losing it loses no memory: the next sync then keeps everything that either side has."""

    url: str = ""
    branch: str = ""
    store_id: str = ""
    head: str = ""
    bases: dict[str, dict[str, str]] = field(default_factory=dict)
    """By area and name, the remote's blob that the file here has been merged with."""
    generations: dict[str, int] = field(default_factory=dict)
    """By area, the number that was last put into its folder."""
    looks: dict[str, dict[str, list[Any]]] = field(default_factory=dict)
    """By area and name, the file's stamp and the blob that it made then."""
    looked_with: str = ""
    """The settings under which those were taken."""
    pushing: dict[str, Any] = field(default_factory=dict)
    """A commit that may have reached the remote, and the bases that hold if it has."""
    purges: list[str] = field(default_factory=list)
    synced: float = 0
    waiting_since: float = 0
    error: str = ""
    reports: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> State:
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

    def set_base(self, key: str, name: str, blob: str) -> None:
        bases = self.bases.setdefault(key, {})
        bases.update({name: blob}) if blob else bases.pop(name, None)

    def merged(self, folder: Path, key: str, name: str, blob: str) -> None:
        """Noted at once: after a kill, a fact that came in and was then forgotten must not come in again."""
        self.set_base(key, name, blob)
        append_json(folder / "merged.jsonl", [key, name, blob])

    def look_at(self, area: Area, name: str, warnings: list[str]) -> str:
        """The blob that the file would make, or HELD."""
        looks, path = self.looks.setdefault(area.key, {}), f"{area.folder}{os.sep}{name}"
        now = fingerprint(path)
        if (known := looks.get(name)) and known[0] == now:
            return str(known[1])
        try:
            text, has_secret = area.outgoing(name)
            looks[name] = [now, blob_id(None if text is None else text.encode())]
        except LeftOut:
            looks[name], has_secret = [now, HELD], False
        except Unreadable as error:
            warnings.append(f"{printable(path)} is not synced: {error}.")
            return HELD
        if has_secret:
            warnings.append(f"{path} holds a secret or a private span, which stays here: others get [hidden] for it.")
        return str(looks[name][1])

    def local(self, area: Area, warnings: list[str]) -> dict[str, str] | None:
        """None when the folder is not there."""
        names = names_in(area.folder, area.kind)
        found = {name: self.look_at(area, name, warnings) for name in names or ()}
        self.looks[area.key] = {name: look for name, look in self.looks.get(area.key, {}).items() if name in found}
        return None if names is None else found

    def waiting(self, area: Area) -> Iterator[Path]:
        """The files whose changes have not gone out."""
        local, bases = self.local(area, []), self.bases.get(area.key, {})
        if local is not None:
            yield from (area.folder / n for n in {*local, *bases} if local.get(n, "") not in (HELD, bases.get(n, "")))
