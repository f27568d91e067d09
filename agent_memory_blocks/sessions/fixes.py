"""Learn from a session's tool calls that a command failed with some error, and what then worked."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.error_lines import ErrorLine
from agent_memory_blocks.base.text import join_first_few, one_line
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.sessions import cues
from agent_memory_blocks.sessions.excerpt import sentences
from agent_memory_blocks.sessions.turns import Call, Session, Turn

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
    r"\b(?:install|add|sync|ci|update|upgrade|download|tidy|generate|migrate|rebuild|build|export|source|activate|chmod"
    r"|mkdir|touch|chown|ln|cp|mv|rm|kill|pkill|start|restart|up|login|init|fetch|pull|clean|prune|use|config|set|unset|createdb)\b"
)
# A command with one of these words may pass only because it leaves out what failed.
_AVOIDS_THE_WORK = (
    r"-k|-t|-run|--filter|--grep|--deselect|--ignore.*|--help|-h|help|--version|--dry-run|--collect-only|--no-verify"
    r"|stash|which|type|rm|\|\|"
)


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

    def answers(self, error: ErrorLine, command: str) -> bool:
        """Whether this is the fix for an error that `command` printed. The command is empty for a pasted error."""
        if error.signature != self.error.signature:
            return False
        return error.is_specific or _main_words(command)[:1] == _main_words(self.failed.command)[:1]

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


def _shown(text: str) -> str:
    return one_line(text, _MAX_LINE_CHARS)


def _main_words(command: str) -> list[str]:
    """The words of a command, without a leading `cd`, redirections, and the programs that its output is piped to."""
    command = re.sub(
        r"^\s*cd \S+ *(?:&&|;)|\d?>&\d|\d?> */dev/null|(?<!\|)\| *(?:tail|head|grep|tee|cat)\b[^;&\n]*", " ", command
    )
    return command.split()


def _succeeded(call: Call) -> bool:
    """A run through `grep` proves nothing, because the error may have been filtered out."""
    return call.status == "ok" and not call.shows_failure and not re.search(r"\| *(?:grep|rg)\b", call.command)


def _subcommand(words: list[str]) -> list[str]:
    """The plain words at the start of a command, such as `gh pr diff`."""
    return list(itertools.takewhile(re.compile(_PLAIN_WORD).fullmatch, words[:3]))


def _is_another_try(failed: Call, call: Call) -> bool:
    """Whether a different command has the failed one's aim. A part of it or a narrower test run does not."""
    old, new = _main_words(failed.command), _main_words(call.command)
    added = [word for word in new if word not in old]
    dropped = [word for word in old if word not in new]
    if not (old and new) or any(re.fullmatch(_AVOIDS_THE_WORK, word) for word in added):
        return False
    # Long commands that differ only further on would look the same when they are shown.
    if _shown(failed.command) == _shown(call.command) or "\n" in call.command.strip().replace("\\\n", ""):
        return False
    is_blamed = any(word in error.text for word in dropped for error in failed.errors if len(word) > 1)
    if new.count("&&") < old.count("&&") or 2 * len(dropped) > len(old):
        return False
    if new[0] != old[0]:  # another program, or the same one with something before it
        if "&&" not in added and any(re.fullmatch(_SETUP, word) for word in added):
            return False  # `chmod +x run.sh` prepares for `run.sh`, and does not replace it
        return not dropped or dropped == old[:1] or (is_blamed and old[0] in dropped)
    if not dropped:
        return any(word.startswith("-") or word == "&&" for word in added)
    is_same_subcommand = all(ours == theirs for ours, theirs in zip(_subcommand(old), _subcommand(new), strict=False))
    is_same_subcommand &= not all(re.fullmatch(_PLAIN_WORD, word) for word in dropped)
    return is_blamed or (is_same_subcommand and not failed.looks_failed) or all(word[0] == "-" for word in dropped)


def _explanation(error: ErrorLine, turn: Turn, steps: Sequence[Call]) -> str:
    """The sentences in which the agent says how it solved this error. Empty if its reply does not speak of that."""
    words = subject_words(error.signature)
    needed = len(words) if len(words) < 3 else min(4, 1 + len(words) // 2)
    found = [
        sentence
        for sentence in sentences(turn.answer)
        if words and len(words & subject_words(sentence)) >= needed and cues.tells_of_repair(sentence)
    ]
    is_only_error = {other.signature for call in turn.calls for other in call.errors} == {error.signature}
    if is_only_error and len(turn.answer) <= _MAX_EXPLANATION_CHARS and cues.tells_of_repair(turn.answer):
        done = " ".join(step.command or " ".join(path.rpartition("/")[2] for path in step.files) for step in steps)
        if subject_words(turn.answer) & (words | subject_words(done)) and not re.search(_SHIPPED, turn.answer):
            found = list(sentences(turn.answer))
    return "" if cues.gives_up(turn.answer) else one_line(" ".join(found[:3]), _MAX_EXPLANATION_CHARS)


def _may_be_remedy(call: Call) -> bool:
    """Whether a call could be the reason why a later run worked."""
    if not call.command:
        return call.status == "ok"
    is_setup = re.search(_SETUP, call.command) and not re.search(r"git (?:add|commit|stash)|\n", call.command.strip())
    return bool(is_setup) and not call.shows_failure


def _fixes_of(turn: Turn, failed: Call, later: Sequence[tuple[Turn, Call]]) -> Iterator[Fix]:
    """What solved each of a call's errors, given the commands and edits that followed it."""
    signatures = {error.signature for error in failed.errors}
    steps: list[Call] = []
    for count, (later_turn, call) in enumerate(later):
        is_rerun = _main_words(call.command) == _main_words(failed.command)
        is_edited = any(not step.command for step in steps)
        may_be_retry = not is_rerun and not is_edited and count < _MAX_STEPS_TO_RETRY
        if (is_rerun or (may_be_retry and _is_another_try(failed, call))) and _succeeded(call):
            for error in failed.errors:
                explanation = _explanation(error, later_turn, steps)
                # The names of edited files do not say what to do, and a plain rerun that passes has fixed nothing.
                if not is_rerun or (steps and (explanation or not is_edited or _naming(error, steps))):
                    yield Fix(turn, failed, error, steps, call, explanation)
            return
        if is_rerun or any(error.signature in signatures for error in call.errors):
            return  # the next failure is the one to learn from
        if _may_be_remedy(call):
            steps.append(call)
    # With no second run, the reply must say that a command of this turn solved the error.
    commands = [step for step in steps if step.command and step in turn.calls]
    for error in failed.errors if commands else ():
        named = _naming(error, commands) or [step for step in commands if step.command in turn.answer]
        if named and (explanation := _explanation(error, turn, named)):
            yield Fix(turn, failed, error, named, None, explanation)


def _naming(error: ErrorLine, steps: Sequence[Call]) -> list[Call]:
    """The commands that name what the error is about, as `pip install flask` does for a missing `flask`."""
    return [step for step in steps if error.signature.split()[-1] in _main_words(step.command.lower())]


def find_fixes(session: Session) -> list[Fix]:
    """The errors that were solved in a session, oldest first."""
    actions = sorted(
        ((turn, call) for turn in session.turns for call in turn.calls if call.is_action), key=lambda pair: pair[1].time
    )
    return [
        fix
        for index, (turn, call) in enumerate(actions)
        if call.errors
        for fix in _fixes_of(turn, call, actions[index + 1 : index + 1 + _MAX_STEPS])
    ]
