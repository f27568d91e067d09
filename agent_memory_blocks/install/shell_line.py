"""Write a command as a line for a shell, and read such a line back."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence

# The status of a Python that is gone or cannot start would otherwise reach the host, and some hosts then stop the
# agent. Our replies are in the output, so no status is needed.
_POWERSHELL_END = "; exit 0"
# The braces hand the command a here-document that a host appends to the line.
_POSIX_START, _POSIX_END = "{ ", " || true; }"
# PowerShell also takes typographic single quotes for quotes. Inside a quoted word, each kind is written twice.
_QUOTES = "'\u2018\u2019\u201a\u201b"
_POWERSHELL_WORD = re.compile(rf"[{_QUOTES}]((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*)[{_QUOTES}]|(\S+)")


def _uses_powershell(powershell: bool | None) -> bool:
    return sys.platform == "win32" if powershell is None else powershell


def _powershell_word(word: str) -> str:
    word = word.replace("\\", "/")
    return word if re.fullmatch(r"[\w./:-]+", word) else "'" + re.sub(f"[{_QUOTES}]", r"\g<0>\g<0>", word) + "'"


def command_line(command: Sequence[str], *, fails_open: bool = True, powershell: bool | None = None) -> str:
    """Quote a command for a host that takes only a line for a shell. By default that is PowerShell on Windows.

    A line that fails open ends with the status 0, whatever becomes of the command.
    """
    if _uses_powershell(powershell):
        line = " ".join(map(_powershell_word, command))
        # PowerShell runs a quoted program only after its call operator.
        line = f"& {line}" if line.startswith("'") else line
        return line + _POWERSHELL_END if fails_open else line
    line = shlex.join(command)
    return _POSIX_START + line + _POSIX_END if fails_open else line


def lines_by_shell(command: Sequence[str]) -> dict[str, str]:
    """The keys of a hook's entry that Copilot CLI and VS Code prefer to `command`."""
    return {"bash": command_line(command, powershell=False), "powershell": command_line(command, powershell=True)}


def is_failing_open(line: str) -> bool:
    return line.endswith((_POSIX_END, _POWERSHELL_END))


def command_in(line: str, *, powershell: bool | None = None) -> tuple[str, ...]:
    """The program and the arguments in a line that `command_line` wrote. Empty if its quotes do not match."""
    if _uses_powershell(powershell):
        words = _POWERSHELL_WORD.findall(line.removeprefix("& ").removesuffix(_POWERSHELL_END))
        return tuple(bare or re.sub(f"[{_QUOTES}](.)", r"\1", quoted) for quoted, bare in words)
    try:
        return tuple(shlex.split(line.removeprefix(_POSIX_START).removesuffix(_POSIX_END)))
    except ValueError:
        return ()
