"""`lint`, `stale`, `digest` and `eval`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.text import count, quoted
from agent_memory_blocks.cli import terminal

# Each command imports what it needs when it runs, so that the other commands start faster.


def lint(
    context: typer.Context,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the automatic fixes. `undo` takes them back.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Check headers, topics, limits, secrets, links, duplicates and contradictions. Exits with 1 on a problem."""
    from agent_memory_blocks.operations.lint import lint_store

    report = lint_store(terminal.open_store(context, quiet=True), fix=fix)
    if as_json:
        terminal.say_result_json(report)
    else:
        terminal.say(report.summary())
        fixable = sum(problem.fixable for problem in (*report.problems, *report.suggestions))
        if fixable and not fix:
            terminal.warn(f"`agent-memory lint --fix` fixes {fixable} of these.")
    raise typer.Exit(1 if report.problems else 0)


def stale(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List the paths and symbols that memory names and this repository lacks. Exits with 1 when there are any."""
    from agent_memory_blocks.upkeep.stale import find_stale

    references = find_stale(terminal.open_store(context))
    if as_json:
        terminal.say_json({"stale": [reference._asdict() for reference in references]})
    elif references:
        for reference in references:
            fate = f"was renamed to {reference.renamed}" if reference.renamed else "is not in the repository"
            terminal.say(f"{reference.source}: the {reference.kind} {reference.value} {fate}.")
    else:
        terminal.say("Nothing is stale.")
    raise typer.Exit(1 if references else 0)


def digest(
    context: typer.Context,
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="journal, sessions, or a folder of YYYY-MM-DD.md logs. Default: the first two"),
    ] = None,
    since: Annotated[str, typer.Option(help="A date, or an age")] = "7d",
    until: Annotated[str | None, typer.Option(help="Default: now")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    as_json: terminal.AsJson = False,
) -> None:
    """Sum up a period's decisions, findings and open actions, each with its source."""
    from agent_memory_blocks.upkeep import digest as digests
    from agent_memory_blocks.upkeep.llm_summary import Summariser

    today = dates.day(dates.now())
    start, end = dates.parse_bound(since, end=False), dates.parse_bound(until or today, end=True)
    if start is None or end is None or start > end:
        raise BadArguments(
            "--since and --until take a date such as 2026-03-04 or an age such as 7d, the earlier first."
        )
    store = terminal.open_store(context)
    period = digests.DigestPeriod(start, end)
    readers = {"journal": digests.from_journal, "sessions": digests.from_sessions}
    candidates: list[digests.DigestItem] = []
    warnings: list[str] = []
    for name in sources or readers:
        if name in readers:
            candidates += readers[name](store, period)
        else:
            candidates += digests.from_logs(store, Path(name), period, warnings)
    items = digests.most_important(candidates, limit)
    summariser = Summariser(store)
    summary = summariser.summary(digests.as_markdown(items, period, None)) if items else None
    terminal.warn(*warnings, *summariser.warnings)
    if as_json:
        span = {"start": dates.iso(start), "end": dates.iso(end)}
        terminal.say_json({"period": span, "summary": summary, "items": [item._asdict() for item in items]})
    else:
        terminal.say(digests.as_markdown(items, period, summary))


def eval_(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="Default: golden.yml here, or beside the notes")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any prompt goes wrong.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """Score recall on your own prompts, each listed with the notes that it should get."""
    from agent_memory_blocks.recall.evaluate import score_recall

    result = score_recall(terminal.open_store(context), file)
    wrong = [case for case in result["prompts"] if not case["ok"]]
    terminal.warn(*result["warnings"])
    if as_json:
        terminal.say_json(result)
    else:
        for case in wrong:
            expected, got = (", ".join(case[key]) or "nothing" for key in ("expect", "got"))
            terminal.say(f"{quoted(case['prompt'], 80)}: expected {expected}, got {got}.")
        figures = (
            f"{key} {result[key]:.2f}" for key in ("precision", "recall", "mrr", "unwanted") if result[key] is not None
        )
        terminal.say(f"{count(len(result['prompts']), 'prompt')}, {len(wrong)} wrong: {', '.join(figures)}.")
    raise typer.Exit(1 if wrong and strict else 0)
