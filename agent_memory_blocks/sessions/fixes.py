"""Learn from a session's tool calls that a command failed with some error, and what then worked."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.error_lines import ErrorLine
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import join_first_few, one_line
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.sessions import cues
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.command_errors import is_viewer, programs_in
from agent_memory_blocks.sessions.excerpt import statements
from agent_memory_blocks.sessions.turns import Session, Turn

# How many commands and edits after a failure are searched for what worked.
_MAX_STEPS = 12
# A different command counts as another try only if it comes within this many steps.
_MAX_STEPS_TO_RETRY = 3
_MAX_LINE_CHARS = 250
_MAX_EXPLANATION_CHARS = 400
# A reply that reports a commit is about the whole change, and not about one error on the way.
_SHIPPED = r"(?i)\b(?:committed|pushed)\b"
_PLAIN_WORD = r"[a-z][\w:-]*"
# Commands that change the environment, and so may be why a later run worked.
_SETUP = (
    r"(?:.*[/:_-])?(?:install|add|sync|ci|update|upgrade|download|tidy|generate|migrate|rebuild|build|export|source"
    r"|activate|chmod|mkdir|touch|chown|ln|cp|mv|rm|kill|pkill|start|restart|up|login|init|fetch|pull|clean|prune|use"
    r"|config|set|unset|createdb)(?:[.:_-]\w+)?"
)
# A command with one of these words may pass only because it leaves out what failed, or overrides a safeguard.
_AVOIDS_THE_WORK = (
    r"-k|-t|-run|--filter|--grep|--deselect|--ignore.*|--help|-h|help|--version|--dry-run|--collect-only|--no-verify"
    r"|stash|which|type|rm|--force.*|-f|--hard|--insecure|--skip.*|-DskipTests"
)
# These errors come and go by themselves, so a step before a passing run proves nothing.
_TRANSIENT = r"could not resolve host|timed out|timeout|connection reset|temporar|rate limit|\b50[234]\b|econnreset"
# These errors come from a bug at one place in the code, so an edit that solved one says nothing about the next.
_BUG_IN_CODE = r"cannot read propert|nonetype|nil pointer|nullpointer|out of (?:range|bounds)|is not a function|unwrap"


class Fix(NamedTuple):
    turn: Turn
    """The turn in which the command failed."""
    failed: Call
    error: ErrorLine
    steps: list[Call]
    """The commands and edits between the failure and the success."""
    worked: Call | None
    """The run that succeeded. None if the command was not tried again, and the reply says what solved it."""
    explanation: str

    def answers(self, error: ErrorLine, errors: Sequence[ErrorLine], command: str) -> bool:
        """Whether this is the fix for one of the `errors` that `command` printed. A pasted error has no command."""
        if error.signature != self.error.signature:
            return False
        # An error that follows others may only be their effect. If those differ, so does the cause.
        old_causes, new_causes = _before(self.error, self.failed.errors), _before(error, errors)
        if not self.explanation and new_causes and new_causes.isdisjoint(old_causes):
            return False
        return error.is_specific or self._suits(command)

    def _suits(self, command: str) -> bool:
        """Whether the fix for a common message carries over. Other arguments help only with the same request."""
        failed = _main_words(self.failed.command)
        if _main_words(command)[:1] != failed[:1]:
            return False
        if self.worked is None:
            return True
        old, new = set(failed[1:]), set(_main_words(self.worked.command)[1:])
        has_other_arguments = old - new and new - old
        return not has_other_arguments or _request_words(command) <= _request_words(self.failed.command)

    def __str__(self) -> str:
        edited = list(dict.fromkeys(path for step in self.steps for path in step.files))
        lines = [
            f"Failed: {_shown(self.failed.command)}",
            f"Error: {_shown(self.error.text)}",
            *(f"Then ran: {_shown(step.command)}" for step in self.steps if step.command),
            f"Edited: {_shown(join_first_few(edited, 4))}" if edited else "",
            f"Worked: {_shown(self.worked.command)}" if self.worked else "",
            f"Agent: {self.explanation}" if self.explanation else "",
        ]
        return "\n".join(filter(None, lines))


def _before(error: ErrorLine, errors: Sequence[ErrorLine]) -> set[str]:
    return {other.signature for other in errors[: errors.index(error)]}


def _shown(text: str) -> str:
    """A line as it is handed over. A process id would be another process's by now."""
    return re.sub(r"(\bkill(?: -\w+)?) \d+", r"\1 <pid>", one_line(text, _MAX_LINE_CHARS))


