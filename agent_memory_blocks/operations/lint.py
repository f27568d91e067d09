"""Check the files that people edit, and fix the problems that have only one possible fix."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.tools.registry import settings_warnings
from agent_memory_blocks.upkeep import lint


class LintProblem(Record):
    """Something wrong in one file."""

    path: Path
    kind: str
    """The kind of problem, such as `header`, `secret`, `duplicate` or `dead-link`."""
    message: str
    fixable: bool
    """Whether lint can fix the problem automatically."""

    @classmethod
    def of(cls, problem: lint.Problem) -> LintProblem:
        return cls(path=Path(problem.path), kind=problem.kind, message=problem.message, fixable=bool(problem.fix))

    def __str__(self) -> str:
        text = f"{self.path}: {self.message}".rstrip(".")
        return text if text.endswith("?") else f"{text}."


class LintReport(Result):
    """What lint found."""

    fixed: list[LintProblem]
    problems: list[LintProblem]
    """The problems that remain."""
    suggestions: list[LintProblem]
    """Possible improvements, and facts that may be outdated. These are not faults."""

    def summary(self) -> str:
        lines = [f"Fixed {problem}" for problem in self.fixed]
        lines += map(str, self.problems)
        lines += [f"Hint: {suggestion}" for suggestion in self.suggestions]
        if self.fixed:
            lines.append("Each `agent-memory undo` takes back the change to one file; `history` lists them.")
        if not self.problems:
            lines.append("No problems found.")
        return "\n".join(lines)


def lint_store(store: Store, *, fix: bool, only: LintProblem | None = None) -> LintReport:
    """With `only`, no other problem is fixed."""
    warnings = settings_warnings(store)
    if fix:
        with store.batch() as batched:
            fixed, remaining = lint.fix(batched, warnings, (str(only.path), only.kind, only.message) if only else None)
    else:
        fixed, remaining = [], list(lint.lint(store, warnings))
    return LintReport(
        fixed=list(map(LintProblem.of, fixed)),
        problems=[LintProblem.of(problem) for problem in remaining if not problem.is_hint],
        suggestions=[LintProblem.of(problem) for problem in remaining if problem.is_hint],
    )
