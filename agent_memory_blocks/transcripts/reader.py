"""The base class of the readers. It makes the events, and gives them their ids and their order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.context.markers import without_hook_text
from agent_memory_blocks.hosts.event import Event, safe_id, tool_family
from agent_memory_blocks.hosts.messages import is_host_error, typed_text
from agent_memory_blocks.hosts.payload import with_tool_call
from agent_memory_blocks.transcripts import skips
from agent_memory_blocks.transcripts.fields import Record, WrongType
from agent_memory_blocks.transcripts.recent import RecentKeys
from agent_memory_blocks.transcripts.transcript import SkipCounts

if TYPE_CHECKING:
    from agent_memory_blocks.hosts.event import EventKind

Events = Iterator[Event]
_MAX_OPEN_CALLS = 100
_MAX_SUBAGENT_DEPTH = 10
_AGENT_TYPE_KEYS = ("subagent_type", "agent_type", "agent_name", "agent")


class Source(NamedTuple):
    """A conversation or a subagent's run, before it is read."""

    host: str
    id: str
    folder: str
    started: float
    records: Callable[[SkipCounts], Iterable[Record]]


FindSubagent = Callable[[str], Source | None]


class Reader:
    """Turns one source's records into events. A subclass implements `read` with the methods below it."""

    def __init__(
        self, source: Source, find_subagent: FindSubagent, skipped: SkipCounts, parent: Reader | None = None
    ) -> None:
        self.source = source
        self.skipped = skipped
        self.parent = parent
        self.cwd = source.folder
        self.time = source.started
        """The time of the next event. A record without a time has that of the one before."""
        self.open_calls: dict[str, Event] = {}
        """The calls that have no result yet, by the host's id."""
        self.seen = RecentKeys()
        """For the ids of what a format may give twice."""
        self.session: str = parent.session if parent else safe_id(source.id)
        self._find_subagent = find_subagent
        self._agent = safe_id(source.id) if parent else ""
        self._depth: int = parent._depth + 1 if parent else 0
        self._subagents_read: set[str] = parent._subagents_read if parent else {source.id}
        self._turn = short_hash(source.id)
        self._counts: Counter[str] = Counter()
        self._last_text = ""
        self._last_time = self.time
        self._is_working = False

    @classmethod
    def events_of(cls, source: Source, find_subagent: FindSubagent, skipped: SkipCounts) -> Events:
        return cls(source, find_subagent, skipped)._events()

    def _events(self) -> Events:
        for record in self.source.records(self.skipped):
            try:
                yield from self.read(record)
            except WrongType:
                self.skipped[skips.DAMAGED_RECORDS] += 1
        yield from self.end_turn()

    def read(self, record: Record) -> Events:
        raise NotImplementedError

    def count_unless_in(self, kind: str, ignored: frozenset[str]) -> None:
        if kind not in ignored:
            self.skipped[skips.UNKNOWN_RECORDS] += 1

    def event(self, kind: EventKind, text: str = "", detail: str = "") -> Event:
        """The id comes from the event's place in its turn, so it stays the same when the transcript grows."""
        self._counts[kind] += 1
        self._last_time = self.time
        event_id = short_hash(f"{self._turn} {kind} {self._counts[kind]} {text}")
        host = self.source.host
        return Event(
            host, kind, kind, self.session, self.cwd, event_id, True, self._agent, detail, text, time=self.time
        )

    def prompt(self, key: str, *parts: str) -> Events:
        """A message in the user's role. `key` and the text make its id, so a copy of it must have the same key."""
        if not self._is_working:
            yield from self.end_turn()
        text = "\n".join(part for part in map(without_hook_text, parts) if typed_text(part)).strip()
        turn = short_hash(f"{self._agent} {key} {text}")
        if text and turn != self._turn:
            self._turn, self._last_text = turn, ""
            self._counts.clear()
            yield self.event("prompt", text)

    def refusal(self, words: str) -> Events:
        """What the user typed on refusing a tool call. It is theirs even if a subagent made the call."""
        # One answer may refuse all the calls of a step.
        if (words := words.strip()) and self.seen.add((self._turn, words)):
            self._last_text = ""
            yield self.event("prompt", words)._replace(agent="")

    def say(self, text: str) -> None:
        """Note a text of the model's. The last one of a turn is its reply."""
        if (text := text.strip()) and not is_host_error(text):
            self._last_text, self._last_time, self._is_working = text, self.time, False

    def end_turn(self) -> Events:
        if self._last_text:
            now, self.time = self.time, self._last_time
            yield self.event("subagent_stop" if self.parent else "reply", self._last_text)
            self._last_text, self.time = "", now

    def call(self, call_id: str, tool: str, arguments: object) -> Events:
        """The call of a subagent waits for its result, so that each such call is followed by its own subagent."""
        fields = {"tool_name": tool, "tool_input": arguments, "tool_use_id": call_id}
        event = self.open_calls[call_id] = with_tool_call(self.event("call"), fields)
        if len(self.open_calls) > _MAX_OPEN_CALLS:
            del self.open_calls[next(iter(self.open_calls))]
        self._is_working = True
        if tool_family(tool) != "agent":
            yield event

    def result(self, call_id: str, text: str, *, failed: bool, detail: str = "", subagent: str = "") -> Events:
        """The end of a call, after the run of the subagent that it started. Nothing if the call is not open."""
        call = self.open_calls.pop(call_id, None)
        if call is None:
            return
        if tool_family(call.tool) == "agent":
            yield from self._subagent_run(call, subagent, "" if failed else text)
        kind: EventKind = "failure" if failed else "result"
        self._last_time = self.time
        yield call._replace(
            name=kind, kind=kind, id=short_hash(call.id), text=text, detail=detail or call.detail, time=self.time
        )

    def _subagent_run(self, call: Event, subagent: str, report: str) -> Events:
        """If the subagent's own records are gone, the call's result stands for its reply."""
        source = self._find_subagent(subagent) if subagent and self._depth < _MAX_SUBAGENT_DEPTH else None
        subagent = source.id if source else subagent or call.id
        if subagent in self._subagents_read or not (source or report):
            return
        self._subagents_read.add(subagent)
        agent_type = next(filter(None, map(call.arguments.get, _AGENT_TYPE_KEYS)), "")
        start = self.event("subagent_start", detail=str(agent_type))._replace(agent=safe_id(subagent))
        yield call
        yield start._replace(time=call.time)
        if source:
            yield from type(self)(source, self._find_subagent, self.skipped, self)._events()
        else:
            yield self.event("subagent_stop", report)._replace(agent=start.agent)
