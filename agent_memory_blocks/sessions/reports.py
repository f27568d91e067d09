"""Read what test runners, compilers and linters report. Behind a pipe, that is the only sign of how a run went."""

from __future__ import annotations

import functools
import itertools
import re
from dataclasses import dataclass

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.base.text import without_escape_codes

_MAX_LINE_CHARS = 400
_SOME = r"[1-9]\d*"
# What a task runner or a monorepo's tool puts before each line.
_PREFIX = r"^(?:\[[\w:./ -]+\] |[\w@/-]+:(?:test|lint|build|typecheck): |[\w@/-]+ (?:test|lint|build): )"

# A line that names a test that failed. The group is its name.
_FAILED_TEST = (
    r"(?:FAILED|ERROR) (\S+\.py\b\S*)|(\S+\.py::\S+) FAILED"  # pytest
    r"|(?:FAIL|ERROR): (\w+) \("  # unittest
    r"|--- FAIL: (\w+)"  # Go
    r"|test (\S+) \.\.\. FAILED|---- (\S+) stdout ----"  # Cargo
    r"|\(fail\) (.+?)(?: \[[\d.]+m?s\])?$"  # Bun
    r"|FAIL +(\S+\.[cm]?[jt]sx?\b.*)|● (.+ › .+)|not ok \d+ - (?!.*# TODO)(.+)"  # Jest, Vitest and TAP
    r"|rspec (\S+:\d+)|(\w+ > .+) FAILED$"  # RSpec and Gradle
)
# A line with which a test runner sums up a failure.
_TESTS_FAILED = (
    rf"(?:=+ |(?:Tests?|Test Suites|Test Files):? +)?(?:\d+ \w+(?:,| \|) )*"
    rf"{_SOME} (?:tests? )?(?:failed|failing|fail\b)"
    rf"|(?:=+ )?(?:\d+ \w+, )*{_SOME} errors?(?:, \d+ \w+)* in [\d.]+s|!+ Interrupted: \d+ error|FAILED \((?:fail|err)"
    rf"|FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))|test result: FAILED|error: test failed|[#ℹ] fail {_SOME}"
    rf"|\d+ (?:examples?|tests?|runs?),.* {_SOME} failures?|(?:\[ERROR\] )?Tests run:.*(?:Failures|Errors): {_SOME}"
    r"|FAILURES!|Failed! +- Failed:|\d+% tests passed, [1-9]|panic: test timed out|E {3,}\w"
)
# A compiler's or linter's message about a place in the code. Go's compiler and most linters give it no label.
_DIAGNOSTIC = (
    r"(?:vet: )?[^\s:]+\.(?:go|pyi?):\d+:\d+: (?!warning|note)\S"
    r"|\S+(?:\(\d+,\d+\):|:\d+(?::\d+)?:?(?: -)?) (?:fatal )?error\b|error(?: TS\d+|\[E\d+\]):"
    r"|\d+:\d+ +error +\S|[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]"
)
_TYPE_ERROR = r"error TS\d|: error: .*\[[\w-]+\]$"
_CHECK_FAILED = (
    rf"{_SOME} issues?:$|Found {_SOME} errors?\b(?! \(\d+ fixed, 0 )|✖ \d+ problems? \({_SOME} error"
    rf"|{_SOME} errors?, \d+ warn"
    r"|error: could not compile|(?:\[\w+\] )?BUILD FAIL|Build FAILED|Failed to compile|error during build"
    r"|\[warn\] Code style issues|\d+ files? would be reformatted|.+\.{5}Failed$"
)
_TASK_FAILED = (
    r"ERROR task failed|g?make(?:\[\d+\])?: \*\*\* |npm (?:ERR!|error) |ELIFECYCLE|error: script \S+ exited with code"
    r"|error Command failed with exit code|error: Recipe \S+ failed|task: Failed to run task"
)
# A program may print one of these and go on. They count only where nothing else tells how the run went.
_CRASHED = (
    r"Traceback \(most recent|(?:fatal|error|ERROR|Error|panic|[A-Z]\w+(?:Error|Exception)): "
    r"|! \[(?:remote )?rejected\]"
    r"|\S+: .*(?:command not found|No module named|No such file or directory$|Permission denied$)"
)
_TESTS_PASSED = (
    r"(?:=+ |(?:Tests?|Test Suites|Test Files):? +)?\d+ (?:passed|passing|pass\b)|ok\s+\S+\s+(?:[\d.]+s|\(cached\))"
    r"|PASS$|OK(?: \(|$)|test result: ok|0 fail$|[#ℹ] fail 0|\d+ (?:examples?|tests?), 0 failures"
)
_CHECK_PASSED = r"0 issues\.|All checks passed|Success: no issues|Found 0 errors|(?:\[INFO\] )?BUILD SUCCESS"
_NOTHING_RAN = r"no tests to run|no tests ran|No tests? (?:files )?found"
# Why a test failed, from the most telling line to the least.
_CAUSES = (
    r"E +((?:\w+\.)*\w*(?:Error|Exception)\b.*)",
    r"E +(\S.*)",
    r"((?:panic|\w*(?:Assertion|Type|Reference|Syntax|Value|Key)Error)\b.*: .+|assertion .*failed.*|error: expect.*)",
    r"(Error: {2,}.*|Error: \t.*|expect\(.*|Cannot find module .*)",
)
_GO_TEST_MESSAGE = r"\w+_test\.go:\d+:"
_COMPLAINT = r"(?i:expect|want|got|should|fail|error|not |missing)"
_TAGS = r"</?tool_use_error>"
_EXIT_STATUS = r"(?i)(?:exit code|exited with code):? -?\d+$"
# What only one family of test runners prints.
_RUNNERS = {
    "python": r"\.py\b|\d+ (?:passed|failed|errors?).* in [\d.]+s",
    "go": r"^(?:ok|FAIL)\s+\S+\s+[\d(\[]|^--- (?:FAIL|PASS)",
    "rust": r"^test result: ",
    "javascript": r"^(?:Tests?|Test Suites|Test Files):? +\d|^\d+ (?:pass|fail|passing|failing)\b",
}


