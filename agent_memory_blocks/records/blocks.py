"""The blocks of both scopes: listing them and finding one."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import check_name, read_bytes
from agent_memory_blocks.base.paths import NOTES, Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import did_you_mean, fold, quoted, some
from agent_memory_blocks.records.block import DEFAULTS, Block, Broken, Scope, check_new_label
from agent_memory_blocks.records.history import Log
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.recorder import Recorder


@dataclass(frozen=True)
class Blocks:
    paths: Paths
    project: Project
    scopes: tuple[Scope, ...]
    """The scopes that are switched on."""
    secrets: Secrets
    recorder: Recorder

    def folder(self, scope: Scope) -> Path:
        return self.paths.blocks if scope == "global" else self.project.blocks

    def chosen(self, scope: str | None) -> tuple[Scope, ...]:
        chosen = tuple(each for each in self.scopes if scope in (None, "all", each))
        if self.scopes and not chosen:
            raise Refused('The global scope is switched off (blocks.global in the settings). Use scope "project".')
        return chosen

    def read_bytes(self, scope: Scope, path: Path) -> bytes | None:
        """Of a file under that scope's folder. Raises Unreadable."""
        check_name(path.name)
        if scope == "project":
            self.project.check_inside(path)
        return read_bytes(path)

    def read(self, scope: Scope, path: Path) -> Block | Broken:
        try:
            return Block.of(scope, path, self.read_bytes(scope, path), self.secrets)
        except Unreadable as error:
            return Broken(scope, path, str(error))

    def _files(self, scope: Scope) -> list[Block | Broken]:
        """Default blocks first, whether or not they have files; then the others by name."""
        folder = self.folder(scope)
        try:
            if scope == "project":
                self.project.check_inside(folder)
            names = sorted(filter(is_markdown, os.listdir(folder)))
        except FileNotFoundError:
            names = []
        except Unreadable as error:
            return [Broken(scope, folder, str(error))]
        except OSError as error:
            return [Broken(scope, folder, f"{error.strerror}. Check the folder and its permissions")]
        present = {fold(name[:-3]) for name in names}
        names += [f"{label}.md" for label in DEFAULTS[scope] if label not in present]
        order = {label: at for at, label in enumerate(DEFAULTS[scope])}
        names.sort(key=lambda name: order.get(fold(name[:-3]), len(order)))
        return [self.read(scope, folder / name) for name in names]

    def values(self) -> list[str]:
        """Of the blocks that can be read. Nothing is recorded."""
        return [file.value for scope in self.scopes for file in self._files(scope) if isinstance(file, Block)]

    def _notice(self, file: Block | Broken) -> None:
        if isinstance(file, Block):
            self.recorder.notice(file, functools.partial(self.read, file.scope, file.path))

    def with_history(self, scope: Scope, *, notes: bool = False) -> dict[Path, Log]:
        """Deleted ones too. A note has a history once we have changed it."""
        found = {}
        for log in self.recorder.logs(scope, notes=notes):
            if last := log.last():
                found[path := self.folder(scope) / (NOTES * notes) / last.file] = log
                log.expire(last)
                if notes:
                    self._notice(self.read(scope, path))
        return found

    def scan(self, scope: str | None = None) -> tuple[list[Block], list[Broken]]:
        """Edits that were made by hand go into the history on the way."""
        found: list[Block | Broken] = []
        for each in self.chosen(scope):
            files = self._files(each)
            found += files
            gone = self.with_history(each).keys() - {file.path for file in files}
            for file in (*files, *(self.read(each, path) for path in gone)):
                self._notice(file)
        return [each for each in found if isinstance(each, Block)], [each for each in found if isinstance(each, Broken)]

    def split_name(self, label: str, scope: Scope | None) -> tuple[str, Scope | None]:
        """Models pass `global/human` back as a label, since that is how they see it."""
        for each in DEFAULTS:
            if label.startswith(f"{each}/") and scope in (None, each):
                return label.removeprefix(f"{each}/"), each
        return label, scope

    def locate(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block | Broken:
        """The project's block, else the global one; with `create_in`, else a new one."""
        if not self.scopes:
            raise Refused("Blocks are switched off (blocks.enabled in the settings).")
        label, scope = self.split_name(label, scope)
        known: list[str] = []
        bad_folder: Block | Broken | None = None
        for each in reversed(self.chosen(scope)):
            files = self._files(each)
            if files[0].path == self.folder(each):
                bad_folder = files[0]
                continue
            matches = (
                [file for file in files if file.label == label]
                or [file for file in files if fold(label) in (fold(file.label), fold(file.path.name))]
                or [file for file in files if isinstance(file, Block) and label and fold(file.alias) == fold(label)]
            )
            if matches:
                self._notice(matches[0])
                return matches[0]
            known += [file.label for file in files]
        if bad_folder:
            return bad_folder
        if create_in is None:
            where = f" in the {scope} scope" if scope else ""
            names = [f"{each}/{file.label}" for each in reversed(self.scopes) for file in self._files(each)]
            raise Refused(
                f"No block {quoted(label, 70)}{where}.{did_you_mean(label, known)} Blocks: {some(names, 20)}."
            )
        check_new_label(label)
        scope = scope or (create_in if create_in in self.scopes else "project")
        return Block.of(scope, self.folder(scope) / f"{label}.md", None, self.secrets)

    def find(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block:
        return readable(self.locate(label, scope, create_in=create_in))


def readable(found: Block | Broken) -> Block:
    if isinstance(found, Broken):
        raise Unreadable(f"{found.message} It was left as it is.")
    return found
