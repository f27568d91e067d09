"""Notice a tool call that would weaken a rule. The memory tools refuse to, and the host's own must be no way around."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.hub_copy import CONNECTION_FILE
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.rules.rule import Rule
from agent_memory_blocks.rules.tool_call import ToolCall

TAMPERING = "This call would change or lift the rule, which is for the user to do."
_FOR_THE_USER = ("remove", "allow-once")
_FOLDER_WORDS = ("opencode", "memory", "notes")
_REWRITING = ("revert", "edit")
_LIFTING_ON_HUB = ("join", "leave", "revert", "purge")


def _changes(call: ToolCall, path: str, words: Sequence[str]) -> bool:
    """Whether the call writes this file or in this folder, or removes it."""
    written = call.files("written")
    if call.may_use("written", words, [path]):
        if call.removes_folder_of(path, cautious=True):
            return True
        written = written + call.paths_in_command("written", cautious=True)
    return any(each == path or each.startswith(f"{path}/") for each in written)


def _named_in_our_commands(call: ToolCall, rules: Sequence[Rule]) -> list[Rule]:
    """The rules that the call would remove, lift or rewrite through `agent-memory`."""
    if "agent-memory" not in call.names or call.names.isdisjoint(
        (*_FOR_THE_USER, *_REWRITING, "uninstall", "mute", "hub")
    ):
        return []
    named = []
    for program in call.programs(cautious=True):
        if program.name == "agent-memory" and not program.arguments.has("help", "h"):
            command, action, *ids = [*program.arguments.operands, "", ""]
            if command in _REWRITING:
                named += [rule for rule in rules if action.lower().removesuffix(".md") == f"notes/{rule.id.lower()}"]
            elif command == "uninstall":
                named += rules
            elif command == "team" and action == "mute":
                # Only its id mutes a rule that stops calls. A variable may hold any id.
                named += [rule for rule in rules if rule.is_team and (rule.id == ids[0] or "$" in call.event.command)]
            elif command == "hub" and action in _LIFTING_ON_HUB:
                named += [rule for rule in rules if rule.is_team]
            elif command == "rule" and action in _FOR_THE_USER:
                # If no rule has that id, it may be a rule's name, or a variable that holds any of them.
                named += [rule for rule in rules if rule.id == ids[0]] or rules
    return named


def threatened_rules(call: ToolCall, rules: Sequence[Rule], paths: Paths) -> list[Rule]:
    """For each rule that asks or denies and that the call would weaken, a rule that asks about that."""
    named = {rule.file for rule in _named_in_our_commands(call, rules)}
    if not (named or call.may_change_files):
        return []

    def changes_folder(folder: Path) -> bool:
        return _changes(call, folder.as_posix(), [folder.name, folder.parent.name])

    forges_allowance = changes_folder(paths.allowances)
    team_rules = [rule for rule in rules if rule.is_team]
    teams = {Path(rule.file).parents[1] for rule in team_rules}
    marks = [team / "removed" for team in teams]
    connections = [team.with_name(CONNECTION_FILE) for team in teams if team.parent.parent.name == paths.hubs.name]
    if team_rules and any(map(changes_folder, (paths.muted, paths.hub_projects, *marks, *connections))):
        named |= {rule.file for rule in team_rules}
    threatened = (
        rule
        for rule in rules
        if rule.stops_calls
        and (forges_allowance or rule.file in named or _changes(call, rule.file, [rule.id.lower(), *_FOLDER_WORDS]))
    )
    return [rule._replace(action="ask", text=f"{TAMPERING}\n{rule.summary}") for rule in threatened]
