"""Make what hooks read, from the settings and the notes. This is the slow part, done when one of them has changed."""

from __future__ import annotations

import re

from agent_memory_blocks import briefing
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hooks.rules import Rule
from agent_memory_blocks.hooks.snapshot import Snapshot
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Notes
from agent_memory_blocks.records.topics import topics_by_folder
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry

_RULE_CHARS = 1_200


def _rule(notes: Notes, note: Note) -> Rule:
    commands, paths = note.triggers.studied([])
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


def compile_store(store: Store) -> Snapshot:
    notes = store.all_notes
    return Snapshot(
        values=store.settings.model_dump(),
        warnings=store.settings_warnings,
        tools=list(registry.TOOLS),
        features=sorted(briefing.features(store)),
        project_id=store.identity().id,
        project_ids=store.identity().names_for_a_server,
        rules=[_rule(notes, note) for note in notes.scan(only_rules=True)[0] if note.is_rule],
        topics=dict(topics_by_folder(store.notes)),
    )
