"""Which of a store's files and projects go into sync and archives, and which file names are portable."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import NOTES_FOLDER, RELATIONS_FOLDER, Paths, short_hash
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.records import topics
from agent_memory_blocks.records.block import is_device_name
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.project_identity import GUESTS_FOLDER, KnownProject, KnownProjects
from agent_memory_blocks.sessions.log import SUFFIX

Kind = Literal["blocks", "notes", "relations", "journal", "sessions"]

FOLDERS: dict[Kind, str] = {"blocks": "", "notes": NOTES_FOLDER, "relations": RELATIONS_FOLDER}
"""The kinds of file that each scope has, with their folders in its block folder. They have an undo history."""

UNKNOWN_PROJECTS = "Projects may be missing if this memory has not been used in them: run this inside those too."
"""What a command that works on all projects has to say about those that it cannot know."""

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


def name_on_this_system(name: str) -> str:
    """A file's name from another machine. Characters that this system would not accept are replaced."""
    if is_portable(name) or (os.name == "posix" and not re.search(r"[\0-\x1f/\\]", name)):
        return name
    stem, suffix = os.path.splitext(_UNSAFE.sub("_", name))
    return f"_{stem[:50]}-{short_hash(name)[:6]}{suffix}"


def names_in(folder: Path, kind: Kind) -> list[str] | None:
    """The names of the memory files in a folder, or None if there is no such folder."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return [name for name in os.listdir(folder) if is_memory_file(kind, name)]
    return None


def list_project(paths: Paths, project: Project) -> None:
    """Record in the home that a project has memory."""
    record = paths.project_list / f"{short_hash(str(project.root))}.json"
    if not record.exists():
        write_json(record, {"root": str(project.root)})


def _roots(paths: Paths, known_projects: KnownProjects) -> list[str]:
    """The folder of every project that is known. One that the home lists counts if the state folder has no trace."""
    known = list(known_projects.known.values())
    seen = {path for project in known for path in project.paths}
    listed = (str(read_json(record).get("root", "")) for record in paths.project_list.glob("*.json"))
    guests = map(str, (paths.home / GUESTS_FOLDER).glob("*"))
    return sorted({project.root for project in known} | ({*listed, *guests} - seen - {""}))


def projects(paths: Paths, known_projects: KnownProjects) -> Iterator[tuple[Project, KnownProject]]:
    """Yield each known project whose folder still exists, once."""
    for root in _roots(paths, known_projects):
        if os.path.isdir(root) and str((project := locate(root)).root) == root:
            yield project, known_projects.register(project)


def missing_projects(paths: Paths, known_projects: KnownProjects) -> list[str]:
    """The folders of known projects that have been moved or deleted."""
    return [root for root in _roots(paths, known_projects) if not os.path.isdir(root)]
