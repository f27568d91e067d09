"""`rule list`, `rule test`, `rule remove` and `rule allow-once`."""

from __future__ import annotations

import os
from typing import Annotated

import typer

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.cli.history import OneScope
from agent_memory_blocks.operations import rules

app = typer.Typer(help="See, try, remove or lift the rules that hold here.", no_args_is_help=True)

RuleId = Annotated[str, typer.Argument(metavar="ID", help="As `rule list` and a denial show it", show_default=False)]


def _row(rule: rules.RuleInfo) -> tuple[str, ...]:
    triggers = "; ".join(f"{name.replace('_', ' ')}: {', '.join(values)}" for name, values in rule.triggers.items())
    action = rule.action + " (allowed once)" * rule.allowed_once
    if rule.until:
        action += f" (lapsed after {rule.until})" if rule.lapsed else f" (until {rule.until})"
    return rule.id, rule.scope, action, one_line(triggers) or "nothing"


@app.command("list")
def list_(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List the rules that hold in this folder."""
    result = rules.list_rules(terminal.open_store(context))
    if as_json or not result.rules:
        terminal.say_result(result, as_json=as_json)
    else:
        terminal.say_table(("Id", "Scope", "Action", "Fires on"), list(map(_row, result.rules)))
        terminal.warn(*result.warnings)


@app.command()
def test(
    context: typer.Context,
    command: Annotated[str, typer.Argument(help="In quotes. Give - to read standard input", show_default=False)],
    powershell: Annotated[bool, typer.Option("--powershell", help="Read it as PowerShell.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Show which rules a shell command would set off in this folder. The command is not run."""
    text = terminal.read_stdin() if command == "-" else str(terminal.unescape_argument(command))
    folder = os.path.abspath(os.path.expanduser(context.find_root().params.get("directory") or "."))
    terminal.say_result(
        rules.try_command(terminal.open_store(context), text, folder, is_powershell=powershell), as_json=as_json
    )


@app.command()
def remove(context: typer.Context, rule: RuleId, scope: OneScope = None, as_json: terminal.AsJson = False) -> None:
    """Delete a rule, even one that asks or denies."""
    terminal.say_result(rules.remove_rule(terminal.open_store(context), rule, scope), as_json=as_json)


@app.command()
def allow_once(context: typer.Context, rule: RuleId, scope: OneScope = None, as_json: terminal.AsJson = False) -> None:
    """Let the next call through that a rule would stop."""
    terminal.say_result(rules.allow_rule_once(terminal.open_store(context), rule, scope), as_json=as_json)
