"""Build the snapshot from the settings and the notes. This is slow, so it is done only when they have changed."""

from __future__ import annotations

import contextlib
import os
import time

from agent_memory_blocks import briefing
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.files.write import fingerprint, write_json
from agent_memory_blocks.base.hub_copy import HubCopy, team_folder
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.hooks.snapshot import (
    Snapshot,
    folders_and_their_files,
    settings_fingerprint,
    snapshot_file,
)
from agent_memory_blocks.records.notes import note_folder_variables
from agent_memory_blocks.records.topics import topics_by_folder
from agent_memory_blocks.rules.loading import load_rules, rule_sources
from agent_memory_blocks.search.kinds.registry import RECALLED_KINDS
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry

# With up to this many notes, each is checked for changes on every event. With more, only the rules, the topic files
# and the folders are. A plain note that is edited into a rule then takes effect in the next session, or with the next
# change to its folder.
_FEW_NOTES = 1_000
# How long a team's files may take to read. The user's own rules must not wait for a stranger's.
_TEAM_SECONDS = 4


def _auto_sync(store: Store, team: TeamFolder) -> list[str]:
    settings = store.settings
    if settings.sync.auto and settings.sync.url:
        return ["sync"]
    has_hub = isinstance(team, HubCopy) and settings.team.enabled
    return ["hub", "sync"] if has_hub and settings.sync.auto is not False else []


def _snapshot_of(store: Store, team: TeamFolder, notes_fingerprint: int) -> Snapshot:
    settings = store.settings
    return Snapshot(
        secrets=store.secrets,
        logs=store.logs,
        capture_enabled=settings.capture.enabled,
        recall_enabled=settings.recall.enabled,
        recall_folders=[*(str(source.folder) for source in store.index_sources(RECALLED_KINDS)), str(team.journal)],
        auto_sync=_auto_sync(store, team),
        tool_names=store.tool_names,
        project_id=store.identity().id,
        ids_for_server=store.identity().ids_for_server,
        notes_fingerprint=notes_fingerprint,
        rules=load_rules(store),
        unreadable_notes=store.unreadable_notes(),
        topics=dict(topics_by_folder(store.notes)),
        features=briefing.features(store),
        settings=store.loaded_settings,
    )


def build_snapshot(paths: Paths, project: Project, store: Store | None) -> Snapshot:
    """Build the snapshot and cache it. If `store` is None, the store is opened here."""
    store = store or Store(project, paths.home, mode="hook", tool_names=list(registry.TOOLS))
    # Fingerprints are taken before the files are read, so that an edit made meanwhile is noticed the next time.
    settings = settings_fingerprint(paths, project)
    team = team_folder(paths, project)  # it may come with the next pull
    teams = [team, TeamFolder(paths, project)]
    note_folders = [folder.path for notes in rule_sources(store) for folder in notes.folders]
    folders = list(
        dict.fromkeys(
            map(str, [*note_folders, *(path for each in teams for path in (each.notes, each.removed)), paths.muted])
        )
    )
    fingerprints = {file: fingerprint(file) or 0 for file in folders_and_their_files(folders)}
    deadline = time.monotonic() + _TEAM_SECONDS
    # The two hashes must be computed as `combined_fingerprint` computes them.
    snapshot = _snapshot_of(store.with_team_deadline(deadline), team, hash(tuple(fingerprints.values())))
    if store.team and time.monotonic() > deadline:
        return snapshot  # what was read is kept file by file, so the next hook goes on from there
    rule_files = {os.path.normpath(rule.file) for rule in snapshot.rules}
    watched = [file for file in fingerprints if file in folders or file in rule_files or file.endswith(".yml")]
    stored = {
        "settings": settings,
        "variables": {name: variable(name) for name in note_folder_variables()},
        "folders": folders,
        "has_few_notes": len(fingerprints) <= _FEW_NOTES,
        "watched": watched,
        "watched_notes": hash(tuple(fingerprints[file] for file in watched)),
        "snapshot": snapshot.to_json(),
    }
    with contextlib.suppress(OSError):
        write_json(snapshot_file(paths, project), stored, durable=False)
    return snapshot
