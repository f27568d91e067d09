"""One tool call in a session, and how it went."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agent_memory_blocks.base.error_lines import ErrorLine
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hosts.event import tool_family
from agent_memory_blocks.hosts.messages import is_refusal
from agent_memory_blocks.sessions.command_errors import command_errors, is_viewer, programs_in
from agent_memory_blocks.sessions.reports import Report

if TYPE_CHECKING:
    from agent_memory_blocks.shell.program import Program

# These end with a status other than 0 when they find nothing, or find a difference.
_SEARCHES = ("grep", "rg", "diff", "which", "pgrep", "test", "select-string")
# What these print comes from elsewhere, such as a CI log, a reviewer's comment or a folder.
_FETCHERS = ("gh", "glab", "curl", "wget", "tmux", "journalctl", "jq", "awk", "ls")


@dataclass
class Call:
    """One tool call and its result."""

    tool: str
    command: str
    files: list[str]
    time: float
    status: str = "unknown"
    """`ok` or `failed` as the host reported it, or `unknown` until the result arrives."""
    output: str = ""
    has_exit_status: bool = True
    """False if the host reports a failed command as `ok` too."""
    has_finished: bool = True
    """False for a command that was interrupted, or left running in the background."""

    @property
    def description(self) -> str:
        """The call on one line: its shell command, or else the tool's name and its files."""
        return one_line(self.command or " ".join([self.tool, *self.files]))

    @functools.cached_property
    def programs(self) -> list[Program]:
        return programs_in(self.command, self.tool) if self.command else []

    @functools.cached_property
    def workers(self) -> list[Program]:
        """The programs that do more than show, search or fetch something."""
        return [
            program
            for program in self.programs
            if not (is_viewer(program) or program.name in _FETCHERS or "logs" in program.arguments.operands[:2])
        ]

    def shows_output_of(self, earlier: Call) -> bool:
        """Whether this call shows a file to which an earlier one sent its output, as `tail out.log` does."""
        if ">" not in earlier.command or not any(
            "." in word and word in earlier.command for word in self.command.split()
        ):
            return False
        files = {path for program in earlier.workers for path in program.redirected_to}
        return self.is_read_only and any(not files.isdisjoint(program.words) for program in self.programs)

    def runs_git(self, subcommand: str) -> bool:
        programs = self.programs if subcommand in self.command else ()
        return any((program.name, program.subcommand) == ("git", subcommand) for program in programs)

    @property
    def is_read_only(self) -> bool:
        """Whether the call is a shell command that only shows or searches, such as `cat` or `grep`."""
        return bool(self.command) and all(map(is_viewer, self.programs))

    @property
    def is_action(self) -> bool:
        """Whether the call is a finished edit, or a finished command that does more than show something."""
        if self.status == "unknown" or is_refusal(self.output):
            return False
        if not self.command:
            return tool_family(self.tool) == "edit"
        return not self.is_read_only

    @functools.cached_property
    def report(self) -> Report:
        """The output without the lines that the command itself has, such as those of a commit message."""
        lines = Report.of(self.output).lines
        return Report([line for line in lines if len(line) < 10 or line not in self.command])

    @property
    def hides_status(self) -> bool:
        """Whether a program could fail and the command still end with a status of 0."""
        has_more_after = len(self.programs) > 1 and re.search(r"[|;\n]", self.command)
        return bool(has_more_after) or "||" in self.command or self.command.rstrip().endswith(" &")

    @functools.cached_property
    def has_failed(self) -> bool:
        """Whether the call failed, by its status or by its output."""
        if self.status == "failed":
            found_nothing = self.programs and self.programs[-1].name in _SEARCHES and len(self.programs) > 1
            if not found_nothing:
                return True
        if not self.workers:
            # A viewer's own complaint starts with its name.
            return not self.has_exit_status and self.output.startswith(
                tuple(f"{each.name}: " for each in self.programs)
            )
        only_git = all(program.name == "git" for program in self.workers)
        if self.report.failed_step and not (only_git and any(map(_shows_content, self.programs))):
            return True
        return (self.hides_status or not self.has_exit_status) and self.report.has_crashed

    @functools.cached_property
    def errors(self) -> list[ErrorLine]:
        """The errors that a shell command printed, whatever its exit status."""
        if not self.command:
            return []
        return command_errors(self.command, self.output, has_failed=self.status == "failed", tool=self.tool)

    @property
    def shows_failure(self) -> bool:
        return self.has_failed or bool(self.errors)

    @property
    def failure_summary(self) -> str:
        """The call and the significant line of its output, on one line."""
        return f"{one_line(self.description, 150)}: {one_line(self.report.significant_line, 250) or 'failed'}"


def _shows_content(program: Program) -> bool:
    return is_viewer(program) and program.piped_from is None and program.name != "echo"
