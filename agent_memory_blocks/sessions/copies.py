"""Recognize a turn in another copy of its conversation, such as a fork, or a transcript of what hooks captured."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.sessions.log import has_time

if TYPE_CHECKING:
    from agent_memory_blocks.sessions.log import Line

# A hook and a transcript do not note the same instant, and some transcripts give only the minute.
_SAME_TIME_SECONDS = 90
_COMPARED_CHARS = 500


def _is_users_prompt(line: Line) -> bool:
    return line.get("kind") == "prompt" and not line.get("agent") and bool(typed_text(str(line.get("text", ""))))


def split_turns(lines: Iterable[Line]) -> list[list[Line]]:
    """A log's events, split before each of the user's prompts."""
    turns: list[list[Line]] = []
    for line in lines:
        if not turns or _is_users_prompt(line):
            turns.append([])
        turns[-1].append(line)
    return turns


def _text_hash(text: str) -> str:
    return short_hash(one_line(text)[:_COMPARED_CHARS]) if text else ""


class TurnKey(NamedTuple):
    """What a turn is recognized by. It has none of the turn's text."""

    prompt: str
    reply: str
    time: float
    id: str

    @classmethod
    def of(cls, turn: list[Line]) -> TurnKey:
        first = turn[0]
        prompt = typed_text(str(first["text"])) if _is_users_prompt(first) else ""
        replies = (str(line.get("text", "")) for line in turn if line.get("kind") == "reply")
        return cls(_text_hash(prompt), _text_hash(next(replies, "")), first["time"], str(first.get("id")))

    def is_copy_of(self, other: TurnKey) -> bool:
        """Agents that run side by side may get one prompt at one time, so their replies are compared too."""
        is_same_moment = self.id == other.id or abs(self.time - other.time) <= _SAME_TIME_SECONDS
        replies_differ = self.reply and other.reply and self.reply != other.reply
        return self.prompt == other.prompt and is_same_moment and not replies_differ


def turn_keys(lines: Iterable[Line]) -> list[TurnKey]:
    """The keys of a log's turns. Its header and damaged events are left out."""
    return list(map(TurnKey.of, split_turns(filter(has_time, lines))))


class KnownTurns:
    """The turns of many sessions."""

    def __init__(self) -> None:
        self._by_prompt: dict[str, list[tuple[str, TurnKey]]] = defaultdict(list)

    def add(self, session: str, keys: Iterable[TurnKey]) -> None:
        for key in keys:
            if key.prompt:
                self._by_prompt[key.prompt].append((session, key))

    def has_elsewhere(self, session: str, key: TurnKey) -> bool:
        """Whether another session has this turn."""
        return any(owner != session and key.is_copy_of(other) for owner, other in self._by_prompt.get(key.prompt, ()))
