"""Read the rules that hold in a project from their notes."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import os
import re
import time
from collections.abc import Iterator
from typing import Any

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.paths import NOTES_FOLDER, short_hash
from agent_memory_blocks.base.project import MEMORY_FOLDER, Project
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.file_cache import FileCache
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Folder, Notes
from agent_memory_blocks.records.team.personal import leads_outside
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
    is_team = notes.folder_of(note.path).scope == "team"
    allowed = [glob for glob in note.triggers.paths if not (is_team and leads_outside(glob))]
    globs = [os.path.expanduser(glob).replace("\\", "/").removeprefix("./") for glob in allowed]
    if package := _package_of(note, notes.project):
        globs += [f"{package}/{glob.lstrip('/')}" for glob in globs if "/" in glob.rstrip("/")]
    triggers = note.triggers._replace(paths=globs)
    commands, command_patterns, paths = triggers.parsed([])
    # Invalid triggers are dropped. If none is left to narrow the rule, it must not fire on every call of its tools.
    has_commands = bool(triggers.commands or triggers.command_patterns)
    is_as_narrow = bool(commands or command_patterns) == has_commands and bool(paths) == bool(note.triggers.paths)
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
        is_inside_only=is_team or (notes.folder_of(note.path).scope == "project" and not any(map(is_absolute, globs))),
        covers=one_line(notes.secrets.hide(", ".join([*note.triggers.commands, *note.triggers.paths])), 150),
        summary=one_line(note.body or note.description or note.title, 200),
        text=text if len(text) <= _MAX_RULE_CHARS else f"{text[:_MAX_RULE_CHARS]}…",
        paths_to_verify=notes.paths_to_verify(note),
        until=validity.end_timestamp(note.until),
        is_team=is_team,
    )


def rule_sources(store: Store) -> list[Notes]:
    """The project's notes and the user's, and then those of each place from which the project inherits rules."""
    own = store.all_notes
    outer = store.project.outer_projects if own.folders else []
    inherited = (
        dataclasses.replace(own, folders=[Folder(each.blocks / NOTES_FOLDER, "project")], project=each, team=None)
        for each in outer
    )
    replaced = store.replaced_team if own.folders else None
    in_repository = [Folder(replaced.notes, "team")] if replaced else []
    return [own, *inherited, *([dataclasses.replace(own, folders=in_repository, team=replaced)] if replaced else [])]


def _folders(store: Store) -> Iterator[tuple[Notes, Folder]]:
    return ((notes, folder) for notes in rule_sources(store) for folder in notes.folders)


def rule_files(notes: Notes, folder: Folder) -> list[str]:
    """The names of a folder's files that may be rules. Of a team's, only as many as its limit allows."""
    names = notes.survey(folder).rule_files
    if folder.scope != "team":
        return names
    sizes = (os.path.getsize(path) if (path := folder.path / name).is_file() else 0 for name in names)
    totals = itertools.accumulate(sizes)
    return [name for name, total in zip(names, totals, strict=True) if total <= limits.TEAM_RULE_BYTES]


def _read(notes: Notes, folder: Folder, name: str) -> Note | None:
    with contextlib.suppress(Unreadable):
        return notes.read(folder, folder.path / name)
    return None


def _identity(notes: Notes, folder: Folder, note: Note) -> str:
    """The same for a rule and for a worktree's copy of it, which stands for the original."""
    package = _package_of(note, notes.project)
    return short_hash(repr((package, folder.scope, note.id, note.action, note.triggers, note.until)))


def rule_notes(store: Store) -> list[tuple[Notes, Note]]:
    """The notes of the rules that hold in the project, and those that may be meant as rules."""
    found: dict[str, tuple[Notes, Note]] = {}
    for notes, folder in _folders(store):
        for name in rule_files(notes, folder):
            if note := _read(notes, folder, name):
                found.setdefault(_identity(notes, folder, note), (notes, note))
    return list(found.values())


def _compiled_rules(notes: Notes, folder: Folder) -> Iterator[tuple[str, Rule]]:
    """A folder's rules, each after its identity. Only the files that have changed since the last time are read."""

    def compile_file(name: str) -> list[Any] | None:
        if (note := _read(notes, folder, name)) is None:
            return None
        return [_identity(notes, folder, note), *compile_rule(notes, note)] if note.is_rule else []

    project = notes.project
    depends_on = (
        project.root,
        project.checkout and project.checkout.main,
        folder,
        notes.secrets.allow,
        os.path.expanduser("~"),
        Rule._fields,
        time.timezone,  # a rule's last day ends at the user's midnight
    )
    cache = FileCache(notes.cache_folder, folder.path, f"rules {project.top}", depends_on)
    for identity, *fields in filter(None, cache.values(rule_files(notes, folder), compile_file).values()):
        yield identity, Rule(*fields)


def load_rules(store: Store) -> list[Rule]:
    found: dict[str, Rule] = {}
    for notes, folder in _folders(store):
        for identity, rule in _compiled_rules(notes, folder):
            found.setdefault(identity, rule)
    return list(found.values())
