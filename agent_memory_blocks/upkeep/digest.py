"""A digest of a period: decisions, findings and open actions, each with its source."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import printable, read_bytes
from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.digest_items import Line, Type, judged, lines_of, type_under
from agent_memory_blocks.upkeep.sleep import MOVED_TAG

_TITLES: dict[Type, str] = {
    "decision": "Decisions",
    "finding": "Findings",
    "action": "Open actions",
    "done": "Done",
    "other": "Other",
}
_MOST_ENTRIES = 20_000
_MARKERS = {"todo", "fixme", "need", "needs", "still", "incomplete", "wip", "pending", "yet"}


class Item(NamedTuple):
    type: Type
    text: str
    importance: float
    date: str
    source: str

    @classmethod
    def of(cls, line: Line, when: datetime, source: str) -> Item:
        return cls(line.type, line.text, line.importance, dates.iso(when)[:10], source)


class Period(NamedTuple):
    start: datetime
    end: datetime

    def has(self, moment: datetime) -> bool:
        return self.start <= moment <= self.end


def from_journal(store: Store, period: Period) -> Iterator[Item]:
    """An entry is one item. Open actions in its body are items too."""
    query = Query(since=period.start, until=period.end, limit=_MOST_ENTRIES)
    for hit in (hit for hit in reversed(store.search(query).hits) if not (hit.superseded_by or MOVED_TAG in hit.tags)):
        lines, source = list(lines_of(store.journal.read(hit.id).body)), f"journal {hit.id}"
        told = next((line for line in lines if line.type in ("decision", "finding")), None)
        tagged, head = type_under(" ".join(hit.tags)), judged(hit.title)
        kind = next(each for each in (tagged, head.type, told.type if told else "finding") if each != "other")
        more = told or next((line for line in lines if line.type != "action"), None)
        text = one_line(f"{hit.title}: {more.text}" if more and more.text != hit.title else hit.title, 400)
        yield Item.of(
            Line(kind, text, max(0.6, head.importance, told.importance if told else 0), 0), hit.created, source
        )
        yield from (
            Item.of(line._replace(text=f"{line.text} ({hit.title})"), hit.created, source)
            for line in lines
            if line.type == "action"
        )


def from_sessions(store: Store, period: Period) -> Iterator[Item]:
    for conversation in store.sessions.newest_first():
        if conversation.updated < period.start.timestamp():
            break
        turns = [(turn, datetime.fromtimestamp(turn.time, UTC)) for turn in conversation.main_turns]
        turns = [(turn, when) for turn, when in turns if period.has(when)]
        for turn, when in turns:
            lines = [line for line in lines_of(turn.prompt) if line.type == "decision"]
            lines += [line for line in lines_of(turn.reply) if line.type not in ("other", "done")]
            lines += [Line("done", f"Committed {each.hash[:10]} {each.subject}", 0.4, 0) for each in turn.commits]
            # What was said in passing counts for less than what somebody chose to write down.
            yield from (
                Item.of(line._replace(importance=round(line.importance - 0.1, 2)), when, f"session {turn.id}")
                for line in lines
            )
        for text in (
            (*conversation.tasks.values(), *(f"Fails: {each}" for each in conversation.open_failures)) if turns else ()
        ):
            yield Item.of(Line("action", text, 0.5, 0), turns[-1][1], f"session {conversation.id}")


def from_logs(store: Store, folder: Path, period: Period, warnings: list[str]) -> Iterator[Item]:
    """A log counts if any of its day is in the period."""
    if not folder.is_dir():
        raise Refused(f"{folder} is not a folder. Give `journal`, `sessions` or a folder of YYYY-MM-DD.md files.")
    period = period._replace(start=period.start.replace(hour=0, minute=0, second=0, microsecond=0))
    for path in sorted(folder.rglob("[0-9][0-9][0-9][0-9]-*"), key=lambda path: path.name):
        day = dates.parse_time(path.name[:10]) if document.is_markdown(path.name) else None
        if day and period.has(day) and ".agent-memory-sync" not in path.parts:
            try:
                parsed = document.parse(read_bytes(path) or b"")
            except Unreadable as error:
                warnings.append(f"{printable(path)} cannot be read: {error}.")
                continue
            first = (parsed.opening + parsed.header.source + parsed.closing).count("\n") + 1
            for line in lines_of(store.secrets.hide(re.sub(r"\r\n?", "\n", parsed.source)), first):
                yield Item.of(line, day, f"{printable(path.relative_to(folder).as_posix())}:{line.number}")


def _subject(item: Item) -> set[str]:
    return {term[:5] for term in set(text_terms(item.text)) - STOP_WORDS - _MARKERS}


def chosen(items: Iterable[Item], most: int) -> list[Item]:
    """The most important first. A repeat counts once, and an action that was reported done later is not open."""
    unique = list({(item.type, facts.gist(item.text)): item for item in items}.values())
    done = [(at, item.date, _subject(item)) for at, item in enumerate(unique) if item.type == "done"]

    def is_closed(at: int, item: Item) -> bool:
        subject = _subject(item) if item.type == "action" else set()
        return bool(subject) and any((day, place) > (item.date, at) and subject <= words for place, day, words in done)

    kept = [item for at, item in enumerate(unique) if not is_closed(at, item)]
    return sorted(kept, key=lambda item: (item.importance, item.date), reverse=True)[:most]


def as_markdown(items: list[Item], period: Period, summary: str | None) -> str:
    parts = [f"# Digest, {period.start:%Y-%m-%d} to {period.end:%Y-%m-%d}", *filter(None, [summary])]
    for kind, title in _TITLES.items():
        if lines := [f"- {item.text} ({item.date}, {item.source})" for item in items if item.type == kind]:
            parts.append("\n".join([f"## {title}", "", *lines]))
    return "\n\n".join(parts if items else [*parts, "Nothing was recorded in this period."])
