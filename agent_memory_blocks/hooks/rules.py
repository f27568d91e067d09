"""Find the rules that fire for a tool call, before the call is made."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.safe_regex import Pattern
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.snapshot import Rule
from agent_memory_blocks.hosts.event import Event, tool_family
from agent_memory_blocks.sessions.redact import project_relative_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # What a call does with a path: it mentions it, it clearly writes to it, or it removes it with all that is in it.
    PathUse = Literal["named", "written", "removed"]

# The time limits for the patterns that may be slow.
_SECONDS_PER_PATTERN = 0.1
_SECONDS_FOR_ALL_PATTERNS = 0.8
_MAX_PATHS = 200
# These programs change every file that they are given.
_WRITING_PROGRAMS = ("rm", "mv", "tee", "touch", "truncate", "unlink", "shred")
# A rough tokenizer for shell commands: each simple command gets a line, quotes vanish, and `>` becomes a word.
_SHELL_PUNCTUATION = str.maketrans({**dict.fromkeys(";|&()`", "\n"), **dict.fromkeys("\"'<=", " "), ">": " > "})
_ACTIONS_STRICTEST_FIRST = ("deny", "ask", "note")
_SEVERITIES_HIGHEST_FIRST = ("critical", "normal", "low")


def _normalize_tool(tool: str) -> str:
    """One spelling for a tool that hosts name in several ways, such as `mcp__git__push`, `mcp_git_push`, `git_push`."""
    return tool_family(tool).removeprefix("mcp").replace("_", "").replace("-", "")


def _is_tool_listed(tool: str, names: Sequence[str]) -> bool:
    """Whether the tool is among a rule's tool names. A name that ends in `*` is a prefix."""
    tool = _normalize_tool(tool)
    return any(
        tool.startswith(name[:-1]) if name.endswith("*") else tool == name for name in map(_normalize_tool, names)
    )


def _removed_arguments(program: str, arguments: list[str]) -> list[str]:
    if program == "rm":
        return arguments
    if program == "mv":
        return arguments[:-1]
    return []


def _written_arguments(program: str, arguments: list[str]) -> list[str]:
    edits_in_place = program in ("sed", "perl") and any(word.startswith(("-i", "-pi")) for word in arguments)
    if program in _WRITING_PROGRAMS or edits_in_place:
        return arguments
    if program == "cp":
        return arguments[-1:]
    return []


def _paths_in_command(command: str, use: PathUse) -> Iterator[str]:
    """The words of a shell command that may be paths with the given use. A `cd` applies to the words after it."""
    folder = ""
    for words in map(str.split, command.translate(_SHELL_PUNCTUATION).split("\n")):
        start = 1 if words and words[0] in ("sudo", "git") else 0  # `git rm` counts as `rm`
        program, *arguments = words[start:] or [""]
        if use == "named":
            paths = words
        elif use == "written":
            redirected = [target for word, target in itertools.pairwise(words) if word == ">"]
            paths = _written_arguments(program, arguments) + redirected
        else:
            paths = _removed_arguments(program, arguments)
        yield from (os.path.join(folder, path) for path in paths)
        if program == "cd" and arguments:
            folder = os.path.join(folder, arguments[0])


def _with_wildcard_matches(paths: Sequence[str], top: Path) -> list[str]:
    """The paths, followed by the files that their wildcards match. A path with many wildcards is not expanded."""
    patterns = [path for path in paths if "*" in path and path.count("*") < 4]
    if not patterns:
        return list(paths)
    import glob  # few commands need it

    matches = (name.replace(os.sep, "/") for pattern in patterns for name in glob.iglob(pattern, root_dir=top))
    return [*paths, *itertools.islice(matches, _MAX_PATHS)]


