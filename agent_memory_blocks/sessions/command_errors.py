"""The errors that a shell command printed as its own."""

from __future__ import annotations

import re

from agent_memory_blocks.base.error_lines import ErrorLine, error_lines
from agent_memory_blocks.hosts.messages import is_refusal

# Programs whose output is the content of something else.
_VIEWERS = frozenset("cat sed head tail nl rg grep which cd echo pwd wc sort agent-memory".split())  # noqa: SIM905
_GIT_VIEWERS = ("log", "diff", "show", "grep", "status", "blame")


def only_shows(command: str) -> bool:
    """Whether each program in a command only shows or searches something, as `cat` and `git diff` do."""
    unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", command)
    programs = filter(None, map(str.split, re.split(r"&&|[;|\n]", unquoted)))
    return all(
        words[0] in _VIEWERS or (words[0] == "git" and "".join(words[1:2]) in _GIT_VIEWERS) for words in programs
    )


def command_errors(command: str, output: str, *, has_failed: bool) -> list[ErrorLine]:
    """The errors in a command's output, whatever its exit status. Those in source code that it shows do not count."""
    shows_a_log = ".log" in command or ".out" in command
    if is_refusal(output) or (only_shows(command) and not shows_a_log):
        return []
    # A line that the command itself has, such as a commit message, is only being echoed.
    return [error for error in error_lines(output, has_failed=has_failed) if error.text not in command]
