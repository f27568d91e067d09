"""The tools that read or write a block as a whole."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, nearest, one_line, quoted, some
from agent_memory_blocks.records.block import Block, Broken, Scope
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Change, Edit
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Filled, Record, Result, Tool

Label = Annotated[Filled, Field(max_length=limits.LINE_CHARS)]
OneScope = Annotated[Scope | None, Field(description="Default: the project's block, else the global one")]
AnyScope = Literal["all", "global", "project"]
Text = Annotated[str, Field(max_length=limits.BLOCK_CHARS)]
FilledText = Annotated[Filled, Field(max_length=limits.BLOCK_CHARS)]


class BlockName(Record):
    scope: Scope
    label: str

    @property
    def name(self) -> str:
        return f"{self.scope}/{self.label}"


class BlockInfo(BlockName):
    description: str
    chars: int
    limit: int
    read_only: bool
    path: Path

    @staticmethod
    def fields_of(block: Block) -> dict[str, Any]:
        named = {name: getattr(block, name) for name in ("scope", "label", "limit", "read_only", "path")}
        return named | {"description": block.shown_description, "chars": len(block.value)}

    @property
    def heading(self) -> str:
        return f"{self.name} ({self.chars}/{self.limit}{', read-only' if self.read_only else ''})"


def warnings_about(blocks: list[Block], broken: list[Broken]) -> list[str]:
    return [f"{block.name}: {warning}." for block in blocks for warning in block.warnings] + [
        file.message for file in broken
    ]


class BlockList(Result):
    blocks: list[BlockInfo]

    def summary(self) -> str:
        return "\n".join(f"{block.heading}: {block.description}".removesuffix(": ") for block in self.blocks)


class MemoryList(Tool):
    """List the memory blocks, with what each is for and how full it is."""

    command = "list"
    method = "list_blocks"
    effect = "reads"
    scope: AnyScope = "all"

    def run(self, store: Store) -> BlockList:
        blocks, broken = store.blocks.scan(self.scope)
        listed = [BlockInfo(**BlockInfo.fields_of(block)) for block in blocks]
        return BlockList(blocks=listed, warnings=warnings_about(blocks, broken) + store.unreadable_files()[:20])


class BlockContent(Result, BlockInfo):
    value: str

    def summary(self) -> str:
        heading = f"{self.heading}: {self.description}".removesuffix(": ")
        return f"{heading}\n{fenced(self.value) if self.value else '(empty)'}"


class MemoryGet(Tool):
    """Read a block as it is now."""

    command = "get"
    effect = "reads"
    label: Label
    scope: OneScope = None

    def run(self, store: Store) -> BlockContent:
        block = store.blocks.find(self.label, self.scope)
        return BlockContent(**BlockInfo.fields_of(block), value=block.shown, warnings=warnings_about([block], []))


class BlockSaved(BlockContent):
    @classmethod
    def after(cls, change: Change) -> BlockSaved:
        block, had = change.after, len(change.before.value)
        warnings = warnings_about([block], []) + change.warnings
        if had >= 200 and len(block.value) < had / 2:
            warnings.append(
                f"{had - len(block.value):,} of its {had:,} characters were removed; memoryUndo restores them."
            )
        return cls(**BlockInfo.fields_of(block), value=block.shown, warnings=warnings)

    def summary(self) -> str:
        return f"Saved {self.heading}."


class MemorySet(Tool):
    """Create a block, or overwrite all its text. For a small change use memoryReplace or memoryAppend."""

    command = "set"
    effect = "changes"
    idempotent = True
    label: Label
    value: Text
    scope: OneScope = None
    description: Annotated[str | None, Field(max_length=limits.LINE_CHARS, description="What belongs in it")] = None
    limit: Annotated[int | None, Field(gt=0, le=limits.BLOCK_CHARS, description="Most characters")] = None

    def run(self, store: Store) -> BlockSaved:
        block = store.blocks.find(self.label, self.scope, create_in="project")
        return BlockSaved.after(store.writer.apply(block, Edit("set", self._overwritten)))

    def _overwritten(self, block: Block) -> bytes:
        # A line that was read with its secret hidden, and is written back so, keeps the secret.
        return block.edited(block.secrets.reveal(self.value, block.value), self.description, self.limit)


class MemoryReplace(Tool):
    """Replace one exact piece of text in a block."""

    command = "replace"
    effect = "changes"
    label: Label
    old_text: Annotated[FilledText, Field(description="Must occur exactly once")]
    new_text: Text
    scope: OneScope = None

    def run(self, store: Store) -> BlockSaved:
        block = store.blocks.find(self.label, self.scope)
        return BlockSaved.after(store.writer.apply(block, Edit("replace", self._replaced)))

    def _replaced(self, block: Block) -> bytes:
        old = self.old_text.replace("\r\n", "\n")
        # The file has line ends around its text, so a model may quote them.
        value = block.value if old in block.value else f"\n{block.value}\n"
        first = value.find(old)
        if first < 0:
            close = nearest(old.strip(), (line[:200] for line in block.shown.split("\n")[:2000]))
            hint = f"The nearest text is {quoted(close)}." if close else "Read it with memoryGet."
            raise Refused(f"{block.name} does not contain that text. {hint}")
        if value.find(old, first + 1) >= 0:
            opening = old.strip().partition("\n")[0]
            lines = [
                f"{at}: {quoted(line, 80)}" for at, line in enumerate(block.shown.split("\n"), 1) if opening in line
            ]
            raise Refused(
                f"That text occurs more than once in {block.name}, on line {some(lines, 5, '; line ')}. "
                "Give more of the text around it."
            )
        end = first + len(old)
        if not self.new_text and value[first - 1 : first] in ("", "\n") and value[end : end + 1] == "\n":
            end += not old.endswith("\n")  # a line that is emptied goes altogether
        return block.edited(value[:first] + self.new_text + value[end:])


class MemoryAppend(Tool):
    """Add text to the end of a block, creating the block if needed."""

    command = "append"
    effect = "adds"
    label: Label
    text: FilledText
    scope: OneScope = None

    def run(self, store: Store) -> BlockSaved:
        block = store.blocks.find(self.label, self.scope, create_in="project")
        text = tidy(self.text)
        edit = Edit("append", lambda now: now.edited(facts.appended(now.value, text)))
        return BlockSaved.after(store.writer.apply(block, edit))


class BlockDeleted(Result, BlockName):
    chars: int

    def summary(self) -> str:
        return f"Deleted {self.name} ({count(self.chars, 'character')})."


class MemoryDelete(Tool):
    """Delete a whole block. A default block stays listed, empty."""

    command = "delete"
    effect = "changes"
    label: Label
    scope: OneScope = None

    def run(self, store: Store) -> BlockDeleted:
        change = store.writer.apply(store.blocks.find(self.label, self.scope), Edit("delete", lambda now: None))
        block = change.before
        return BlockDeleted(scope=block.scope, label=block.label, chars=len(block.value), warnings=change.warnings)


class BlockPreview(BlockInfo):
    preview: str


class Recap(Result):
    blocks: list[BlockPreview]

    def summary(self) -> str:
        return "\n".join(f"{block.heading}: {block.preview or '(empty)'}" for block in self.blocks)


class MemoryRecap(Tool):
    """Show how each block begins: an overview of what is remembered."""

    command = "recap"
    effect = "reads"
    scope: AnyScope = "all"
    max_chars: Annotated[int, Field(gt=0, description="For each block")] = 120

    def run(self, store: Store) -> Recap:
        blocks, broken = store.blocks.scan(self.scope)
        previews = [BlockPreview(**BlockInfo.fields_of(b), preview=one_line(b.shown, self.max_chars)) for b in blocks]
        return Recap(blocks=previews, warnings=warnings_about(blocks, broken))
