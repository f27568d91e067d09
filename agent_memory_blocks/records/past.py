"""When each fact of a block, and each version of a note, was in force. This is worked out from the undo history."""

from __future__ import annotations

import contextlib
import functools
import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.records.block import Block, Scope, label_of
from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.history import Version, VersionLog
from agent_memory_blocks.records.markdown import document, facts, lapse
from agent_memory_blocks.records.markdown.identity import outline, placed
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


class _Stated(NamedTuple):
    day: str
    """The day that the fact is dated with."""
    end: float


_Key = tuple[tuple[str, ...], str]
"""A fact's labels and its text."""


def _stated_facts(value: str) -> dict[_Key, _Stated]:
    """Each top-level fact. A nested one that has an end of its own is listed apart, after its parent's words."""
    ends = {fact.start: validity.end_timestamp(until) for fact, until in lapse.ends(value).items()}
    top_level = {fact.start for fact in facts.top_level(value)}
    stated: dict[_Key, _Stated] = {}
    for place, node in placed(outline(lapse.without_marker(value))):
        if (fact := node.fact).start not in top_level:
            continue
        labels, end = tuple(above.key for above in place if above.is_label), ends.get(fact.start, 0)
        apart = [nested for nested in facts.walk(fact.children) if nested.start in ends]
        texts = {fact._replace(children=tuple(apart)).own_text: end}
        texts |= {f"{fact.own_text}\n{nested.text}": min(end or math.inf, ends[nested.start]) for nested in apart}
        for text, its_end in texts.items():
            known = stated.get(key := (labels, facts.strip_prefix(text)))
            if known is None or (known.end or math.inf) < (its_end or math.inf):  # of two copies, the longer counts
                stated[key] = _Stated(facts.day_of(text), its_end)
    return stated


def _start(day: str, seen: float, end: float) -> float:
    """When a fact began that was first seen at this time. It may have been typed with an earlier date, or synced."""
    first, last = validity.first_moment(day), validity.last_moment(day)
    start = first.timestamp() if first and last and not first.timestamp() <= seen <= last.timestamp() else seen
    return 0 if end and end < start else start  # it was written after its end, and tells of the time before


def _fact_spans(values: Sequence[tuple[float, str]]) -> Iterator[Span[str]]:
    """The time of each fact, from the values that a block had, each after the timestamp from which it had it."""
    present: dict[_Key, Span[str]] = {}
    before: dict[_Key, _Stated] = {}
    # The date of a line that is reworded, moved or brought back does not say since when it holds.
    stale_days: set[str] = set()
    for seen, value in values:
        stated = _stated_facts(value)
        for key in sorted(before.keys() - stated.keys()):
            stale_days.add(before[key].day)
            yield _closed(present.pop(key), seen)
        for key, (day, end) in stated.items():
            known = present.get(key)
            if known and 0 < known.end < seen and not 0 < end < seen:
                yield known  # it had lapsed, and holds again from now on
                present[key] = Span(key[1], seen, end)
            else:
                start = known.start if known else _start("" if day in stale_days else day, seen, end)
                present[key] = Span(key[1], start, end)
        before = stated
    yield from present.values()


def _since(version: Version) -> float:
    """A file that was found as it is may have been like that for any length of time."""
    return version.time if version.by else 0


@functools.lru_cache(maxsize=16)  # a full history takes a second to parse
def _spans_in_history(versions: tuple[Version, ...], secrets: Secrets) -> list[Span[str]]:
    values = []
    for version in versions:
        with contextlib.suppress(Unreadable):
            values.append((_since(version), secrets.hide(document.parse(version.encode(version.text or "")).body)))
    return list(_fact_spans(values))


def block_spans(blocks: Blocks, scope: Scope) -> Iterator[tuple[str, Span[str]]]:
    """Each fact that the scope's blocks have or had, after its block's name."""
    current = {block.path: block for block in blocks.scan(scope)[0]}
    histories = blocks.histories(scope)
    for path in dict.fromkeys([*current, *histories]):
        if path in histories:
            spans = _spans_in_history(tuple(histories[path].versions()), blocks.secrets)
        else:  # the history cannot be written
            spans = list(_fact_spans([(0, current[path].redacted_value)]))
        yield from ((f"{scope}/{label_of(path)}", span) for span in spans)


class FactTimes:
    """Tells when the facts that a block has now were written. This is much quicker than `block_spans`."""

    def __init__(self, blocks: Blocks, block: Block) -> None:
        self._versions = blocks.recorder.log(block.scope, block.path).versions()
        self._modified = time.time()
        with contextlib.suppress(OSError):
            self._modified = block.path.stat().st_mtime

    def of(self, text: str, day: str) -> float:
        """`text` is a fact without its bullet, and `day` its date."""
        first_line = lapse.without_marker(text).partition("\n")[0]
        seen = self._modified
        for version in reversed(self._versions):
            if first_line not in (version.text or ""):
                is_reworded = f"[{day}]" in (version.text or "")
                return seen if is_reworded else _start(day, seen, 0)
            # An edit by hand is recorded only when it is noticed.
            seen = min(seen, version.time) if version.is_by_hand else version.time
        return _start(day, seen, 0)


def time_of_text(log: VersionLog, note: Note, secrets: Secrets) -> float:
    """When a note got its text. Its file's time also changes with an edit of the header, such as a new topic."""
    since = note.date.timestamp()
    for version in filter(None, map(log.get, reversed(log.numbers()))):
        with contextlib.suppress(Unreadable):
            if parse_note(note.path, version.encode(version.text or ""), secrets).body != note.body:
                break
            since = min(since, version.time)
    return since


def note_spans(path: Path, versions: Sequence[Version], secrets: Secrets) -> Iterator[Span[Note]]:
    """Each text that a note had. A version that changes only the header, such as its `until`, continues the last."""
    present: Span[Note] | None = None
    for version in versions:
        note = None
        with contextlib.suppress(Unreadable):
            note = None if version.text is None else parse_note(path, version.encode(version.text), secrets)
        end = validity.end_timestamp(note.until) if note else 0
        # A note that was found as it is may have a date in its header.
        dated = note.date.timestamp() if note and note.date.timestamp() < version.time else 0
        start = _start("", _since(version) or dated, end)
        if present and note and note.text == present.what.text and not 0 < present.end < start:
            start = present.start
        elif present:
            yield _closed(present, version.time)
            start = version.time
        present = Span(note, start, end) if note else None
    if present:
        yield present
