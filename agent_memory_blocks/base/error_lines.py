"""Find the error messages in a command's output, and tell whether another text has the same error."""

from __future__ import annotations

import re

from agent_memory_blocks.base.error_signs import ERROR_PHRASES, both_ends, may_be_error, may_have_errors
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.text import without_escape_codes

_MAX_LINE_CHARS = 400
_MAX_ERRORS = 8

# What comes before a message: `ValueError:`, `error[E0432]:`, `error TS2307:`, `fatal:`, `npm ERR!`.
_LABEL = (
    r"(?:^|[\s\]])(?:(?P<exception>(?:\w+\.)*[A-Z]\w*(?:Error|Exception))|(?i:error|fatal|panic|exception))"
    r"(?: ?\[\w+\]| [A-Z]+\d+)?: +|^(?:npm (?:ERR!|error)|ERR_\w+|\[?ERROR\]?) +"
)
# A compiler's or linter's `path:line:column:`, and a shell's `bash: line 1:`.
_LOCATION = r"^\S+?\.\w+(?::\d+:\d+|\(\d+,\d+\)):? (?:- )?"
_SHELL = r"^(?:\S*sh|\(eval\))(?::(?: line)? ?\d+)?: "
_TASK_PREFIX = r"^(?:\[[\w:./ -]+\] |E {2,})"
# Source code, warnings, and the names of tests.
_NOT_A_MESSAGE = (
    r"(?i)^(?:[-+>#*|✓✔]|//|===|\d+[:|\s-]|ok\b|pass|warn|hint:|(?:= )?note:|info\b|debug\b|\(pass\)|\S+:\d+:\s{2,}"
    r"|(?:return|raise|throw|except|catch|if|def|func|class|assert|expect|print)\b)"
    r"|^[\w.]+\(.*\)$|[{(,;]$|\b(?:INFO|DEBUG|WARN\w*)\b"
)
# What differs between two occurrences of one error: all folders but the last, line numbers, times and hashes.
_VARIABLE = (
    r"(?<![\w@.-])(?:[A-Za-z]:|~|\.\.?)?[/\\](?:[\w.@+-]{1,80}[/\\]){0,20}(?=[\w.@+-]{1,80}[/\\])|:\d+:\d+"
    r"|\b(?:line|column) \d+|(?<![\w.])\d{1,9}(?:\.\d{1,9})? ?m?s\b|\d{4}[-/]\d\d[-/]\d\d[T ][\d:.]+Z?"
    r"|\b0x[\da-f]+|\b(?=[a-f]{0,64}\d)[\da-f]{7,64}\b"
)
# A tool's last word on a failure, which is the same whatever the cause was.
_CLOSING_LINE = (
    r"(?i)failed to push some refs|did not complete successfully|could not compile|aborting due to"
    r"|failed to execute goal|compilation (?:failure|failed|terminated)|failed with exit|exited with|non-zero exit"
    r"|a complete log of this run|subprocess-exited-with-error|elifecycle|execution failed for task"
    r"|could not read from remote repository"
)
# Git gives the reason for a rejected push in brackets.
_REJECTED_PUSH = r"^! \[(?:remote )?rejected\].*\((.+)\)$"
_NAME = r"""(?<!\w)['"`‘][^'"`’\s]+['"`’]"""
# A message with no other words says only that something failed.
_EMPTY_WORDS = frozenset(
    """
    a an the to of in on at is was be with for and not no error errors fail failed failure failures task tasks command
    commands exit exited code status process completed test tests build step script job too many found see above below
    more information details run returned assert assertion assertionerror expect expected received actual got
    want equal true false none null non-zero
    """.split()  # noqa: SIM905
)
# A message with one of these words is about the thing that it names, so its fix does not carry over to another name.
_ABOUT_A_NAME = frozenset(
    """
    module package library crate gem dependency requirement distribution import resolve load attribute command program
    script target file directory flag option find found missing installed defined undefined unknown exist
    """.split()  # noqa: SIM905
)
_MIN_SPECIFIC_WORDS = 5
# However many words surround an HTTP status, any request may get it.
_HTTP_STATUS = r"(?i)\b(?:http(?: error)?|status(?: code)?|returned error):? [45]\d\d\b"


def _words(text: str) -> list[str]:
    # zsh and bash put the name of a missing program at different ends.
    text = re.sub(r"command not found: (\S+)", r"\1: command not found", text)
    return re.findall(r"\w+(?:[.+/'-]\w+)*", re.sub(_VARIABLE, " ", text).lower())


