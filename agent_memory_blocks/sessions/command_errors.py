"""The errors that a shell command printed as its own."""

from __future__ import annotations

from agent_memory_blocks.base.error_lines import ErrorLine, error_lines
from agent_memory_blocks.hosts.messages import is_refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_memory_blocks.shell.program import Program

# Programs whose output is the content of something else.
_VIEWERS = frozenset(
    """
    cat sed head tail nl rg grep which echo printf pwd wc sort uniq cut tr tee less find diff read test
    select-string select-object agent-memory
    """.split()  # noqa: SIM905
)
_GIT_VIEWERS = ("log", "diff", "show", "grep", "status", "blame", "ls-files", "ls-tree", "cat-file", "rev-parse")


def is_viewer(program: Program) -> bool:
    """Whether a program only shows or searches something, as `cat` and `git diff` do."""
    if program.name == "git":
        return program.subcommand in _GIT_VIEWERS
    return program.name in _VIEWERS and not program.arguments.has("in-place", "delete")


def programs_in(command: str, tool: str = "") -> list[Program]:
    from agent_memory_blocks.shell.reader import read_command  # a hook needs the parser only after an error

    return read_command(command, tool).main_programs


def only_shows(command: str, tool: str = "") -> bool:
    return all(map(is_viewer, programs_in(command, tool)))


def command_errors(command: str, output: str, *, has_failed: bool, tool: str = "") -> list[ErrorLine]:
    """The errors in a command's output, whatever its exit status. Those in source code that it shows do not count."""
    # A line that the command itself has, such as a commit message, is only being echoed.
    errors = [error for error in error_lines(output, has_failed=has_failed) if error.text not in command]
    shows_a_log = ".log" in command or ".out" in command
    return [] if not errors or is_refusal(output) or (only_shows(command, tool) and not shows_a_log) else errors
