"""A quick check for errors in an output. Every shell result passes through it, so it compiles no pattern."""

from __future__ import annotations

# Words that make a line an error message, in lower case.
ERROR_PHRASES = (
    "not found",
    "no such ",
    "no module named",
    "no matches found",
    "no rule to make",
    "permission denied",
    "connection refused",
    "already in use",
    "is not recognized",
    "not installed",
    "cannot ",
    "can't ",
    "could not ",
    "couldn't ",
    "unable to ",
    "failed to ",
    "undefined:",
    "undefined reference",
    "unknown flag",
    "unknown option",
    "unknown command",
    "unrecognized ",
    "invalid option",
    "illegal option",
    "missing script",
    "no space left",
    "rejected]",
)
_LABELS = ("error", "exception", "fatal", "panic")
_SIGNS = (*_LABELS, "err!", "err_", "fail", *ERROR_PHRASES)
# Errors are at the start or the end of a long output.
_CHARS_AT_EACH_END = 6_000


def may_be_error(line: str) -> bool:
    """Whether a line has the wording of an error, or a label or a location before a colon. "0 failed" has neither."""
    lowercase = line.lower()
    if any(phrase in lowercase for phrase in ERROR_PHRASES) or "ERR" in line or "npm error" in line:
        return True
    before, colon, _ = line.partition(": ")
    has_location = before.count(":") >= 2 and before[-1].isdigit()
    return bool(colon) and (has_location or any(label in lowercase.rpartition(":")[0] for label in _LABELS))


def may_have_errors(output: str) -> bool:
    ends = both_ends(output)
    lowercase = ends.lower()
    return any(sign in lowercase for sign in _SIGNS) and any(map(may_be_error, ends.splitlines()))


def both_ends(output: str) -> str:
    if len(output) <= 2 * _CHARS_AT_EACH_END:
        return output
    return f"{output[:_CHARS_AT_EACH_END]}\n{output[-_CHARS_AT_EACH_END:]}"
