"""Find problems in the files that people edit, and fix those that have only one possible fix."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import printable, read_bytes
from agent_memory_blocks.base.named_paths import is_placeholder
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import count, did_you_mean, fold, nearest, quoted
from agent_memory_blocks.context.topics import Topic, match_topics
from agent_memory_blocks.records import topics
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.file_cache import FileCache
from agent_memory_blocks.records.file_warning import FileWarning
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.note_names import have_same_name
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.relations.index import Index, open_relations
from agent_memory_blocks.settings.schema import SettingsWarning
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep import duplicates
from agent_memory_blocks.upkeep.outdated import conflicts
from agent_memory_blocks.upkeep.sleep import Sleep
from agent_memory_blocks.upkeep.team.contents import read_contents
from agent_memory_blocks.upkeep.team.examine import all_findings

# A `[[wiki link]]`, with its name in group 1, or a markdown link to a local `.md` file, with its path in group 2.
_LINK = re.compile(
    r"\[\[([^\]\n|#]{1,200})[^\]\n]{0,200}\]\]|\]\((?![a-zA-Z][\w+.-]*:|#)<?([^)\s#>]{1,300}\.md)[#>)\s]"
)
# These header keys always hold text, so quoting their value cannot change what it means.
_TEXT_KEYS = ("name", "description", "label")
# What a topic scores for matching a note's name, its description and its body. A weak match scores half.
_TOPIC_WEIGHTS = (3, 2, 1)
_MIN_TOPIC_SCORE = 2
_MAX_RELATION_FILES = 20
_MAX_PROBLEMS_PER_RELATION_FILE = 10


class Problem(NamedTuple):
    """Something that is wrong in a file, or a suggestion for it."""

    path: str
    kind: str
    message: str
    fix: Callable[[], object] | None = None
    """A function that fixes the problem. None if a person has to decide."""

    @property
    def key(self) -> tuple[str, str, str]:
        """Identifies the same problem in two runs of lint."""
        return self.path, self.kind, self.message

    @property
    def is_hint(self) -> bool:
        return self.kind in ("suggestion", "outdated")


def _suggest_topics(note: Note, known: Sequence[Topic]) -> list[str]:
    """Up to two topics that the note's text matches well, the best first."""
    scores = {topic.name: 0.0 for topic in known}
    for weight, text in zip(_TOPIC_WEIGHTS, (note.title, note.description, note.body), strict=True):
        for name, is_strong in match_topics(known, text[:2_000]).items():
            scores[name] += weight if is_strong else weight / 2
    candidates = (topic.name for topic in known if scores[topic.name] >= _MIN_TOPIC_SCORE)
    return sorted(candidates, key=lambda name: -scores[name])[:2]


