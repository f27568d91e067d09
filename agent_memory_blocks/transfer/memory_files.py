"""Find the instruction files and memory folders that hosts keep for a project and for the user."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.store import Store

_SHARED_NAME = "AGENTS.md"


def _distinct(paths: Iterable[Path]) -> Iterator[Path]:
    """The files that exist, without copies of an earlier one, and without one that only includes others."""
    seen = set()
    for path in paths:
        with contextlib.suppress(Unreadable):
            words = tuple((read_bytes(path) or b"").split())
            if words not in seen and not all(word.startswith(b"@") for word in words):
                seen.add(words)
                yield path


def user_files() -> Iterator[Path]:
    """The instruction files that hold in every project."""
    return _distinct(
        host.user_folder() / name for host in all_hosts() for name in (*host.instruction_files, _SHARED_NAME)
    )


def project_files(store: Store) -> Iterator[Path]:
    project = store.project
    folder = project.top if project.checkout and project.root == project.checkout.main else project.root
    inside = []
    for name in (_SHARED_NAME, *(name for host in all_hosts() for name in host.instruction_files)):
        with contextlib.suppress(Unreadable):
            project._replace(root=folder).check_inside(folder / name)
            inside.append(folder / name)
    yield from _distinct(inside)
    yield from (path for host in all_hosts() if (path := host.memory_folder(project)) and os.path.isdir(path))