@dataclass(frozen=True)
class Report:
    """The lines of a command's output, without indentation, colours or a task runner's prefix."""

    lines: list[str]

    @classmethod
    def of(cls, output: str) -> Report:
        lines = (
            line.strip()[:_MAX_LINE_CHARS] for line in re.sub(_TAGS, "", without_escape_codes(output)).splitlines()
        )
        bare = (line if line.startswith(("[ERROR]", "[warn]")) else re.sub(_PREFIX, "", line).strip() for line in lines)
        return cls([line for line in bare if line and not re.match(_EXIT_STATUS, line)])

    def _matching(self, pattern: str) -> list[str]:
        return list(filter(re.compile(pattern).match, self.lines))

    @functools.cached_property
    def failed_step(self) -> str:
        """`test`, or `check` for a compiler or linter, or `task` if only a task runner says so. Empty if none does."""
        steps = {
            "test": f"{_FAILED_TEST}|{_TESTS_FAILED}",
            "check": f"{_DIAGNOSTIC}|{_CHECK_FAILED}",
            "task": _TASK_FAILED,
        }
        return next((step for step, pattern in steps.items() if self._matching(pattern)), "")

    @functools.cached_property
    def has_passed(self) -> bool:
        """Whether a runner or a linter says that all went well."""
        return bool(self._matching(f"{_TESTS_PASSED}|{_CHECK_PASSED}")) and not self.failed_step

    @functools.cached_property
    def has_crashed(self) -> bool:
        return bool(self._matching(_CRASHED)) and not self.has_passed

    @functools.cached_property
    def ran_nothing(self) -> bool:
        """Whether the tests that were asked for do not exist."""
        empty = [line for line in self.lines if re.search(_NOTHING_RAN, line)]
        return bool(empty) and set(self._matching(_TESTS_PASSED)) <= {*empty, "PASS"}

    @functools.cached_property
    def runner(self) -> str:
        """The language whose test runner printed this, if that shows."""
        text = "\n".join(self.lines)
        return next((name for name, sign in reversed(_RUNNERS.items()) if re.search(sign, text, re.MULTILINE)), "")

    @functools.cached_property
    def failed_tests(self) -> list[str]:
        """The names of the tests that failed. Empty if the output counts more than it names."""
        matches = filter(None, map(re.compile(_FAILED_TEST).match, self.lines))
        names = list(dict.fromkeys(match[match.lastindex or 0] for match in matches))
        counts = re.findall(r"(\d{1,6}) (?:tests? )?fail", " ".join(self._matching(_TESTS_FAILED)))
        return names if len(names) >= max(map(int, counts), default=0) else []

    def packages(self, verdict: str) -> set[str]:
        """The Go packages whose verdict is `ok`, or `FAIL`."""
        return {line.split()[1] for line in self._matching(rf"{verdict}\s+\S+\s+\S")}

    @functools.cached_property
    def by_job(self) -> dict[str, list[str]]:
        """The lines of the type checker, of the linter and of the rest, for an output that may have all three."""
        diagnostics = self._matching(_DIAGNOSTIC)
        rest = [line for line in self.lines if not re.match(f"{_DIAGNOSTIC}|{_CHECK_FAILED}", line)]
        return {
            "types": [line for line in diagnostics if re.search(_TYPE_ERROR, line)],
            "lint": [line for line in diagnostics if not re.search(_TYPE_ERROR, line)],
            "test": rest if self.failed_step == "test" else [],
        }

    def _cause(self) -> str:
        for pattern in _CAUSES:
            if match := next(filter(None, map(re.compile(pattern).match, self.lines)), None):
                return match[1]
        for position, line in enumerate(self.lines):
            if line.startswith("--- FAIL"):
                # Go prints a test's messages after its name, or before it with `-v`. Most only tell of its progress.
                after = list(itertools.takewhile(re.compile(_GO_TEST_MESSAGE).match, self.lines[position + 1 :]))
                nearby = after or self.lines[:position][-1:]
                return next((each for each in nearby if re.match(f"{_GO_TEST_MESSAGE}.*{_COMPLAINT}", each)), "")
        return ""

    @functools.cached_property
    def significant_line(self) -> str:
        """What failed and why, in the output's own words."""
        test, cause = "".join(self._matching(_FAILED_TEST)[:1]), self._cause()
        if test:
            return test if cause in test else f"{test}; {cause}"
        if diagnostics := self._matching(_DIAGNOSTIC):
            # Cargo and Ruff give the place on the next line.
            following = "".join(self.lines[self.lines.index(diagnostics[0]) + 1 :][:1])
            return f"{diagnostics[0]} {following}" if following.startswith("--> ") else diagnostics[0]
        errors = [error.text for error in error_lines("\n".join(self.lines))]
        if self._matching("Traceback"):
            errors.reverse()  # the last exception is the one that ended the program
        summaries = self._matching(f"{_TESTS_FAILED}|{_CHECK_FAILED}")
        summaries.sort(key=lambda line: line == "FAIL")
        # Tests that pass print errors too, so beside a runner's own word those are not taken for the cause.
        candidates = [cause, *summaries, *errors, *self._matching(f"{_CRASHED}|{_TASK_FAILED}"), *self.lines[-1:]]
        return next(filter(None, candidates), "")
