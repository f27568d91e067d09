"""The blocks of both scopes: finding them, and changing them safely."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.decoding import read_bytes
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import flush_folder, write_atomic
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import did_you_mean, fold, quoted, some
from agent_memory_blocks.store.block import DEFAULTS, Block, Broken, Scope, check_new_label
from agent_memory_blocks.store.document import is_markdown
from agent_memory_blocks.store.lock import StoreLock


class OverLimit(Refused):
    def __init__(self, block: Block) -> None:
        self.excess = len(block.value) - block.limit
        super().__init__(
            f"{block.name} would hold {len(block.value):,} characters; its limit is {block.limit:,}. "
            f"Free {self.excess:,} with memoryReplace or memoryForget, or raise `limit` with memorySet."
        )


@dataclass(frozen=True)
class Change:
    before: Block
    after: Block


@dataclass(frozen=True)
class Blocks:
    paths: Paths
    project: Project
    scopes: tuple[Scope, ...]
    """The scopes that are switched on."""
    lock: StoreLock
    on_change: Callable[[Change], None]

    def folder(self, scope: Scope) -> Path:
        return self.paths.blocks if scope == "global" else self.project.blocks

    def _chosen(self, scope: str | None) -> tuple[Scope, ...]:
        chosen = tuple(each for each in self.scopes if scope in (None, "all", each))
        if self.scopes and not chosen:
            raise Refused('The global scope is switched off (blocks.global in the settings). Use scope "project".')
        return chosen

    def read(self, scope: Scope, path: Path) -> Block | Broken:
        try:
            return Block.of(scope, path, read_bytes(path))
        except Unreadable as error:
            return Broken(scope, path, str(error))

    def _files(self, scope: Scope) -> list[Block | Broken]:
        """Default blocks first, whether or not they have files; then the others by name."""
        folder = self.folder(scope)
        try:
            names = sorted(filter(is_markdown, os.listdir(folder)))
        except FileNotFoundError:
            names = []
        except OSError as error:
            return [Broken(scope, folder, f"{error.strerror}. Check the folder and its permissions")]
        present = {fold(name[:-3]) for name in names}
        names += [f"{label}.md" for label in DEFAULTS[scope] if label not in present]
        order = {label: at for at, label in enumerate(DEFAULTS[scope])}
        names.sort(key=lambda name: order.get(fold(name[:-3]), len(order)))
        return [self.read(scope, folder / name) for name in names]

    def scan(self, scope: str | None = None) -> tuple[list[Block], list[Broken]]:
        found = [each for chosen in self._chosen(scope) for each in self._files(chosen)]
        return [each for each in found if isinstance(each, Block)], [each for each in found if isinstance(each, Broken)]

    def locate(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block | Broken:
        """The project's block, else the global one; with `create_in`, else a new one."""
        named, slash, rest = label.partition("/")
        if slash and named in DEFAULTS and scope in (None, named):
            label, scope = rest, "global" if named == "global" else "project"
        known: list[str] = []
        for each in reversed(self._chosen(scope)):
            files = self._files(each)
            matches = (
                [file for file in files if file.label == label]
                or [file for file in files if fold(label) in (fold(file.label), fold(file.path.name))]
                or [file for file in files if isinstance(file, Block) and label and fold(file.alias) == fold(label)]
                or [file for file in files if file.path == self.folder(each)]
            )
            if matches:
                return matches[0]
            known += [file.label for file in files]
        if create_in is None:
            where = f" in the {scope} scope" if scope else ""
            raise Refused(
                f"No block {quoted(label, 70)}{where}.{did_you_mean(label, known)} Blocks: {some(known, 20)}."
            )
        check_new_label(label)
        scope = scope or (create_in if create_in in self.scopes else "project")
        return Block.of(scope, self.folder(scope) / f"{label}.md", None)

    def find(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block:
        return _readable(self.locate(label, scope, create_in=create_in))

    def edit(self, block: Block, change: Callable[[Block], bytes | None], *, by_hand: bool = False) -> Change:
        """Store what `change` makes of the block as it is now; None deletes it.

        `change` may be called more than once. A person's edit (`by_hand`) is not held to `read_only` or the limit.
        """
        # Tried before the lock, so that a refusal creates nothing.
        planned = self._plan(block, change, by_hand)
        if planned.after.data == block.data:
            return planned
        with self.lock.held():
            current = _readable(self.read(block.scope, block.path))
            if current.data != block.data:
                planned = self._plan(current, change, by_hand)
            self._store(planned)
        self.on_change(planned)
        return planned

    def _plan(self, block: Block, change: Callable[[Block], bytes | None], by_hand: bool) -> Change:
        if block.read_only and not by_hand:
            raise Refused(f"{block.name} is read-only. Only the user can change it, by editing {block.path}.")
        data = change(block)
        if data is not None and len(data) > limits.FILE_BYTES:
            raise Refused(f"{block.name} would be larger than {limits.FILE_BYTES:,} bytes. Shorten it.")
        after = Block.of(block.scope, block.path, data)
        grew = len(after.value) > len(block.value) or after.limit < block.limit
        if len(after.value) > after.limit and grew and not by_hand:
            raise OverLimit(after)
        return Change(block, after)

    def _store(self, change: Change) -> None:
        path, data = change.after.path, change.after.data
        if data is None:
            path.unlink(missing_ok=True)
            flush_folder(path.parent)
            return
        if change.after.scope == "project":
            self._prepare_project()
        write_atomic(path, data, self.lock.temporary_name)

    def _prepare_project(self) -> None:
        folder = self.project.blocks
        if not self.project.root.is_dir():
            raise Refused(f"The project folder {self.project.root} is gone. Start again from its new place.")
        # A folder that has blocks and no .gitignore is one that a team chose to commit.
        if not os.path.lexists(folder / ".gitignore") and not any(folder.glob("*.md")):
            write_atomic(folder / ".gitignore", b"*\n", self.lock.temporary_name)


def _readable(found: Block | Broken) -> Block:
    if isinstance(found, Broken):
        raise Unreadable(f"{found.message} It was left as it is.")
    return found
