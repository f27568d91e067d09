"""The folders of notes: ours inside each block folder, and other tools', which are only read."""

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
from agent_memory_blocks.base.files.write import read_json
from agent_memory_blocks.base.paths import NOTES, Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hosts.registry import user_folder
from agent_memory_blocks.records.block import Broken
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.note import Note, parse_note


class Folder(NamedTuple):
    path: Path
    scope: Literal["global", "project"]
    is_ours: bool = True


def is_note(name: str) -> bool:
    """MEMORY.md is Claude Code's list of the others."""
    return is_markdown(name) and name != "MEMORY.md"


def _claude_code_memory(project: Project) -> Path:
    folder = user_folder("claude-code")
    if isinstance(chosen := read_json(folder / "settings.json").get("autoMemoryDirectory"), str) and chosen:
        return folder / os.path.expanduser(chosen)
    root = project.checkout.main if project.checkout else project.root
    return folder / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"


def note_folders(paths: Paths, project: Project, named: Sequence[str], *, claude_code: bool) -> list[Folder]:
    router = os.environ.get("MEMORY_ROUTER_DIR")
    others = [paths.home / os.path.expanduser(name) for name in named]
    others += [Path(os.path.abspath(os.path.expanduser(router)))] if router else []
    found = [Folder(project.blocks / NOTES, "project"), Folder(paths.blocks / NOTES, "global")]
    found += [Folder(_claude_code_memory(project), "project", False)] if claude_code else []
    unique: dict[str, Folder] = {}
    for folder in [*found, *(Folder(path, "global", False) for path in others)]:
        # A project's link to a folder of the user's is refused, and must not hide that folder.
        unique.setdefault(str(folder.path) if folder is found[0] else os.path.realpath(folder.path), folder)
    return list(unique.values())


@dataclass(frozen=True)
class Notes:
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
        """None when there is no such file. Raises Unreadable."""
        data = self.read_bytes(folder, path)
        return None if data is None else parse_note(path, data, self.secrets)

    def folder_of(self, path: Path) -> Folder:
        return next(folder for folder in self.folders if folder.path == path.parent)

    def paths_to_verify(self, note: Note) -> list[str]:
        folder = self.folder_of(note.path)
        return note.paths_to_verify(self.project.top, is_trusted=folder.scope == "global" or not folder.is_ours)

    def scan(self, *, only_rules: bool = False) -> tuple[list[Note], list[Broken]]:
        notes, broken = [], []
        for folder, path in self.all_files():
            try:
                data = self.read_bytes(folder, path)
                if data is not None and (not only_rules or b"trigger" in data.replace(b"\0", b"").lower()):
                    notes.append(parse_note(path, data, self.secrets))
            except Unreadable as error:
                broken.append(Broken(folder.scope, path, str(error)))
        return notes, broken
