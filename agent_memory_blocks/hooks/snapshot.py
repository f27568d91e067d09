"""What a hook needs of the settings and the notes, kept as plain JSON for as long as their files stay the same."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence

from agent_memory_blocks import __version__
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.files.write import fingerprint, read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from agent_memory_blocks.store import Store

# Up to this many, every note is looked at on every event. Past it, a plain note that is made a rule in place
# counts from the next session, or the next change to its folder.
_FEW_NOTES = 1_000
_VARIABLES = ("MEMORY_ROUTER_DIR", "CLAUDE_CONFIG_DIR")


class Snapshot(NamedTuple):
    values: dict[str, Any]
    """Every setting, under its name in Python."""
    warnings: list[str]
    tools: list[str]
    features: list[str]
    project_id: str
    project_ids: list[str]
    """What a server knows the project by."""
    rules: list[Any]
    topics: dict[str, list[Any]]
    """By folder of notes."""


def _fingerprint_of(files: Iterable[str]) -> int:
    return hash(tuple(fingerprint(file) or 0 for file in files))


def _files_in(folders: Sequence[str]) -> list[str]:
    found = []
    for folder in folders:
        with contextlib.suppress(OSError):
            found += [f"{folder}{os.sep}{name}" for name in sorted(os.listdir(folder))]
    return found


def _is_current(stored: dict[str, Any], *, thorough: bool) -> bool:
    if not (thorough or stored["few"]):
        return bool(stored["some"] == _fingerprint_of(stored["watched"]))
    return bool(stored["all"] == _fingerprint_of([*stored["folders"], *_files_in(stored["folders"])]))


def load(paths: Paths, project: Project, open_store: Callable[[], Store], *, thorough: bool) -> Snapshot:
    path = paths.compiled / f"{short_hash(f'{project.root} {project.top}')}.json"
    sources = [paths.settings, project.settings, *project.outer_settings, __file__]
    sources += [project.checkout.common_dir / "config"] if project.checkout else []
    # Stamps are taken before the files are read, so that an edit made meanwhile shows the next time.
    fingerprints = [__version__, *map(os.environ.get, _VARIABLES), _fingerprint_of(map(str, sources))]
    stored = read_json(path)
    with contextlib.suppress(TypeError, KeyError):
        if stored["stamps"] == fingerprints and _is_current(stored, thorough=thorough):
            return Snapshot(**stored["compiled"])
    from agent_memory_blocks.hooks.snapshot_build import compile_store  # the core

    store = open_store()
    folders = [str(folder.path) for folder in store.all_notes.folders]
    known = {file: fingerprint(file) or 0 for file in [*folders, *_files_in(folders)]}
    compiled = compile_store(store)
    ruling = {os.path.normpath(rule[1]) for rule in compiled.rules}
    watched = [file for file in known if file in folders or file in ruling or file.endswith(".yml")]
    fresh = {"stamps": fingerprints, "folders": folders, "few": len(known) <= _FEW_NOTES, "watched": watched}
    fresh |= {"all": hash(tuple(known.values())), "some": hash(tuple(known[file] for file in watched))}
    with contextlib.suppress(OSError):
        write_json(path, fresh | {"compiled": compiled._asdict()})
    return compiled
