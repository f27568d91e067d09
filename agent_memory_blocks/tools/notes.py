"""The tool that writes, reads and deletes notes and rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import NOTES_FOLDER
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TO_CHANGE_FOR_TEAM, without_unique_suffix
from agent_memory_blocks.base.text import count, did_you_mean, fenced, fold, one_line, quoted
from agent_memory_blocks.records import note_names
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.note import Action, Note, Severity, Triggers, Type, parse_note, split_commands
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.records.team.personal import without_own_paths
from agent_memory_blocks.records.topics import read_topics
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.journal import Line, Tags, tag_list
from agent_memory_blocks.tools.outdated import Outdated, find_outdated, scope_warnings, with_outdated
from agent_memory_blocks.tools.times import Until, validity_notice

_MAX_EXAMPLES = 3


class RuleReplay(Record):
    """A rule, tried on the commands that agents ran lately in the project."""

    checked: int
    matched: int
    examples: list[str]

    @classmethod
    def of(cls, store: Store, note: Note) -> RuleReplay:
        # Other tools do not need these.
        from agent_memory_blocks.rules.loading import compile_rule
        from agent_memory_blocks.rules.replay import replay

        checked, matched = replay(store, compile_rule(store.all_notes, note))
        examples = list(dict.fromkeys(one_line(command, 120) for command in matched))
        return cls(checked=checked, matched=len(matched), examples=examples[:_MAX_EXAMPLES])


class NoteContent(Result):
    """A note or a rule that was read, saved or deleted."""

    id: str
    """The note's file name, without `.md`."""
    scope: Scope
    path: str
    name: str
    description: str
    """When the note applies."""
    body: str
    type: str
    """`user`, `feedback`, `project` or `reference`. Empty if the note does not say."""
    topics: list[str]
    severity: str
    """`critical`, `normal` or `low`."""
    action: str
    """What a rule does when a tool call matches it: `note` shows the rule, `ask` asks the user, and `deny` blocks."""
    triggers: dict[str, list[str]]
    """The `tools`, `commands` and `paths` that make a rule fire. Empty for a plain note."""
    command_patterns: list[str] = Field(default_factory=list)
    """Those of the `commands` that are regular expressions."""
    replay: RuleReplay | None = None
    """For a rule that was just saved, what it would have done to the latest captured commands."""
    until: str | None = None
    """The last day or moment at which the note holds."""
    outdated: list[Outdated] = Field(default_factory=list)
    """For a text that was just saved, up to three stored facts that it may have made outdated."""
    added_by: str = ""
    """For a team's note that was read and is committed, the day and the author, from git."""
    done: Literal["read", "saved", "deleted"]
    """What the call did with the note."""

    @classmethod
    def of(cls, note: Note, scope: Scope, done: str, secrets: Secrets) -> NoteContent:
        tools, commands, patterns, paths = (list(map(secrets.hide, values)) for values in note.triggers)
        listed = {"tools": tools, "commands": commands + patterns, "paths": paths}
        triggers = {
            "triggers": {name: values for name, values in listed.items() if values},
            "command_patterns": patterns,
        }
        derived = {"id": note.id, "scope": scope, "path": str(note.path), "name": note.title, "done": done}
        warnings = [warning.message for warning in note.warnings]
        return cls.model_validate(vars(note) | derived | triggers | {"until": note.until or None, "warnings": warnings})

    def summary(self) -> str:
        triggers = "; ".join(f"{name} {', '.join(values)}" for name, values in self.triggers.items())
        if triggers:
            heading = one_line(f"{self.scope} rule {self.id} ({self.action} on {triggers})")
        else:
            heading = one_line(f"{self.scope} note {self.id}")
        if self.done == "deleted":
            return f"Deleted {heading}."
        if self.done == "read":
            heading += f" [{self.added_by}]" if self.added_by else ""
            about = f"{heading}: {quoted(self.description or self.name, limits.LINE_CHARS)}"
            return f"{about}{validity_notice(self.until)}\n{fenced(self.body)}"
        reply = f"Saved {heading}.{validity_notice(self.until)}"
        if self.replay and self.replay.checked:
            verb = "been shown for" if self.action == "note" else "stopped"
            share = f"{self.replay.matched:,} of the last {count(self.replay.checked, 'command')}"
            examples = ", such as:\n" + fenced("\n".join(self.replay.examples)) if self.replay.examples else "."
            reply += f" It would have {verb} {share}{examples}"
        return with_outdated(reply, self.outdated, self.scope, self.until)


