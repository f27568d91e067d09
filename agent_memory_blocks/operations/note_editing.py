"""Save a note or a rule from a form. Unlike a tool, a person may clear a field, and weaken a rule."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from agent_memory_blocks.base import dates, limits, validity
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.secrets.find import HIDDEN, Secrets
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.operations.drafts import Draft, Line, Text
from agent_memory_blocks.operations.editing import save_draft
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

_Items = Annotated[list[Text], AfterValidator(lambda items: [item.strip() for item in items if item.strip()])]
# A space at the end of a pattern is part of it.
_Patterns = Annotated[list[Text], AfterValidator(lambda items: [item for item in items if item.strip()])]
_PLAIN_FIELDS = ("name", "description", "type", "topics", "severity", "action", "until")


class NoteDraft(Draft):
    name: Annotated[Line, Field(max_length=limits.HEADER_CHARS)]
    description: Annotated[Line, Field(max_length=limits.HEADER_CHARS)]
    type: Type | Literal[""]
    topics: _Items
    severity: Severity
    action: Action
    until: Line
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


def _end(until: str) -> str:
    try:
        return "" if until.lower() in ("", validity.NEVER) else validity.written(until)
    except ValueError as error:
        raise Refused(f"Nothing was saved: the day until which it holds {error}.") from None


def _revealed(values: Sequence[str], stored: Sequence[str], secrets: Secrets) -> list[str]:
    """The triggers of one kind with their secrets. They are revealed together, because several may look the same."""
    if not any(HIDDEN in value for value in values):
        return list(values)
    return secrets.reveal("\n".join(values), "\n".join(stored), may_guess=False).split("\n")


def _note_file(file: Block, draft: NoteDraft) -> bytes:
    """Only the fields that differ are written, so that the rest of the header keeps its bytes."""
    stored = parse_note(file.path, file.data or b"", file.secrets)
    old = NoteDraft.of_note(stored, file.secrets)
    fields: dict[str, Value] = {
        key: getattr(draft, key) for key in _PLAIN_FIELDS if getattr(draft, key) != getattr(old, key)
    }
    if "until" in fields:
        fields["until"] = _end(draft.until)
    if (draft.triggers, draft.action) != (old.triggers, old.action):
        if draft.action != "note" and not any(draft.triggers):
            raise Refused("Nothing was saved: a rule that asks or denies needs a command, a pattern, a path or a tool.")
        draft.triggers.refuse_unusable(draft.action)
        fields["action"] = draft.action  # it may have stood among the triggers
    if draft.triggers != old.triggers:
        revealed = (_revealed(*pair, file.secrets) for pair in zip(draft.triggers, stored.triggers, strict=True))
        fields["triggers"] = Triggers(*revealed).header_value
    if file.data is None:
        fields = {"name": draft.name} | fields
        if file.scope == "team":  # in a clone, the file's own time says nothing
            fields["created"] = dates.iso(dates.now())
    parsed = document.parse(file.data or b"")
    text = file.secrets.reveal(draft.text, file.value, may_guess=False)
    if file.value.startswith("---") and not (parsed.opening or fields):
        # Its header was not closed, and so was shown as text. The edit may have repaired it.
        return parsed.encoding.encode(f"{text}\n".replace("\n", parsed.newline))
    return parsed.edited(None if text == file.value else text, fields)


def _is_taken(store: Store, folder: Folder, name: str) -> bool:
    notes = store.all_notes
    for path in notes.files(folder):
        with contextlib.suppress(Unreadable):
            if (note := notes.read(folder, path)) and note_names.is_called(note, name):
                return True
    return False


def _has_more_than_triggers(file: Block) -> bool:
    """Whether the header has comments or unknown keys under `triggers`, which the form does not show."""
    source = document.parse(file.data or b"").header.entries().get("triggers", "")
    warnings = parse_note(file.path, file.data or b"", file.secrets).warnings
    return bool(re.search(r"(?m)(?:^|\s)#", source)) or any("is not a trigger" in each.message for each in warnings)


def save_note(store: Store, folder: Folder, path: Path | None, opened: NoteDraft | None, edited: NoteDraft) -> Change:
    """Without a `path`, the note is a new one."""
    if not (edited.name and (edited.text or edited.description or any(edited.triggers))):
        raise Refused("Nothing was saved: a note needs a name and a text.")
    if path is None:
        name = without_own_paths(edited.name, store.project) if folder.scope == "team" else edited.name
        if _is_taken(store, folder, name):
            raise Refused(
                f"There is a {folder.scope} note {quoted(name)} already. Choose another name, or edit that one."
            )
        path = note_names.new_path(folder, name)
    file = require_readable(store.blocks.read(folder.scope, path))
    change = save_draft(store, file, opened, edited, NoteDraft.of, _note_file)
    if _has_more_than_triggers(change.before) and not _has_more_than_triggers(change.after):
        change.warnings.append("Comments and unknown keys under `triggers` were dropped. Its history still has them.")
    return change
