"""Tell which of a session's failures are still open: no later run of the same tests or the same command has passed."""

from __future__ import annotations

import functools
import itertools
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.hosts.messages import was_not_run
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.turns import Session

if TYPE_CHECKING:
    from agent_memory_blocks.shell.program import Program

# How many of the latest turns are searched for failed tests and checks, and for other failures.
_TURNS_FOR_CHECKS = 12
_TURNS_FOR_OTHERS = 2
_MAX_CALLS = 400
_MAX_OPEN = 10
_TASK_RUNNERS = (
    "npm",
    "pnpm",
    "yarn",
    "make",
    "just",
    "mise",
    "task",
    "turbo",
    "nx",
    "tox",
    "gradlew",
    "gradle",
    "mvn",
)
_SUBCOMMAND_RUNNERS = ("go", "cargo", "bun", "deno", "dotnet", "mix", "swift")
# The names of the programs, subcommands and tasks that do each job.
_JOBS = {
    "test": r".*tests?|jest|mocha|rspec|phpunit|playwright|spec",
    "types": r"type-?check|types|tsc|mypy|pyright",
    "lint": r".*lint|ruff|flake8|clippy|vet|staticcheck|rubocop|biome|shellcheck",
    "build": r"build|compile|check",
}
_FILTER_OPTIONS = (
    "workspace",
    "select",
    "enable-only",
    "k",
    "run",
    "t",
    "test-name-pattern",
    "testNamePattern",
    "grep",
    "m",
    "package",
    "filter",
    "test",
)
_EXCLUDING_OPTIONS = ("deselect", "ignore", "skip", "exclude")
_NOT_RUNNING_OPTIONS = ("help", "version", "collect-only", "co", "list", "listTests", "dry-run", "no-run")
_WHOLE_SUITES = ("ci", "all", "full")


class _Run(NamedTuple):
    """A run of tests or of a check, apart from how it was started."""

    job: str
    """A key of `_JOBS`, or empty for any other command."""
    tool: str
    """Empty for a task, such as `npm test`, which may run any tool."""
    suite: str
    """`integration` in `test:integration`."""
    targets: list[str]
    filters: list[str]


def _relative(path: str, root: str) -> str:
    path = posixpath.normpath(path.removesuffix("...") or ".")
    return "" if path in (".", root) else path.removeprefix(f"{root}/")


@functools.lru_cache(4096)
def _run_of(program: Program, root: str) -> _Run:
    arguments = program.arguments
    words = program.words[program.words.index("--") + 1 :] if "--" in program.words else []
    operands = [word for word in arguments.operands if word != "run" and not word.startswith("-")]
    is_task = program.name in _TASK_RUNNERS or (program.name == "bun" and program.subcommand == "run")
    has_subcommand = is_task or program.name in _SUBCOMMAND_RUNNERS
    name, _, suite = (operands.pop(0) if has_subcommand and operands else program.name).partition(":")
    name = "build" if (program.name, name) == ("cargo", "check") else name
    job = next((job for job, names in _JOBS.items() if re.fullmatch(names, name)), "")
    if arguments.has(*_NOT_RUNNING_OPTIONS) or (name == "ruff" and program.subcommand != "check"):
        job = ""
    values = {arguments.operands[index] for index in arguments.possible_values}
    paths = [word for word in operands if re.search(r"[/.]", word) or word in ("tests", "test", "src")]
    names = [word for word in operands if word not in paths and word != "check" and not word.isdigit()]
    filters = [*arguments.values(*_FILTER_OPTIONS), *(word for word in names if word not in values or word in words)]
    filters += [
        arguments.operands[index] for index, option in arguments.possible_values.items() if option in _FILTER_OPTIONS
    ]
    filters += [f"not {option}" for option in _EXCLUDING_OPTIONS if arguments.has(option)]
    is_known_tool = not is_task or name in ("jest", "vitest", "mocha", "tsc", "eslint")
    return _Run(
        job=job,
        tool=f"{program.name} {name}" if has_subcommand and not is_task else name if is_known_tool else "",
        suite="" if suite == "unit" else suite or "".join(arguments.values("tags")) or "race" * arguments.has("race"),
        targets=[_relative(posixpath.join(program.folder, path), root) for path in paths or ["."]],
        filters=filters,
    )