class _Linter:
    """Checks the blocks and notes of a store."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._notes = store.all_notes

    def _header_fix(self, scope: Scope, path: Path, key: str, value: Value) -> Callable[[], object] | None:
        """A fix that sets one key of the file's header. None for a file outside the user's own memory folders."""
        store = self._store
        if scope == "team" or not path.is_relative_to(store.blocks.folder(scope)):
            return None
        edit = Edit("fix", lambda current: document.parse(current.data or b"").edited(None, {key: value}))
        return lambda: store.writer.apply(require_readable(store.blocks.read(scope, path)), edit)

    def _file_warnings(self, scope: Scope, path: Path, warnings: Sequence[FileWarning]) -> Iterator[Problem]:
        """Turn the warnings from parsing a file into problems. A text value is fixed by rewriting it with quotes."""
        for kind, message, key in warnings:
            fix = None
            if key in _TEXT_KEYS:
                fix = self._header_fix(scope, path, key, document.parse(read_bytes(path) or b"").header.text(key))
            yield Problem(printable(path), kind, message, fix)

    def _topic_problems(self, scope: Scope, note: Note, known: Sequence[Topic]) -> Iterator[Problem]:
        """Report the note's unknown topics, or suggest topics if it has none."""
        names = [topic.name for topic in known]
        corrected = [topic if topic in names else nearest(topic, names) or topic for topic in note.topics]
        for topic, correction in zip(note.topics, corrected, strict=True):
            if topic not in names:
                fix = None
                if correction != topic:
                    fix = self._header_fix(scope, note.path, "topics", list(dict.fromkeys(corrected)))
                message = (
                    f"{quoted(topic, 60)} is an unknown topic, so no prompt matches it.{did_you_mean(topic, names)}"
                )
                yield Problem(printable(note.path), "unknown-topic", message.rstrip("."), fix)
        if not (note.topics or note.is_rule or note.is_team) and (suggested := _suggest_topics(note, known)):
            message = f"it has no topics; it seems to be about {' and '.join(suggested)}"
            fix = self._header_fix(scope, note.path, "topics", suggested)
            yield Problem(printable(note.path), "suggestion", message, fix)

    def _dead_links(self, path: Path, text: str, names: set[str]) -> Iterator[Problem]:
        """Report links that lead nowhere. `names` has the case-folded names that a wiki link may use."""
        prose = "\n".join(fact.text for fact in facts.split(text) if fact.kind != "code")
        for name, target in dict.fromkeys(_LINK.findall(re.sub(r"`[^`\n]*`", "", prose))):
            folders = (path.parent, self._store.project.top) if target else ()
            if is_placeholder(target) or name.startswith("<"):
                continue
            if fold(name.strip().removesuffix(".md")) not in names and not any(
                _exists(folder, unquote(target)) for folder in folders
            ):
                yield Problem(printable(path), "dead-link", f"its link to {quoted(name or target, 80)} leads nowhere")

    def _duplicates_and_contradictions(self, blocks: list[Block], notes: list[Note]) -> Iterator[Problem]:
        sleep = Sleep(self._store, dry_run=False, action="fix")
        for block in (block for block in blocks if block.scope != "team"):
            fix = None if block.read_only else lambda: sleep.tidy_blocks(make_room=False)
            for fact in duplicates.duplicate_facts(block):
                message = f"{quoted(fact.text, 80)} is in {block.name} already"
                yield Problem(printable(block.path), "duplicate", message, fix)
        for note, kept_note in duplicates.duplicate_notes([note for note in notes if not note.is_team]):
            can_merge = (
                note.path.parent == kept_note.path.parent
                and self._notes.folder_of(note.path).is_ours
                and not note.asks_or_denies
                and have_same_name(note, kept_note)
            )
            yield Problem(
                printable(note.path),
                "duplicate",
                f"it is a duplicate of {kept_note.path}",
                sleep.merge_notes if can_merge else None,
            )
        for older, newer, old_text, new_text, is_contradiction in conflicts(
            self._store, duplicates.statements(self._store, blocks, notes)
        ):
            old, new = quoted(old_text, 100), quoted(new_text, 100)
            if is_contradiction:
                yield Problem(
                    printable(newer.path), "contradiction", f"{new} seems to contradict {old} in {older.path}"
                )
            else:
                yield Problem(printable(older.path), "outdated", f"{old} may be outdated by {new} in {newer.path}")

    def problems(self) -> Iterator[Problem]:
        """The faults of the team's files are left to `_team_problems`. Their links and statements are checked here."""
        store = self._store
        blocks, broken_blocks = store.blocks.scan("all")
        notes, broken_notes = self._notes.scan()
        for file in (file for file in broken_blocks + broken_notes if file.scope != "team"):
            yield Problem(printable(file.path), "unreadable", f"it cannot be read: {file.reason}")
        link_names = {fold(name) for note in notes for name in (note.id, note.title)}
        link_names |= {fold(block.label) for block in blocks}
        for block in blocks:
            if block.scope != "team":
                yield from self._file_warnings(block.scope, block.path, block.warnings)
            yield from self._dead_links(block.path, block.redacted_value, link_names)
        for folder in self._notes.folders:
            known_topics, warnings = topics.read_topics(self._notes, folder)
            yield from (Problem(printable(folder.path / topics.FILE), "topics", warning) for warning in warnings)
            for note in (note for note in notes if note.path.parent == folder.path):
                if not note.is_team:
                    note.triggers.parsed(note.warnings)  # adds a warning for each bad trigger
                    yield from self._file_warnings(folder.scope, note.path, note.warnings)
                yield from self._topic_problems(folder.scope, note, known_topics)
                yield from self._dead_links(note.path, note.body, link_names)
            if not folder.is_ours and (index_file := folder.path / "MEMORY.md").is_file():
                yield from self._dead_links(index_file, index_file.read_text("utf-8", "replace"), link_names)
        yield from self._duplicates_and_contradictions(blocks, notes)


