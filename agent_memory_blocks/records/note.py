"""A note: a markdown file about one subject. A note that has triggers is a rule."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar, get_args

from agent_memory_blocks.base import dates, validity
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.safe_regex import EXPONENTIAL, Pattern, parse_glob, parse_pattern
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.team_folder import TEAM_FOLDER
from agent_memory_blocks.base.text import did_you_mean, one_line, quoted
from agent_memory_blocks.records.file_warning import FileWarning, secret_warnings
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import has_markers, merge_warnings, sides, without_markers
from agent_memory_blocks.records.markdown.front_matter import Header
from agent_memory_blocks.records.trigger_keys import ALL_TRIGGER_KEYS, TRIGGER_KEYS

if TYPE_CHECKING:
    from agent_memory_blocks.shell.named_command import NamedCommand

_Parsed = TypeVar("_Parsed")
Type = Literal["user", "feedback", "project", "reference"]
Severity = Literal["critical", "normal", "low"]
Action = Literal["note", "ask", "deny"]

# Claude Code's own rule files have `paths` at the top level, with another meaning.
_ONLY_TRIGGER_KEYS = ("commands", "command_pattern", "command_patterns")
_RULE_KEY = r"(?m)^(?:triggers:|action: *(?:ask|deny)\b)"
_CURLY_QUOTES = r"^[“”„‘’«「]\s*(.*?)\s*[“”‘’»」]$"
# Finds a pattern such as `(a+)+`, which can take exponential time to match.
_NESTED_QUANTIFIER = re.compile(r"[+*]\)[+*{]")


class Triggers(NamedTuple):
    """What makes a rule fire: tool names, commands, regular expressions for commands, and globs for paths."""

    tools: Sequence[str] = ()
    commands: Sequence[str] = ()
    command_patterns: Sequence[str] = ()
    paths: Sequence[str] = ()

    def parsed(self, warnings: list[FileWarning]) -> tuple[list[NamedCommand], list[Pattern], list[Pattern]]:
        """The commands, the command patterns and the paths. An invalid one is left out, and added to `warnings`."""

        def shown(trigger: str) -> str:
            return quoted(Secrets().hide(trigger), 60)

        def parse_all(kind: str, sources: Sequence[str], parse: Callable[[str], _Parsed]) -> list[_Parsed]:
            parsed = []
            for source in sources:
                try:
                    parsed.append(result := parse(source))
                except ValueError as error:
                    message = f"the {kind} {shown(source)} never fires: {Secrets().hide(str(error))}"
                    warnings.append(FileWarning("rule", message))
                else:
                    if (
                        isinstance(result, Pattern)
                        and result.degree >= EXPONENTIAL
                        and _NESTED_QUANTIFIER.search(source)
                    ):
                        message = f"the pattern {shown(source)} has nested repetition, and may time out"
                        warnings.append(FileWarning("rule", message))
            return parsed

        for tool in self.tools:
            if re.search(r"[\s(]", tool):
                advice = "Give a tool's name alone, and a shell command under `commands`"
                warnings.append(
                    FileWarning("rule", f"the tool {shown(tool)} never fires: no tool is called that. {advice}")
                )
        return (
            parse_all("command", self.commands, _parse_command),
            parse_all("pattern", self.command_patterns, parse_pattern),
            parse_all("pattern", [os.path.expanduser(path) for path in self.paths], parse_glob),
        )

    def refuse_unusable(self, action: str | None) -> None:
        """Raise Refused if a trigger could never fire, or if the action has none to fire on."""
        problems: list[FileWarning] = []
        self.parsed(problems)
        if action in ("ask", "deny") and not any(self):
            problems.append(FileWarning("rule", f"{action} needs a commandPattern, commands, paths or tools"))
        if problems:
            raise Refused(f"Nothing was saved: {problems[0]}.")

    @property
    def header_value(self) -> dict[str, str | Sequence[str]]:
        """What a note's header has under `triggers`."""
        patterns = self.command_patterns
        nested: dict[str, str | Sequence[str]] = {
            "tools": self.tools,
            "commands": self.commands,
            "command_pattern": patterns[0] if len(patterns) == 1 else patterns,
            "paths": self.paths,
        }
        return {key: value for key, value in nested.items() if value}


def _parse_command(text: str) -> NamedCommand:
    from agent_memory_blocks.shell.named_command import named_command  # it loads the parser

    return named_command(text)


def split_commands(text: str) -> list[str]:
    """The commands in a text that has commas between them. A comma with no space after it belongs to a command."""
    return [command.strip() for command in re.split(r",\s|[，、\n]", text) if command.strip()]