def _is_within(path: str, targets: Sequence[str]) -> bool:
    return any(not target or path == target or path.startswith((f"{target}/", f"{target}::")) for target in targets)


def _selects(run: _Run, test: str) -> bool:
    """Whether a run that was narrowed down includes this test."""
    is_in_file = "." in test.split()[0]
    if is_in_file and not _is_within(test.split()[0].partition("[")[0], run.targets):
        return False
    if not run.filters:
        return is_in_file
    return all(any(part.strip("^$.*()") in test for part in each.split("|")) for each in run.filters)


def _covers(later: _Run, later_call: Call, failed: _Run, failed_call: Call) -> bool:
    """Whether the later run includes what failed in the earlier one."""
    if failed.job == "build" and failed.tool.startswith(("go ", "cargo ")) and later.job in ("test", "lint"):
        later = later._replace(job="build", tool=later.tool and f"{later.tool.split()[0]} {failed.tool.split()[1]}")
        later = later._replace(filters=[], suite=failed.suite)  # these compile the code first
    runners = {later_call.report.runner, failed_call.report.runner} - {""} if failed.job == "test" else set()
    if later.job != failed.job or len({later.tool, failed.tool} - {""}) > 1 or len(runners) > 1:
        return False
    if later_call.report.ran_nothing:
        return False
    has_suite = later.suite in (failed.suite, *_WHOLE_SUITES) or (failed.suite in _WHOLE_SUITES and not later.suite)
    has_suite = has_suite or (not failed.suite and (all(failed.targets) or later.suite == "race"))
    has_filters = all(any(each.strip("^$") in old for old in failed.filters) for each in later.filters)
    has_targets = all(_is_within(target, later.targets) for target in failed.targets)
    if has_suite and has_targets and has_filters:
        return True
    packages = failed_call.report.packages("FAIL")
    if packages and has_suite and has_filters and packages <= later_call.report.packages("ok"):
        return True
    tests = failed_call.report.failed_tests
    if tests:
        return all(_selects(later, test) for test in tests)
    # A compiler names the file, and so a run on its folder alone shows whether that is mended.
    place = re.match(r"(?:\./)?([^\s:(]+\.\w+)[:(]\d", failed_call.report.significant_line)
    return bool(place and has_suite and _is_within(place[1], later.targets))


def _culprit(call: Call, root: str) -> tuple[Program, _Run] | None:
    """The program that most likely failed: the last one whose job fits the output."""
    runs = [(program, _run_of(program, root)) for program in call.workers or call.programs]
    step = call.report.failed_step
    if step == "check" and call.report.by_job["types"]:
        jobs = ["types", "build", "lint"]
    else:
        jobs = {"test": ["test"], "check": ["lint", "build", "types", "test"]}.get(step, [])
    named_task = re.search(r"^\[([a-z]+)[\w:-]*\] ERROR task failed", call.output, re.MULTILINE)
    for job in [named_task[1], *jobs] if named_task else jobs:
        if fitting := [each for each in runs if each[1].job == job]:
            return fitting[-1]
    return runs[-1] if runs else None


def _is_conclusive(call: Call, failed: Call) -> bool:
    """Whether a run that shows no failure would have shown one. A filter may have dropped it."""
    if call.report.has_passed or call.has_failed:
        return True
    filters = [program for program in call.programs if program.piped_from]
    searches = [program.words for program in filters if program.name in ("grep", "rg", "wc")]
    if searches:
        old_filters = [program.words for program in failed.programs]
        return all(words in old_filters or re.search(r"(?i)fail|error", " ".join(words)) for words in searches)
    if not call.hides_status:
        return True
    # A compiler or a linter that passes may print nothing, but a test runner always has a last word.
    is_cut = len(call.report.lines) > 4 and any(program.name == "head" for program in filters)
    is_redirected = any(program.redirected_to for program in call.workers)
    return failed.report.failed_step != "test" and not is_cut and not is_redirected


