"""Before a tool call: which rules fire, and what is said about them."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.safe_regex import Pattern, TimeBudget
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.snapshot import Rule
from agent_memory_blocks.hosts.event import Event, tool_family
from agent_memory_blocks.sessions.redact import relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

_SECONDS_EACH, _SECONDS_IN_ALL = 0.1, 0.8
_MOST_PATHS = 200
_WRITERS = ("rm", "mv", "tee", "touch", "truncate", "unlink", "shred")
_BREAKS = str.maketrans({**dict.fromkeys(";|&()`", "\n"), **dict.fromkeys("\"'<=", " "), ">": " > "})


def _plain(tool: str) -> str:
    """Hosts spell one tool in several ways: `mcp__git__push`, `mcp_git_push`, `git_push`."""
    return tool_family(tool).removeprefix("mcp").replace("_", "").replace("-", "")


def _is_named(tool: str, names: Sequence[str]) -> bool:
    plain = _plain(tool)
    return any(plain.startswith(name[:-1]) if name.endswith("*") else plain == name for name in map(_plain, names))


def _words(command: str, which: str) -> Iterator[str]:
    """The paths that a shell command has `named`, plainly `written`, or `removed` with all that is in them."""
    folder = ""
    for words in map(str.split, command.translate(_BREAKS).split("\n")):
        program, *rest = words[words[:1] in (["sudo"], ["git"]) :] or [""]
        found = rest[: -1 if program == "mv" else None] if program in ("rm", "mv") else []
        if which == "written":
            edits = program in ("sed", "perl") and any(word.startswith(("-i", "-pi")) for word in rest)
            found = rest if program in _WRITERS or edits else rest[-1:] if program == "cp" else []
            found = found + [words[at + 1] for at in range(len(words) - 1) if words[at] == ">"]
        yield from (os.path.join(folder, word) for word in (words if which == "named" else found))
        folder = os.path.join(folder, rest[0]) if program == "cd" and rest else folder


def _expanded(paths: Sequence[str], top: Path) -> list[str]:
    """With what their wildcards stand for."""
    if not (patterns := [path for path in paths if "*" in path and path.count("*") < 4]):
        return list(paths)
    import glob

    found = (name.replace(os.sep, "/") for pattern in patterns for name in glob.iglob(pattern, root_dir=top))
    return [*paths, *itertools.islice(found, _MOST_PATHS)]


class _Call:
    def __init__(self, hook_store: HookStore, event: Event) -> None:
        self._hook_store, self._event, self._kind = hook_store, event, tool_family(event.tool)
        self._paths: dict[str, list[str]] = {}

    def paths(self, which: str) -> list[str]:
        """From the project's root, and absolute. `which` is as for `_words`."""
        if which not in self._paths:
            event, top = self._event, self._hook_store.project.top
            given = event.files if (self._kind, which) == ("edit", "written") or which == "named" else ()
            words = list(dict.fromkeys([*given, *_words(event.command, which)]))[:_MOST_PATHS]
            found = [relative(word, event, top) for word in words]
            found = found if event.remote_root else _expanded(found, top)
            self._paths[which] = [*found, *(os.path.join(top, path).replace(os.sep, "/") for path in found)]
        return self._paths[which]

    def removes(self, path: str) -> bool:
        return any(path.startswith(f"{folder}/") for folder in self.paths("removed"))

    def changes_file_of(self, rule: Rule) -> bool:
        command = self._event.command
        reverts = "agent-memory" in command and "revert" in command and rule.id in command
        return reverts or rule.file in self.paths("written") or self.removes(rule.file)

    def tests(self, rule: Rule) -> list[tuple[Pattern, str]] | None:
        """The rule fires if any of these patterns matches its text. None: it fires whatever they say."""
        event, is_named = self._event, bool(rule.tools) and _is_named(self._event.tool, rule.tools)
        if is_named and not rule.paths and not (rule.commands and self._kind == "shell"):
            return None
        found = [(Pattern(*each), event.command) for each in rule.commands if event.command]
        # A shell can stand in for the tool that a rule names.
        reads = is_named or (self._kind == "shell" and _is_named("read", rule.tools))
        if rule.paths and (reads or not rule.tools or (self._kind == "shell" and _is_named("edit", rule.tools))):
            if any(map(self.removes, rule.anchors)):
                return None
            shows_early = rule.action == "note" and not rule.tools and self._kind != "shell"
            paths = self.paths("named" if reads or shows_early else "written")
            found += [(Pattern(*each), path) for each in rule.paths for path in paths]
        return [(pattern, text) for pattern, text in found if pattern.may_match(text.lower())]


def fired(hook_store: HookStore, event: Event) -> list[Rule]:
    """The strictest first, and then the most severe."""
    call, rules = _Call(hook_store, event), [Rule(*each) for each in hook_store.snapshot.rules]
    tests = {at: call.tests(rule) for at, rule in enumerate(rules)}
    firing = {at for at, each in tests.items() if each is None}
    waiting = [(at, *test) for at, each in tests.items() for test in each or ()]
    budget = TimeBudget(_SECONDS_EACH, _SECONDS_IN_ALL)
    for at, pattern, text in waiting:
        try:
            if at not in firing and budget.matches(pattern, text):
                firing.add(at)
        except TimeoutError:
            faults.note(hook_store.paths.faults, f"{event.host} rule", f"the pattern in {rules[at].file} is too slow")
    found = [rules[at] for at in sorted(firing)]
    # The memory tools refuse to weaken a rule. The host's own tools are not a way around that.
    guarding = [rule for rule in rules if rule.action != "note"]
    found += [
        rule._replace(action="ask", text=f"This call would change the rule's own file.\n{rule.gist}")
        for rule in guarding
        if call.changes_file_of(rule) and rule not in found
    ]
    return sorted(
        found, key=lambda r: (("deny", "ask", "note").index(r.action), ("critical", "normal", "low").index(r.severity))
    )
