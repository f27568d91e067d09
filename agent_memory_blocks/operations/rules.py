"""List the rules, try a command against them, remove one, or let one call through."""

from __future__ import annotations

from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.text import did_you_mean, one_line, quoted
from agent_memory_blocks.operations.editing import DELETION
from agent_memory_blocks.records import note_names
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Notes
from agent_memory_blocks.rules import allowances
from agent_memory_blocks.rules.firing import firing_rules, strictest_first
from agent_memory_blocks.rules.last_fired import last_fired
from agent_memory_blocks.rules.loading import compile_rule, rule_notes
from agent_memory_blocks.rules.tampering import threatened_rules
from agent_memory_blocks.rules.tool_call import ToolCall
from agent_memory_blocks.shell.reader import read_command
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Timestamp

_VERDICTS = {"deny": "Denied", "ask": "The user is asked", "note": "Allowed, with a reminder", "none": "Allowed once"}


class RuleInfo(Record):
    """A rule that holds in the project."""

    id: str
    scope: Scope
    path: Path
    action: str
    triggers: dict[str, list[str]]
    """Those of `commands`, `command_patterns`, `paths` and `tools` that it has."""
    summary: str
    allowed_once: bool
    """Whether the next call that it would stop is let through."""
    until: str | None
    """The last day or moment at which it holds."""
    lapsed: bool
    """Whether that has passed, so that the rule no longer fires."""
    problems: list[str]
    last_fired: Timestamp | None = None
    """When a tool call last set it off on this machine."""

    @classmethod
    def of(cls, store: Store, notes: Notes, note: Note) -> RuleInfo:
        rule = compile_rule(notes, note)
        problems = [warning for warning in note.warnings if warning.kind == "rule"]
        note.triggers.parsed(problems)
        triggers = note.triggers._asdict().items()
        fired = last_fired(store.paths, rule)
        return cls(
            id=note.id,
            scope=notes.folder_of(note.path).scope,
            path=note.path,
            action=note.action,
            triggers={name: list(map(store.secrets.hide, values)) for name, values in triggers if values},
            summary=rule.summary,
            allowed_once=allowances.is_allowed(store.paths, rule),
            until=note.until or None,
            lapsed=note.has_lapsed,
            problems=list(map(str, problems)),
            last_fired=datetime.fromtimestamp(fired, UTC) if fired else None,
        )


class RuleList(Result):
    rules: list[RuleInfo]

    def summary(self) -> str:
        return "\n".join(rule.id for rule in self.rules) or (
            'No rules hold here. Add one: agent-memory note "No force push" "Why" --action deny'
            ' --commands "git push --force"'
        )


class RuleTest(Result):
    """What a command would meet if an agent ran it."""

    verdict: str
    """`deny`, `ask`, `note`, or `none` if no rule fires or those that do are allowed once."""
    rules: list[RuleInfo]
    """The rules that fire, strictest first."""

    def summary(self) -> str:
        lines = (
            f"{rule.id} ({rule.action}{', allowed once' * rule.allowed_once}): {rule.summary}" for rule in self.rules
        )
        return "\n".join([f"{_VERDICTS[self.verdict]}.", *lines]) if self.rules else "Allowed: no rule fires."


class RuleChange(Result):
    rule: RuleInfo
    message: str

    def summary(self) -> str:
        return self.message


def list_rules(store: Store) -> RuleList:
    rules = [RuleInfo.of(store, notes, note) for notes, note in rule_notes(store) if note.is_meant_as_rule]
    warnings = [f"{rule.path}: {problem}." for rule in rules for problem in rule.problems]
    return RuleList(rules=rules, warnings=warnings + [file.message for file in store.all_notes.broken_files()])


