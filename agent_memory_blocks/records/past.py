"""When each fact of a block, and each version of a note, was in force. This is worked out from the undo history."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.history import Version
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.records.note import Note, parse_note

_T = TypeVar("_T")
# What is replaced holds until this many seconds before the change, so that only one version holds at any moment.
_TICK = 0.001


class Span(NamedTuple, Generic[_T]):
    """Something and the timestamps of the first and the last moment at which it held. 0 is an open start or end."""

    what: _T
    start: float
    end: float


def _closed(span: Span[_T], removed: float) -> Span[_T]:
    return span._replace(end=min(span.end or removed, removed - _TICK))


def _stated_facts(value: str) -> dict[str, tuple[str, float]]:
    """For the text of each top-level fact, the day that it is dated with, and the timestamp of its end."""
    ends = lapse.ends(value)
    return {
        lapse.without_marker(facts.strip_prefix(fact.text)): (
            facts.day_of(fact.text),
            validity.end_timestamp(ends.get(fact, "")),
        )
        for fact in facts.split(value)
        if fact.kind not in ("heading", "frame")
    }


def _start(day: str, seen: float, end: float) -> float:
    """When a fact began that was first seen at this time. It may have been typed with an earlier date, or synced."""
    first, last = validity.first_moment(day), validity.last_moment(day)
    start = first.timestamp() if first and last and not first.timestamp() <= seen <= last.timestamp() else seen
    return 0 if end and end < start else start  # it was written after its end, and tells of the time before


def fact_spans(values: Sequence[tuple[float, str]]) -> Iterator[Span[str]]:
    """The time of each fact, from the values that a block had, each after the timestamp from which it had it."""
    present: dict[str, Span[str]] = {}
    before: dict[str, tuple[str, float]] = {}
    for seen, value in values:
        stated = _stated_facts(value)
        removed = before.keys() - stated.keys()
        # A line that is reworded keeps its date, which then does not say since when the new words hold.
        stale_days = {before[text][0] for text in removed}
        for text in sorted(removed):
            yield _closed(present.pop(text), seen)
        for text, (day, end) in stated.items():
            known = present.get(text)
            if known and known.end and known.end < seen and known.end != end and not 0 < end < seen:
                yield known  # it had lapsed, and holds again from now on
                present[text] = Span(text, seen, end)
            else:
                start = known.start if known else _start("" if day in stale_days else day, seen, end)
                present[text] = Span(text, start, end)
        before = stated
    yield from present.values()


def _since(version: Version) -> float:
    """A file that was found as it is may have been like that for any length of time."""
    return version.time if version.by else 0


def block_spans(blocks: Blocks, scope: Scope) -> Iterator[tuple[str, Span[str]]]:
    """Each fact that the scope's blocks have or had, after its block's name."""
    current = {block.path: block for block in blocks.scan(scope)[0]}
    histories = blocks.histories(scope)
    for path in dict.fromkeys([*current, *histories]):
        values = []
        for version in histories[path].versions() if path in histories else ():
            with contextlib.suppress(Unreadable):
                old = Block.of(scope, path, version.encode(version.text or ""), blocks.secrets)
                values.append((_since(version), old.redacted_value))
        if not values and path in current:  # the history cannot be written
            values.append((0, current[path].redacted_value))
        name = Block.of(scope, path, None, blocks.secrets).name
        yield from ((name, span) for span in fact_spans(values))


def time_of_fact(blocks: Blocks, block: Block, fact: facts.Fact) -> float:
    """When a fact that a block has now was written. This is much quicker than `block_spans`."""
    first_line = lapse.without_marker(facts.strip_prefix(fact.text)).partition("\n")[0]
    seen = time.time()
    for version in reversed(blocks.recorder.log(block.scope, block.path).versions()):
        if first_line not in (version.text or ""):
            is_reworded = f"[{facts.day_of(fact.text)}]" in (version.text or "")
            return seen if is_reworded else _start(facts.day_of(fact.text), seen, 0)
        seen = version.time
    return _start(facts.day_of(fact.text), seen, 0)


def note_spans(path: Path, versions: Sequence[Version], secrets: Secrets) -> Iterator[Span[Note]]:
    """Each text that a note had. A version that changes only the header, such as its `until`, continues the last."""
    present: Span[Note] | None = None
    for version in versions:
        note = None
        with contextlib.suppress(Unreadable):
            note = None if version.text is None else parse_note(path, version.encode(version.text), secrets)
        end = validity.end_timestamp(note.until) if note else 0
        start = _start("", _since(version), end)
        if present and note and note.text == present.what.text and not 0 < present.end < start:
            start = present.start
        elif present:
            yield _closed(present, version.time)
            start = version.time
        present = Span(note, start, end) if note else None
    if present:
        yield present
