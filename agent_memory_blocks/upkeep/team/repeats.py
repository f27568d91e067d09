"""Find the facts, notes and entries that a team has twice. Those that are only alike may both be meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.changes.candidates import ended_entries
from agent_memory_blocks.records.markdown.identity import comparison_key, repeats
from agent_memory_blocks.records.team import parts
from agent_memory_blocks.records.team.parts import Part
from agent_memory_blocks.search.index.sentences import Links
from agent_memory_blocks.upkeep.duplicates import duplicate_notes
from agent_memory_blocks.upkeep.team.contents import MASK, Contents, TeamBlock
from agent_memory_blocks.upkeep.team.finding import Finding


def _repeat(contents: Contents, path: Path, original: Path, line: int = 1) -> Finding:
    where = "an earlier line" if original == path else original.relative_to(contents.team.path.parent).as_posix()
    return Finding(path, line, "duplicate", f"it repeats {where}", "Delete one of the two", original)


def _facts(contents: Contents, block: TeamBlock) -> Iterator[Finding]:
    alike: dict[object, list[tuple[Path, Part]]] = defaultdict(list)
    for path, part in block.facts:
        if part.text and MASK not in part.text:
            alike[part.labels, comparison_key(part.text)].append((path, part))
    if not (groups := [group for group in alike.values() if len(group) > 1]):
        return
    repeated = {comparison_key(fact.text) for fact in repeats(parts.joined([part for _, part in block.facts]))}
    for (original, first), *copies in groups:
        for path, part in copies if comparison_key(first.text) in repeated else ():
            text = contents.texts[path]
            line = text.count("\n", 0, max(0, text.rfind(part.text))) + 1
            yield _repeat(contents, path, original, line)


def _entries(contents: Contents) -> Iterator[Finding]:
    """The same words on another day tell of another event."""
    ended = ended_entries([Links(each.id, each.supersedes, each.retracts) for each in contents.entries.values()])
    first: dict[object, Path] = {}
    for path, entry in contents.entries.items():
        if entry.id not in ended and not (entry.retracts or entry.supersedes):
            original = first.setdefault((entry.title, entry.body, entry.created.date(), entry.until), path)
            if original != path:
                yield _repeat(contents, path, original)


def repeat_findings(contents: Contents) -> Iterator[Finding]:
    for block in contents.blocks.values():
        yield from _facts(contents, block)
    for note, kept in duplicate_notes([note for note in contents.notes if MASK not in note.body]):
        yield _repeat(contents, note.path, kept.path)
    yield from _entries(contents)
