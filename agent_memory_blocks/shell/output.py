"""What a program prints, where its arguments tell. That is how `find infra | xargs rm` is seen to remove files."""

from __future__ import annotations

import itertools
import posixpath

from agent_memory_blocks.shell.program import ELSEWHERE, REPOSITORY_TOP, START_FOLDER, Program

# These pass on some of the lines that they are given.
_FILTERS = ("grep", "sort", "uniq", "head", "tail", "tr", "tee", "cat", "where-object", "where", "?", "select-object")
# How many folders deep a search by name is followed.
_SEARCH_DEPTH = 3


def _matches_below(folders: list[str], names: list[str], depth: int) -> list[str]:
    return [f"{folder}/{'*/' * level}{name}" for folder in folders for name in names for level in range(depth)]


def found_paths(find: Program) -> list[str]:
    """The paths that a run of `find` comes upon, with wildcards."""
    folders = list(itertools.takewhile(lambda word: word[:1] not in "-(!", find.words[1:])) or ["."]
    wanted = [
        (test, value)
        for before, test, value in zip(find.words, find.words[1:], find.words[2:], strict=False)
        if before not in ("!", "-not") and "-prune" not in find.words
    ]
    if paths := [value for test, value in wanted if test in ("-path", "-wholename")]:
        return [path.replace("*/", "", 1) if path.startswith("*/") else path for path in paths]
    if names := [value for test, value in wanted if test in ("-name", "-iname")]:
        return _matches_below(folders, names, _SEARCH_DEPTH)
    return [f"{folder}/*" for folder in folders if folder != "."]


def printed_text(program: Program | None) -> str:
    """The text that `echo` or `printf` prints, or that `cat` passes on from a heredoc."""
    if program is None:
        return ""
    if program.name in ("echo", "printf"):
        words = itertools.dropwhile(lambda word: word in ("-n", "-e", "%s", "%s\\n"), program.words[1:])
        return ("\n" if program.name == "printf" else " ").join(words).replace("\\n", "\n")
    return (program.text_input or printed_text(program.piped_from)) if program.name in ("cat", "tee") else ""


def printed_words(program: Program | None) -> list[str]:
    """The words or paths that a program prints. Empty if there is no telling."""
    if program is None:
        return []
    name, arguments = program.name, program.arguments
    operands = [*arguments.operands, *arguments.values("path")]
    if name == "find":
        return found_paths(program)
    if name == "ls" and (names := arguments.values("filter", "include")):
        return _matches_below(operands or ["."], names, _SEARCH_DEPTH if arguments.has("recursive") else 1)
    if name in ("ls", "which", "realpath", "readlink", "get-item", "resolve-path") or arguments.has("describe"):
        return operands
    if name == "join-path":
        return [posixpath.join("", *operands)]
    if name in ("pwd", "get-location"):
        return [posixpath.join(START_FOLDER, program.folder)]
    if name == "mktemp":
        return [ELSEWHERE]
    if name == "git" and arguments.has("show-toplevel"):
        return [REPOSITORY_TOP]
    if name == "git" and program.subcommand == "ls-files":
        return operands[1:]
    if name in ("grep", "rg") and arguments.has("files-with-matches"):
        return operands if arguments.has("regexp") else operands[1:]
    return printed_text(program).split() or (printed_words(program.piped_from) if name in _FILTERS else [])
