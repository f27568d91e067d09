"""Tell which of a session's failures are still open: no later run of the same tests or the same command has passed."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from agent_memory_blocks.hosts.messages import was_not_run
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.runs import covers, culprit_of, is_same_command, run_of
from agent_memory_blocks.sessions.turns import Session

# How many of the latest turns are searched for failed tests and checks, and for other failures.
_TURNS_FOR_CHECKS = 12
_TURNS_FOR_OTHERS = 2
_MAX_CALLS = 400
_MAX_OPEN = 10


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


def _supersedes(later: Call, failed: Call, root: str) -> bool:
    """Whether a later call has the last word on a failure. If it failed in the same way, it takes its place."""
    if not (later.command and failed.command):
        return bool(later.files) and later.files == failed.files
    if not later.has_finished:
        return False
    if later.command == failed.command and (failed.status == "failed" or _is_conclusive(later, failed)):
        return True
    if not (culprit := culprit_of(failed, root)):
        return False
    program, run = culprit
    tried = later.programs
    if later.has_failed and (stop := culprit_of(later, root)):
        tried = tried[: tried.index(stop[0]) + 1]  # what follows may not have run
    if not run.job:
        return any(is_same_command(each, program) for each in tried)
    return _is_conclusive(later, failed) and any(covers(run_of(each, root), later, run, failed) for each in tried)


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
    jobs = {run_of(program, root).job for program in call.workers}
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
    calls = [call for call in calls if not (call.command and was_not_run(call.output)) and not _is_on_stash(call)]
    calls = calls[-_MAX_CALLS:]

    def is_open(call: Call, later: Sequence[Call]) -> bool:
        culprit = culprit_of(call, root)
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
