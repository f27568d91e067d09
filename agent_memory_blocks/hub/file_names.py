"""Which files a space can hold. Both sides check this, so that a name is safe on every member's file system."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path

from agent_memory_blocks.base.team_folder import TeamFolder

_NAME = r"(?![.~ ]|(?i:con|prn|aux|nul|com\d|lpt\d)[./])[^/\\:*?\"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]+"
_PATH = re.compile(rf"(?:facts(?:/{_NAME}(?<![. ]))?|notes|journal|relations)/{_NAME}\.(?i:md)")
_MAX_NAME_BYTES = 200
BAD_NAME = (
    "it has to be a .md file directly in facts/, facts/<label>/, notes/, journal/ or relations/,"
    " with a name that every system allows"
)


def is_valid(path: str) -> bool:
    return (
        _PATH.fullmatch(path) is not None
        and all(len(name.encode()) <= _MAX_NAME_BYTES for name in path.split("/"))
        and not path.split("/")[-2].lower().endswith(".md")
    )


def comparable(path: str) -> str:
    """Two paths for which this is equal are one file on macOS."""
    return unicodedata.normalize("NFC", path.casefold())


def path_of(team: TeamFolder, file: Path) -> str:
    return file.relative_to(team.path).as_posix()


def _is_markdown(name: str) -> bool:
    return name.lower().endswith(".md") and name[0] not in ".~"


def _memory_folders(team: TeamFolder) -> list[Path]:
    return [team.facts, *(team.facts / label for label in team.labels()), team.notes, team.journal, team.relations]


def markdown_files(team: TeamFolder) -> list[Path]:
    """The files that may be memory, without editors' temporary files and those that are marked as removed."""
    return [
        folder / name
        for folder in _memory_folders(team)
        for name in (sorted(team.all_names(folder)) if folder == team.facts else team.kept_names(folder))
        if _is_markdown(name)
    ]


def stray_files(team: TeamFolder) -> list[Path]:
    """The markdown files in folders that hold no memory."""
    strays, folders = [], _memory_folders(team)
    for folder, subfolders, names in os.walk(team.path):
        subfolders[:] = (name for name in subfolders if name[0] != ".")
        if Path(folder) not in folders:
            strays += [Path(folder, name) for name in names if _is_markdown(name)]
    return sorted(strays)
