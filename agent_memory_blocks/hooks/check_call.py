"""Check a tool call against every rule that holds where it is made."""

from __future__ import annotations

import os

from agent_memory_blocks.base import faults
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.rules.firing import firing_rules, strictest_first
from agent_memory_blocks.rules.rule import Rule
from agent_memory_blocks.rules.tampering import threatened_rules
from agent_memory_blocks.rules.tool_call import ToolCall


def rules_for_call(hook_stores: list[HookStore], event: Event) -> list[Rule]:
    """The rules of these projects that apply to a call, strictest first. An allowance that lets it pass is used up."""
    paths = hook_stores[0].paths

    def log_timeout(rule: Rule) -> None:
        faults.log_fault(paths.faults, f"{event.host} rule", f"the pattern in {rule.file} is too slow")

    firing: dict[str, Rule] = {}
    threatened: dict[str, Rule] = {}
    for hook_store in hook_stores:
        call = ToolCall(event, hook_store.project)
        rules = [Rule(*fields) for fields in hook_store.snapshot.rules]
        firing |= {rule.file: rule for rule in firing_rules(call, rules, log_timeout)}
        threatened |= {rule.file: rule for rule in threatened_rules(call, rules, paths.allowances)}
    if firing and not threatened and os.path.isdir(paths.allowances):
        from agent_memory_blocks.rules.allowances import without_allowed  # few calls need it

        return strictest_first(without_allowed(paths, list(firing.values())))
    return strictest_first(list((threatened | firing).values()))
