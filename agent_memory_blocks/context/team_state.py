"""What this user and their agents have been told about a team's memory."""

from __future__ import annotations

import contextlib
from pathlib import Path

from agent_memory_blocks.base.files.write import make_folder, read_json, write_json
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.context.templates import guidance


def notice_for_user(team: TeamFolder) -> str:
    """The text for the user, the first time that this is called for a repository. After that, nothing.

    Whoever has joined a hub knows of it, and is told only when an unattended sync needs a look.
    """
    if isinstance(team, HubCopy):
        with contextlib.suppress(OSError):
            team.attention_mark.unlink()
            return guidance("hub-attention")
        return ""
    marker = team.first_use_mark
    if marker.exists():
        return ""
    with contextlib.suppress(OSError):
        make_folder(marker.parent)
        marker.touch(0o600)
    return guidance("team-first-use")


def for_agent_to_pass_on(notice: str) -> str:
    return f"Tell the user this once, in your next reply: {notice}" if notice else ""


def _head_file(team: TeamFolder) -> Path:
    return team.paths.teams / f"{team.news_key}.json"


def last_told_head(team: TeamFolder) -> str:
    """The commit, or the hub's version, whose team memory an agent in this working tree last heard of."""
    return str(read_json(_head_file(team)).get("head", ""))


def record_told_head(team: TeamFolder, head: str) -> None:
    with contextlib.suppress(OSError):
        write_json(_head_file(team), {"head": head}, durable=False)
