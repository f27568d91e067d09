"""What the agent and the user are told about the rules that fire."""

from __future__ import annotations

import os
from collections.abc import Sequence

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import count, fenced, quoted
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.snapshot import Rule
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.hosts.registry import get_host

_CHARS = 4_000
_MOST_REMINDERS = 3


def _quote(rule: Rule, hook_store: HookStore) -> str:
    gone = [path for path in rule.verify if not os.path.lexists(hook_store.project.top / path)]
    warning = f"\nIt may be out of date: {quoted(gone[0])} is gone." if gone else ""
    return f"Rule {quoted(rule.id, 70)}{' (critical)' * (rule.severity == 'critical')}:\n{fenced(rule.text)}{warning}"


def _within_budget(texts: Sequence[str]) -> list[str]:
    size = 0
    return [text for at, text in enumerate(texts) if (size := size + len(text)) <= _CHARS or not at]


def verdict(hook_store: HookStore, event: Event, rules: Sequence[Rule]) -> tuple[str, str]:
    """`ask` or `deny`, and the reason. A host that cannot ask is told to deny."""
    action = rules[0].action
    quotes = [_quote(rule, hook_store) for rule in rules if rule.action != "note"]
    shown = _within_budget(quotes)
    more = [f"({count(len(quotes) - len(shown), 'more rule')})"] * (len(shown) < len(quotes))
    cannot_ask = action == "ask" and not get_host(event.host).can_ask
    opening = guidance("cannot-ask" if cannot_ask else action)
    return "deny" if cannot_ask else action, framed("\n".join([opening, *shown, *more]))


def reminder(hook_store: HookStore, event: Event, rules: Sequence[Rule]) -> str:
    """A rule is quoted once until compaction. For a few other calls after that, one line recalls it."""
    call = short_hash(repr((event.command, event.files)))
    with open_shown_context(hook_store.paths, event.conversation_key) as session:
        due = {}
        for rule in (rule for rule in rules if rule.action == "note"):
            calls = session.ruled.get(key := short_hash(rule.file + rule.text), [])
            if call not in calls and len(calls) <= _MOST_REMINDERS:
                due[key] = (
                    f"Rule {quoted(rule.id, 70)} again: {quoted(rule.gist)}" if calls else _quote(rule, hook_store)
                )
        shown = _within_budget(list(due.values()))
        for key in list(due)[: len(shown)]:
            session.ruled.setdefault(key, []).append(call)
        text = "\n".join([guidance("rule"), *shown]) if shown else ""
        if text and not get_host(event.host).takes_context_before_calls:
            session.pending.insert(0, text)
            return ""
    return text
