"""Read the rules that hold in a project from their notes."""

from __future__ import annotations

import os
import re

from agent_memory_blocks.base.paths import NOTES_FOLDER
from agent_memory_blocks.base.project import MEMORY_FOLDER, Project
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Folder, Notes
from agent_memory_blocks.rules.rule import Rule
from agent_memory_blocks.rules.tool_call import is_absolute
from agent_memory_blocks.store import Store

_MAX_RULE_CHARS = 1_200


def _literal_words(glob: str) -> list[str]:
    """The texts between a glob's slashes and wildcards. One that has none, such as `**`, gives the empty text."""
    return [word.lower() for word in re.split(r"[/\\*?{},]|\[[^]]*\]", glob) if word.strip(".")] or [""]


def _package_of(note: Note, project: Project) -> str:
    """The folder below the repository's root whose memory has the note. Empty for any other note."""
    owner = note.path.parent.parent.parent.parent
    is_in_memory = note.path.parent == owner / MEMORY_FOLDER / NOTES_FOLDER
    tops = [project.checkout.top, project.checkout.main] if project.checkout and is_in_memory else []
    return next(("/".join(owner.relative_to(top).parts) for top in tops if owner.is_relative_to(top)), "")


def compile_rule(notes: Notes, note: Note) -> Rule:
    globs = [os.path.expanduser(glob).replace("\\", "/").removeprefix("./") for glob in note.triggers.paths]
    if package := _package_of(note, notes.project):
        globs += [f"{package}/{glob.lstrip('/')}" for glob in globs if "/" in glob.rstrip("/")]
    triggers = note.triggers._replace(paths=globs)
    commands, command_patterns, paths = triggers.parsed([])
    # Invalid triggers are dropped. If none is left to narrow the rule, it must not fire on every call of its tools.
    has_commands = bool(triggers.commands or triggers.command_patterns)
    is_as_narrow = bool(commands or command_patterns) == has_commands and bool(paths) == bool(globs)
    text = note.text if note.title == note.id and note.text else f"{note.title}\n{note.text}".strip()
    return Rule(
        id=note.id,
        file=note.path.as_posix(),
        action=note.action,
        severity=note.severity,
        tools=list(triggers.tools) if is_as_narrow else [],
        commands=[[command.text, command.required_words] for command in commands],
        command_patterns=command_patterns,
        paths=paths,
        path_prefixes=[re.split(r"[*?[{]", glob)[0] for glob in globs if "/" in glob],
        path_words=[word for glob in globs for word in _literal_words(glob)],
        is_inside_only=notes.folder_of(note.path).scope == "project" and not any(map(is_absolute, globs)),
        covers=one_line(notes.secrets.hide(", ".join([*note.triggers.commands, *note.triggers.paths])), 150),
        summary=one_line(note.body or note.description or note.title, 200),
        text=text if len(text) <= _MAX_RULE_CHARS else f"{text[:_MAX_RULE_CHARS]}…",
        paths_to_verify=notes.paths_to_verify(note),
    )


def rule_sources(store: Store) -> list[Notes]:
    """The project's notes and the user's, and then those of each place from which the project inherits rules."""
    own = store.all_notes
    outer = store.project.outer_projects if own.folders else []
    return [own, *(Notes([Folder(each.blocks / NOTES_FOLDER, "project")], each, store.secrets) for each in outer)]


def rule_notes(store: Store) -> list[tuple[Notes, Note]]:
    """The notes of the rules that hold in the project. A worktree's copy of a rule stands for the original."""
    found: dict[str, tuple[Notes, Note]] = {}
    for notes in rule_sources(store):
        for note in notes.scan(only_rules=True)[0]:
            place = _package_of(note, notes.project), notes.folder_of(note.path).scope
            found.setdefault(repr((place, note.id, note.action, note.triggers)), (notes, note))
    return list(found.values())


def load_rules(store: Store) -> list[Rule]:
    return [compile_rule(notes, note) for notes, note in rule_notes(store) if note.is_rule]