class ErrorLine(NamedTuple):
    """A line of output that reports an error."""

    text: str
    signature: str
    """The words of the message that are the same each time that the error occurs."""
    is_specific: bool
    """False for a message that many programs print, such as `Permission denied`."""
    name: str = ""
    """The first name that the message has in quotes."""

    def is_in(self, text: str) -> bool:
        """Whether the text quotes this error. An error about another module, file or option does not count."""
        return f" {self.signature} " in f" {' '.join(_words(text))} "

    def has_look_alike_in(self, text: str) -> bool:
        """Whether the text has this error only with one word changed, such as the name of another module."""
        ours, theirs = self.signature.split(), _words(text)
        if len(ours) < 3 or _ABOUT_A_NAME.isdisjoint(ours) or self.is_in(text):
            return False
        windows = (theirs[start : start + len(ours)] for start in range(len(theirs) - len(ours) + 1))
        return any(sum(map(str.__ne__, ours, window)) == 1 for window in windows)


def _error_line(line: str, message: str, exception: str = "") -> ErrorLine | None:
    # People often quote a message only up to its first full stop or its names, and go on in their own words.
    # What follows a name and a colon is the cause, though.
    first_sentence = re.split(r"(?<=\w)[.`] ", message, maxsplit=1)[0]
    if len(_words(first_sentence)) > 3:
        message = first_sentence
    up_to_names = re.match(rf".*?{_NAME}(?:(?:\W+\w+){{0,2}}\W+{_NAME})*", message)
    if up_to_names and len(_words(up_to_names[0])) > 3 and not message[up_to_names.end() :].startswith(": "):
        message = up_to_names[0]
    words = _words(message)
    if len(words) < 3:
        words = _words(exception.rpartition(".")[2]) + words
    informative = [word for word in words if word not in _EMPTY_WORDS and not word.isdigit()]
    if len(words) < 2 or not informative or exception == "AssertionError" or message.startswith(("expect(", "assert ")):
        return None
    has_name = bool(up_to_names or re.search(r"--\w|\w[_.]\w|[a-z][A-Z]|command not found", message))
    name = re.search(_NAME, message)
    is_specific = has_name or (len(words) >= _MIN_SPECIFIC_WORDS and not re.search(_HTTP_STATUS, message))
    return ErrorLine(line, " ".join(words), is_specific, name[0] if name else "")


def _parse(line: str) -> ErrorLine | None:
    bare = re.sub(_TASK_PREFIX, "", line).strip()
    if rejected := re.match(_REJECTED_PUSH, bare):
        return _error_line(bare, rejected[1], "rejected")
    if re.search(_NOT_A_MESSAGE, bare) or re.search(_CLOSING_LINE, bare):
        return None
    if labels := list(re.finditer(_LABEL, bare)):
        return _error_line(bare, bare[labels[-1].end() :], labels[-1]["exception"] or "")
    if location := re.match(_LOCATION, bare):
        return _error_line(bare, bare[location.end() :])
    start = min((bare.lower().index(phrase) for phrase in ERROR_PHRASES if phrase in bare.lower()), default=None)
    if start is None:
        return None
    # In "I get no module named 'x' here", the message starts at the phrase. In "x: not found", it starts before it.
    is_in_prose = ":" not in bare[:start] and re.search(_NAME, bare[start:]) and not re.search(_NAME, bare[:start])
    return _error_line(bare, bare[start:] if is_in_prose else re.sub(_SHELL, "", bare))


def error_lines(output: str, *, has_failed: bool = False) -> list[ErrorLine]:
    """The distinct errors in an output, in order.

    If the command is known to have failed and no line looks like an error, a short output's lines are taken for one.
    """
    if not (has_failed or may_have_errors(output)):
        return []
    text = without_escape_codes(both_ends(output))
    lines = [line.strip()[:_MAX_LINE_CHARS] for line in text.splitlines() if line.strip()]
    errors = [_parse(line) for line in lines if may_be_error(line)]
    if has_failed and not any(errors):
        lines = [line for line in lines if not line.lower().startswith(("exit code", "hint:", "<tool_use_error>"))]
        lines = [line for line in lines if not re.search(_CLOSING_LINE, line)]
        first = _error_line(lines[0], lines[0]) if 0 < len(lines) <= 4 else None
        errors = [first and first._replace(is_specific=False)]
    return list({error.signature: error for error in errors if error}.values())[:_MAX_ERRORS]