def try_command(store: Store, command: str, folder: str, *, is_powershell: bool) -> RuleTest:
    """Check a command as if an agent ran it in `folder`. Nothing is run, and no allowance is used up."""
    if not command.strip() or len(command) > limits.COMMAND_CHARS:
        raise BadArguments(f"Give a command of at most {limits.COMMAND_CHARS:,} characters, in quotes.")
    found = {note.path.as_posix(): (notes, note) for notes, note in rule_notes(store) if note.is_in_force}
    rules = [compile_rule(*each) for each in found.values()]
    call = ToolCall.of_command(command, store.project, "PowerShell" if is_powershell else "Bash", folder)
    warnings: list[str] = []
    firing = firing_rules(call, rules, lambda rule: warnings.append(f"The pattern in {rule.file} is too slow."))
    threatened = threatened_rules(call, rules, store.paths)
    ordered = strictest_first(threatened + firing)
    holding = [rule for rule in ordered if threatened or not allowances.is_allowed(store.paths, rule)]
    if read_command(command, call.event.tool).unparsed:
        warnings.append("The command does not parse, so rules that ask or deny look at its quoted text too.")
    return RuleTest(
        verdict=holding[0].action if holding else "none",
        rules=[RuleInfo.of(store, *found[rule.file]).model_copy(update={"action": rule.action}) for rule in ordered],
        warnings=warnings,
    )


def _find(store: Store, name: str, scope: Scope | None) -> list[tuple[Notes, Note]]:
    """The rules with this id or name. There is at least one."""
    rules = [
        (notes, note)
        for notes, note in rule_notes(store)
        if note.is_meant_as_rule and scope in (None, notes.folder_of(note.path).scope)
    ]
    found = [each for each in rules if each[1].id == name] or [
        each for each in rules if note_names.is_called(each[1], one_line(name))
    ]
    if not found:
        suggestion = did_you_mean(name, [note.id for _, note in rules])
        raise Refused(f"No rule {quoted(name, 70)} holds here.{suggestion} `agent-memory rule list` shows them.")
    return found


def remove_rule(store: Store, name: str, scope: Scope | None) -> RuleChange:
    """Delete a rule's file, as a person would. Its history is kept."""
    (notes, note), *others = _find(store, name, scope)
    if others:
        paths = ", ".join(str(each.path) for each in [note, *(other for _, other in others)])
        raise Refused(f"Several rules have that id: {paths}. Choose with --scope, or delete the file.")
    folder = notes.folder_of(note.path)
    if folder.scope == "team" and scope != "team":
        raise Refused(
            f"{note.id} is the team's rule. To remove it for everybody, add --scope team."
            f" To switch it off for yourself, run `agent-memory team mute {note.id}`."
        )
    if folder.scope == "team" and folder.path != store.blocks.require_team().notes:
        raise Refused(f"{note.path} is the repository's rule, and not the hub's. Delete that file, and commit.")
    if not folder.is_ours:
        raise Refused(f"{note.path} belongs to another tool, and is only read. Delete it there.")
    rule = RuleInfo.of(store, notes, note)
    owner = store if notes.project == store.project else store.for_project(notes.project)
    block = require_readable(owner.blocks.read(folder.scope, note.path))
    change = owner.writer.apply(block, DELETION)
    undo = "agent-memory undo" if owner is store else f'agent-memory -C "{owner.project.root}" undo'
    # A worktree's copy stood for the original, which holds from now on.
    left = [str(other.path) for _, other in rule_notes(store) if other.id == note.id and other.is_in_force]
    return RuleChange(
        rule=rule,
        message=f"Removed the {folder.scope} rule {note.id}. `{undo}` brings it back."
        + store.blocks.how_shared(folder.scope),
        warnings=change.warnings + [f"A rule with the same id still holds: {path}." for path in left],
    )


def allow_rule_once(store: Store, name: str, scope: Scope | None) -> RuleChange:
    stopping = [
        (notes, note) for notes, note in _find(store, name, scope) if note.asks_or_denies and not note.has_lapsed
    ]
    if not stopping:
        raise Refused(f"The rule {quoted(name, 70)} stops no call, so there is nothing to allow.")
    for notes, note in stopping:
        allowances.allow_once(store.paths, compile_rule(notes, note))
    rule = RuleInfo.of(store, *stopping[0])
    message = f"The next call that {rule.id} would stop goes through, if it comes within {allowances.MINUTES} minutes."
    return RuleChange(rule=rule, message=message)
