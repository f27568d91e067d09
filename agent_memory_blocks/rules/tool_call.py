"""A tool call as rules see it: the programs that it runs and the paths that it uses.

Loading the parser makes a hook about a third slower. So each question is first put to the command's words, and the
command is parsed only if they leave the answer open.
"""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from agent_memory_blocks.base.project import Project, find_checkout
from agent_memory_blocks.hosts.event import Event, tool_family
from agent_memory_blocks.sessions.redact import project_relative_path
from agent_memory_blocks.shell.words import loose_words, possible_words, program_name
from agent_memory_blocks.shell.writers import may_write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from agent_memory_blocks.shell.program import Program

    # What a call does with a path: it mentions it, it writes to it, or it removes it with all that is in it.
    PathUse = Literal["named", "written", "removed"]

_SEARCHING = ("find", "-filter", "-include", "--show-toplevel")
_CHANGING_FOLDER = ("cd", "pushd", "-c", "--chdir")
_MAX_PATHS = 1_000
_MAX_WILDCARD_MATCHES = 200
# What a command may be given besides a file to read.
_TEXT_OPTIONS = ("message", "body", "title", "regexp", "exclude")


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def _with_wildcard_matches(paths: Sequence[str], top: Path) -> list[str]:
    """The paths, followed by the files that their wildcards match. A path with many wildcards is not expanded."""
    patterns = [path for path in paths if ("*" in path or "?" in path) and path.count("*") < 4]
    if not patterns:
        return list(paths)
    import glob  # few commands need it

    matches = (name.replace(os.sep, "/") for pattern in patterns for name in glob.iglob(pattern, root_dir=top))
    return [*paths, *itertools.islice(matches, _MAX_WILDCARD_MATCHES)]


def _mentioned_paths(program: Program) -> list[str]:
    """The words of a program that may be files. Messages and search patterns are not."""
    texts = program.arguments.values(*_TEXT_OPTIONS)
    if program.name in ("grep", "rg") and not program.arguments.has("regexp"):
        texts.append(program.subcommand)
    words = [] if program.name in ("echo", "printf") else [*program.assignments, *program.words]
    for text in texts:
        if text in words:
            words.remove(text)
    script = "" if program.name in ("cat", "tee", "git", "gh") else program.text_input
    return [*words, *loose_words(" ".join([*words, script])), *program.redirected_from, *program.redirected_to]


