"""Start a team's memory in a repository."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.context.team_state import notice_for_user
from agent_memory_blocks.records.team import files
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result

_README = "README.md"


class TeamStarted(Result):
    """The folder of the team's memory."""

    path: Path
    created: bool
    """False if it was there already."""

    def summary(self) -> str:
        if not self.created:
            return f"{self.path} is there already. `agent-memory team list` shows what it has."
        return (
            f"Made {self.path}. Nothing is shared until you say so:\n"
            '  agent-memory remember "<fact>" --scope team    add something\n'
            '  agent-memory team share "<id or text>"         move something of your own there\n'
            f"Commit {TEAM_FOLDER}/ as you would code. Teammates get it when they pull."
        )


def start_team(store: Store) -> TeamStarted:
    """Make the folder with its README. Git is not changed."""
    team = TeamFolder(store.paths, store.project)
    if team.is_store_folder:
        raise Refused(f"{store.project.top} holds your own memory. Run this in the repository that the team shares.")
    if os.path.lexists(team.path) and not team.exists():
        raise Refused(f"{team.path} is a file or a link. Move it away, and run this again.")
    team.path.mkdir(exist_ok=True)
    result = TeamStarted(path=team.path, created=not os.path.lexists(team.path / _README))
    if result.created:
        files.save(team, team.path / _README, None, Path(__file__).with_name(_README).read_bytes())
        notice_for_user(team)  # this user needs none
    if reason := files.why_not_shared(team):
        result.warnings.append(reason)
    if joined_copy(store.paths, store.project):
        result.warnings.append(
            "This project has joined a hub, so --scope team goes there until `agent-memory hub leave`."
        )
    if not store.settings.team.enabled:
        result.warnings.append("team.enabled is off in your settings, so your own agents do not use it.")
    return result