def _is_same_command(later: Program, failed: Program) -> bool:
    """Whether a command that is no test or check was tried again. `make` is no new try of `make deploy`."""
    if later.name != failed.name:
        return False
    if later.name in _TASK_RUNNERS or later.name in _SUBCOMMAND_RUNNERS:
        return later.arguments.operands[:2] == failed.arguments.operands[:2]
    return later.subcommand == failed.subcommand or not re.fullmatch(r"[\w.-]+", failed.subcommand)


def _supersedes(later: Call, failed: Call, root: str) -> bool:
    """Whether a later call has the last word on a failure. If it failed in the same way, it takes its place."""
    if not (later.command and failed.command):
        return bool(later.files) and later.files == failed.files
    if not later.has_finished:
        return False
    if later.command == failed.command and (failed.status == "failed" or _is_conclusive(later, failed)):
        return True
    if not (culprit := _culprit(failed, root)):
        return False
    program, run = culprit
    tried = later.programs
    if later.has_failed and (stop := _culprit(later, root)):
        tried = tried[: tried.index(stop[0]) + 1]  # what follows may not have run
    if not run.job:
        return any(_is_same_command(each, program) for each in tried)
    return _is_conclusive(later, failed) and any(_covers(_run_of(each, root), later, run, failed) for each in tried)


def _is_on_stash(call: Call) -> bool:
    """Whether a call sets the work aside and then runs something, to see how things were before."""
    if not call.runs_git("stash"):
        return False
    steps = ["".join(each.arguments.operands[:2]) if each.name == "git" else "run" for each in call.workers]
    steps = [step for step in steps if step == "run" or step.startswith("stash")]
    return any(
        before in ("stash", "stashpush", "stashsave") and step == "run" for before, step in itertools.pairwise(steps)
    )


def _separate_failures(call: Call, root: str) -> list[Call]:
    """The call once for each job that failed in it, with that job's output. Each is settled by itself."""
    jobs = {_run_of(program, root).job for program in call.workers}
    parts = [lines for job, lines in call.report.by_job.items() if lines and job in jobs]
    return [replace(call, output="\n".join(lines)) for lines in parts] if len(parts) > 1 else [call]


def _is_left_behind(failed: Call, later: Sequence[Call]) -> bool:
    """Whether the agent has gone on from a failed edit, or has edited or committed after a failed step with git."""
    working = [call for call in later if not call.has_failed]
    if not failed.command:
        return bool(working)
    is_about_code = any(program.name != "git" for program in failed.workers)
    return any(call.runs_git("commit") or not (call.command or is_about_code) for call in working)


def open_failures(session: Session) -> list[Call]:
    """The failed calls that no later one superseded, newest first.

    Tests and checks stay open until they pass. Any other failure is soon old news. A search that found nothing, a call
    that never ran and a run on stashed changes leave nothing to fix.
    """
    root = (session.worktree or session.project).replace("\\", "/")
    turns = session.turns[-_TURNS_FOR_CHECKS:]
    latest = [turn.time for turn in session.main_turns if turn.calls][-_TURNS_FOR_OTHERS:]
    calls = sorted((call for turn in turns for call in turn.calls if call.is_action), key=lambda call: call.time)
    calls = [call for call in calls if not (call.command and was_not_run(call.output)) and not _is_on_stash(call)][
        -_MAX_CALLS:
    ]

    def is_open(call: Call, later: Sequence[Call]) -> bool:
        culprit = _culprit(call, root)
        is_check = call.report.failed_step or (culprit and culprit[1].job and "not found" not in call.output)
        is_current = is_check or (call.time >= min(latest, default=0) and not _is_left_behind(call, later))
        return bool(is_current) and not any(_supersedes(each, call, root) for each in later)

    found = (
        failure
        for position in reversed(range(len(calls)))
        if calls[position].has_failed
        for failure in _separate_failures(calls[position], root)
        if is_open(failure, calls[position + 1 :])
    )
    return list(itertools.islice(found, _MAX_OPEN))
