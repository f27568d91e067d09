"""Save what a person has typed into a form, without losing what an agent wrote in the meantime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Change, Edit
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record

DELETION = Edit("delete", lambda current: None, by_hand=True)
"""A person's deletion of a block or a note, which neither a lock nor a rule stops."""

Line = Annotated[str, AfterValidator(lambda text: one_line(text.replace("\0", "")))]


class Draft(Record):
    """The fields of a form. Secrets in them are hidden."""

    text: Annotated[str, AfterValidator(lambda text: tidy(text.replace("\0", "")))]


_Draft = TypeVar("_Draft", bound=Draft)


class Conflict(Refused):
    """The person and somebody else have changed the same thing in different ways."""

    def __init__(self, name: str, current: Draft | None, combined: Draft) -> None:
        super().__init__(f"{name} was {'changed' if current else 'deleted'} while you were editing it.")
        self.current = current
        """None if the file is gone."""
        self.combined = combined
        """Both sides' changes: both versions of a fact that both rewrote, and the person's of any other field."""


def with_appended(opened: str, edited: str, current: str) -> str | None:
    """The edited text, plus what was appended since it was opened. None if it was changed in any other way."""
    if not f"{current}\n".startswith(f"{opened}\n".lstrip("\n")):
        return None
    added = tidy(current[len(opened) :])
    return facts.appended(edited, added) if added else edited


def _merged(name: str, opened: _Draft, edited: _Draft, current: _Draft) -> _Draft:
    """The changes of both sides. Raises Conflict."""
    from agent_memory_blocks.sync.merge_body import merge_body  # the commands that use this module do not need it

    changes = {
        field: value for field, value in edited if value not in (getattr(opened, field), getattr(current, field))
    }
    clashes = [field for field in changes if getattr(current, field) != getattr(opened, field)]
    if "text" in clashes:
        clashes.remove("text")
        changes["text"] = with_appended(opened.text, edited.text, current.text)
        if changes["text"] is None:
            changes["text"], rewritten = merge_body(opened.text, edited.text, current.text)
            clashes += rewritten
    combined = current.model_copy(update=changes)
    if clashes:
        raise Conflict(name, current, combined)
    return combined


def save_draft(
    store: Store,
    file: Block,
    opened: _Draft | None,
    edited: _Draft,
    read: Callable[[Block], _Draft],
    write: Callable[[Block, _Draft], bytes],
) -> Change:
    """Save the changes from `opened` to `edited` in a file, as a person's. A new file has no `opened`.

    `read` gives the draft that a file stands for, and `write` the file's bytes for a draft.
    """

    def make(current: Block) -> bytes:
        if opened is None and current.data is not None:
            raise Refused(f"{current.name} exists already. Choose another name, or edit that one.")
        if opened and current.data is None and opened != read(current):
            raise Conflict(current.name, None, edited)
        data = write(current, _merged(current.name, opened, edited, read(current)) if opened else edited)
        after = Block.of(current.scope, current.path, data, current.secrets)
        current.secrets.refuse_unsafe_edit(current.all_text, after.all_text)
        return data

    change = store.writer.apply(file, Edit("edit", make, by_hand=True))
    if opened and opened != read(change.before):
        change.warnings.append("It was changed while you were editing it. Both changes are kept.")
    return change


class BlockDraft(Draft):
    description: Annotated[Line, Field(max_length=limits.HEADER_CHARS)]
    limit: Annotated[int, Field(gt=0, le=limits.BLOCK_CHARS)]
    read_only: bool

    @classmethod
    def of(cls, block: Block) -> Self:
        description = block.redacted_description
        return cls(text=block.redacted_value, description=description, limit=block.limit, read_only=block.read_only)


def _block_file(block: Block, draft: BlockDraft) -> bytes:
    description = block.secrets.reveal(draft.description, block.description)
    return block.edited(block.secrets.reveal(draft.text, block.value), description, draft.limit, draft.read_only)


def save_block(store: Store, scope: Scope, label: str, opened: BlockDraft | None, edited: BlockDraft) -> Change:
    """As with `agent-memory edit`, neither the block's lock nor its limit stops a person."""
    block = store.blocks.find(label, scope, create_in=scope)
    return save_draft(store, block, opened, edited, BlockDraft.of, _block_file)
