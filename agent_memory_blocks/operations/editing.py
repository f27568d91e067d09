"""Save what a person has typed into a form, without losing what an agent wrote in the meantime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.secrets.find import PRIVATE
from agent_memory_blocks.operations.drafts import AnyDraft, Conflict, Draft, Line, merged
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.writer import Change, Edit
from agent_memory_blocks.store import Store

DELETION = Edit("delete", lambda current: None, by_hand=True)
"""A person's deletion of a block or a note, which neither a lock nor a rule stops."""


def save_draft(
    store: Store,
    file: Block,
    opened: AnyDraft | None,
    edited: AnyDraft,
    read: Callable[[Block], AnyDraft],
    write: Callable[[Block, AnyDraft], bytes],
) -> Change:
    """Save the changes from `opened` to `edited` in a file, as a person's. A new file has no `opened`.

    `read` gives the draft that a file stands for, and `write` the file's bytes for a draft.
    """

    def make(current: Block) -> bytes:
        if opened is None and current.data is not None:
            raise Refused(f"{current.name} exists already. Choose another name, or edit that one.")
        if opened and current.data is None and opened != read(current):
            raise Conflict(current.name, None, edited, edited)
        data = write(current, merged(current.name, opened, edited, read(current)) if opened else edited)
        after = Block.of(current.scope, current.path, data, current.secrets)
        if any(secret.kind == PRIVATE for secret in current.secrets.lost(current.all_text, after.all_text)):
            raise Refused(f"Nothing was saved: that would change private text. Make that change in {current.path}.")
        current.secrets.refuse_unsafe_edit(current.all_text, after.all_text)
        return data

    change = store.writer.apply(file, Edit("edit", make, by_hand=True))
    if opened and opened != read(change.before):
        change.warnings.append("It was changed while you were editing it. Both changes are merged.")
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
    return block.edited(
        block.secrets.reveal(draft.text, block.value, may_guess=False), description, draft.limit, draft.read_only
    )


def save_block(store: Store, scope: Scope, label: str, opened: BlockDraft | None, edited: BlockDraft) -> Change:
    """As with `agent-memory edit`, neither the block's lock nor its limit stops a person."""
    block = store.blocks.find(label, scope, create_in=scope)
    return save_draft(store, block, opened, edited, BlockDraft.of, _block_file)
