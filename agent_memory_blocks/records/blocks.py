"""List the blocks of each scope, and find a block by its label."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import check_name, read_bytes
from agent_memory_blocks.base.hub_copy import NO_COPY, joined_copy
from agent_memory_blocks.base.paths import Paths, subfolder_of
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import NO_TEAM, TeamFolder
from agent_memory_blocks.base.text import did_you_mean, fold, join_first_few, quoted
from agent_memory_blocks.records.block import DEFAULTS, Block, BrokenFile, Scope, check_new_label
from agent_memory_blocks.records.history import VersionLog
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.recorder import Recorder


@dataclass(frozen=True)
class Blocks:
    """Reads the blocks that one project can see. Changes go through `Writer`."""

    paths: Paths
    project: Project
    scopes: tuple[Scope, ...]
    """The user's own scopes that are switched on."""
    secrets: Secrets
    recorder: Recorder
    team: TeamFolder | None

    @property
    def all_scopes(self) -> tuple[Scope, ...]:
        return (*self.scopes, "team") if self.scopes and self.team else self.scopes

    def require_team(self) -> TeamFolder:
        if self.team is None:
            raise Refused(NO_COPY if joined_copy(self.paths, self.project) else NO_TEAM)
        return self.team

    def how_shared(self, scope: Scope) -> str:
        """A sentence to append to the report of a change. Empty unless it is the team's."""
        return self.require_team().how_shared if scope == "team" else ""

    def folder(self, scope: Scope) -> Path:
        """The folder that has a scope's `SUBFOLDERS`."""
        if scope == "team":
            return self.require_team().path
        return self.paths.blocks if scope == "global" else self.project.blocks

    def block_folder(self, scope: Scope) -> Path:
        return self.require_team().facts if scope == "team" else self.folder(scope)

    def check_path(self, scope: Scope, path: Path) -> None:
        """Raise Unreadable for a link that may have come with a clone, and that must not be followed."""
        if scope == "project":
            self.project.check_inside(path)
        elif scope == "team":
            self.require_team().check_no_link(path)

    def select_scopes(self, scope: str | None) -> tuple[Scope, ...]:
        """The enabled scopes that `scope` selects. None selects the user's own, and "all" the team's too."""
        if scope == "team":
            self.require_team()
        selected = tuple(each for each in self.all_scopes if scope in ("all", each)) if scope else self.scopes
        if self.scopes and not selected:
            raise Refused('The global scope is switched off (blocks.global in the settings). Use scope "project".')
        return selected

    def read_bytes(self, scope: Scope, path: Path) -> bytes | None:
        """The content of a file under the scope's folder, or None if there is no such file. Raises Unreadable."""
        check_name(path.name)
        if scope == "team" and not subfolder_of(path):
            from agent_memory_blocks.records.team import facts  # most projects have no team

            return facts.read(self.require_team(), path).as_one_file()
        if scope == "team":
            return self.require_team().read_bytes(path)
        self.check_path(scope, path)
        return read_bytes(path)

    def read(self, scope: Scope, path: Path) -> Block | BrokenFile:
        try:
            return Block.of(scope, path, self.read_bytes(scope, path), self.secrets)
        except Unreadable as error:
            return BrokenFile(scope, path, str(error))

    def _file_names(self, scope: Scope) -> list[str]:
        if scope == "team":
            return [f"{label}.md" for label in self.require_team().labels()]
        return sorted(filter(is_markdown, os.listdir(self.folder(scope))))

    def _read_folder(self, scope: Scope) -> list[Block | BrokenFile]:
        """A scope's blocks: first the default ones, whether or not they have files, then the others by name.

        If the folder itself cannot be read, the only item is an error with the folder's path.
        """
        folder = self.block_folder(scope)
        try:
            self.check_path(scope, folder)
            names = self._file_names(scope)
        except FileNotFoundError:
            names = []
        except Unreadable as error:
            return [BrokenFile(scope, folder, str(error))]
        except OSError as error:
            return [BrokenFile(scope, folder, f"{error.strerror}. Check the folder and its permissions")]
        present = {fold(name[:-3]) for name in names}
        names += [f"{label}.md" for label in DEFAULTS[scope] if label not in present]
        order = {label: position for position, label in enumerate(DEFAULTS[scope])}
        names.sort(key=lambda name: order.get(fold(name[:-3]), len(order)))
        return [self.read(scope, folder / name) for name in names]

    def readable(self) -> list[Block]:
        """The user's own blocks that can be read. Unlike `scan`, this writes nothing to the history."""
        return [file for scope in self.scopes for file in self._read_folder(scope) if isinstance(file, Block)]

    def _record_outside_edit(self, file: Block | BrokenFile) -> None:
        if isinstance(file, Block):
            self.recorder.record_outside_edit(file, functools.partial(self.read, file.scope, file.path))

    def histories(self, scope: Scope, subfolder: str = "") -> dict[Path, VersionLog]:
        """The history of each block in a scope, or of each file in a subfolder, by its path, also if it is deleted.

        A file in a subfolder has a history only after the writer has changed it. Along the way, expired histories are
        deleted and hand edits of such files are recorded.
        """
        logs = {}
        for log in self.recorder.logs(scope, subfolder):
            if last := log.last():
                path = (self.folder(scope) / subfolder if subfolder else self.block_folder(scope)) / last.file
                logs[path] = log
                log.delete_if_expired(last)
                if subfolder:
                    self._record_outside_edit(self.read(scope, path))
        return logs

    def scan(self, scope: str | None = None) -> tuple[list[Block], list[BrokenFile]]:
        """The blocks, and the files that cannot be read. Hand edits and deletions are recorded in the history."""
        all_files: list[Block | BrokenFile] = []
        for block_scope in self.select_scopes(scope):
            files = self._read_folder(block_scope)
            all_files += files
            deleted = self.histories(block_scope).keys() - {file.path for file in files}
            for file in (*files, *(self.read(block_scope, path) for path in deleted)):
                self._record_outside_edit(file)
        blocks = [file for file in all_files if isinstance(file, Block)]
        broken = [file for file in all_files if isinstance(file, BrokenFile)]
        return blocks, broken

    def split_name(self, label: str, scope: Scope | None) -> tuple[str, Scope | None]:
        """Split `global/human` into label and scope. Models pass such names as labels, since they see that form."""
        for prefix in DEFAULTS:
            if label.startswith(f"{prefix}/") and scope in (None, prefix):
                return label.removeprefix(f"{prefix}/"), prefix
        return label, scope

    def locate(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block | BrokenFile:
        """The project's block with this label, or else the global one. The team's is found only in its scope.

        If there is neither, this raises Refused, unless `create_in` is given. It then returns a new block that has no
        file yet, in `scope` or by default in `create_in`.
        """
        if not self.scopes:
            raise Refused("Blocks are switched off (blocks.enabled in the settings).")
        label, scope = self.split_name(label, scope)
        known_labels: list[str] = []
        broken_folder: Block | BrokenFile | None = None
        for block_scope in reversed(self.select_scopes(scope)):
            files = self._read_folder(block_scope)
            if files[0].path == self.block_folder(block_scope):
                broken_folder = files[0]
                continue
            matches = (
                [file for file in files if file.label == label]
                or [file for file in files if fold(label) in (fold(file.label), fold(file.path.name))]
                or [file for file in files if isinstance(file, Block) and label and fold(file.alias) == fold(label)]
            )
            if matches:
                self._record_outside_edit(matches[0])
                return matches[0]
            known_labels += [file.label for file in files]
        if broken_folder:
            return broken_folder
        if create_in is None:
            where = f" in the {scope} scope" if scope else ""
            names = [
                f"{block_scope}/{file.label}"
                for block_scope in reversed(self.all_scopes)
                for file in self._read_folder(block_scope)
            ]
            hint = did_you_mean(label, known_labels)
            raise Refused(f"No block {quoted(label, 70)}{where}.{hint} Blocks: {join_first_few(names, 20)}.")
        check_new_label(label)
        scope = scope or (create_in if create_in in self.scopes else "project")
        return Block.of(scope, self.block_folder(scope) / f"{label}.md", None, self.secrets)

    def find(self, label: str, scope: Scope | None, *, create_in: Scope | None = None) -> Block:
        """Like `locate`, but raises Unreadable if the file cannot be read."""
        return require_readable(self.locate(label, scope, create_in=create_in))


def require_readable(file: Block | BrokenFile) -> Block:
    """Return the block, or raise Unreadable if its file could not be read."""
    if isinstance(file, BrokenFile):
        raise Unreadable(f"{file.message} It was left as it is.")
    return file
