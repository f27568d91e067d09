"""Read all of a team's files as agents would get them, and find the faults of each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.secrets.find import HIDDEN, Secrets
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.file_warning import FileWarning
from agent_memory_blocks.records.journal import Entry, read_entry
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.note import Note, parse_note
from agent_memory_blocks.records.team import parts
from agent_memory_blocks.records.team.parts import Part
from agent_memory_blocks.records.team.personal import leads_outside
from agent_memory_blocks.relations.lines import BadLine, parse_body
from agent_memory_blocks.upkeep.team import texts
from agent_memory_blocks.upkeep.team.finding import ALLOW_FILE, Finding, line_of
from agent_memory_blocks.upkeep.team.layout import TeamFile, survey

MASK = "HIDDEN_TEXT"
"""Stands for a secret in what is parsed, so that no message quotes one. Unlike `HIDDEN`, it is plain text in YAML."""
_ADVICE = {"header": "Correct the header", "rule": "Correct the rule", "until": "Correct the date"}
PERSONAL_KEYS = ("session_id", "project", "project_id", "branch", "agent", "model", "provider")


@dataclass
class TeamBlock:
    header: Block | None = None
    facts: list[tuple[Path, Part]] = field(default_factory=list)


@dataclass
class Contents:
    team: TeamFolder
    allowed: tuple[str, ...]
    texts: dict[Path, str] = field(default_factory=dict)
    """The text of each file that could be read, with `MASK` for its secrets."""
    blocks: dict[str, TeamBlock] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    entries: dict[Path, Entry] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def secrets(self) -> Secrets:
        return Secrets(self.allowed)

    def line_of(self, path: Path, part: str) -> int:
        return line_of(self.texts[path], part.partition("\n")[0])


def _line_of_warning(text: str, message: str) -> int:
    if in_header := re.match(r"line (\d+) of the header", message):
        return line_of(text, "---") + int(in_header[1])
    named = re.search(r'"([^"…]+)|`(?:triggers\.)?([^`]+)`|(\[until [^\]]+)', message)
    return line_of(text, named[1] or named[2] or named[3]) if named else 1


def _warning_findings(path: Path, text: str, warnings: Iterable[FileWarning]) -> Iterator[Finding]:
    """Secrets are found in the whole text, and limits in the whole block."""
    for kind, message, _ in warnings:
        if kind not in ("secret", "over-limit"):
            shown_kind = "header" if kind == "merge" else kind
            line = _line_of_warning(text, message)
            problem, separator, advice = message.rpartition("; ")
            if not separator or not advice.startswith(("put ", "write ", "join ")):
                problem, advice = message, _ADVICE[shown_kind]
            yield Finding(path, line, shown_kind, problem, advice[0].upper() + advice[1:])


def _read_facts(contents: Contents, file: TeamFile, text: str) -> Iterator[Finding]:
    path = file.path
    label = path.stem if file.role == "block" else path.parent.name
    block = contents.blocks.setdefault(label, TeamBlock())
    parsed = Block.of("team", contents.team.facts / f"{label}.md", text.encode(), contents.secrets)
    found = [(path, part) for part in parts.split(parsed.value)]
    if file.role == "block":
        block.header, block.facts = parsed, found + block.facts
    else:
        block.facts += found
    yield from _warning_findings(path, text, parsed.warnings)


def _read_note(contents: Contents, path: Path, text: str) -> Iterator[Finding]:
    note = parse_note(path, text.encode(), contents.secrets)
    contents.notes.append(note)
    inside = [glob for glob in note.triggers.paths if not leads_outside(glob)]
    note.triggers._replace(paths=inside).parsed(note.warnings)  # adds a warning for each bad trigger
    yield from _warning_findings(path, text, note.warnings)
    claimed = [claim.value for claim in note.verify if claim.kind == "path"]
    for outside in filter(leads_outside, [*note.triggers.paths, *claimed]):
        problem = f"{quoted(outside, 80)} is outside the repository, so it is ignored"
        advice = "Name a path from the repository's root, or keep this in your own memory"
        yield Finding(path, line_of(text, outside), "outside-path", problem, advice)


def _read_entry(contents: Contents, path: Path, text: str) -> Iterator[Finding]:
    header = document.parse(text.encode()).header
    if personal := [key for key in PERSONAL_KEYS if header.text(key)]:
        problem = "its header tells of one person's machine or session"
        advice = f"Delete {' and '.join(f'`{key}`' for key in personal)} from it"
        yield Finding(path, line_of(text, f"{personal[0]}:"), "header", problem, advice)
    # An entry is read from its file, where a warning could quote a secret.
    if MASK not in text and (entry := read_entry(path, contents.secrets, contents.team)):
        contents.entries[path] = entry
        yield from _warning_findings(path, text, entry.warnings)


def _read_relations(path: Path, text: str) -> Iterator[Finding]:
    source = document.parse(text.encode()).source
    first_line = text.count("\n") - source.count("\n") + 1
    for position, parsed in parse_body(source):
        if isinstance(parsed, BadLine):
            yield Finding(path, first_line + position, "relation", f"it is not read: {parsed.reason}", "Correct it")


def _read(contents: Contents, file: TeamFile) -> Iterator[Finding]:
    """Raises Unreadable."""
    path = file.path
    if contents.secrets.find(path.relative_to(contents.team.path).as_posix()):
        yield Finding(path, 1, "secret", "its name seems to hold a secret", "Rename it, and change the secret")
    text = texts.read_text(contents.team, path)
    if path.name != ALLOW_FILE or file.role != "other":
        yield from texts.secret_findings(path, text, contents.secrets)
        if (hidden := contents.secrets.hide(text)) != text:
            text = hidden.replace(HIDDEN, MASK)
        yield from texts.home_findings(path, text, contents.allowed)
    contents.texts[path] = text
    if conflict := texts.conflict_finding(path, text):
        yield conflict
    elif file.role in ("block", "fact"):
        yield from _read_facts(contents, file, text)
    elif file.role == "note":
        yield from _read_note(contents, path, text)
    elif file.role == "entry":
        yield from _read_entry(contents, path, text)
    elif file.role == "relations":
        yield from _read_relations(path, text)


def read_contents(team: TeamFolder) -> Contents:
    """Muted items are read too."""
    files, findings = survey(team)
    contents = Contents(team, texts.allowed_values(team), findings=findings)
    for file in files:
        try:
            findings.extend(_read(contents, file))
        except Unreadable as error:
            findings.append(Finding.unreadable(file.path, error))
    return contents