class MemoryNote(Tool):
    """Save a note that is shown only when it applies. With commands, paths or tools it is a rule, checked
    before tool calls. With name alone, read it."""

    command = "note"
    positional = "body"
    effect = "changes"
    idempotent = True
    settings_section = "notes"
    stores_arguments = True
    name: Line
    body: Annotated[str | None, Field(max_length=limits.ENTRY_CHARS)] = None
    description: Annotated[Line | None, Field(description="When it applies")] = None
    scope: Annotated[Scope | None, Field(description="team only if asked to share")] = None
    type: Type | None = None
    topics: Tags = None
    severity: Severity | None = None
    action: Action | None = None
    command_pattern: Annotated[Line | None, Field(description="Regex, if commands cannot say it")] = None
    paths: Annotated[Tags, Field(description="Globs, comma-separated")] = None
    tools: Tags = None
    delete: bool = False
    commands: Annotated[
        Annotated[list[Line], Field(max_length=limits.TAGS)] | Line | None,
        Field(description='Such as "git push --force"; matches any spelling'),
    ] = None
    until: Until = None

    @model_validator(mode="before")
    @classmethod
    def _flatten_triggers(cls, given: Any) -> Any:
        """Also accept the trigger arguments nested under `triggers`, as they are in a note's file."""
        nested = given.get("triggers") if isinstance(given, dict) else None
        if not isinstance(nested, dict):
            return given
        return {key: value for key, value in given.items() if key != "triggers"} | nested

    def run(self, store: Store) -> NoteContent:
        is_write = bool(self.model_dump(exclude={"name", "scope", "delete"}, exclude_none=True))
        folder, note = self._find(store, note_names.is_called)
        if note and note.is_team and not self.scope and (is_write or self.delete):
            if self.delete or self.name == note.id or not (self.body or self.description):
                raise Refused(f"Nothing was changed: {note.id} is the team's. {TO_CHANGE_FOR_TEAM}")
            folder, note = store.notes.folders[0], None  # the user's own note may have the same name
        if note is None and not (is_write or self.delete):
            folder, note = self._find(store, note_names.is_spelling_of)
        if note is None and (self.delete or not (self.body or self.description)):
            ids = [path.stem for _, path in store.notes.all_files()]
            raise Refused(
                f"There is no note {quoted(self.name, 70)}.{did_you_mean(self.name, ids)} A new one needs a body."
            )
        if note and not (is_write or self.delete):
            result = NoteContent.of(note, folder.scope, "read", store.secrets)
            if note.is_team and (team := store.team):
                result.added_by = store.authors(team).of_file(note.path)
            return result
        if note and not folder.is_ours:
            raise Refused(f"{note.path} belongs to another tool, and is only read. Save yours under another name.")
        if folder.scope == "team" and (name := without_own_paths(self.name, store.project)) != self.name:
            return self.model_copy(update={"name": name}).run(store)  # the name goes into the file's name
        path = note.path if note else note_names.new_path(folder, one_line(self.name))
        edit = Edit("delete", lambda current: None) if self.delete else Edit("note", self._edited_file)
        change = store.writer.apply(require_readable(store.blocks.read(folder.scope, path)), edit)
        saved = parse_note(path, change.after.data or change.before.data or b"", store.secrets)
        result = NoteContent.of(saved, folder.scope, "deleted" if self.delete else "saved", store.secrets)
        known_topics = [topic.name for topic in read_topics(store.notes, folder)[0]]
        result.warnings += change.warnings
        if saved.is_in_force and not self.delete:
            result.replay = RuleReplay.of(store, saved)
        if self.body and not (self.delete or saved.has_lapsed):
            how_to_move = 'save it with scope "project", and delete it with scope "global"'
            result.warnings += scope_warnings(store, folder.scope, saved.text, how_to_move)
            own = ("note", saved.id, folder.scope)
            result.outdated = find_outdated(
                store,
                f"{saved.title}\n{saved.body}",
                is_new=lambda stored: (stored.kind, stored.id, stored.scope) == own,
            )
        if self.topics and (unknown := [topic for topic in saved.topics if topic not in known_topics]):
            result.warnings.append(
                f"No prompt matches the topic {quoted(unknown[0])}. Topics: {', '.join(known_topics)}."
            )
        return result

    def _find(self, store: Store, is_meant: Callable[[Note, str], bool]) -> tuple[Folder, Note | None]:
        """The note with this name, and its folder. If there is none, the folder for a new note and None."""
        if self.scope == "team":
            store.blocks.require_team()
        notes = store.notes
        name = one_line(self.name).removeprefix(f"{NOTES_FOLDER}/")
        possible_ids = (fold(name), note_names.slug(name), *note_names.new_ids(name))
        folders = [folder for folder in notes.folders if self.scope in (None, folder.scope)]
        if not folders:
            raise Refused('The global scope is switched off (blocks.global in the settings). Use scope "project".')
        for folder in folders:
            is_team = folder.scope == "team"
            stems = {file: fold(file[:-3]) for file in sorted(notes.names(folder))}
            files = [
                file
                for file, stem in stems.items()
                if stem in possible_ids or (is_team and without_unique_suffix(stem) in possible_ids)
            ]
            read = filter(None, (notes.read(folder, folder.path / file) for file in files))
            found = [note for note in read if is_meant(note, name)]
            if is_team and len(found) > 1 and (self.scope or not self.body):
                ids = ", ".join(note.id for note in found[:5])
                raise Refused(f"Several of the team's notes have that name. Give one of their ids as the name: {ids}.")
            if found:
                return folder, found[0]
        return folders[0], None

    def _edited_file(self, current: Block) -> bytes:
        """The note's file with the given arguments applied. Fields that were left out keep their values."""
        old = parse_note(current.path, current.data or b"", current.secrets)
        if current.data and not note_names.is_called(old, one_line(self.name).removeprefix(f"{NOTES_FOLDER}/")):
            raise Refused(f"Nothing was saved: another note has the id {old.id}. Try again, or give another name.")
        given_triggers = (
            tag_list(self.tools),
            split_commands(self.commands)
            if isinstance(self.commands, str)
            else list(filter(None, self.commands or ())),
            [self.command_pattern] if self.command_pattern else [],
            tag_list(self.paths),
        )
        triggers = Triggers(*(new or kept for new, kept in zip(given_triggers, old.triggers, strict=True)))
        triggers.refuse_unusable(self.action)
        fields: dict[str, Value | None] = {"name": one_line(self.name) if current.data is None else None}
        fields |= {"description": self.description and one_line(self.description), "type": self.type}
        if current.data is None:
            fields["type"] = self.type or ("feedback" if any(triggers) else "project")
        if current.data is None and current.scope == "team":  # in a clone, the file's own time says nothing
            fields["created"] = dates.iso(dates.now())
        fields |= {"topics": tag_list(self.topics), "severity": self.severity, "action": self.action}
        # A new text for a note that has lapsed would otherwise never be shown. A rule comes back only with `until`.
        until = self.until or (validity.NEVER if self.body and old.has_lapsed and not any(triggers) else None)
        fields["until"] = until if old.until or until != validity.NEVER else None
        if any(given_triggers):
            fields["triggers"] = triggers.header_value
        changed = {key: value for key, value in fields.items() if value}
        return document.parse(current.data or b"").edited(self.body, changed)
