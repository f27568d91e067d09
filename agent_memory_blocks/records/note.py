"""One note: a topic in a markdown file. With triggers it is a rule."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.safe_regex import Pattern, parse_glob, parse_pattern
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import did_you_mean, one_line, quoted
from agent_memory_blocks.records.file_warning import FileWarning, secret_warnings
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Header

Type = Literal["user", "feedback", "project", "reference"]
Severity = Literal["critical", "normal", "low"]
Action = Literal["note", "ask", "deny"]

_TRIGGERS = {
    "tools": ("tools", "tool"),
    "commands": ("command_pattern", "command_patterns", "command", "pattern"),
    "paths": ("paths", "path", "path_globs", "globs", "files"),
}


# As in `(a+)+`, which can take exponential time.
_REPEATED_REPEAT = re.compile(r"(?<!\\)[+*]\)(?:[+*]|\{(?!0?,?1\})[\d,]+\})")


class Triggers(NamedTuple):
    tools: Sequence[str] = ()
    commands: Sequence[str] = ()
    paths: Sequence[str] = ()

    def patterns(self, warnings: list[FileWarning]) -> tuple[list[Pattern], list[Pattern]]:
        """The patterns for commands and for paths. One that is invalid is left out, with a warning."""

        def each(sources: Sequence[str], read: Callable[[str], Pattern]) -> list[Pattern]:
            found = []
            for source in sources:
                try:
                    found.append(read(source))
                except ValueError as error:
                    warnings.append(FileWarning("rule", f"the pattern {quoted(source, 60)} never fires: {error}"))
                else:
                    if read is parse_pattern and _REPEATED_REPEAT.search(source):
                        message = f"the pattern {quoted(source, 60)} repeats a repeat, and may time out"
                        warnings.append(FileWarning("rule", message))
            return found

        return each(self.commands, parse_pattern), each([os.path.expanduser(path) for path in self.paths], parse_glob)


class Claim(NamedTuple):
    """Something that a note expects the repository to have."""

    kind: str
    value: str
    root: str


@dataclass(frozen=True)
class Note:
    """With any secret hidden."""

    path: Path
    title: str
    description: str
    body: str
    type: str
    topics: list[str]
    severity: str
    action: str
    triggers: Triggers
    verify: list[Claim]
    date: datetime
    warnings: list[FileWarning]

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def text(self) -> str:
        return self.body if self.description in self.body else document.tidy(f"{self.description}\n\n{self.body}")

    @property
    def is_rule(self) -> bool:
        return any(self.triggers)

    @property
    def guards(self) -> bool:
        return self.is_rule and self.action != "note"

    def paths_to_verify(self, top: Path, *, is_trusted: bool) -> list[str]:
        """A path may not leave its root, and a project's note may not name a root outside the project."""
        found = []
        for kind, value, named in self.verify:
            root = Path(os.path.normpath(top / os.path.expanduser(named)))
            path = Path(os.path.normpath(root / value))
            if kind == "path" and path.is_relative_to(root) and (is_trusted or root.is_relative_to(top)):
                found.append(path.relative_to(top).as_posix() if path.is_relative_to(top) else str(path))
        return found


def _choice(
    header: Header, key: str, choices: Sequence[str], warnings: list[FileWarning], usual: str, unclear: str
) -> str:
    word = header.word(key)
    if word and word not in choices:
        taken = f"; it is taken as {unclear}" if unclear else ""
        warnings.append(FileWarning("header", f"`{key}` should be one of {', '.join(choices)}{taken}"))
    return word if word in choices else unclear if word else usual


def _triggers(header: Header, warnings: list[FileWarning]) -> Triggers:
    known = [key for keys in _TRIGGERS.values() for key in keys]
    for key in header.keys_besides(known):
        message = f"`triggers.{key}` is not a trigger, and is ignored.{did_you_mean(key, known)}"
        warnings.append(FileWarning("header", message.rstrip(".")))
    return Triggers(
        [tool for key in _TRIGGERS["tools"] for tool in header.items(key)],
        [pattern for key in _TRIGGERS["commands"] for pattern in header.texts(key)],
        [
            glob
            for key in _TRIGGERS["paths"]
            for glob in (header.texts(key) if "{" in header.text(key) else header.items(key))
        ],
    )


def _claims(listed: object) -> list[Claim]:
    items = listed if isinstance(listed, list) else [listed] if listed else []
    fields = ({"value": item} if isinstance(item, str) else item for item in items if isinstance(item, str | dict))
    claims = (
        Claim(*(one_line(str(each.get(key, ""))).replace("\0", "") for key in ("kind", "value", "repoRoot")))
        for each in fields
    )
    return [claim._replace(kind=claim.kind or "path") for claim in claims if claim.value]


def parse_note(path: Path, data: bytes, secrets: Secrets) -> Note:
    """Each field is looked for at the top level, and then under `metadata`. Raises Unreadable."""
    parsed = document.parse(data)
    top, nested = parsed.header, parsed.header.section("metadata")

    def where(key: str) -> Header:
        return top if top.has(key) else nested

    named = "triggers" if where("triggers").has("triggers") else "trigger"
    warnings, triggers = list(top.warnings), where(named).section(named)
    acting = triggers if triggers.has("action") and not where("action").has("action") else where("action")
    written = (where(key).text(key) for key in ("updatedAt", "modified", "created"))
    date = next(filter(None, map(dates.parse_time, filter(None, written))), None)
    title, description = (one_line(where(key).text(key)) for key in ("name", "description"))
    note = Note(
        path=path,
        title=secrets.hide(title) or path.stem,
        description=secrets.hide(description),
        body=secrets.hide(parsed.body),
        type=_choice(where("type"), "type", get_args(Type), warnings, "", ""),
        topics=where("topics").items("topics"),
        severity=_choice(where("severity"), "severity", get_args(Severity), warnings, "normal", "normal"),
        # Whoever wrote `block` or `Deny!` did not mean a mere note.
        action=_choice(acting, "action", get_args(Action), warnings, "note", "ask"),
        triggers=_triggers(triggers.without("action"), warnings),
        verify=_claims(where("verify").value("verify")),
        date=date or datetime.fromtimestamp(path.stat().st_mtime if path.exists() else 0, UTC),
        warnings=warnings,
    )
    if not note.is_rule and (note.action != "note" or where("triggers").value("triggers")):
        warnings.append(FileWarning("rule", "it never fires: give `triggers` a `command_pattern`, `paths` or `tools`"))
    warnings += secret_warnings(secrets, f"{title}\n{description}\n{parsed.body}")
    return note
