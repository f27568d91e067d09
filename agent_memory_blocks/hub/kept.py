"""Texts that the hub did not take, or has lost. They are kept outside the team's memory, and can be sent again."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.files.write import write_atomic
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import join_first_few


class Kept(NamedTuple):
    file: Path
    path: str
    """Its path in the space."""

    @property
    def base_file(self) -> Path:
        """For an edit, this has the text that was edited."""
        return self.file.with_name(f"{self.file.name}.base")

    def delete(self) -> None:
        self.file.unlink()
        self.base_file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self.file.parent.rmdir()


def keep_out_of_git(folder: Path) -> None:
    """People keep their home folder's settings in git."""
    if not (folder / ".gitignore").exists():
        write_atomic(folder / ".gitignore", b"*\n")


def keep(copy: HubCopy, path: str, data: bytes, base: str | None) -> Path:
    keep_out_of_git(copy.paths.refused)
    file = copy.refused / path
    if file.exists() and file.read_bytes() != data:
        file = file.with_stem(f"{file.stem}.again-{short_hash(data.hex())[:6]}")
    base_file = Kept(file, path).base_file
    if base is None:
        base_file.unlink(missing_ok=True)
    else:
        write_atomic(base_file, base.encode())
    write_atomic(file, data)
    return file


def all_kept(folder: Path) -> list[Kept]:
    """Oldest first."""
    files = sorted(folder.rglob("*.[mM][dD]"), key=lambda file: (file.lstat().st_mtime_ns, file))
    paths = (file.relative_to(folder).as_posix() for file in files)
    return [
        Kept(file, re.sub(r"\.again-[0-9a-f]{6}(?=...$)", "", path)) for file, path in zip(files, paths, strict=True)
    ]


def earlier_folders(copy: HubCopy) -> list[Path]:
    """Those with texts for a space of the same name that this machine has left. Its hub may only have moved."""
    folders = (folder for folder in copy.paths.refused.glob("*-*") if folder.name.rpartition("-")[0] == copy.space)
    return sorted(folder for folder in folders if not (copy.paths.hubs / folder.name).exists() and all_kept(folder))


def where_kept(files: Sequence[Path]) -> str:
    return f" Your text is kept in {join_first_few(map(str, files), 3)}." if files else ""
