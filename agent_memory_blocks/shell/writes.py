"""The files that a program writes or removes, for redirections and the common programs of both shells."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.shell import writers
from agent_memory_blocks.shell.output import found_paths, printed_text, printed_words
from agent_memory_blocks.shell.program import Program
from agent_memory_blocks.shell.state import joined


class Write(NamedTuple):
    path: str
    """Absolute, or relative to the folder in which the command line starts. It may have wildcards."""
    removes: bool = False
    """Whether everything below the path goes too."""
    only_if_exists: str = ""
    """A path that has to exist, or else the command means something else."""


def _copied(program: Program, operands: list[str]) -> Iterator[Write]:
    """What `cp`, `mv` and the like do. The destination may be a file or a folder, so both count."""
    arguments = program.arguments
    destinations = arguments.values("target-directory", "destination")
    sources = operands if destinations else operands[:-1]
    if not sources and program.is_cmdlet:
        sources = printed_words(program.piped_from)
    if program.name == "mv":
        yield from (Write(source, removes=True) for source in sources)
    for destination in destinations or (operands[-1:] if sources else []):
        yield Write(destination)
        is_folder = arguments.has("target-directory") or len(sources) > 1 or destination.endswith("/")
        names = (posixpath.basename(source.replace("\\", "/")) for source in sources)
        # `cp -r src/. out` and `rsync src/ out` copy what is in the folder, under names that are not known.
        for name in (name for name in names if name.strip(".") and "*" not in name):
            yield Write(f"{destination}/{name}", only_if_exists="" if is_folder else f"{destination}/")


def _patched(program: Program) -> Iterator[Write]:
    text = program.text_input or printed_text(program.piped_from) or program.words[-1]
    return map(Write, writers.files_in_patch(text))


def _by_git(program: Program) -> Iterator[Write]:
    arguments = program.arguments
    subcommand, operands = program.subcommand, arguments.operands[1:]
    if subcommand == "mv":
        yield from (Write(path, removes=True) for path in operands[:-1])
        yield from map(Write, operands[-1:])
    elif subcommand == "apply":
        yield from () if arguments.has("check", "stat") else _patched(program)
    elif subcommand in writers.GIT_SUBCOMMANDS:
        if arguments.has("cached") or (arguments.has("staged") and not arguments.has("worktree")):
            return  # it changes only the index
        if subcommand == "checkout":
            if "--" in program.words:
                operands = program.words[program.words.index("--") + 1 :]
            elif arguments.has("b", "B"):
                return
            elif operands and not re.search(r"\.[a-z]\w*$|/$", operands[0]):
                # It is a branch, unless there is such a file or folder.
                first = operands.pop(0)
                yield Write(first, removes=bool(first.strip("./")), only_if_exists=first)
        # Only `git rm` changes every file of the working tree when it is given all of it.
        yield from (Write(path, removes=subcommand == "rm" or bool(path.strip("./"))) for path in operands)


def _by_arguments(program: Program) -> Iterator[Write]:
    name, arguments = program.name, program.arguments
    operands = [*arguments.values("path"), *arguments.operands]
    if name in writers.COPIERS and not arguments.has("directory"):
        yield from _copied(program, operands)
        return
    if program.is_cmdlet and name in writers.CMDLETS:
        # The second operand of a cmdlet is a value or a new name.
        paths = arguments.values("path") or operands[:1] or printed_words(program.piped_from)
        names = arguments.values("name")
        yield from (Write(path, name == "rename-item") for path in paths if not names)
        yield from (Write(joined("".join(paths[:1]), each)) for each in names)
    elif name in writers.REMOVERS:
        paths = operands or (printed_words(program.piped_from) if program.is_cmdlet else [])
        if program.is_cmdlet and (names := arguments.values("include", "filter")):
            paths = [f"{path.removesuffix('*') or '.'}/{each}" for path in paths for each in names]
        yield from (Write(path, removes=True) for path in paths)
    elif name in writers.EDITORS or name in writers.COPIERS:
        yield from map(Write, operands)
    elif name in writers.IN_PLACE_OPTIONS and arguments.has(*writers.IN_PLACE_OPTIONS[name]):
        # BSD's sed takes an empty suffix as a word of its own.
        files = list(filter(None, operands))
        has_script = name in ("sed", "perl", "awk", "yq") and not arguments.has("expression", "file")
        yield from map(Write, files[1:] if has_script else files)
    elif name in writers.OUTPUT_OPTIONS and (name != "tar" or arguments.has("extract")):
        yield from map(Write, arguments.values(*writers.OUTPUT_OPTIONS[name]))
    elif name == "tar" and arguments.has("create"):
        yield from map(Write, arguments.values("file"))
    elif name == "dd":
        yield from (Write(word[3:]) for word in operands if word.startswith("of="))
    elif name == "find" and "-delete" in program.words:
        yield from map(Write, found_paths(program))
    elif name in ("patch", "apply_patch"):
        yield from map(Write, arguments.values("output") or (operands[:1] if name == "patch" else []))
        yield from _patched(program)


def writes_of(program: Program) -> Iterator[Write]:
    """What a program changes, not counting the programs that it runs."""
    folder = program.folder
    yield from (Write(joined(folder, path)) for path in program.redirected_to)
    if not (program.name in writers.ALL or program.name == "git") or program.arguments.has(*writers.TRIAL_OPTIONS):
        return
    if program.name == "git":
        for path in program.arguments.values("C"):
            folder = joined(folder, path)
    for write in _by_git(program) if program.name == "git" else _by_arguments(program):
        if write.path:
            yield Write(
                joined(folder, write.path), write.removes, write.only_if_exists and joined(folder, write.only_if_exists)
            )
