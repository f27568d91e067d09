"""Make what hooks read, from the settings and the notes. This is the slow part, done when one of them has changed."""

from __future__ import annotations

import contextlib
import os
import re

from agent_memory_blocks import briefing
from agent_memory_blocks.base.files.write import fingerprint, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hooks.snapshot import Rule, Snapshot, settings_fingerprint, snapshot_file, with_their_files
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Notes, note_folder_variables
from agent_memory_blocks.records.topics import topics_by_folder
from agent_memory_blocks.search.kinds.registry import RECALLED_KINDS
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry

_RULE_CHARS = 1_200
# Up to this many notes, every one is checked for changes on every event. Past it, only the rules and the folders
# are. A plain note that is edited into a rule then fires from the next session, or the next change to its folder.
_FEW_NOTES = 1_000


def _rule(notes: Notes, note: Note) -> Rule:
    commands, paths = note.triggers.patterns([])
    # A tool that was to be narrowed by a pattern must not fire always because that pattern is invalid.
    is_whole = bool(commands) == bool(note.triggers.commands) and bool(paths) == bool(note.triggers.paths)
    text = note.text if note.title == note.id and note.text else f"{note.title}\n{note.text}".strip()
    return Rule(
        id=note.id,
        file=note.path.as_posix(),
        action=note.action,
        severity=note.severity,
        tools=list(note.triggers.tools) if is_whole else [],
        commands=commands,
        paths=paths,
        anchors=[
            re.split(r"[*?[{]", glob.removeprefix("./").lstrip("/"))[0] for glob in note.triggers.paths if "/" in glob
        ],
        gist=one_line(note.body or note.description or note.title, 200),
        text=text if len(text) <= _RULE_CHARS else f"{text[:_RULE_CHARS]}…",
        verify=notes.paths_to_verify(note),
    )


def _snapshot_of(store: Store) -> Snapshot:
    settings, notes = store.settings, store.all_notes
    return Snapshot(
        secrets=store.secrets,
        logs=store.logs,
        capture_enabled=settings.capture.enabled,
        recall_enabled=settings.recall.enabled,
        recall_folders=[str(source.folder) for source in store.index_sources(RECALLED_KINDS)],
        auto_sync=bool(settings.sync.auto and settings.sync.url),
        tool_names=store.tool_names,
        project_id=store.identity().id,
        ids_for_server=store.identity().names_for_a_server,
        rules=[_rule(notes, note) for note in notes.scan(only_rules=True)[0] if note.is_rule],
        topics=dict(topics_by_folder(store.notes)),
        features=briefing.features(store),
        settings=store.loaded_settings,
    )


def build_snapshot(paths: Paths, project: Project, store: Store | None) -> Snapshot:
    """Make the snapshot and cache it. `store` is opened here unless the process has it open already."""
    store = store or Store(project, paths.home, mode="hook", tool_names=list(registry.TOOLS))
    # Fingerprints are taken before the files are read, so that an edit made meanwhile is noticed the next time.
    settings = settings_fingerprint(paths, project)
    folders = [str(folder.path) for folder in store.all_notes.folders]
    fingerprints = {file: fingerprint(file) or 0 for file in with_their_files(folders)}
    snapshot = _snapshot_of(store)
    rule_files = {os.path.normpath(rule.file) for rule in snapshot.rules}
    watched = [file for file in fingerprints if file in folders or file in rule_files or file.endswith(".yml")]
    stored = {
        "settings": settings,
        "variables": {name: os.environ.get(name) for name in note_folder_variables()},
        "folders": folders,
        "has_few_notes": len(fingerprints) <= _FEW_NOTES,
        "all_notes": hash(tuple(fingerprints.values())),
        "watched": watched,
        "watched_notes": hash(tuple(fingerprints[file] for file in watched)),
        "snapshot": snapshot.to_json(),
    }
    with contextlib.suppress(OSError):
        write_json(snapshot_file(paths, project), stored)
    return snapshot
