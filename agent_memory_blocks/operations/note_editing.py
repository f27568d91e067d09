"""Save a note or a rule from a form. Unlike a tool, a person may clear a field, and weaken a rule."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.operations.editing import Draft, Line, save_draft
from agent_memory_blocks.records import note_names
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.note import Action, Note, Severity, Triggers, Type, parse_note
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.records.team.personal import without_own_paths
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store

_Items = Annotated[list[str], AfterValidator(lambda items: [item.strip() for item in items if item.strip()])]
# A space at the end of a pattern is part of it.
_Patterns = Annotated[list[str], AfterValidator(lambda items: [item for item in items if item.strip()])]
_PLAIN_FIELDS = ("name", "description", "type", "topics", "severity", "action", "until")


class NoteDraft(Draft):
    name: Annotated[Line, Field(max_length=limits.HEADER_CHARS)]
    description: Annotated[Line, Field(max_length=limits.HEADER_CHARS)]
    type: Type | Literal[""]
    topics: _Items
    severity: Severity
    action: Action
    until: Annotated[Line, AfterValidator(lambda until: until and validity.written(until))]
    tools: _Items
    commands: _Items
    command_patterns: _Patterns
    paths: _Items

    @classmethod
    def of_note(cls, note: Note, secrets: Secrets) -> Self:
        triggers = {name: list(map(secrets.hide, values)) for name, values in note.triggers._asdict().items()}
        return cls.model_validate(vars(note) | triggers | {"name": note.title, "text": note.body})

    @classmethod
    def of(cls, file: Block) -> Self:
        return cls.of_note(parse_note(file.path, file.data or b"", file.secrets), file.secrets)

    @property
    def triggers(self) -> Triggers:
        return Triggers(*(getattr(self, name) for name in Triggers._fields))


def _note_file(file: Block, draft: NoteDraft) -> bytes:
    """Only the fields that differ are written, so that the rest of the header keeps its bytes."""
    old = NoteDraft.of(file)
    fields: dict[str, Value] = {
        key: getattr(draft, key) for key in _PLAIN_FIELDS if getattr(draft, key) != getattr(old, key)
    }
    if (draft.triggers, draft.action) != (old.triggers, old.action):
        draft.triggers.refuse_unusable(draft.action)
        fields["action"] = draft.action  # it may have stood among the triggers
    if draft.triggers != old.triggers:
        stored = parse_note(file.path, file.data or b"", file.secrets).triggers
        revealed = (
            [file.secrets.reveal(value, "\n".join(before)) for value in values]
            for values, before in zip(draft.triggers, stored, strict=True)
        )
        fields["triggers"] = Triggers(*revealed).header_value
    if file.data is None:
        fields = {"name": draft.name} | fields
        if file.scope == "team":  # in a clone, the file's own time says nothing
            fields["created"] = dates.iso(dates.now())
    text = None if draft.text == old.text else file.secrets.reveal(draft.text, file.value)
    return document.parse(file.data or b"").edited(text, fields)


def save_note(store: Store, folder: Folder, path: Path | None, opened: NoteDraft | None, edited: NoteDraft) -> Change:
    """Without a `path`, the note is a new one."""
    if not (edited.name and (edited.text or edited.description or any(edited.triggers))):
        raise Refused("Nothing was saved: a note needs a name and a text.")
    if path is None:
        name = without_own_paths(edited.name, store.project) if folder.scope == "team" else edited.name
        notes = store.all_notes
        alike = (each for each in notes.files(folder) if each.stem.startswith(note_names.slug(name)))
        if any(note and note_names.is_called(note, name) for note in (notes.read(folder, each) for each in alike)):
            raise Refused(
                f"There is a {folder.scope} note {quoted(name)} already. Choose another name, or edit that one."
            )
        path = note_names.new_path(folder, name)
    file = require_readable(store.blocks.read(folder.scope, path))
    return save_draft(store, file, opened, edited, NoteDraft.of, _note_file)
