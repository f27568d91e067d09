"""What a shell keeps track of as it goes through a command line: its folder, its variables and what it has run."""

from __future__ import annotations

import contextlib
import posixpath
from collections.abc import Callable, Iterator, Sequence

from agent_memory_blocks.shell.output import printed_text, printed_words
from agent_memory_blocks.shell.program import START_FOLDER, Program
from agent_memory_blocks.shell.wrappers import inner_commands

MAX_VALUES = 50
"""The most words that a variable or a brace expansion gives."""
# A step is a node of the syntax tree, or this many characters of a value. Together they take a few tenths of a second.
_MAX_STEPS = 30_000
_CHARS_PER_STEP = 100
_MAX_NESTING = 12


class TooComplex(Exception):
    """The command line is past a limit."""


def joined(folder: str, path: str) -> str:
    """A path as seen from where the command line starts, with forward slashes."""
    path = path.replace("\\", "/")
    return path if path.startswith("~") or path[1:2] == ":" else posixpath.join(folder, path)


class Shell:
    """`read_script` is called for a script that a program is given, with whether it is for PowerShell."""

    def __init__(self, read_script: Callable[[Shell, str, bool], None]) -> None:
        self.programs: list[Program] = []
        self.unparsed: list[str] = []
        """The scripts that have a syntax error."""
        self.folder = ""
        self.variables: dict[str, list[str]] = {"HOME": ["~"]}
        """Each variable's values. One in a loop has all that it takes."""
        self.read_script = read_script
        self._previous_folder = ""
        self._pushed_folders: list[str] = []
        self._written_scripts: dict[str, str] = {}
        self._nesting = 0
        self._steps = 0

    def count_step(self, values: Sequence[str] = ()) -> None:
        """Raises TooComplex after too many. Loops and variables can make a short command very long to read."""
        self._steps += 1 + sum(map(len, values)) // _CHARS_PER_STEP
        if self._steps > _MAX_STEPS or self._nesting > _MAX_NESTING:
            raise TooComplex

    def value_of(self, name: str) -> list[str]:
        values = [posixpath.join(START_FOLDER, self.folder)] if name == "PWD" else self.variables.get(name, [])
        self.count_step(values)
        return list(values)

    @contextlib.contextmanager
    def subshell(self, folder: str = "") -> Iterator[None]:
        """A change of folder inside the `with` block ends with it."""
        outer = self.folder
        self.folder = joined(outer, folder) if folder else outer
        yield
        self.folder = outer

    @contextlib.contextmanager
    def nested(self) -> Iterator[None]:
        """The programs inside the `with` block are part of another."""
        self._nesting += 1
        yield
        self._nesting -= 1

    def run(self, program: Program) -> Program:
        """Record a program, and what it runs in turn. Returns the one whose output a pipe would get."""
        self.count_step([*program.words, *self.variables])
        program.variables = dict(self.variables)
        self.programs.append(program)
        program.is_outermost = not self._nesting
        count = len(self.programs)
        self._apply(program)
        for inner in inner_commands(program, self._written_scripts):
            # `eval` and `command` run in the shell itself, so a `cd` there lasts.
            scope = contextlib.nullcontext() if program.name in ("eval", "command") else self.subshell(inner.folder)
            with scope, self.nested():
                if inner.script:
                    self.read_script(self, inner.script, inner.is_powershell)
                elif inner.words:
                    text, source = program.text_input, program.piped_from
                    self.run(Program(inner.words, self.folder, text_input=text, piped_from=source))
        program.is_wrapper = len(self.programs) > count
        return self.programs[-1]

    def _apply(self, program: Program) -> None:
        """Take on the program's effect on the shell itself."""
        if program.name in ("cd", "pushd"):
            target = next(iter([*program.arguments.operands, *program.arguments.values("path")]), "~")
            self._pushed_folders += [self.folder] if program.name == "pushd" else []
            folder = self._previous_folder if target == "-" else joined(self.folder, target)
            self._previous_folder, self.folder = self.folder, folder
        elif program.name == "popd" and self._pushed_folders:
            self.folder = self._pushed_folders.pop()
        elif program.name in ("env", "cross-env", "sudo"):
            assignments = (word.partition("=") for word in program.words[1:])
            self.variables |= {name: [value] for name, sign, value in assignments if sign and name.isidentifier()}
        elif program.name == "read" and program.arguments.operands:
            self.variables[program.arguments.operands[-1]] = printed_words(program.piped_from)
        for path in program.redirected_to:
            self._written_scripts[path.removeprefix("./")] = printed_text(program)
