"""The store's folders under names that mean the same on every machine, for sync and for archives."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.records import topics
from agent_memory_blocks.records.block import is_device_name
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.project_identity import KnownProject, KnownProjects
from agent_memory_blocks.sessions.log import SUFFIX

Kind = Literal["blocks", "notes", "journal", "sessions"]

_UNSAFE = re.compile(r'[\0-\x1f<>:"/\\|?*\x7f\ufffd\ud800-\udfff]')


def belongs(kind: Kind, name: str) -> bool:
    """Whether a file of this name is part of the memory."""
    if kind == "sessions":
        return name.endswith(SUFFIX) and not name.startswith(".")
    return is_markdown(name) or (kind == "notes" and name == topics.FILE)


def is_portable(name: str) -> bool:
    """One plain name, which every system takes and none reads as a path."""
    return not (_UNSAFE.search(name) or is_device_name(name.partition(".")[0].strip()) or len(name.encode()) > 240)


def names_in(folder: Path, kind: Kind) -> list[str] | None:
    """None when there is no such folder."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return [name for name in os.listdir(folder) if belongs(kind, name)]
    return None


def projects(places: KnownProjects) -> Iterator[tuple[Project, KnownProject]]:
    """Each project that this store has seen and that is still there, once."""
    for root in sorted({place.root for place in places.known.values()}):
        if os.path.isdir(root) and str((project := locate(root)).root) == root:
            yield project, places.see(project)
