"""The folders that hold notes: our own inside each block folder, and those of other tools, which are only read."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import check_name, read_bytes
from agent_memory_blocks.base.paths import NOTES_FOLDER, Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.records.block import BrokenFile
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.note import Note, parse_note

_ROUTER_VARIABLE = "MEMORY_ROUTER_DIR"
_RULE_SIGN = rb"(?i)trigger|(?:action|commands|pattern)\W?:"


class Folder(NamedTuple):
    """A folder of notes."""

    path: Path
    scope: Literal["global", "project"]
    is_ours: bool = True
    """False for another tool's folder, which is only read."""


def is_note(name: str) -> bool:
    """Whether a file with this name is a note. MEMORY.md is not: it is Claude Code's index of the other files."""
    return is_markdown(name) and name != "MEMORY.md"


def note_folder_variables() -> list[str]:
    """The environment variables that `note_folders` depends on."""
    return [_ROUTER_VARIABLE, *(name for host in all_hosts() for name in host.memory_folder_variables)]


def note_folders(paths: Paths, project: Project, configured: Sequence[str], *, host_memory: bool) -> list[Folder]:
    """Our project and global folders, then the hosts' memory folders if `host_memory` is set, then the extra ones.

    The extra folders are those `configured` in the settings and the one in MEMORY_ROUTER_DIR. Duplicates are left out.
    """
    router_folder = os.environ.get(_ROUTER_VARIABLE)
    extra_paths = [paths.home / os.path.expanduser(name) for name in configured]
    if router_folder:
        extra_paths.append(Path(os.path.abspath(os.path.expanduser(router_folder))))
    folders = [Folder(project.blocks / NOTES_FOLDER, "project"), Folder(paths.blocks / NOTES_FOLDER, "global")]
    if host_memory:
        folders += [Folder(path, "project", False) for host in all_hosts() if (path := host.memory_folder(project))]
    unique: dict[str, Folder] = {}
    for folder in [*folders, *(Folder(path, "global", False) for path in extra_paths)]:
        # The project's folder is not resolved. If it is a link to one of the user's folders, reading through it is
        # refused, so the user's folder must not be dropped as its duplicate.
        unique.setdefault(str(folder.path) if folder is folders[0] else os.path.realpath(folder.path), folder)
    return list(unique.values())


@dataclass(frozen=True)
class Notes:
    """Reads the notes in a list of folders."""

    folders: Sequence[Folder]
    project: Project
    secrets: Secrets

    def files(self, folder: Folder) -> list[Path]:
        with contextlib.suppress(OSError):
            return [folder.path / name for name in sorted(os.listdir(folder.path)) if is_note(name)]
        return []

    def all_files(self) -> list[tuple[Folder, Path]]:
        return [(folder, path) for folder in self.folders for path in self.files(folder)]

    def read_bytes(self, folder: Folder, path: Path) -> bytes | None:
        check_name(path.name)
        if folder.is_ours and folder.scope == "project":
            self.project.check_inside(path)
        return read_bytes(path)

    def read(self, folder: Folder, path: Path) -> Note | None:
        """The note in a file, or None if there is no such file. Raises Unreadable."""
        data = self.read_bytes(folder, path)
        return None if data is None else parse_note(path, data, self.secrets)

    def folder_of(self, path: Path) -> Folder:
        return next(folder for folder in self.folders if folder.path == path.parent)

    def paths_to_verify(self, note: Note) -> list[str]:
        folder = self.folder_of(note.path)
        return note.paths_to_verify(self.project.top, is_trusted=folder.scope == "global" or not folder.is_ours)

    def scan(self, *, only_rules: bool = False) -> tuple[list[Note], list[BrokenFile]]:
        """The notes, and the files that cannot be read. `only_rules` skips files with no sign of a rule."""
        notes, broken = [], []
        for folder, path in self.all_files():
            try:
                data = self.read_bytes(folder, path)
                if data is not None and (not only_rules or re.search(_RULE_SIGN, data.replace(b"\0", b""))):
                    notes.append(parse_note(path, data, self.secrets))
            except Unreadable as error:
                broken.append(BrokenFile(folder.scope, path, str(error)))
        return notes, broken
