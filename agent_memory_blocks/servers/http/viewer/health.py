"""The Health page: what is wrong. Each report is asked for apart, so that none waits for another."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Literal

from agent_memory_blocks.base.text import count
from agent_memory_blocks.operations.health import check_everything
from agent_memory_blocks.operations.lint import LintProblem, lint_store
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, UserAction, as_json, new_router
from agent_memory_blocks.servers.http.viewer.links import item_at
from agent_memory_blocks.servers.http.viewer.reports import run_report
from agent_memory_blocks.service.local import Local
from agent_memory_blocks.store import Store
from agent_memory_blocks.upkeep.stale import find_stale

router = new_router(is_slow=True)
# Lint reports the faults of these files too, and with their paths.
_FILE_CHECKS = ("settings", "blocks", "notes", "rules", "journal")
# The end of a message that names a second file.
_OTHER_FILE = re.compile(r" (in|of) ((?:/|[A-Za-z]:\\)[^\"]*\.md)$", re.IGNORECASE)


def _checks(store: Store) -> list[Json]:
    found = check_everything(store, Local())
    return [
        check._asdict()
        for check in found
        if not (check.name in _FILE_CHECKS and check.status != "ok" and _is_about_a_file(check.detail))
    ]


def _is_about_a_file(detail: str) -> bool:
    return os.path.isabs(detail) and bool(re.search(r"\.(?:md|json)(?::| cannot be read)", detail, re.IGNORECASE))


def _problem_json(store: Store, problem: LintProblem, *, is_hint: bool) -> Json:
    other = _OTHER_FILE.search(problem.message)
    other_item = item_at(store, Path(other[2])) if other else None
    return {
        "problem": as_json(problem),
        "isHint": is_hint,
        "message": problem.message[: other.start(2)] if other and other_item else problem.message,
        "item": None if problem.kind == "unreadable" else item_at(store, problem.path),
        "other": other_item,
    }


def _problems(store: Store) -> list[Json]:
    report = lint_store(store, fix=False)
    faults = [_problem_json(store, problem, is_hint=False) for problem in report.problems]
    return faults + [_problem_json(store, problem, is_hint=True) for problem in report.suggestions]


def _stale(store: Store) -> list[Json]:
    return [each._asdict() | {"item": item_at(store, Path(each.file))} for each in find_stale(store)]


_REPORTS = {"checks": _checks, "problems": _problems, "stale": _stale}


@router.get("/health/report")
def report(
    store: RequestedStore, name: Literal["checks", "problems", "stale"], last: bool = False
) -> list[Json] | None:
    return run_report(_REPORTS[name], store, only_last=last)


@router.post("/health/fix")
def fix(action: UserAction, problem: LintProblem) -> Json:
    fixed = lint_store(action.store, fix=True, only=problem).fixed
    return action.done("Fixed." if fixed else "Nothing was fixed. The file may have changed, or be locked or a rule.")


@router.post("/health/reindex")
def reindex(action: UserAction) -> Json:
    status = action.store.reindex()
    return action.done(f"The index is up to date, with {count(status.entries, 'entry', 'entries')}.", status.unreadable)