def _main_words(command: str) -> list[str]:
    """The words of a command as it was typed, quotes included, with `&&` between its programs.

    Left out are `cd`, redirections, and the programs that its output is piped to for viewing.
    """
    from agent_memory_blocks.shell.reader import read_command  # a search does not need the parser

    words: list[str] = []
    for program in read_command(command).programs:
        if program.is_outermost and program.name not in ("", "cd") and not (program.piped_from and is_viewer(program)):
            words += ["&&"] * bool(words) + program.text.split()
    return words


def _request_words(command: str) -> set[str]:
    """The words before any pipe, without numbers, so that two requests for different ids are the same."""
    words = (word for program in programs_in(command) if not program.piped_from for word in program.words)
    return set(re.findall(r"[^\W\d]+", " ".join(words)))


def _succeeded(call: Call) -> bool:
    """A run through `grep` proves nothing, because the error may have been filtered out."""
    is_filtered = any(program.piped_from and program.name in ("grep", "rg") for program in call.programs)
    return call.status == "ok" and not call.shows_failure and not is_filtered


def _subcommand(words: list[str]) -> list[str]:
    """The plain words at the start of a command, such as `gh pr diff`."""
    return list(itertools.takewhile(re.compile(_PLAIN_WORD).fullmatch, words[:3]))


def _is_another_try(failed: Call, call: Call) -> bool:
    """Whether a different command has the failed one's aim. A part of it or a narrower test run does not."""
    old, new = _main_words(failed.command), _main_words(call.command)
    added = [word for word in new if word not in old]
    dropped = [word for word in old if word not in new]
    is_a_part = new.count("&&") < old.count("&&") or 2 * len(dropped) > len(old)
    # The difference between two scripts, or two long commands, could not be seen in what is handed over.
    is_too_long = _shown(failed.command) == _shown(call.command) or "\n" in call.command.strip().replace("\\\n", "")
    if "||" in call.command and "||" not in failed.command:
        return False
    if not (old and new) or is_a_part or is_too_long or any(re.fullmatch(_AVOIDS_THE_WORK, word) for word in added):
        return False
    if added and all(any(path.startswith(f"{word.rstrip('/')}/") for path in dropped) for word in added):
        return False  # it only looks at a parent folder
    drops_what_failed = any(word in error.text for word in dropped for error in failed.errors if len(word) > 1)
    if new[0] != old[0]:
        # `uv run pytest` wraps `pytest`, and `python3 x` replaces `python x`, but `chmod +x run.sh` only prepares.
        only_prepares = "&&" not in added and any(re.fullmatch(_SETUP, word) for word in added)
        return not only_prepares and (dropped in ([], old[:1]) or (drops_what_failed and old[0] in dropped))
    if not dropped:
        return any(word.startswith("-") or word == "&&" for word in added)  # a further path would only narrow it
    if drops_what_failed or all(word.startswith("-") for word in dropped):
        return True
    # Other arguments count for the same subcommand, unless tests failed: then other tests were run.
    is_same_subcommand = all(ours == theirs for ours, theirs in zip(_subcommand(old), _subcommand(new), strict=False))
    return (
        is_same_subcommand
        and not (failed.report.failed_step or failed.report.has_crashed)
        and not all(re.fullmatch(_PLAIN_WORD, each) for each in dropped)
    )


