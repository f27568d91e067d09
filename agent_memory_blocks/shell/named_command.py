"""A command as a person names it, such as `git push --force`, and whether a program is a spelling of it."""

from __future__ import annotations

import fnmatch
import functools
import itertools
import re

from agent_memory_blocks.base import limits
from agent_memory_blocks.shell import syntax
from agent_memory_blocks.shell.program import Program
from agent_memory_blocks.shell.reader import read_command
from agent_memory_blocks.shell.words import program_name
from agent_memory_blocks.shell.writers import ALL as ALL_WRITERS
from agent_memory_blocks.shell.writers import TRIAL_OPTIONS

# These take a list of operands, of which any may be the one that is named.
_WITHOUT_SUBCOMMANDS = ("rm", "cp", "mv", "cat", "chmod", "chown", "kill", "pkill", "make", "just", "mvn", "gradle")
_INTERPRETERS = ("python", "bash", "node", "ruby", "pwsh")
_NOT_A_PROGRAM = r"[A-Z]{3,} |(?i:never|always|don'?t|do not|no|any) "
_REGEX_SIGN = r"\\[sbdwS]|\.[*+]|^\^|\(\?|\w\|\w|\]\+"
_PLACEHOLDER = r"<[\w -]+>|\.\.\.$|…"
_OFF = ("false", "$false", "none")


def _options(program: Program) -> dict[str, list[str]]:
    """The options that are in effect, with those that git's refspecs stand for."""
    arguments = program.arguments
    options = {name: values for name, values in arguments.options.items() if "".join(values).lower() not in _OFF}
    if (program.name, program.subcommand) == ("git", "push"):
        marks = {operand[:1] for operand in arguments.operands}
        options |= {name: [] for mark, name in (("+", "force"), (":", "delete")) if mark in marks}
    return options


def _is_same_word(wanted: str, word: str, program: Program) -> bool:
    if program.is_cmdlet or program.name == "redis-cli":
        wanted, word = wanted.lower(), word.lower()
    extras = syntax.OPERAND_EXTRAS.get(f"{program.name} {program.subcommand}") or syntax.OPERAND_EXTRAS.get(
        program.name
    )
    wanted, *spellings = (
        each.replace("\\", "/").removeprefix("./").rstrip("/") or each[:1]
        for each in (wanted, word, re.sub(extras, "", word) if extras else word)
    )
    is_glob = "*" in wanted and wanted != "*"
    return any(each == wanted or (is_glob and fnmatch.fnmatchcase(each, wanted)) for each in spellings)


def _as_own_program(program: Program) -> Program | None:
    """The script in `python manage.py flush`, or the package's program in `pnpm prisma migrate`."""
    first = program.subcommand
    is_script = (
        program.name in _INTERPRETERS and "." in first and " " not in first and not program.arguments.has("m", "n")
    )
    is_package = program.name in ("pnpm", "yarn") and first not in ALL_WRITERS
    return (
        Program(program.words[program.words.index(first) :])
        if (is_script or is_package) and first in program.words[1:]
        else None
    )


def _wanted_operands(named: Program) -> list[str]:
    """A `*` alone means any arguments, as it does in hosts' permission rules, except where it would be the files."""
    operands = named.arguments.operands
    return operands if named.name in _WITHOUT_SUBCOMMANDS else [word for word in operands if word != "*"]


def _has_operands(named: Program, program: Program) -> bool:
    """Whether the named operands are there, in order. A subcommand has to come first."""
    given = program.arguments
    position = 0
    for index, wanted in enumerate(_wanted_operands(named)):
        option = named.arguments.possible_values.get(index)
        if option and any(_is_same_word(wanted, value, program) for value in given.values(option)):
            continue  # `--env prod` is given as `--env=prod`
        comes_first = index == 0 or (index == 1 and named.subcommand == "run" and named.name != "docker")
        is_subcommand = comes_first and not option and named.name not in _WITHOUT_SUBCOMMANDS and wanted[:1].isalpha()
        has_skipped = False
        for position in range(position, len(given.operands)):  # noqa: B020
            may_be_value = position in given.possible_values
            # In `gh pr list --label merge`, the last word is not the subcommand of `gh pr merge`.
            is_others_value = may_be_value and has_skipped and not option and named.name not in _WITHOUT_SUBCOMMANDS
            if _is_same_word(wanted, given.operands[position], program) and not is_others_value:
                break
            if is_subcommand and not may_be_value:
                return False
            has_skipped = has_skipped or not may_be_value
        else:
            return False
        position += 1
    return True


