"""Write and remove the files of a team's folder."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path

from agent_memory_blocks.base import git, limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import NO_TEAM, TEAM_FOLDER, TeamFolder
from agent_memory_blocks.records.markdown.conflict_markers import has_markers


def check_writable(team: TeamFolder, path: Path, data: bytes | None) -> None:
    """Raise Refused if `save` would."""
    if not team.exists():
        raise Refused(NO_TEAM)
    if len(data or b"") > limits.TEAM_FILE_BYTES:
        raise Refused(f"Nothing was saved: a team's file may have {limits.TEAM_FILE_BYTES:,} bytes. Shorten it.")
    if data and has_markers(decode(data)[0], is_team=True):
        raise Refused("Nothing was saved: it has git's conflict markers. If they are an example, indent them.")
    if data is None and team.removed.is_file():
        raise Refused(f"Nothing was removed: {team.removed} must be a folder. Move that file away.")
    for each in (path, team.removed):
        try:
            team.check_no_link(each)
        except Unreadable as error:
            raise Refused(f"Nothing was saved: {each} cannot be written: {error}.") from None


def _check_allowed(team: TeamFolder, changes: Mapping[Path, bytes | None]) -> None:
    """Raise Refused if the user's role on a hub does not allow these writes. The texts are kept."""
    if isinstance(team, HubCopy):
        from agent_memory_blocks.hub import writes  # most teams have no hub

        writes.check_allowed(team, changes)


def publish(team: TeamFolder, secrets: Secrets) -> list[str]:
    """Send what was saved to the team's hub, if it has one. Returns warnings, and raises Refused if it was refused."""
    if not (isinstance(team, HubCopy) and team.saved):
        return []
    from agent_memory_blocks.hub.writes import send_saved  # most teams have no hub

    return send_saved(team, secrets)


def is_published(team: TeamFolder, path: Path) -> bool:
    """Whether a file is committed, or on the hub. In doubt it is: a needless mark of removal does no harm."""
    if isinstance(team, HubCopy):
        from agent_memory_blocks.hub.writes import is_on_hub  # most teams have no hub

        return is_on_hub(team, path)
    relative = path.relative_to(team.project.top).as_posix()
    listed = git.output("-C", team.project.top, "--literal-pathspecs", "ls-tree", "HEAD", "--", relative)
    return team.project.checkout is not None and listed != ""


def make_readable(team: TeamFolder, path: Path) -> None:
    """Unlike the user's own files, a new file of the team's is as readable as the rest of the repository."""
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IMODE(team.path.stat().st_mode) & 0o666)


def save_all(team: TeamFolder, changes: Sequence[tuple[Path, bytes | None, bytes | None]]) -> bool:
    """Check all, and then save them in order. Returns False at the first file that is not as expected."""
    for path, _, data in changes:
        check_writable(team, path, data)
    _check_allowed(team, {path: data for path, _, data in changes})
    return all(_replace(team, *change) for change in changes)


def save(team: TeamFolder, path: Path, expected: bytes | None, data: bytes | None) -> bool:
    return save_all(team, [(path, expected, data)])


def _replace(team: TeamFolder, path: Path, expected: bytes | None, data: bytes | None) -> bool:
    """Like `replace_if_unchanged`. A file that others may have is marked as removed when it is deleted."""
    mark = team.removal_mark(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not replace_if_unchanged(path, expected, data):
        return False
    if isinstance(team, HubCopy):
        team.saved.append(path)
    if data is None:
        if path.parent != team.facts and is_published(team, path) and not os.path.lexists(mark):
            mark.parent.mkdir(exist_ok=True)
            mark.touch()
        return True
    with contextlib.suppress(OSError):
        mark.unlink()
    if expected is None:
        make_readable(team, path)
    return True


def why_not_shared(team: TeamFolder) -> str:
    """Why new files cannot reach teammates. Empty if they can."""
    if not team.project.checkout:
        return "This is no git repository, so nobody else gets it yet."
    lines = git.output_lines("-C", team.project.top, "check-ignore", "-v", f"{TEAM_FOLDER}/facts/new/new.md")
    source = "".join(lines).partition("\t")[0]
    if not source or ":!" in source:
        return ""
    return f"Git ignores it, because of {source}. Change that line, or it cannot be committed."