def _explanation(error: ErrorLine, turn: Turn, steps: Sequence[Call]) -> str:
    """The sentences in which the agent says how it solved this error. Empty if its reply does not speak of that."""
    words = subject_words(error.signature)
    needed = len(words) if len(words) < 3 else min(4, 1 + len(words) // 2)
    found = [
        sentence
        for sentence in statements(turn.answer)
        if words and len(words & subject_words(sentence)) >= needed and cues.tells_of_repair(sentence)
    ]
    is_only_error = {other.signature for call in turn.calls for other in call.errors} == {error.signature}
    if is_only_error and len(turn.answer) <= _MAX_EXPLANATION_CHARS and cues.tells_of_repair(turn.answer):
        done = " ".join(step.command or " ".join(path.rpartition("/")[2] for path in step.files) for step in steps)
        if subject_words(turn.answer) & (words | subject_words(done)) and not re.search(_SHIPPED, turn.answer):
            found = list(statements(turn.answer))
    return "" if cues.gives_up(turn.answer) else one_line(" ".join(found[:3]), _MAX_EXPLANATION_CHARS)


def _may_be_remedy(call: Call) -> bool:
    """Whether a call could be the reason why a later run worked."""
    if not call.command:
        return call.status == "ok"
    is_other_work = "\n" in call.command.strip() or any(
        program.name == "git" and program.subcommand in ("add", "commit", "stash", "reset") for program in call.programs
    )
    is_setup = any(re.fullmatch(_SETUP, word) for word in _main_words(call.command)) and not is_other_work
    return is_setup and not call.shows_failure


def _is_worth_passing_on(fix: Fix) -> bool:
    """Whether the steps before a passing rerun say what to do. The names of edited files alone do not."""
    is_edited = any(not step.command for step in fix.steps)
    if is_edited and re.search(_BUG_IN_CODE, fix.error.signature):
        return False
    if fix.explanation or _commands_that_name(fix.error, fix.steps):
        return bool(fix.steps)
    return bool(fix.steps) and not is_edited and not re.search(_TRANSIENT, fix.error.text.lower())


def _what_solved(turn: Turn, failed: Call, later: Sequence[tuple[Turn, Call]]) -> Iterator[Fix]:
    """What solved each of a call's errors, given the commands and edits that followed it."""
    signatures = {error.signature for error in failed.errors}
    steps: list[Call] = []
    for count, (later_turn, call) in enumerate(later):
        is_rerun = _main_words(call.command) == _main_words(failed.command)
        is_edited = any(not step.command for step in steps)
        may_be_retry = not is_rerun and not is_edited and count < _MAX_STEPS_TO_RETRY
        if (is_rerun or (may_be_retry and _is_another_try(failed, call))) and _succeeded(call):
            for error in failed.errors:
                fix = Fix(turn, failed, error, steps, call, _explanation(error, later_turn, steps))
                if not is_rerun or _is_worth_passing_on(fix):
                    yield fix
            return
        if is_rerun or any(error.signature in signatures for error in call.errors):
            return  # the next failure is the one to learn from
        if _may_be_remedy(call):
            steps.append(call)
    # With no second run, the reply must say that a command of this turn solved the error.
    commands = [step for step in steps if step.command and step in turn.calls]
    for error in failed.errors if commands else ():
        named = _commands_that_name(error, commands) or [step for step in commands if step.command in turn.answer]
        if named and (explanation := _explanation(error, turn, named)):
            yield Fix(turn, failed, error, named, None, explanation)


def _commands_that_name(error: ErrorLine, steps: Sequence[Call]) -> list[Call]:
    """The commands that name what the error is about, as `pip install flask` does for a missing `flask`."""
    return [step for step in steps if error.signature.split()[-1] in _main_words(step.command.lower())]


def _is_disowned(fix: Fix, session: Session) -> bool:
    """Whether the user's next prompt said that the fix did not work, or objected to one of its commands."""
    calls = [*fix.steps, *filter(None, [fix.worked])]
    prompt = next((turn.prompt for turn in session.main_turns if turn.time > calls[-1].time), "")
    commands = {word.strip("-") for call in calls for word in _main_words(call.command) if len(word) > 2}
    return cues.reports_same_failure(prompt) or (cues.objects(prompt) and not commands.isdisjoint(query_terms(prompt)))


def learn_fixes(session: Session) -> list[Fix]:
    """The errors that were solved in a session, oldest first."""
    if not any(call.errors for turn in session.turns for call in turn.calls):
        return []  # which spares parsing every command
    actions = [(turn, call) for turn in session.turns for call in turn.calls if call.is_action]
    actions.sort(key=lambda pair: pair[1].time)
    return [
        fix
        for index, (turn, call) in enumerate(actions)
        if call.errors
        for fix in _what_solved(turn, call, actions[index + 1 : index + 1 + _MAX_STEPS])
        if not _is_disowned(fix, session)
    ]
