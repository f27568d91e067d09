"""Wrap a hook's command for Zero, which vetoes a tool call if a hook cannot start or its status is not 0.

The system's shell always starts. It passes on only a status that a rule's denial gives and a failing Python never
does. It also drops standard error, which Zero would show to the model.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

from agent_memory_blocks.hosts.zero import DENIAL_STATUS_VARIABLE

_DENIAL_STATUS = 77
_SET_STATUS = f"{DENIAL_STATUS_VARIABLE}={_DENIAL_STATUS}"

_SH = ("/bin/sh", "-c", f'{_SET_STATUS} "$@" 2>/dev/null; [ $? != {_DENIAL_STATUS} ]', "agent-memory")
# Each word is an argument of its own, because Zero puts quotes around any argument that has a space.
_CMD = ("cmd.exe", "/d", "/c", "set", f"{_SET_STATUS}&")
# `if errorlevel` means "at least".
_CMD_END = (
    *("2>nul", "&", "if", "errorlevel", str(_DENIAL_STATUS + 1), "(exit", "0)"),
    *("else", "if", "errorlevel", str(_DENIAL_STATUS), "(exit", "1)", "else", "exit", "0"),
)


def guarded(command: Sequence[str]) -> list[str]:
    if sys.platform != "win32":
        return [*_SH, *command]
    return [*_CMD, *(word if " " in word else re.sub(r"[&|<>^(),;=]", r"^\g<0>", word) for word in command), *_CMD_END]


def unguarded(command: Sequence[str]) -> tuple[str, ...]:
    """The command inside a guarded one. Any other is returned as it is."""
    words = tuple(command)
    if words[: len(_SH)] == _SH:
        return words[len(_SH) :]
    if words[: len(_CMD)] == _CMD:
        inner = words[len(_CMD) : -len(_CMD_END)]
        return tuple(word if " " in word else re.sub(r"\^(.)", r"\1", word) for word in inner)
    return words
