"""`history`, `diff` and `revert`: what happened to the blocks, when and by whom."""

from __future__ import annotations

from typing import Annotated

import typer

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.operations.history import BlockChange, find_change, list_changes, revert_block
from agent_memory_blocks.records.block import Scope

Label = Annotated[
    str | None, typer.Argument(help="Default: every block", show_default=False, autocompletion=terminal.complete_label)
]
OneScope = Annotated[Scope | None, typer.Option(show_default=False)]


def _local_time(change: BlockChange) -> str:
    return f"{change.time.astimezone():%Y-%m-%d %H:%M:%S}"


def _diff_summary(change: BlockChange) -> str:
    """How many lines were added and removed, and the start of the last added line, or else the last removed line."""
    changed = [line for line in change.diff.split("\n")[2:] if line[0] in "+-" and line[1:].strip()]
    added = [line for line in changed if line[0] == "+"]
    last = one_line((added or changed or [""])[-1][1:], 50)
    return f"+{len(added)} -{len(changed) - len(added)}  {last}"


def history(
    context: typer.Context,
    label: Label = None,
    scope: OneScope = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_json: terminal.AsJson = False,
) -> None:
    """List the changes to blocks, newest first: when, by whom, and what."""
    result = list_changes(terminal.open_store(context), label, scope, limit)
    if as_json:
        terminal.say_result_json(result)
    elif result.changes:
        rows = [
            (change.name, str(change.version), _local_time(change), change.by, change.action, _diff_summary(change))
            for change in result.changes
        ]
        terminal.say_table(("Block", "Version", "When", "By", "Action", "Lines"), rows)
        if result.total > limit:
            terminal.warn(f"{result.total - limit} earlier ones: raise --limit to see them.")
    else:
        terminal.say("No changes are recorded.")


def diff(
    context: typer.Context,
    label: Label = None,
    version: Annotated[int | None, typer.Argument(help="Default: the last", show_default=False)] = None,
    scope: OneScope = None,
    as_json: terminal.AsJson = False,
) -> None:
    """Show what one change did."""
    change = find_change(terminal.open_store(context), label, scope, version)
    if as_json:
        terminal.say_result_json(change)
    else:
        terminal.say(f"{_local_time(change)}  {change.action} by {change.by}".removesuffix(" by "), change.diff)


def revert(context: typer.Context, label: str, version: int, scope: OneScope = None) -> None:
    """Put a block back to a version from its history, even a read-only block. This also redoes an undo."""
    reverted = revert_block(terminal.open_store(context), label, scope, version)
    terminal.say(reverted.summary())
    terminal.warn(*reverted.warnings)
