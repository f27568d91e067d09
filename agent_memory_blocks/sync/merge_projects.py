"""Merge one project's blocks, notes and relations into another's, on this machine."""

from __future__ import annotations

import contextlib

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.records.layout import FOLDERS, names_in
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.areas import Area
from agent_memory_blocks.sync.merge import merge


def _move(source: Area, target: Area, name: str) -> None:
    """Merge a file into the target and delete it from the source, unless it holds a secret, which would be lost."""
    text, has_secret = source.outgoing(name)
    if not has_secret:
        target.change(name, lambda current: merge(None, current, text, by_fact=True)[0])
        source.change(name, lambda current: None if current == text else current)


def move_memory(source: Store, target: Store) -> None:
    """Move the memory of `source` into `target`. A file that cannot be moved whole stays where it is."""
    for kind, folder in FOLDERS.items():
        old, new = (
            Area("", "", store.project.blocks / folder, kind, store.acting_as(Origin("sync")), "project")
            for store in (source, target)
        )
        for name in names_in(old.folder, kind) or ():
            with contextlib.suppress(Refused):
                _move(old, new, name)
