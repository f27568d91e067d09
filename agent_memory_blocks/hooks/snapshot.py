"""What a hook needs from the settings and the notes, cached as JSON until one of their files changes.

Reading those files takes pydantic and a YAML parser, which would make a hook several times slower.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Sequence

from agent_memory_blocks import __version__
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.write import fingerprint, read_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.sessions.log import Logs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any


class Rule(NamedTuple):
    """A note with triggers, as it is compiled."""

    id: str
    file: str
    action: str
    severity: str
    tools: list[str]
    commands: list[Any]
    paths: list[Any]
    """These two are the fields of Patterns."""
    anchors: list[str]
    """Of each glob with a folder, what stands before its first wildcard."""
    gist: str
    text: str
    verify: list[str]


class Snapshot(NamedTuple):
    secrets: Secrets
    logs: Logs
    capture_enabled: bool
    recall_enabled: bool
    recall_folders: list[str]
    """Where the things that can be recalled on a prompt are kept."""
    auto_sync: bool
    tool_names: Sequence[str]
    """All our tools, whether or not they are offered."""
    project_id: str
    ids_for_server: list[str]
    """The ids by which a server knows the project."""
    # The rest are lists of fields. Objects are only made from them by the events that need them.
    rules: Sequence[Any]
    """Of `Rule`."""
    topics: dict[str, list[Any]]
    """Of `Topic`, by folder of notes."""
    features: Sequence[Any]
    """Of `Features`."""
    settings: Sequence[Any]
    """Of `LoadedSettings`."""

    def to_json(self) -> dict[str, Any]:
        # The folder of the logs is left out, because it depends on the environment.
        return self._asdict() | {"secrets": self.secrets.allow, "logs": [self.logs.max_days, self.logs.max_megabytes]}


def _from_json(fields: dict[str, Any], paths: Paths) -> Snapshot:
    fields = fields | {"secrets": Secrets(tuple(fields["secrets"])), "logs": Logs(paths.sessions, *fields["logs"])}
    return Snapshot(**fields)


def snapshot_file(paths: Paths, project: Project) -> Path:
    return paths.snapshots / f"{short_hash(f'{project.root} {project.top}')}.json"


def combined_fingerprint(files: Iterable[str]) -> int:
    return hash(tuple(fingerprint(file) or 0 for file in files))


def settings_fingerprint(paths: Paths, project: Project) -> list[object]:
    """Changes with the settings, the project's git remotes, and this program's version."""
    files = [paths.settings, project.settings, *project.outer_settings, __file__]
    if project.checkout:
        files.append(project.checkout.common_dir / "config")
    return [__version__, combined_fingerprint(map(str, files))]


def with_their_files(folders: Sequence[str]) -> list[str]:
    found = list(folders)
    for folder in folders:
        with contextlib.suppress(OSError):
            found += [f"{folder}{os.sep}{name}" for name in sorted(os.listdir(folder))]
    return found


def _notes_are_unchanged(stored: dict[str, Any], *, check_every_note: bool) -> bool:
    if any(os.environ.get(name) != value for name, value in stored["variables"].items()):
        return False
    if check_every_note or stored["has_few_notes"]:
        return bool(stored["all_notes"] == combined_fingerprint(with_their_files(stored["folders"])))
    return bool(stored["watched_notes"] == combined_fingerprint(stored["watched"]))


def read_snapshot(paths: Paths, project: Project, *, check_every_note: bool) -> Snapshot | None:
    """The cached snapshot, or None if it is missing or out of date. `snapshot_build.py` writes it."""
    stored = read_json(snapshot_file(paths, project))
    with contextlib.suppress(TypeError, KeyError, AttributeError):
        is_current = stored["settings"] == settings_fingerprint(paths, project)
        if is_current and _notes_are_unchanged(stored, check_every_note=check_every_note):
            return _from_json(stored["snapshot"], paths)
    return None