def _is_spelling(named: Program, program: Program) -> bool:
    if named.name != program.name or any(
        program.variables.get(name) != value for name, value in named.variables.items() if name != "HOME"
    ):
        return False
    wanted, options = _options(named), _options(program)
    if any(name in options and name not in wanted for name in TRIAL_OPTIONS):
        return False
    for name, wanted_values in wanted.items():
        values = [value.lower() for value in [*options.get(name, ()), *program.arguments.operands_after(name)]]
        if name not in options or not all(
            any(_is_same_word(each.lower(), value, program) for value in values) for each in wanted_values
        ):
            return False
    return _has_operands(named, program)


def _upstream(program: Program) -> list[Program]:
    """The programs whose output reaches this one through pipes."""
    return [program.piped_from, *_upstream(program.piped_from)] if program.piped_from else []


class NamedCommand:
    """One program with the arguments that matter, or a pipeline such as `curl | sh`. Raises ValueError."""

    def __init__(self, text: str) -> None:
        if len(text) > limits.LINE_CHARS:
            raise ValueError(f"it is longer than {limits.LINE_CHARS:,} characters")
        self.text = text
        # People copy commands from prose and from hosts' permission rules.
        text = re.sub(r"^Bash\((.*)\)$", r"\1", text.strip().strip("`")).removeprefix("$ ").removesuffix(":*")
        # An editor may have turned one hyphen or two into a dash.
        text = re.sub(r" [–—](?=\w)", " -", re.sub(r" [–—](?=[\w-]{4})", " --", re.sub(_PLACEHOLDER, "", text)))
        if re.search(_REGEX_SIGN, text) and not re.search(r"(?i)^\w+-\w+ |^del ", text):
            raise ValueError("it looks like a regular expression. Give that as a command pattern")
        if re.search(r"[;\n]|&&|\$\(", text):
            raise ValueError("it has several commands. List each by itself")
        if re.match(_NOT_A_PROGRAM, text):
            raise ValueError("it does not start with a program. For text inside a command, give a command pattern")
        line = read_command(text)
        programs = [program for program in line.programs if program.words]
        if line.unparsed or not programs or programs[0].words[0].startswith("-"):
            raise ValueError("it is not a shell command. Start with the program, as in `git push --force`")
        if any(program.redirected_to for program in line.programs):
            raise ValueError("it has a redirection. To protect a file, give its path")
        # `docker-compose down` is `docker compose down`. Other wrappers are part of what is named.
        self._steps = [programs[1] if programs[0].name == "docker-compose" else programs[0]]
        if programs[0].name in _INTERPRETERS:
            self._steps = [_as_own_program(programs[0]) or programs[0]]
        for before, program in itertools.pairwise(programs):
            if program.piped_from is before:
                self._steps.append(program)
            elif not before.is_wrapper and "\\" not in text:
                raise ValueError("it has several commands. List each by itself")

    @property
    def required_words(self) -> list[list[str]]:
        """A command line that matches has a word from each of these lists, when words are taken for programs' names."""
        required = []
        for step in self._steps:
            required.append([step.name, "docker-compose"] if step.name == "docker" else [step.name])
            if (
                step.subcommand.replace("-", "").isalnum()
                and not step.subcommand.isdigit()
                and step.subcommand != "compose"
            ):
                aliases = syntax.SAME_SUBCOMMANDS.get(step.name, {})
                required.append([step.subcommand, *(alias for alias in aliases if aliases[alias] == step.subcommand)])
        return [list(map(program_name, words)) for words in required]

    def matches(self, program: Program) -> bool:
        *earlier, last = self._steps
        return any(each and _is_spelling(last, each) for each in (program, _as_own_program(program))) and all(
            any(_is_spelling(step, source) for source in _upstream(program)) for step in earlier
        )


named_command = functools.lru_cache(1024)(NamedCommand)
