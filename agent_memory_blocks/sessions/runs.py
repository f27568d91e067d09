"""Tell what a run of tests or of a check includes, however it was started."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.sessions.calls import Call

if TYPE_CHECKING:
    from agent_memory_blocks.shell.program import Program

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


class Run(NamedTuple):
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
def run_of(program: Program, root: str) -> Run:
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
    filters += arguments.operands_after(*_FILTER_OPTIONS)
    filters += [f"not {option}" for option in _EXCLUDING_OPTIONS if arguments.has(option)]
    is_known_tool = not is_task or name in ("jest", "vitest", "mocha", "tsc", "eslint")
    return Run(
        job=job,
        tool=f"{program.name} {name}" if has_subcommand and not is_task else name if is_known_tool else "",
        suite="" if suite == "unit" else suite or "".join(arguments.values("tags")) or "race" * arguments.has("race"),
        targets=[_relative(posixpath.join(program.folder, path), root) for path in paths or ["."]],
        filters=filters,
    )


def _is_within(path: str, targets: Sequence[str]) -> bool:
    return any(not target or path == target or path.startswith((f"{target}/", f"{target}::")) for target in targets)


def _selects(run: Run, test: str) -> bool:
    """Whether a run that was narrowed down includes this test."""
    is_in_file = "." in test.split()[0]
    if is_in_file and not _is_within(test.split()[0].partition("[")[0], run.targets):
        return False
    if not run.filters:
        return is_in_file
    return all(any(part.strip("^$.*()") in test for part in each.split("|")) for each in run.filters)


def covers(later: Run, later_call: Call, failed: Run, failed_call: Call) -> bool:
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


def culprit_of(call: Call, root: str) -> tuple[Program, Run] | None:
    """The program that most likely failed: the last one whose job fits the output."""
    runs = [(program, run_of(program, root)) for program in call.workers or call.programs]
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


def is_same_command(later: Program, failed: Program) -> bool:
    """Whether a command that is no test or check was tried again. `make` is no new try of `make deploy`."""
    if later.name != failed.name:
        return False
    if later.name in _TASK_RUNNERS or later.name in _SUBCOMMAND_RUNNERS:
        return later.arguments.operands[:2] == failed.arguments.operands[:2]
    return later.subcommand == failed.subcommand or not re.fullmatch(r"[\w.-]+", failed.subcommand)
