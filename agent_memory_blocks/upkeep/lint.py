"""Find what is wrong in the files that people edit, and mend what has one right answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import printable, read_bytes
from agent_memory_blocks.base.text import did_you_mean, fold, nearest, quoted
from agent_memory_blocks.context.topics import Topic, active
from agent_memory_blocks.records import topics
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import readable
from agent_memory_blocks.records.file_warning import FileWarning
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.settings.schema import SettingsWarning
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep import duplicates
from agent_memory_blocks.upkeep.sleep import Sleep

_LINK = re.compile(
    r"\[\[([^\]\n|#]{1,200})[^\]\n]{0,200}\]\]|\]\((?![a-zA-Z][\w+.-]*:|#)<?([^)\s#>]{1,300}\.md)[#>)\s]"
)
# These always hold text, so quoting their value cannot change what it means.
_TEXT_KEYS = ("name", "description", "label")
# For the name, the description and the body. A faint sign counts half.
_TOPIC_WEIGHTS, _LEAST_TOPIC_WEIGHT = (3, 2, 1), 2


class Problem(NamedTuple):
    path: str
    kind: str
    message: str
    fix: Callable[[], object] | None = None

    @property
    def is_hint(self) -> bool:
        return self.kind == "suggestion"


class _Linter:
    def __init__(self, store: Store) -> None:
        self._store, self._notes = store, store.all_notes

    def _setting(self, scope: Scope, path: Path, key: str, value: Value) -> Callable[[], object] | None:
        """Only in a folder of ours."""
        store = self._store
        if not path.is_relative_to(store.blocks.folder(scope)):
            return None
        edit = Edit("fix", lambda now: document.parse(now.data or b"").edited(None, {key: value}))
        return lambda: store.writer.apply(readable(store.blocks.read(scope, path)), edit)

    def _warned(self, scope: Scope, path: Path, warnings: Sequence[FileWarning]) -> Iterator[Problem]:
        for kind, message, key in warnings:
            fix = None
            if key in _TEXT_KEYS:
                fix = self._setting(scope, path, key, document.parse(read_bytes(path) or b"").header.text(key))
            yield Problem(printable(path), kind, message, fix)

    def _topics(self, scope: Scope, note: Note, known: Sequence[Topic]) -> Iterator[Problem]:
        names = [topic.name for topic in known]
        spelled = [topic if topic in names else nearest(topic, names) or topic for topic in note.topics]
        for topic, right in zip(note.topics, spelled, strict=True):
            if topic not in names:
                fix = (
                    self._setting(scope, note.path, "topics", list(dict.fromkeys(spelled))) if right != topic else None
                )
                message = (
                    f"{quoted(topic, 60)} is an unknown topic, so no prompt calls it up.{did_you_mean(topic, names)}"
                )
                yield Problem(printable(note.path), "unknown-topic", message.rstrip("."), fix)
        if not note.topics and not note.is_rule:
            found = [active(known, text[:2_000]) for text in (note.title, note.description, note.body)]
            weights = {
                name: sum(
                    w * (name in f) * (1 + f.get(name, 0)) / 2 for w, f in zip(_TOPIC_WEIGHTS, found, strict=True)
                )
                for name in names
            }
            if best := sorted(
                (name for name in names if weights[name] >= _LEAST_TOPIC_WEIGHT), key=lambda name: -weights[name]
            )[:2]:
                message = f"it has no topics; it seems to be about {' and '.join(best)}"
                yield Problem(
                    printable(note.path), "suggestion", message, self._setting(scope, note.path, "topics", best)
                )

    def _links(self, path: Path, text: str, names: set[str]) -> Iterator[Problem]:
        prose = "\n".join(fact.text for fact in facts.split(text) if fact.kind != "code")
        for name, target in dict.fromkeys(_LINK.findall(re.sub(r"`[^`\n]*`", "", prose))):
            places = (path.parent, self._store.project.top) if target else ()
            if fold(name.strip().removesuffix(".md")) not in names and not any(
                _exists(at, unquote(target)) for at in places
            ):
                yield Problem(printable(path), "dead-link", f"its link to {quoted(name or target, 80)} leads nowhere")

    def _overlaps(self, blocks: list[Block], notes: list[Note]) -> Iterator[Problem]:
        sleep = Sleep(self._store, dry_run=False, action="fix")
        for block, fact, kept in duplicates.doubled_facts(blocks):
            fix = None if block.read_only else lambda: sleep.tidy_blocks(make_room=False)
            yield Problem(printable(block.path), "duplicate", f"{quoted(fact.text, 80)} is in {kept.name} already", fix)
        for note, first in duplicates.doubled_notes(notes):
            can_merge = (
                note.path.parent == first.path.parent and self._notes.folder_of(note.path).is_ours and not note.guards
            )
            yield Problem(
                printable(note.path),
                "duplicate",
                f"it is a duplicate of {first.path}",
                sleep.merge_notes if can_merge else None,
            )
        for one, other in duplicates.contradictions(duplicates.statements(blocks, notes)):
            message = f"{quoted(other.rule, 100)} seems to contradict {quoted(one.rule, 100)} in {one.path}"
            yield Problem(printable(other.path), "contradiction", message)

    def problems(self) -> Iterator[Problem]:
        store = self._store
        (blocks, broken), (notes, broken_notes) = store.blocks.scan(), self._notes.scan()
        for file in broken + broken_notes:
            yield Problem(printable(file.path), "unreadable", f"it cannot be read: {file.reason}")
        names = {fold(name) for note in notes for name in (note.id, note.title)} | {fold(b.label) for b in blocks}
        for block in blocks:
            yield from self._warned(block.scope, block.path, block.warnings)
            yield from self._links(block.path, block.shown, names)
        for folder in self._notes.folders:
            known, warnings = topics.read_topics(self._notes, folder)
            yield from (Problem(printable(folder.path / topics.FILE), "topics", warning) for warning in warnings)
            for note in (note for note in notes if note.path.parent == folder.path):
                note.triggers.patterns(note.warnings)
                yield from self._warned(folder.scope, note.path, note.warnings)
                yield from self._topics(folder.scope, note, known)
                yield from self._links(note.path, note.body, names)
            if not folder.is_ours and (listing := folder.path / "MEMORY.md").is_file():
                yield from self._links(listing, listing.read_text("utf-8", "replace"), names)
        yield from self._overlaps(blocks, notes)


def _exists(folder: Path, name: str) -> bool:
    try:
        return (folder / name).exists()
    except (OSError, ValueError):
        return False


def lint(store: Store, settings_warnings: Sequence[SettingsWarning]) -> Iterator[Problem]:
    yield from (Problem(path, "settings", message.rstrip(".")) for path, message in settings_warnings)
    yield from _Linter(store).problems()
    for file in sorted(path for path in store.paths.journal.glob("*") if document.is_markdown(path.name)):
        try:
            entry = read_entry(file, store.secrets)
            for warning in entry.warnings if entry else ():
                yield Problem(printable(file), warning.kind, warning.message)
        except Unreadable as error:
            yield Problem(printable(file), "unreadable", f"it cannot be read: {error}")


def fix(store: Store, settings_warnings: Sequence[SettingsWarning]) -> tuple[list[Problem], list[Problem]]:
    """Returns what was mended, and what is left."""
    before = list(lint(store, settings_warnings))
    for problem in before:
        try:
            problem.fix() if problem.fix else None
        except Refused:
            continue  # it is still there, and so is reported
    left = list(lint(store, settings_warnings))
    return [problem for problem in before if problem.fix and problem[:3] not in {each[:3] for each in left}], left
