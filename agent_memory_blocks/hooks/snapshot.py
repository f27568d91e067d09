"""What a hook needs from the settings and the notes, cached as JSON until one of their files changes.

Reading those files takes pydantic and a YAML parser, which would make a hook several times slower.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterable, Sequence

from agent_memory_blocks import __version__
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.write import fingerprint, read_json
from agent_memory_blocks.base.hub_copy import membership_file
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.sessions.log import Logs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any


class Snapshot(NamedTuple):
    """One project's settings, rules and topics. The field names are keys in the cached JSON."""

    secrets: Secrets
    logs: Logs
    capture_enabled: bool
    recall_enabled: bool
    recall_folders: list[str]
    """The folders whose files can be recalled on a prompt."""
    auto_sync: list[str]
    """The command that syncs in the background. Empty if none does."""
    tool_names: Sequence[str]
    """The names of all our tools, whether or not the settings offer them."""
    project_id: str
    ids_for_server: list[str]
    """The ids by which a server knows the project."""
    notes_fingerprint: int
    """Changes with any note."""
    unreadable_notes: list[str]
    """A message for each."""
    # The rest hold named tuples as plain lists of fields. Only an event that needs an object pays for making it.
    rules: Sequence[Any]
    """The fields of each `Rule`."""
    topics: dict[str, list[Any]]
    """For each folder of notes, the fields of each `Topic`."""
    features: Sequence[Any]
    """The fields of `Features`."""
    settings: Sequence[Any]
    """The fields of `LoadedSettings`."""

    def to_json(self) -> dict[str, Any]:
        # The folder of the logs is left out, because it depends on the environment.
        return self._asdict() | {"secrets": self.secrets.allow, "logs": [self.logs.max_days, self.logs.max_megabytes]}


def _from_json(fields: dict[str, Any], paths: Paths) -> Snapshot:
    fields = fields | {"secrets": Secrets(tuple(fields["secrets"])), "logs": Logs(paths.sessions, *fields["logs"])}
    return Snapshot(**fields)


def snapshot_file(paths: Paths, project: Project) -> Path:
    # Hosts can have different state folders, and the snapshot names the sessions' folder in there.
    return paths.snapshots / f"{short_hash(f'{project.root} {project.top} {paths.state}')}.json"


def combined_fingerprint(files: Iterable[str]) -> int:
    """A number that changes when any of these files is changed, created or deleted."""
    return hash(tuple(fingerprint(file) or 0 for file in files))


def settings_fingerprint(paths: Paths, project: Project) -> list[object]:
    """A value that changes with the settings, the project's git remotes and hub, and this program's version."""
    files = [paths.settings, project.settings, *project.outer_settings, membership_file(paths, project), __file__]
    if project.checkout:
        files.append(project.checkout.common_dir / "config")
    return [__version__, combined_fingerprint(map(str, files))]


def folders_and_their_files(folders: Sequence[str]) -> list[str]:
    paths = list(folders)
    for folder in folders:
        with contextlib.suppress(OSError):
            paths += [f"{folder}{os.sep}{name}" for name in sorted(os.listdir(folder))]
    return paths


def _notes_are_unchanged(stored: dict[str, Any], *, check_every_note: bool) -> bool:
    """Whether the notes are as they were when `stored` was written. Among many notes, only some files are checked."""
    if any(variable(name) != value for name, value in stored["variables"].items()):
        return False
    if check_every_note or stored["has_few_notes"]:
        return bool(
            stored["snapshot"]["notes_fingerprint"] == combined_fingerprint(folders_and_their_files(stored["folders"]))
        )
    return bool(stored["watched_notes"] == combined_fingerprint(stored["watched"]))


@functools.lru_cache(8)
def _read_version(file: Path, its_fingerprint: int | None) -> dict[str, Any]:
    """A server parses each version of a snapshot only once."""
    return read_json(file)


def read_snapshot(paths: Paths, project: Project, *, check_every_note: bool) -> Snapshot | None:
    """The cached snapshot, or None if it is missing or out of date. `snapshot_build.py` writes it."""
    file = snapshot_file(paths, project)
    stored = _read_version(file, fingerprint(file))
    with contextlib.suppress(TypeError, KeyError, AttributeError):
        is_current = stored["settings"] == settings_fingerprint(paths, project)
        if is_current and _notes_are_unchanged(stored, check_every_note=check_every_note):
            return _from_json(stored["snapshot"], paths)
    return None
