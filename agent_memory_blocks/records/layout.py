"""Which of a store's files and projects go into sync and archives, and which file names are portable."""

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

# Control characters, characters that Windows forbids in a name, and the traces of bytes that were not valid text.
_UNSAFE = re.compile(r'[\0-\x1f<>:"/\\|?*\x7f\ufffd\ud800-\udfff]')


def is_memory_file(kind: Kind, name: str) -> bool:
    """Whether a file with this name, in a folder of this kind, is part of the memory."""
    if kind == "sessions":
        return name.endswith(SUFFIX) and not name.startswith(".")
    return is_markdown(name) or (kind == "notes" and name == topics.FILE)


def is_portable(name: str) -> bool:
    """Whether every operating system accepts this as a file name, and none reads it as a path."""
    return not (_UNSAFE.search(name) or is_device_name(name.partition(".")[0].strip()) or len(name.encode()) > 240)


def names_in(folder: Path, kind: Kind) -> list[str] | None:
    """The names of the memory files in a folder, or None if there is no such folder."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return [name for name in os.listdir(folder) if is_memory_file(kind, name)]
    return None


def projects(known_projects: KnownProjects) -> Iterator[tuple[Project, KnownProject]]:
    """Yield each known project whose folder still exists, once."""
    for root in sorted({known.root for known in known_projects.known.values()}):
        if os.path.isdir(root) and str((project := locate(root)).root) == root:
            yield project, known_projects.register(project)
