"""Programs that run another command: wrappers such as `sudo`, runners such as `uv run`, and shells."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.shell.options import Arguments, parse_arguments
from agent_memory_blocks.shell.output import found_paths, printed_text, printed_words
from agent_memory_blocks.shell.program import ELSEWHERE, Program

# What comes before the command, apart from options. `_` is an operand of the wrapper's own, such as a time limit.
_WRAPPERS = """
    sudo; doas; env; cross-env; dotenv; timeout _; gtimeout _; nice; ionice; nohup; setsid; stdbuf; time; command;
    builtin; exec; busybox; caffeinate; unbuffer; flock _; xargs; parallel; direnv exec _; corepack;
    uv run; uv tool run; uvx; pipx run; poetry run; pipenv run; pdm run; hatch run; conda run; bundle exec;
    npx; pnpx; bunx; bun x; npm exec; pnpm exec; pnpm dlx; yarn exec; yarn dlx; aws-vault exec _; op run;
    doppler run; infisical run; devbox run; pixi run;
    docker exec _; docker run _; docker compose exec _; docker compose run _; kubectl exec _
"""
# These join the words that follow, and give them to a shell.
_SCRIPT_RUNNERS = "eval; watch; ssh _; git submodule foreach"
_REMOTE = ("docker", "kubectl", "ssh")
_START_PARAMETERS = ("-filepath", "-argumentlist", "-args", "-wait", "-nonewwindow")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok")


class Inner(NamedTuple):
    """The command that a wrapper runs: either its words, or a script for a shell."""

    words: list[str] = []  # noqa: RUF012
    script: str = ""
    is_powershell: bool = False
    folder: str = ""
    """The folder that the wrapper changes to first."""


def _after(program: Program, forms: str) -> Arguments | None:
    """The program's arguments up to its command, if it is used in one of these forms."""
    for name, *before in map(str.split, forms.split(";")) if program.name in forms else ():
        if name == program.name:
            arguments = parse_arguments(name, program.words[1:], max_operands=len(before))
            if all(wanted in ("_", word) for wanted, word in itertools.zip_longest(before, arguments.operands)):
                return arguments
    return None


def _with_input(words: list[str], placeholder: str, given: list[str]) -> list[str]:
    """The words with the given ones in place of a placeholder, or else at the end."""
    if not any(placeholder in word for word in words):
        return words + given
    return [
        word.replace(placeholder, each)
        for word in words
        for each in (given[:1] if " " in word else given if placeholder in word else []) or [placeholder]
    ]


def _wrapped(program: Program, arguments: Arguments) -> Iterator[Inner]:
    name = program.name
    folder = ELSEWHERE if name in _REMOTE else "".join(arguments.values("chdir", "directory", "cwd")[-1:])
    for script in arguments.values("call", "command", "split-string"):
        yield Inner(script=" ".join([script, *arguments.rest]), folder=folder)
        return
    words = list(itertools.dropwhile(lambda word: "=" in word or word == "-", arguments.rest))  # `env A=1`
    if name in ("xargs", "parallel"):
        given = printed_words(program.piped_from) or program.text_input.split()
        if ":::" in words:
            words, given = words[: words.index(":::")], words[words.index(":::") + 1 :]
        words = words and _with_input(words, "".join(arguments.values("replace-with")) or "{}", given)
    if words and not arguments.has("describe", "list"):  # `command -v` and `sudo -l` run nothing
        yield Inner(words, folder=folder)


def _given_to_shell(program: Program, scripts: Mapping[str, str]) -> Iterator[Inner]:
    is_powershell = program.name in ("pwsh", "cmd")  # the file commands of cmd are aliases in PowerShell
    arguments = parse_arguments(program.name, program.words[1:], max_operands=0)
    rest = arguments.rest
    if program.name == "cmd":
        script = " ".join(itertools.dropwhile(lambda word: word.startswith("/"), program.words[1:]))
    elif arguments.has("n"):
        return  # it only checks the syntax
    elif is_powershell and rest and not rest[0].lower().endswith(".ps1"):
        script = " ".join(rest)
    elif arguments.has("c") and rest:
        script = rest[0].replace('"$@"', " ".join(rest[2:]))
        for number, word in enumerate(rest[1:10]):
            script = script.replace(f"${number}", word)
    elif rest and rest[0] != "-" and not arguments.has("s"):
        script = scripts.get(rest[0].removeprefix("./"), "")
    else:
        script = program.text_input or printed_text(program.piped_from)
    yield Inner(script=script, is_powershell=is_powershell)


def inner_commands(program: Program, scripts: Mapping[str, str]) -> Iterator[Inner]:
    """What a program runs in turn. `scripts` has the text of the files that the same command line has written."""
    name, words = program.name, program.words
    if name in ("bash", "pwsh", "cmd", "source", "."):
        yield from _given_to_shell(program, scripts)
    elif arguments := _after(program, _WRAPPERS):
        yield from _wrapped(program, arguments)
    elif arguments := _after(program, _SCRIPT_RUNNERS):
        script = " ".join(arguments.rest) or program.text_input or printed_text(program.piped_from)
        yield Inner(script=script, is_powershell=program.is_cmdlet, folder=ELSEWHERE if name in _REMOTE else "")
    elif name == "python":
        arguments = parse_arguments(name, words[1:], max_operands=0)
        if module := arguments.values("m")[:1]:
            position = next(index for index, word in enumerate(words) if index and word.endswith(module[0]))
            yield Inner([*module, *words[position + 1 :]])
    elif name == "find":
        for position in (index for index, word in enumerate(words) if word in _FIND_ACTIONS):
            action = list(itertools.takewhile(lambda word: word not in (";", "+"), words[position + 1 :]))
            yield Inner(_with_input(action, "{}", found_paths(program) if "{}" in "".join(action) else []))
    elif name == "docker-compose":
        yield Inner(["docker", "compose", *words[1:]])
    elif name == "mise" and program.subcommand == "exec" and "--" in words:
        yield Inner(words[words.index("--") + 1 :])
    elif name == "nix" and (start := next((word for word in words if word in ("-c", "--command")), None)):
        yield Inner(words[words.index(start) + 1 :])
    elif name == "start-process":
        yield Inner(" ".join(word for word in words[1:] if word.lower() not in _START_PARAMETERS).split())
    elif name == "trap":
        yield Inner(script=program.subcommand)
    elif name == "su" or (name, program.subcommand) == ("git", "rebase"):
        yield from (Inner(script=script) for script in program.arguments.values("command", "exec"))
    elif words and "/" in words[0]:
        yield Inner(script=scripts.get(words[0].removeprefix("./"), ""))
