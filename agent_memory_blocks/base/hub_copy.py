"""This machine's markdown copy of a space on a hub. For a project that has joined it, this is the team's folder."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.files.write import read_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder, repository_key

CONNECTION_FILE = "connection.json"
NO_COPY = "This machine's copy of the space is missing, or team.enabled is off. Run `agent-memory sync`, or `doctor`."


def membership_file(paths: Paths, project: Project) -> Path:
    """It names the copy that a project uses. It is in the user's home, so that no clone can choose a hub."""
    return paths.hub_projects / f"{repository_key(project)}.json"


class HubCopy(TeamFolder):
    """All projects that have joined one space share its copy."""

    how_shared = " Teammates get the change through the hub."
    before_shared = ""
    guidance = "hub"

    def __init__(self, paths: Paths, project: Project, key: str, deadline: float = float("inf")) -> None:
        self.key = key
        """The name of the space, and a hash of the hub's address."""
        self.space = key.rpartition("-")[0]
        self.folder = Path(os.path.realpath(paths.hubs / key))
        super().__init__(paths, project, deadline, self.folder / TEAM_FOLDER)
        self.connection_file = self.folder / CONNECTION_FILE
        self.state_file = self.folder / "state.sqlite"
        self.attention_mark = self.folder / "attention"
        """It exists while the user has not been told that an unattended sync needs a look."""
        self.refused = paths.refused / key
        """Has the texts that the hub did not take, laid out as a team's folder is."""
        self.saved: list[Path] = []
        """The files that were changed through this object, and that have not been sent."""

    @property
    def is_store_folder(self) -> bool:
        return False

    @property
    def repository_key(self) -> str:
        return self.key

    @property
    def history_key(self) -> str:
        return f"hub-{self.key}"

    @property
    def news_key(self) -> str:
        return short_hash(f"{self.path} {self.project.top}")


def joined_copy(paths: Paths, project: Project, deadline: float = float("inf")) -> HubCopy | None:
    key = read_json(membership_file(paths, project)).get("copy")
    copy = HubCopy(paths, project, key, deadline) if key and isinstance(key, str) else None
    return copy if copy and os.path.exists(copy.connection_file) else None


def team_folder(paths: Paths, project: Project, deadline: float = float("inf")) -> TeamFolder:
    """What the scope `team` means in a project: the space that it has joined, or else its repository's folder."""
    return joined_copy(paths, project, deadline) or TeamFolder(paths, project, deadline)


def all_copies(paths: Paths, project: Project) -> list[HubCopy]:
    return [HubCopy(paths, project, file.parent.name) for file in sorted(paths.hubs.glob(f"*/{CONNECTION_FILE}"))]


def memberships(copy: HubCopy) -> dict[Path, Path]:
    """For each membership file that names the space, the project's folder, which may be gone."""
    records = {file: read_json(file) for file in sorted(copy.paths.hub_projects.glob("*.json"))}
    return {file: Path(each.get("project", "")) for file, each in records.items() if each.get("copy") == copy.key}


def projects_using(copy: HubCopy) -> list[Path]:
    return [folder for folder in memberships(copy).values() if folder.is_dir()]
