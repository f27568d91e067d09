"""The names of programs, and a quick look at a command's words that tells whether it is worth parsing."""

from __future__ import annotations

# PowerShell's file commands, with their aliases, by the name that they are known under here.
_CMDLETS = {
    "rm": "remove-item ri del erase rd",
    "cp": "copy-item cpi copy",
    "mv": "move-item mi move",
    "cd": "set-location sl chdir",
    "pushd": "push-location",
    "popd": "pop-location",
    "ls": "get-childitem gci dir",
    "cat": "get-content gc",
    "echo": "write-output write-host",
    "tee": "tee-object",
    "eval": "invoke-expression iex",
    "new-item": "ni",
    "set-content": "sc",
    "add-content": "ac",
    "clear-content": "clc",
    "rename-item": "rni ren",
    "get-item": "gi",
    "start-process": "saps",
    "stop-process": "spps",
    "invoke-restmethod": "irm",
    "invoke-webrequest": "iwr",
}
CMDLET_NAMES = {alias: name for name, aliases in _CMDLETS.items() for alias in aliases.split()}
_OTHER_NAMES = {
    **dict.fromkeys(("sh", "zsh", "dash", "ksh"), "bash"),
    "powershell": "pwsh",
    "py": "python",
    "gsed": "sed",
    "gawk": "awk",
    "py.test": "pytest",
    "agent_memory_blocks": "agent-memory",
    "agent-memory-blocks": "agent-memory",
}
_EXTENSIONS = (".exe", ".cmd", ".bat")
_SEPARATORS = dict.fromkeys(";|&()<>`={},$", " ")
_WITHOUT_QUOTES = str.maketrans(_SEPARATORS | dict.fromkeys("\"'\\"))
_SPLIT_AT_QUOTES = str.maketrans(_SEPARATORS | dict.fromkeys("\"'", " "))


def program_name(word: str) -> str:
    """One name for all spellings of a program: `/usr/bin/pip3.12` and `PIP.EXE` are `pip`, and `del` is `rm`."""
    name = word.lower().replace("\\", "/").rpartition("/")[2]
    name = name[:-4] if name.endswith(_EXTENSIONS) else name
    name = name.partition("@")[0] or name  # `npx prettier@3`
    if name.startswith(("python", "pip")) and (unversioned := name.rstrip("0123456789.")) in ("python", "pip"):
        return unversioned
    return CMDLET_NAMES.get(name) or _OTHER_NAMES.get(name, name)


def loose_words(text: str) -> list[str]:
    """The pieces of a text between spaces, quotes and shell punctuation."""
    return text.translate(_SPLIT_AT_QUOTES).split()


def possible_words(command: str) -> set[str]:
    """Every word that a shell could make of a command, including those in quoted text."""
    joined = command.replace("\\\r\n", "").replace("\\\n", "")
    joined = joined.replace(":-", " ").replace("\\n", " ").replace("@", " ").replace(" -m", " -m ")
    return {*loose_words(command), *joined.translate(_WITHOUT_QUOTES).split()}
