"""The programs that are known to change the files that they are given. This module needs no parser."""

from __future__ import annotations

from collections.abc import Collection

from agent_memory_blocks.shell.words import loose_words

REMOVERS = ("rm", "rmdir", "unlink", "shred", "trash", "rimraf")
COPIERS = ("cp", "mv", "install", "ln", "rsync", "scp")
EDITORS = ("tee", "touch", "truncate", "mkdir", "chmod", "chown", "sponge", "dos2unix", "ed", "ex", "vi", "vim", "nano")
"""These change every operand."""
CMDLETS = ("set-content", "add-content", "clear-content", "out-file", "new-item", "rename-item", "export-csv")
IN_PLACE_OPTIONS = {
    "sed": ("in-place",),
    "perl": ("in-place",),
    "awk": ("include",),
    "yq": ("i", "inplace"),
    "gofmt": ("w",),
    "prettier": ("w", "write"),
    "eslint": ("fix",),
}
"""These change their operands only with one of these options."""
OUTPUT_OPTIONS = {
    "curl": ("output",),
    "wget": ("output-document", "directory-prefix"),
    "sort": ("output",),
    "tar": ("directory",),
    "unzip": ("d",),
    "invoke-webrequest": ("outfile",),
    "expand-archive": ("destination",),
}
"""These write to the value of one of these options."""
ALL = frozenset(
    (*REMOVERS, *COPIERS, *EDITORS, *CMDLETS, *IN_PLACE_OPTIONS, *OUTPUT_OPTIONS, "dd", "find", "patch", "apply_patch")
)
GIT_SUBCOMMANDS = ("rm", "mv", "checkout", "restore", "clean", "apply")
TRIAL_OPTIONS = ("help", "dry-run", "whatif")
"""With one of these options, a program changes nothing."""

_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "+++ b/")
# These programs mostly read. One of their options must have this text for them to write.
_OPTION_LETTERS = {"sed": "i", "perl": "i", "awk": "i", "sort": "o", "curl": "o", "find": "-delete"}
_HARMLESS_REDIRECTIONS = (">&1", ">&2", ">/dev/null", "> /dev/null", ">$null")


def files_in_patch(patch: str) -> list[str]:
    """The files that a unified diff, or a patch in Codex's format, changes."""
    lines = patch.split("\n")
    return [line[len(header) :].strip() for line in lines for header in _PATCH_HEADERS if line.startswith(header)]


def may_write(command: str, names: Collection[str]) -> bool:
    """Whether a command could write a file. `names` are its possible words, as names of programs."""
    letters = "".join(word for word in loose_words(command) if word.startswith("-"))
    for name in ALL.intersection(names):
        if name not in _OPTION_LETTERS or _OPTION_LETTERS[name] in letters:
            return True
    if "git" in names and any(word in names for word in GIT_SUBCOMMANDS):
        return True
    return "]::" in command or command.count(">") > sum(map(command.count, _HARMLESS_REDIRECTIONS))
