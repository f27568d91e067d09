"""Find and import the instruction files and memory folders that hosts keep for a project and for the user."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.progress import no_progress
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.records.notes import is_note
from agent_memory_blocks.store import Store
from agent_memory_blocks.transfer.detect import import_path
from agent_memory_blocks.transfer.formats import codex_memory
from agent_memory_blocks.transfer.items import ImportedItem, Skipped
from agent_memory_blocks.transfer.project_finder import ProjectFinder
from agent_memory_blocks.transfer.save import Report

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


def _has_markdown(folder: Path) -> bool:
    """A host makes its memory folder before it has anything to put there."""
    return os.path.isdir(folder) and any(path.stat().st_size for path in folder.rglob("*.md") if path.is_file())


def user_files() -> list[Path]:
    """The instruction files that hold in every project, and the memory folders that all projects share."""
    paths = (host.user_folder() / name for host in all_hosts() for name in (*host.instruction_files, _SHARED_NAME))
    return [*_distinct(paths), *filter(_has_markdown, codex_memory.usual_folders())]


def project_files(store: Store) -> Iterator[Path]:
    project = store.project
    folder = project.top if project.checkout and project.root == project.checkout.main else project.root
    inside = []
    for name in (_SHARED_NAME, *(name for host in all_hosts() for name in host.instruction_files)):
        with contextlib.suppress(Unreadable):
            project._replace(root=folder).check_inside(folder / name)
            inside.append(folder / name)
    yield from _distinct(inside)
    yield from (path for host in all_hosts() if (path := host.memory_folder(project)) and _has_markdown(path))


def import_found(store: Store, path: Path, *, every_project: bool, dry_run: bool) -> Report:
    """Import one of these, without the notes that are read where they are. What goes wrong is reported as skipped."""
    finder = ProjectFinder(store)
    is_read_in_place = any(folder.path == path for folder in store.notes.folders)

    def is_wanted(item: ImportedItem) -> bool:
        if is_read_in_place and item.kind == "note" and is_note(item.origin) and (path / item.origin).parent == path:
            return False
        return every_project or finder.is_this_project(finder.store_for(str(item.fields.get("project", ""))))

    try:
        return import_path(store, path, None, no_progress, dry_run=dry_run, is_wanted=is_wanted, follows_source=True)
    except Refused as refusal:
        return Report("", skipped=[Skipped(str(path), str(refusal).rstrip("."))])