class _ToolCall:
    """A tool call as rules see it: its tool, its command, and the paths that it uses."""

    def __init__(self, hook_store: HookStore, event: Event) -> None:
        self._hook_store = hook_store
        self._event = event
        self._family = tool_family(event.tool)
        self._paths: dict[PathUse, list[str]] = {}

    def paths(self, use: PathUse) -> list[str]:
        """The paths with this use, each both relative to the project's top folder and absolute."""
        if use not in self._paths:
            event = self._event
            top = self._hook_store.project.top
            files = event.files if use == "named" or (use == "written" and self._family == "edit") else ()
            raw_paths = list(dict.fromkeys([*files, *_paths_in_command(event.command, use)]))[:_MAX_PATHS]
            paths = [project_relative_path(path, event, top) for path in raw_paths]
            if not event.remote_root:
                paths = _with_wildcard_matches(paths, top)
            self._paths[use] = [*paths, *(os.path.join(top, path).replace(os.sep, "/") for path in paths)]
        return self._paths[use]

    def removes_folder_of(self, path: str) -> bool:
        """Whether the call removes a folder that contains this path."""
        return any(path.startswith(f"{folder}/") for folder in self.paths("removed"))

    def changes_file_of(self, rule: Rule) -> bool:
        """Whether the call would edit, remove or revert the note that defines the rule."""
        command = self._event.command
        reverts = "agent-memory" in command and "revert" in command and rule.id in command
        return reverts or rule.file in self.paths("written") or self.removes_folder_of(rule.file)

    def checks_for(self, rule: Rule) -> list[tuple[Pattern, str]] | None:
        """Pairs of a pattern and a text. The rule fires if any pattern matches its text.

        The result is None if the rule fires with no need to match a pattern.
        """
        event = self._event
        is_shell = self._family == "shell"
        is_listed = bool(rule.tools) and _is_tool_listed(event.tool, rule.tools)
        if is_listed and not rule.paths and not (rule.commands and is_shell):
            return None
        checks = [(Pattern(*fields), event.command) for fields in rule.commands if event.command]
        # A shell can stand in for the read or edit tool that a rule lists.
        any_use_counts = is_listed or (is_shell and _is_tool_listed("read", rule.tools))
        if rule.paths and (any_use_counts or not rule.tools or (is_shell and _is_tool_listed("edit", rule.tools))):
            if any(map(self.removes_folder_of, rule.path_prefixes)):
                return None
            # A reminder is already shown when the file is read, so that it comes before the agent plans an edit.
            reminds_early = rule.action == "note" and not rule.tools and not is_shell
            paths = self.paths("named" if any_use_counts or reminds_early else "written")
            checks += [(Pattern(*fields), path) for fields in rule.paths for path in paths]
        return [(pattern, text) for pattern, text in checks if pattern.may_match(text.lower())]


def firing_rules(hook_store: HookStore, event: Event) -> list[Rule]:
    """The rules that fire for a tool call, ordered by the strictness of their action and then by severity."""
    call = _ToolCall(hook_store, event)
    rules = [Rule(*fields) for fields in hook_store.snapshot.rules]
    checks_by_rule = [call.checks_for(rule) for rule in rules]
    slow_checks = sum(not pattern.is_quick_on(text) for checks in checks_by_rule for pattern, text in checks or ())
    seconds = min(_SECONDS_PER_PATTERN, _SECONDS_FOR_ALL_PATTERNS / max(1, slow_checks))

    def matches(rule: Rule, pattern: Pattern, text: str) -> bool:
        try:
            return pattern.matches(text, seconds)
        except TimeoutError:
            faults.log_fault(hook_store.paths.faults, f"{event.host} rule", f"the pattern in {rule.file} is too slow")
            return False

    firing = [
        rule
        for rule, checks in zip(rules, checks_by_rule, strict=True)
        if checks is None or any(matches(rule, pattern, text) for pattern, text in checks)
    ]
    # The memory tools refuse to weaken a rule. The host's own tools must not be a way around that.
    firing += [
        rule._replace(action="ask", text=f"This call would change the rule's own file.\n{rule.summary}")
        for rule in rules
        if rule.action != "note" and call.changes_file_of(rule) and rule not in firing
    ]
    return sorted(
        firing,
        key=lambda rule: (_ACTIONS_STRICTEST_FIRST.index(rule.action), _SEVERITIES_HIGHEST_FIRST.index(rule.severity)),
    )
