"""Try a rule on the commands that agents have run lately, to show what it would do."""

from __future__ import annotations

import itertools
import time
from typing import NamedTuple

from agent_memory_blocks.rules.firing import firing_rules
from agent_memory_blocks.rules.rule import Rule
from agent_memory_blocks.rules.tool_call import ToolCall
from agent_memory_blocks.store import Store

_MAX_COMMANDS = 1_000
_MAX_SECONDS = 3


class Replay(NamedTuple):
    checked: int
    matched: list[str]
    """The commands that set the rule off, newest first."""


def replay(store: Store, rule: Rule) -> Replay:
    """Check the project's latest captured commands. Logs do not say where one ran, so it is taken to be the root."""
    turns = (turn for session in store.sessions.newest_first() for turn in reversed(session.turns))
    calls = (call for turn in turns for call in reversed(turn.calls) if call.command)
    deadline = time.monotonic() + _MAX_SECONDS
    checked, matched = 0, []
    for call in itertools.islice(calls, _MAX_COMMANDS):
        if time.monotonic() > deadline:
            break
        checked += 1
        if firing_rules(ToolCall.of_command(call.command, store.project, call.tool), [rule]):
            matched.append(call.command)
    return Replay(checked, matched)