def _exists(folder: Path, name: str) -> bool:
    try:
        return (folder / name).exists()
    except (OSError, ValueError):
        return False


def _team_problems(team: TeamFolder) -> Iterator[Problem]:
    """None has a fix: what a team shares is changed by a person, and reviewed."""
    for path, line, kind, problem, advice, _ in all_findings(read_contents(team)):
        yield Problem(printable(path), kind, f"line {line}: {problem.rstrip('?')}. {advice}")


def _relation_problems(relations: Index, team: TeamFolder | None) -> Iterator[Problem]:
    """The first problems of the first files, and how many more there are. Lines that are not read come last."""
    own = (problem for problem in relations.problems() if not (team and team.contains(problem.path)))
    by_file = [list(group) for _, group in itertools.groupby(own, key=lambda problem: problem.path)]
    for problems in by_file[:_MAX_RELATION_FILES]:
        path = printable(problems[0].path)
        messages = sorted((each.message for each in problems), key=lambda message: " is not read: " in message)
        yield from (Problem(path, "relation", message) for message in messages[:_MAX_PROBLEMS_PER_RELATION_FILE])
        if more := len(messages[_MAX_PROBLEMS_PER_RELATION_FILE:]):
            yield Problem(path, "relation", f"it has {count(more, 'more problem')}")
    if rest := by_file[_MAX_RELATION_FILES:]:
        message = f"{count(sum(map(len, rest)), 'more problem')} in {count(len(rest), 'file')}, starting with this one"
        yield Problem(printable(rest[0][0].path), "relation", message)


def _entry_problems(store: Store, file: Path) -> list[Problem]:
    try:
        entry = read_entry(file, store.secrets)
    except Unreadable as error:
        return [Problem(printable(file), "unreadable", f"it cannot be read: {error}")]
    return [Problem(printable(file), warning.kind, warning.message) for warning in entry.warnings] if entry else []


def _journal_problems(store: Store) -> Iterator[Problem]:
    """An entry that was found sound is not read again until it changes, because there may be many thousands."""
    folder = store.paths.journal
    names = (
        sorted(filter(document.is_markdown, os.listdir(folder)))
        if os.access(folder, os.R_OK) and folder.is_dir()
        else []
    )
    cache = FileCache(store.paths.snapshots, folder, "lint", store.secrets.allow)
    sound = cache.values(names, lambda name: None if _entry_problems(store, folder / name) else True)
    for name in (name for name in names if name not in sound):
        yield from _entry_problems(store, folder / name)


def lint(store: Store, settings_warnings: Sequence[SettingsWarning]) -> Iterator[Problem]:
    """Yield every problem in the settings, the blocks, the notes, the relations, the team's folder and the journal."""
    yield from (Problem(path, "settings", message.rstrip(".")) for path, message in settings_warnings)
    yield from _Linter(store).problems()
    with open_relations(store.blocks) as relations:
        yield from _relation_problems(relations, store.team)
    if team := store.team:
        yield from _team_problems(team)
    yield from _journal_problems(store)


def fix(
    store: Store, settings_warnings: Sequence[SettingsWarning], only: tuple[str, str, str] | None = None
) -> tuple[list[Problem], list[Problem]]:
    """Apply every automatic fix, or `only` that of the problem with this key.

    Returns the problems that were fixed, and the problems that remain.
    """
    before = [problem for problem in lint(store, settings_warnings) if only in (None, problem.key)]
    for problem in before:
        if problem.fix:
            # If a fix is refused, the second pass finds the problem again and reports it.
            with contextlib.suppress(Refused):
                problem.fix()
    remaining = list(lint(store, settings_warnings))
    remaining_keys = {problem.key for problem in remaining}
    fixed = [problem for problem in before if problem.fix and problem.key not in remaining_keys]
    return fixed, remaining
