"""The one reader of shell commands. Importing it loads tree-sitter, so a hook first looks at `words.possible_words`."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterator

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.shell.bash import BashScript
from agent_memory_blocks.shell.powershell import PowerShellScript, is_cmdlet
from agent_memory_blocks.shell.program import Program
from agent_memory_blocks.shell.state import Shell, TooComplex, joined
from agent_memory_blocks.shell.words import loose_words

# A guessed program is given at most this many words.
_MAX_GUESSED_WORDS = 40
# Only PowerShell has a use for a backslash inside a bare word, or for a backtick at the end of a line.
_POWERSHELL_SIGN = r"""(?m)(?:^|\s)(?:[\w.~$-]+|[A-Za-z]:)\\[\w*.]| `\r?$"""
_QUOTED = r"""'[^']*'|"[^"]*"|(?s:<<.*)"""


class CommandLine(NamedTuple):
    """What a command line does."""

    programs: list[Program]
    """In the order in which they would run, whatever the conditions. Each wrapper comes before what it runs."""
    unparsed: list[str]
    """The scripts that could not be read in full. Some of their programs may be missing."""

    @property
    def main_programs(self) -> list[Program]:
        """The programs that do the work: those that run no other, and do not only prepare the shell."""
        preparing = ("", "cd", "pushd", "popd", "export", "unset", "set", "source", ".", "local", "true", "sleep")
        return [program for program in self.programs if not program.is_wrapper and program.name not in preparing]

    def guessed_programs(self) -> Iterator[Program]:
        """What the unparsed scripts could run at worst: any word may start a program, and quoted text counts too."""
        for script in self.unparsed:
            folder = ""
            for part in re.split(r"[;|&\n]", re.sub(r"[\\`]\r?\n", " ", script)):
                words = loose_words(part)
                yield Program([], folder, redirected_to=re.findall(r""">\s*["']?([^\s"'<>]+)""", part))
                for start in range(len(words)):
                    yield Program(words[start : start + _MAX_GUESSED_WORDS], folder, is_cmdlet=is_cmdlet(words[start]))
                if words[:1] == ["cd"]:
                    folder = joined(folder, words[-1])


def _read_script(shell: Shell, text: str, is_powershell: bool) -> None:
    script = PowerShellScript(shell, text) if is_powershell else BashScript(shell, text)
    if script.has_error:
        shell.unparsed.append(text)
    script.run()


def _read(command: str, *, is_powershell: bool) -> CommandLine:
    shell = Shell(_read_script)
    with contextlib.suppress(TooComplex, RecursionError):
        if len(command) <= limits.COMMAND_CHARS:
            _read_script(shell, command.replace("\0", ""), is_powershell)
            return CommandLine(shell.programs, shell.unparsed)
    return CommandLine(shell.programs, [command])


@functools.lru_cache(256)
def read_command(command: str, tool: str = "") -> CommandLine:
    """Read the command of a shell tool.

    Most hosts give that tool the same name whichever shell it runs. So unless it is called PowerShell, the command is
    read as PowerShell only if its own text shows that.
    """
    if tool.lower() == "powershell":
        return _read(command, is_powershell=True)
    bash = _read(command, is_powershell=False)
    is_surely_not_bash = any(is_cmdlet(word) for program in bash.programs for word in program.words[:1])
    has_sign = ("\\" in command or "`" in command) and re.search(_POWERSHELL_SIGN, re.sub(_QUOTED, "", command))
    if not (is_surely_not_bash or has_sign or bash.unparsed):
        return bash
    powershell = _read(command, is_powershell=True)
    if powershell.unparsed:
        return CommandLine(bash.programs, powershell.unparsed) if is_surely_not_bash else bash
    if is_surely_not_bash:
        return powershell
    return CommandLine(bash.programs + powershell.programs, bash.unparsed)
