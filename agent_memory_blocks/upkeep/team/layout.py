"""Walk a team's folder: tell what each file is, and find those that do not belong."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.records import topics
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.notes import is_note
from agent_memory_blocks.upkeep.team.finding import ALLOW_FILE, Finding

Role = Literal["block", "fact", "note", "entry", "relations", "other"]

_FOR_REPOSITORY = (".gitkeep", ".keep", ".gitignore", ".gitattributes", ".editorconfig", "CODEOWNERS", "OWNERS")
_WHAT_BELONGS = (
    "Move it out of the repository, or make it a .md file directly in facts/<topic>/, notes/, journal/ or relations/"
)


class TeamFile(NamedTuple):
    path: Path
    role: Role
    """`block` is the file with a block's header. `other` is no memory, as the README is not."""


def _role(team: TeamFolder, path: Path) -> Role | None:
    """None for a file that does not belong."""
    folder, name = path.parent, path.name
    if name in _FOR_REPOSITORY or (folder == team.path and name in ("README.md", ALLOW_FILE)):
        return "other"
    if folder == team.removed:
        return None if is_markdown(name) else "other"
    if folder == team.notes:
        return "note" if is_note(name) else None
    roles: dict[Path, Role] = {team.facts: "block", team.journal: "entry", team.relations: "relations"}
    return ("fact" if folder.parent == team.facts else roles.get(folder)) if is_markdown(name) else None


def _is_known_folder(team: TeamFolder, path: Path) -> bool:
    if path.parent == team.facts:
        return path.name[0] not in ".~"
    return path in (team.facts, team.notes, team.journal, team.relations, team.removed)


def _stray(path: Path) -> Finding:
    if path.name == topics.FILE:
        return Finding(path, 1, "stray", "it is ignored, because a team has only the built-in topics", "Delete it")
    return Finding(path, 1, "stray", "it is no part of a team's memory, and may be personal", _WHAT_BELONGS)


def _marked_removed(team: TeamFolder, path: Path) -> Finding:
    mark = team.removal_mark(path)
    advice = f"Delete it, or to keep it delete {TEAM_FOLDER}/removed/{mark.name}"
    return Finding(path, 1, "removed", "it is marked as removed, so no agent gets it", advice, mark)


def _walk(team: TeamFolder, folder: Path) -> Iterator[TeamFile | Finding]:
    try:
        team.check_no_link(folder)
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except Unreadable as error:
        yield Finding.unreadable(folder, error)
        return
    except OSError as error:
        yield Finding.unreadable(folder, Unreadable(f"{error.strerror}. Check the path and its permissions"))
        return
    for entry in entries:
        path = folder / entry.name
        role = _role(team, path)
        if entry.is_dir(follow_symlinks=False) or (entry.is_symlink() and not role):
            if entry.is_symlink() or _is_known_folder(team, path):
                yield from _walk(team, path)
            elif any(names for _, _, names in os.walk(path)):  # git keeps no empty folder
                yield _stray(path)
        elif role is None:
            yield _stray(path)
        elif role not in ("block", "other") and path.stem in team.removed_ids:
            yield _marked_removed(team, path)
            yield TeamFile(path, "other")
        else:
            yield TeamFile(path, role)


def _seen_by_git(team: TeamFolder) -> set[Path] | None:
    """The files that git does not ignore, and their folders. None if git cannot tell."""
    options = ("-z", "--cached", "--others", "--exclude-standard")
    listed = git.output("-C", team.project.top, "ls-files", *options, "--", TEAM_FOLDER)
    if listed is None or not team.project.checkout or isinstance(team, HubCopy):
        return None
    files = {team.project.top / name for name in listed.split("\0")[:-1]}
    return files | {above for folder in {file.parent for file in files} for above in (folder, *folder.parents)}


def survey(team: TeamFolder) -> tuple[list[TeamFile], list[Finding]]:
    """The files that belong, and a finding for each of the rest. A stray file that git ignores reaches nobody."""
    found = list(_walk(team, team.path))
    findings = [each for each in found if isinstance(each, Finding)]
    if any(each.kind == "stray" for each in findings) and (seen := _seen_by_git(team)) is not None:
        findings = [each for each in findings if each.kind != "stray" or each.path in seen]
    return [each for each in found if isinstance(each, TeamFile)], findings
