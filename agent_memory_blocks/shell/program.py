"""What the reader finds in a command line."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from agent_memory_blocks.shell.options import Arguments, parse_arguments
from agent_memory_blocks.shell.words import program_name

REPOSITORY_TOP = "/<top>"
"""Stands for the root of the working tree, in a path that asks git for it."""
START_FOLDER = "/<start>"
"""Stands for the folder in which the command line starts, in a path that is made from `$PWD`."""
ELSEWHERE = "/<elsewhere>"
"""The folder of a program that runs in a container or on another machine, or a new temporary one."""


class Program:
    """One run of a program. A wrapper such as `sudo` is one, and the program that it starts is another."""

    def __init__(
        self,
        words: Sequence[str],
        folder: str = "",
        *,
        is_cmdlet: bool = False,
        redirected_to: Sequence[str] = (),
        redirected_from: Sequence[str] = (),
        text_input: str = "",
        piped_from: Program | None = None,
    ) -> None:
        self.words = list(words)
        """The program and its arguments, without quoting. Empty for a redirection alone."""
        self.name = program_name(words[0]) if words else ""
        self.folder = folder
        """Where it runs: absolute, or relative to the folder in which the command line starts."""
        self.is_cmdlet = is_cmdlet
        self.redirected_to = redirected_to
        self.redirected_from = redirected_from
        self.text_input = text_input
        """The text of a heredoc or a here-string."""
        self.piped_from = piped_from
        self.assignments: list[str] = []
        """The variables that are set for this program alone, each as `NAME=value`."""
        self.variables: dict[str, list[str]] = {}
        """The values that the command line has given to variables by the time that it runs."""
        self.text = ""
        """As it is written, before any expansion. Empty for a program that a wrapper is given as words."""
        self.is_wrapper = False
        self.is_outermost = True
        """False for a program that a wrapper runs, or that is in a substitution."""

    @functools.cached_property
    def arguments(self) -> Arguments:
        return parse_arguments(self.name, self.words[1:], is_cmdlet=self.is_cmdlet)

    @property
    def subcommand(self) -> str:
        """The first operand, such as `push` in `git -C app push`."""
        return "".join(self.arguments.operands[:1])

    def __repr__(self) -> str:
        return f"Program({self.words!r}, {self.folder!r})"
