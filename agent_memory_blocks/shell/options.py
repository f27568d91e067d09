"""Sort a program's arguments into options and operands, so that different spellings of one command compare equal."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from agent_memory_blocks.shell import syntax

# For a program that is not known, more letters than this after one dash are taken for a long option.
_MAX_COMBINED_LETTERS = 4
_COMMANDS_WITH_SUBCOMMANDS = {key.rpartition(" ")[0] for key in syntax.OPTIONS}


@functools.cache
def _spellings(entry: str) -> dict[str, tuple[str, str]]:
    """For each spelling in an entry of `syntax.OPTIONS`, the option's name and its mark: `=`, `?` or nothing."""
    found: dict[str, tuple[str, str]] = {}
    for option in entry.split():
        names = option.rstrip("=?")
        found |= dict.fromkeys(names.split(","), (names.rpartition(",")[2], option[len(names) :]))
    return found


class Arguments:
    """A program's arguments, with each option under one name."""

    def __init__(self) -> None:
        self.options: dict[str, list[str]] = {}
        """The values that each option was given."""
        self.operands: list[str] = []
        self.possible_values: dict[int, str] = {}
        """An operand that follows an unknown option may be its value. This has the option for each such position."""
        self.rest: list[str] = []
        """The words that were not read, because of `max_operands`."""

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, ())]

    def operands_after(self, *names: str) -> list[str]:
        """The operands that may be the values of these options, which are not known to take one."""
        return [self.operands[index] for index, option in self.possible_values.items() if option in names]


class _Parser:
    def __init__(self, program: str, words: Sequence[str], *, is_cmdlet: bool) -> None:
        self._program = self._command = program
        self._is_cmdlet = is_cmdlet
        self._known = _spellings(syntax.CMDLET if is_cmdlet else syntax.OPTIONS.get(program, syntax.COMMON))
        self._words = iter(words)
        self._unknown_option = ""
        self._found = Arguments()

    def parse(self, max_operands: int | None) -> Arguments:
        takes_options = True
        for word in self._words:
            if takes_options and word == "--":
                takes_options, self._unknown_option = False, ""
            elif takes_options and word.startswith("-") and len(word) > 1:
                self._read_option(word)
            elif len(self._found.operands) == max_operands:
                self._found.rest = [word, *self._words]
            else:
                self._add_operand(word)
        return self._found

    def _add_operand(self, word: str) -> None:
        if self._unknown_option:
            self._found.possible_values[len(self._found.operands)] = self._unknown_option
            self._unknown_option = ""
        word = syntax.SAME_SUBCOMMANDS.get(self._program, {}).get(word, word)
        if (self._command, word) == ("docker", "container") or (self._program == "cargo" and word.startswith("+")):
            return  # `docker container rm` is `docker rm`, and `cargo +nightly build` is `cargo build`
        self._found.operands.append(word)
        if self._command in _COMMANDS_WITH_SUBCOMMANDS:
            self._command += f" {word}"
            self._known = _spellings(syntax.OPTIONS.get(self._command, syntax.COMMON))

    def _completed(self, start: str) -> str:
        """The known option that this abbreviates, as PowerShell, git and the GNU programs allow, or else `start`."""
        if start in self._known or not (self._is_cmdlet or (self._program in ("git", "rm", "sed") and len(start) > 1)):
            return start
        return next((spelling for spelling in self._known if spelling.startswith(start)), start)

    def _read_option(self, word: str) -> None:
        text = word.lstrip("-")
        name, has_value, value = text.partition(":" if self._is_cmdlet else "=")
        if self._is_cmdlet:
            name = self._completed(name.lower())
            is_long = name in self._known or len(name) > _MAX_COMBINED_LETTERS
        elif word.startswith("--"):
            name, is_long = self._completed(name), True
        else:
            is_unknown_word = self._program not in syntax.OPTIONS and len(name) > _MAX_COMBINED_LETTERS
            is_long = self._program in syntax.SINGLE_DASH or is_unknown_word
        if is_long:
            self._add_option(name, value if has_value else None)
            return
        for position, letter in enumerate(text):
            takes_value = self._known.get(letter, ("", ""))[1] or text[position + 1 : position + 2] == "="
            self._add_option(letter, (text[position + 1 :].removeprefix("=") or None) if takes_value else None)
            if takes_value:
                return

    def _add_option(self, spelling: str, value: str | None) -> None:
        name, mark = self._known.get(spelling, (spelling, ""))
        self._unknown_option = name if spelling not in self._known and value is None else ""
        if value is None and mark == "=":
            value = next(self._words, None)
        if name == "signal" and value in self._known:  # `kill -s 9` is `kill -9`
            self._found.options.setdefault(self._known[value][0], [])
        for each in syntax.SHORTHANDS.get(self._command, {}).get(name, [name]):
            self._found.options.setdefault(each, []).extend([] if value is None else [value])


def parse_arguments(
    program: str, words: Sequence[str], *, is_cmdlet: bool = False, max_operands: int | None = None
) -> Arguments:
    """With `max_operands`, reading stops at the next operand: the command that a wrapper is given."""
    return _Parser(program, words, is_cmdlet=is_cmdlet).parse(max_operands)