class Claim(NamedTuple):
    """An item of a note's `verify` list: a path, symbol or flag that the note expects the repository to have."""

    kind: str
    value: str
    root: str
    """The item's `repoRoot`, which is empty for the current project."""


@dataclass(frozen=True)
class Note:
    """A note as read from its file, with any secret hidden."""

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
    until: str
    """The last day or moment at which the note holds. Empty if it has no end."""
    warnings: list[FileWarning]

    @property
    def id(self) -> str:
        return self.path.stem

    @property
    def is_team(self) -> bool:
        return _is_team(self.path)

    @property
    def text(self) -> str:
        """The body, preceded by the description unless the body already contains it."""
        return self.body if self.description in self.body else document.tidy(f"{self.description}\n\n{self.body}")

    @property
    def has_lapsed(self) -> bool:
        return validity.has_lapsed(self.until)

    @property
    def is_rule(self) -> bool:
        return any(self.triggers)

    @property
    def is_in_force(self) -> bool:
        """Whether it is a rule that has not lapsed."""
        return self.is_rule and not self.has_lapsed

    @property
    def is_meant_as_rule(self) -> bool:
        """Whether it is a rule, or would be one but for a mistake in its header."""
        return self.is_rule or any(warning.kind == "rule" for warning in self.warnings)

    @property
    def asks_or_denies(self) -> bool:
        """Whether this is a rule that stops a tool call, by asking the user or by denying it."""
        return self.is_rule and self.action != "note"

    def paths_to_verify(self, top: Path, *, is_trusted: bool) -> list[str]:
        """The paths that the note expects to exist, relative to `top` if they are inside it.

        A path outside its claim's root is left out. So is a root outside `top`, unless the note is trusted. A note in
        the project's own folder is not trusted, because it may have come with a clone.
        """
        paths = []
        for kind, value, claimed_root in self.verify:
            root = Path(os.path.normpath(top / os.path.expanduser(claimed_root)))
            path = Path(os.path.normpath(root / value))
            if kind == "path" and path.is_relative_to(root) and (is_trusted or root.is_relative_to(top)):
                paths.append(path.relative_to(top).as_posix() if path.is_relative_to(top) else str(path))
        return paths


def _read_choice(
    header: Header, key: str, choices: Sequence[str], warnings: list[FileWarning], default: str, when_unclear: str
) -> str:
    """A header value that must be one of `choices`. Any other value gives `when_unclear` and a warning."""
    word = header.word(key)
    if word in choices:
        return word
    if not word:
        return default
    consequence = f"; it is taken as {when_unclear}" if when_unclear else ""
    warnings.append(FileWarning("header", f"`{key}` should be one of {', '.join(choices)}{consequence}"))
    return when_unclear


def read_triggers(header: Header, warnings: list[FileWarning]) -> Triggers:
    for key in header.unknown_keys(ALL_TRIGGER_KEYS):
        message = f"`triggers.{key}` is not a trigger, and is ignored.{did_you_mean(key, ALL_TRIGGER_KEYS)}"
        warnings.append(FileWarning("header", message.rstrip(".")))
    is_list = isinstance(header.value("commands"), list)
    found = (
        [tool for key in TRIGGER_KEYS["tools"] for tool in header.items(key)],
        [each for text in header.texts("commands") for each in ([text] if is_list else split_commands(text))],
        [pattern for key in TRIGGER_KEYS["command_patterns"] for pattern in header.texts(key)],
        [
            glob
            for key in TRIGGER_KEYS["paths"]
            # A comma in a glob such as `*.{js,ts}` does not separate two globs.
            for glob in (header.texts(key) if "{" in header.text(key) else header.items(key))
        ],
    )
    # YAML takes the quotes that a word processor types for part of the text.
    return Triggers(*([re.sub(_CURLY_QUOTES, r"\1", value) for value in values] for values in found))


def _rule_warnings(note: Note, header_for: Callable[[str], Header]) -> Iterator[FileWarning]:
    is_meant_as_rule = note.is_rule or note.action != "note" or header_for("triggers").value("triggers")
    keys = ALL_TRIGGER_KEYS if is_meant_as_rule else _ONLY_TRIGGER_KEYS
    if misplaced := [key for key in keys if header_for(key).value(key)]:
        yield FileWarning("rule", f"`{misplaced[0]}` never fires where it stands: indent it under `triggers:`")
    elif note.body.startswith("---") and re.search(_RULE_KEY, note.body):
        yield FileWarning("rule", "it never fires: end its header with a line of `---`")
    elif note.is_rule and not note.asks_or_denies and header_for("actions").value("actions"):
        yield FileWarning("rule", "it never fires as more than a reminder: write `action`, not `actions`")
    elif is_meant_as_rule and not note.is_rule:
        yield FileWarning("rule", "it never fires: give `triggers` some `commands`, `paths` or `tools`")


