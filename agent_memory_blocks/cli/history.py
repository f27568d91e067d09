"""`history`, `diff` and `revert`: what happened to the blocks, when and by whom."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Annotated

import typer

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.cli import terminal
from agent_memory_blocks.records import undo
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.history import Version
from agent_memory_blocks.records.undo import Step, Timeline, restore, timelines

Label = Annotated[
    str | None, typer.Argument(help="Default: every block", show_default=False, autocompletion=terminal.complete_label)
]
OneScope = Annotated[Scope | None, typer.Option(show_default=False)]


def _local_time(version: Version) -> str:
    return f"{datetime.fromtimestamp(version.time, UTC).astimezone():%Y-%m-%d %H:%M:%S}"


def _glimpse(line: Timeline, version: Version) -> str:
    changed = [row for row in line.diff(version).split("\n")[2:] if row[0] in "+-" and row[1:].strip()]
    added = [row for row in changed if row[0] == "+"]
    last = one_line((added or changed or [""])[-1][1:], 50)
    return f"+{len(added)} -{len(changed) - len(added)}  {last}"


def _numbered(lines: list[Timeline], number: int) -> Step:
    for line in lines:
        if version := line.log.get(number):
            return line, version
    raise Refused(f"That block has no version {number}. `agent-memory history` lists those that are kept.")


def history(
    context: typer.Context,
    label: Label = None,
    scope: OneScope = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_json: terminal.AsJson = False,
) -> None:
    """List the changes to blocks, newest first: when, by whom, and what."""
    steps = undo.steps(timelines(terminal.open_store(context).blocks, label, scope))
    if as_json:
        terminal.say_json(
            {"total": len(steps), "changes": [line.described(version) for line, version in steps[:limit]]}
        )
    elif steps:
        rows = [(ln.name, str(v.number), _local_time(v), v.by, v.action, _glimpse(ln, v)) for ln, v in steps[:limit]]
        terminal.say_table(("Block", "Version", "When", "By", "Action", "Lines"), rows)
        if len(steps) > limit:
            terminal.warn(f"{len(steps) - limit} earlier ones: raise --limit to see them.")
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
    lines = timelines(terminal.open_store(context).blocks, label, scope)
    steps = undo.steps(lines) if version is None else [_numbered(lines, version)]
    if not steps:
        raise Refused("No changes are recorded.")
    line, found = next((step for step in steps if step[1].by), steps[0])
    if as_json:
        terminal.say_json(line.described(found))
    else:
        terminal.say(f"{_local_time(found)}  {found.action} by {found.by}".removesuffix(" by "), line.diff(found))


def revert(context: typer.Context, label: str, version: int, scope: OneScope = None) -> None:
    """Put a block back to a version from its history, even a read-only block. This also redoes an undo."""
    store = terminal.open_store(context)
    line, found = _numbered(timelines(store.blocks, label, scope), version)
    change = restore(store.writer, line, found, is_undo=False)
    terminal.say(f"{line.name} is as it was in version {version}.")
    terminal.warn(*change.warnings)