class ToolCall:
    def __init__(self, event: Event, project: Project) -> None:
        self.event = event = event._replace(command=event.command.encode("utf-8", "replace").decode())
        self.family = tool_family(event.tool)
        self._project = project
        self._paths: dict[tuple[PathUse, bool], list[str]] = {}
        self._words = possible_words(event.command)
        self.names = set(map(program_name, self._words))
        """The command's possible words, each taken for the name of a program."""

    @classmethod
    def of_command(cls, command: str, project: Project, tool: str = "Bash", folder: str = "") -> ToolCall:
        """A call of a shell tool, by default at the root of the working tree."""
        return cls(Event("", "", "call", "", cwd=folder or str(project.top), tool=tool, command=command), project)

    @functools.cached_property
    def _programs(self) -> tuple[list[Program], list[Program]]:
        from agent_memory_blocks.shell.reader import read_command

        line = read_command(self.event.command, self.event.tool)
        return line.programs, list(line.guessed_programs())

    def programs(self, *, cautious: bool) -> list[Program]:
        """With `cautious`, those too that a command with a syntax error might run."""
        read, guessed = self._programs
        return read + guessed if cautious else read

    def runs(self, command: str, required_words: Sequence[Sequence[str]], *, cautious: bool) -> bool:
        """Whether the call runs a spelling of a named command."""
        if any(map(self.names.isdisjoint, required_words)):
            return False
        from agent_memory_blocks.shell.named_command import named_command

        return any(map(named_command(command).matches, self.programs(cautious=cautious)))

    def _resolved(self, raw_paths: Iterable[str]) -> list[str]:
        """Each path both relative to the root of the working tree and absolute."""
        event, top = self.event, self._project.top
        unique = itertools.islice(dict.fromkeys(raw_paths), _MAX_PATHS)
        paths = [project_relative_path(path, event, top) for path in unique]
        if not event.remote_root:
            paths = _with_wildcard_matches(paths, top)
            paths += self._in_other_worktrees(paths)
        return [*paths, *(self.absolute(path) for path in paths)]

    def absolute(self, path: str) -> str:
        return os.path.join(self.event.remote_root or self._project.top, path).replace("\\", "/")

    def _in_other_worktrees(self, paths: Sequence[str]) -> list[str]:
        """The paths that are in another working tree of the repository, relative to that."""
        own = self._project.checkout
        if not (own and paths and os.path.isdir(own.common_dir / "worktrees")):
            return []
        found = ((path, find_checkout(path.parent)) for path in (own.top / path for path in paths))
        return [
            path.relative_to(other.top).as_posix()
            for path, other in found
            if other and other.common_dir == own.common_dir and other.top != own.top
        ]

    @functools.cached_property
    def _reach(self) -> tuple[str, set[str]] | None:
        """A text with every word and folder that a path of the command is made of, and the words as whole paths.

        None if the command could reach any path.
        """
        event = self.event
        is_relative = any("*" in word or "?" in word or ".." in word.replace("...", "") for word in self._words)
        has_alternatives = "," in event.command.partition("{")[2].rpartition("}")[0]
        if (
            has_alternatives
            or not self.names.isdisjoint(_SEARCHING)
            or (is_relative and not self.names.isdisjoint(_CHANGING_FOLDER))
        ):
            return None
        cwd = event.cwd or self._project.top
        candidates = (
            word
            for word in self._words
            if event.remote_root or not word.isalnum() or os.path.lexists(os.path.join(cwd, word))
        )
        paths = self._resolved([*(["."] if "pwd" in self.names else []), *candidates])
        folder = project_relative_path("file", event, self._project.top)
        return "\n".join([*self._words, folder, *paths[: len(paths) // 2]]).lower(), set(paths)

    def may_use(self, use: PathUse, words: Iterable[str], prefixes: Iterable[str]) -> bool:
        """Whether the command could use a path that has one of these words, or remove a folder above these prefixes."""
        if not self.event.command or (use != "named" and not self._may_write):
            return False
        if self._reach is None:
            return True
        text, paths = self._reach
        return any(word in text for word in words) or any(self._is_below(prefix, paths) for prefix in prefixes)

    @property
    def may_change_files(self) -> bool:
        return self.family == "edit" or self._may_write

    @functools.cached_property
    def _may_write(self) -> bool:
        return may_write(self.event.command, self.names)

    def _is_below(self, path: str, folders: Iterable[str]) -> bool:
        starts = tuple(f"{folder.rstrip('/')}/" for folder in folders)
        return path.lstrip("/").startswith(starts) or self.absolute(path).startswith(starts)

    def _in_command(self, use: PathUse, cautious: bool) -> list[str]:
        from agent_memory_blocks.shell.program import REPOSITORY_TOP, START_FOLDER
        from agent_memory_blocks.shell.state import joined
        from agent_memory_blocks.shell.writes import writes_of

        cwd = self.event.cwd or self.absolute(".")

        def actual(path: str) -> str:
            return path.replace(REPOSITORY_TOP, self.absolute(".")).replace(START_FOLDER, cwd)

        def takes_place(condition: str) -> bool:
            return not condition or os.path.exists(os.path.join(cwd, os.path.expanduser(actual(condition))))

        programs = self.programs(cautious=cautious)
        writes = (write for each in programs for write in writes_of(each) if write.removes or use != "removed")
        # A server cannot look at the client's files, and takes the cautious side.
        paths = [write.path for write in writes if self.event.remote_root or takes_place(write.only_if_exists)]
        if use == "named":
            paths += [joined(each.folder, word) for each in programs for word in _mentioned_paths(each)]
        return list(map(actual, paths))

    def paths_in_command(self, use: PathUse, *, cautious: bool) -> list[str]:
        if (use, cautious) not in self._paths:
            self._paths[use, cautious] = self._resolved(self._in_command(use, cautious))
        return self._paths[use, cautious]

    @functools.cached_property
    def _files(self) -> list[str]:
        return self._resolved(self.event.files)

    def files(self, use: PathUse) -> list[str]:
        """The paths with this use that a tool other than the shell is given."""
        return self._files if use == "named" or (use == "written" and self.family == "edit") else []

    def removes_folder_of(self, path: str, *, cautious: bool) -> bool:
        return self._is_below(path, self.paths_in_command("removed", cautious=cautious))