def _read_claims(verify: object) -> list[Claim]:
    """The claims in the value of `verify`, which is one item or a list. An item is a mapping or just a path."""
    if not verify:
        return []
    items = verify if isinstance(verify, list) else [verify]
    mappings = ({"value": item} if isinstance(item, str) else item for item in items if isinstance(item, str | dict))
    claims = (
        Claim(*(one_line(str(mapping.get(key, ""))).replace("\0", "") for key in ("kind", "value", "repoRoot")))
        for mapping in mappings
    )
    return [claim._replace(kind=claim.kind or "path") for claim in claims if claim.value]


def may_be_rule(data: bytes) -> bool:
    """Whether a note's file may be meant as a rule. This is much quicker than `parse_note`. Raises Unreadable."""
    parsed = document.parse(data)
    headers = (parsed.header, parsed.header.section("metadata"))
    if any(header.has(key) for header in headers for key in ("triggers", "trigger", "action", *_ONLY_TRIGGER_KEYS)):
        return True
    return "triggers:" in parsed.source or bool(re.search(_RULE_KEY, parsed.source))


def _is_team(path: Path) -> bool:
    return path.parent.parent.name == TEAM_FOLDER


def _in_conflict(path: Path, text: str, secrets: Secrets) -> Note:
    """A team's note in an unfinished merge. It has both texts, and stops every call that either side stops."""
    ours, theirs = (_parse(path, side.encode(), secrets) for side in sides(text))
    body = f"Two people changed this, and have yet to settle it. One wrote:\n{ours.body}\nThe other:\n{theirs.body}"
    pairs = zip(ours.triggers, theirs.triggers, strict=True)
    return dataclasses.replace(
        ours,
        body=ours.body if ours.body == theirs.body else body,
        action=max(ours.action, theirs.action, key=get_args(Action).index),
        triggers=Triggers(*(list(dict.fromkeys([*first, *second])) for first, second in pairs)),
        warnings=ours.warnings + merge_warnings(text, is_team=True),
    )


def parse_note(path: Path, data: bytes, secrets: Secrets) -> Note:
    """Parse a note's file. Each field is looked for at the top level, and then under `metadata`. Raises Unreadable."""
    if _is_team(path) and has_markers(text := decode(data)[0].replace("\r\n", "\n"), is_team=True):
        return _in_conflict(path, text, secrets)
    return _parse(path, data, secrets)


def _parse(path: Path, data: bytes, secrets: Secrets) -> Note:
    parsed = document.parse(data)
    top_level = parsed.header
    metadata = parsed.header.section("metadata")

    def header_for(key: str) -> Header:
        return top_level if top_level.has(key) else metadata

    triggers_key = "triggers" if header_for("triggers").has("triggers") else "trigger"
    warnings = list(top_level.warnings)
    triggers = header_for(triggers_key).section(triggers_key)
    action_header = header_for("action")
    if triggers.has("action") and not action_header.has("action"):
        action_header = triggers
    date_texts = (header_for(key).text(key) for key in ("updatedAt", "modified", "created"))
    date = next(filter(None, map(dates.parse_time, filter(None, date_texts))), None)
    title, description = (one_line(header_for(key).text(key)) for key in ("name", "description"))
    note = Note(
        path=path,
        title=secrets.hide(title) or path.stem,
        description=secrets.hide(description),
        body=without_markers(secrets.hide(parsed.body)),
        type=_read_choice(header_for("type"), "type", get_args(Type), warnings, "", ""),
        topics=list(map(secrets.hide, header_for("topics").items("topics"))),
        severity=_read_choice(header_for("severity"), "severity", get_args(Severity), warnings, "normal", "normal"),
        # An unknown action such as `block` or `Deny!` was meant to stop the call, so it is taken as `ask`.
        action=_read_choice(action_header, "action", get_args(Action), warnings, "note", "ask"),
        triggers=read_triggers(triggers.without("action"), warnings),
        verify=_read_claims(header_for("verify").value("verify")),
        date=date or datetime.fromtimestamp(path.stat().st_mtime if path.exists() else 0, UTC),
        until=header_for("until").until(warnings),
        warnings=warnings,
    )
    warnings += _rule_warnings(note, header_for)
    if document.starts_with_header(parsed.body):
        warnings.append(FileWarning("merge", "it has a second header, which is read as text; join it to the first"))
    warnings += merge_warnings(top_level.source + parsed.body)
    warnings += secret_warnings(secrets, "\n".join([top_level.all_text, parsed.body]))
    return note
