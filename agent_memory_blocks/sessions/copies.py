"""Recognize a turn in another copy of its conversation, such as a fork, or a transcript of what hooks captured."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.hosts.registry import HOST_NAMES
from agent_memory_blocks.sessions.log import IMPORTED, has_time

if TYPE_CHECKING:
    from agent_memory_blocks.sessions.log import Line

# A transcript notes a prompt a moment before or after its hook runs.
_HOOK_DELAY_SECONDS = 5
# A tool such as SpecStory keeps copies of hosts' conversations, and may give only the minute.
_COPIER_SECONDS = 90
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
    is_imported: bool

    @classmethod
    def of(cls, turn: list[Line]) -> TurnKey:
        first = turn[0]
        prompt = _text_hash(typed_text(str(first["text"]))) if _is_users_prompt(first) else ""
        replies = (str(line.get("text", "")) for line in turn if line.get("kind") == "reply")
        return cls(prompt, _text_hash(next(replies, "")), first["time"], str(first.get("id")), IMPORTED in first)


def turn_keys(lines: Iterable[Line]) -> list[TurnKey]:
    """The keys of a log's turns. Its header and damaged events are left out."""
    return list(map(TurnKey.of, split_turns(filter(has_time, lines))))


def missing_events(logged: list[Line], turns: list[list[Line]]) -> list[Line]:
    """The events of a transcript's turns that the log of the same session lacks."""
    ids = {line.get("id") for line in logged}
    captured = [line["time"] for line in logged if IMPORTED not in line]
    hooks_began, hooks_ended = min(captured, default=math.inf), max(captured, default=0)
    # The prompts that can only be matched by their text.
    turn_ids = {turn[0]["id"] for turn in turns}
    logged_prompts = Counter(key.prompt for key in turn_keys(logged) if key.id not in turn_ids)
    missing = []
    # Newest first, because a captured "continue" is the last one that the transcript has, not the first.
    for turn in reversed(turns):
        key = TurnKey.of(turn)
        is_logged = key.id not in ids and logged_prompts[key.prompt] > 0
        logged_prompts[key.prompt] -= is_logged
        # Hooks do not see every prompt as the transcript has it, but they did see the work on it.
        was_captured = hooks_began <= key.time <= hooks_ended
        if not (was_captured or is_logged):
            end = hooks_began if key.time < hooks_began else math.inf
            missing.append([line for line in turn if line["id"] not in ids and line["time"] < end])
    return [line for turn in reversed(missing) for line in turn]


def _is_same_turn(host: str, key: TurnKey, other_host: str, other: TurnKey) -> bool:
    """For turns with the same prompt. Agents that run side by side may get it at one time, but answer differently."""
    seconds = abs(key.time - other.time)
    if host != other_host and not {host, other_host} <= set(HOST_NAMES):
        return seconds <= _COPIER_SECONDS
    is_same_moment = key.id == other.id or seconds <= (0 if other.is_imported else _HOOK_DELAY_SECONDS)
    replies_differ = key.reply and other.reply and key.reply != other.reply
    return host == other_host and is_same_moment and not replies_differ


class KnownTurns:
    """The turns of many sessions."""

    def __init__(self) -> None:
        self._by_prompt: dict[str, list[tuple[str, str, TurnKey]]] = defaultdict(list)

    def add(self, host: str, session: str, keys: Iterable[TurnKey]) -> None:
        for key in keys:
            if key.prompt:
                self._by_prompt[key.prompt].append((host, session, key))

    def has_elsewhere(self, host: str, session: str, key: TurnKey) -> bool:
        """Whether another session has this turn of a transcript."""
        return any(
            other_session != session and _is_same_turn(host, key, other_host, other)
            for other_host, other_session, other in self._by_prompt.get(key.prompt, ())
        )
