"""Before a tool call: which rules fire, and what is said about them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.cheap import NamedTuple
from agent_memory_blocks.base.patterns import Pattern
from agent_memory_blocks.capture.event import Event, family
from agent_memory_blocks.capture.redact import relative
from agent_memory_blocks.events.place import Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SLOW_SECONDS, _PATTERN_SECONDS = 0.8, 0.1
_MOST_PATHS = 200
_WRITERS = ("rm", "mv", "tee", "touch", "truncate", "unlink", "shred")
_BREAKS = str.maketrans({**dict.fromkeys(";|&()`", "\n"), **dict.fromkeys("\"'<=", " "), ">": " > "})


class Rule(NamedTuple):
    """A note with triggers, as it is compiled."""

    id: str
    file: str
    action: str
    severity: str
    tools: list[str]
    commands: list[Any]
    paths: list[Any]
    """These two are the fields of Patterns."""
    gist: str
    text: str
    verify: list[str]


def _plain(tool: str) -> str:
    """Hosts spell one tool in several ways: `mcp__git__push`, `mcp_git_push`, `git_push`."""
    return family(tool).removeprefix("mcp").replace("_", "").replace("-", "")


def _is_named(tool: str, names: Sequence[str]) -> bool:
    plain = _plain(tool)
    return any(plain.startswith(name[:-1]) if name.endswith("*") else plain == name for name in map(_plain, names))


def _written(command: str) -> Iterator[str]:
    """The paths that a shell command plainly changes."""
    for words in map(str.split, command.translate(_BREAKS).split("\n")):
        yield from (after for before, after in zip(words, words[1:], strict=False) if before == ">")  # noqa: RUF007
        program, *rest = words[words[:1] in (["sudo"], ["git"]) :] or [""]
        if program in _WRITERS or (program in ("sed", "perl") and any(w.startswith(("-i", "-pi")) for w in rest)):
            yield from rest
        elif program == "cp":
            yield from rest[-1:]


class _Call:
    def __init__(self, place: Place, event: Event) -> None:
        self._place, self._event, self._kind = place, event, family(event.tool)
        self._paths: dict[str, list[str]] = {}

    def paths(self, which: str) -> list[str]:
        """From the project's root, and absolute. `which`: those `written` or all that are `named`."""
        if which not in self._paths:
            event, top = self._event, self._place.project.top
            words = _written(event.command) if which == "written" else event.command.translate(_BREAKS).split()
            given = event.files if self._kind == "edit" or which == "named" else ()
            found = [relative(word, event.cwd, top) for word in list(dict.fromkeys([*given, *words]))[:_MOST_PATHS]]
            self._paths[which] = [*found, *(os.path.join(top, path).replace(os.sep, "/") for path in found)]
        return self._paths[which]

    def tests(self, rule: Rule) -> list[tuple[Pattern, str]] | None:
        """The rule fires if any of these patterns matches its text. None: it fires whatever they say."""
        event, is_named = self._event, bool(rule.tools) and _is_named(self._event.tool, rule.tools)
        if is_named and not rule.paths and not (rule.commands and self._kind == "shell"):
            return None
        found = [(Pattern(*each), event.command) for each in rule.commands if event.command]
        # A shell can stand in for the tool that a rule names.
        reads = is_named or (self._kind == "shell" and _is_named("read", rule.tools))
        if rule.paths and (reads or not rule.tools or (self._kind == "shell" and _is_named("edit", rule.tools))):
            shows_early = rule.action == "note" and not rule.tools and self._kind != "shell"
            paths = self.paths("named" if reads or shows_early else "written")
            found += [(Pattern(*each), path) for each in rule.paths for path in paths]
        return [(pattern, text) for pattern, text in found if pattern.may_match(text.lower())]


def fired(place: Place, event: Event) -> list[Rule]:
    """The strictest first, and then the most severe."""
    call, rules = _Call(place, event), [Rule(*each) for each in place.settings.rules]
    tests = {at: call.tests(rule) for at, rule in enumerate(rules)}
    firing = {at for at, each in tests.items() if each is None}
    waiting = [(at, *test) for at, each in tests.items() for test in each or ()]
    slow = sum(not pattern.is_quick_on(text) for _, pattern, text in waiting)
    for at, pattern, text in waiting:
        try:
            if at not in firing and pattern.matches(text, min(_PATTERN_SECONDS, _SLOW_SECONDS / max(1, slow))):
                firing.add(at)
        except TimeoutError:
            faults.note(place.paths.faults, f"{event.host} rule", f"the pattern in {rules[at].file} is too slow")
    found = [rules[at] for at in sorted(firing)]
    # The memory tools refuse to weaken a rule. The host's own tools are not a way around that.
    guarding = [rule for rule in rules if rule.action != "note"]
    found += [
        rule._replace(action="ask", text=f"This call would change the rule's own file.\n{rule.gist}")
        for rule in guarding
        if rule.file in call.paths("written") and rule not in found
    ]
    return sorted(
        found, key=lambda r: (("deny", "ask", "note").index(r.action), ("critical", "normal", "low").index(r.severity))
    )
