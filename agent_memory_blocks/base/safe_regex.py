"""Run users' regular expressions and globs so that none of them can hang a hook.

They run on the `regex` library, which supports a timeout but is slow to import. To avoid that cost, each pattern
carries the literal text that any match must contain. Most commands lack that text, and then nothing is imported or
compiled.
"""

from __future__ import annotations

import re
import time
import warnings
from collections.abc import Iterator

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.fast_stdlib import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# `regex` expands a counted repeat such as `a{1000}` into copies when it compiles, before its timeout starts.
_MAX_COPIES = 5_000
_MIN_SECONDS = 0.002
# Matches an escape (group 1), or a brace that does not start a repeat count. Such a brace is plain text in `re`, but
# has to be escaped for `regex`, where `a{e}` asks for a fuzzy match.
_PLAIN_BRACE = r"(\\N\{|\\.)|\{(?!\d*,?\d*\})"
_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


class Pattern(NamedTuple):
    """A checked regular expression. It is plain data, so that it can be stored in the snapshot."""

    source: str
    required_literals: list[list[str]]
    """A match contains at least one text from each of these lists, in lower case."""
    is_built_in: bool = False
    """Our own patterns are known to be quick, so they run on `re`."""

    def may_match(self, lowercase_text: str) -> bool:
        """Whether the text has the literals that a match requires. This is much cheaper than matching."""
        return all(any(literal in lowercase_text for literal in choices) for choices in self.required_literals)

    def matches(self, text: str, seconds: float = 0.05) -> bool:
        """Whether the pattern matches anywhere in the text. Raises TimeoutError if it is too slow or cannot be run."""
        if not self.may_match(text.lower()):
            return False
        if self.is_built_in:
            return re.search(self.source, text) is not None
        import regex

        try:
            with warnings.catch_warnings(action="ignore"):
                return regex.search(self.source, text, timeout=seconds) is not None
        except (regex.error, MemoryError):
            raise TimeoutError from None


class TimeBudget:
    """Shares a hook's time among many patterns, so that slow ones cannot keep the others from being tried."""

    def __init__(self, seconds_each: float, seconds_in_all: float) -> None:
        self._seconds_each, self._seconds_left = seconds_each, seconds_in_all
        self._too_slow: set[str] = set()

    def matches(self, pattern: Pattern, text: str) -> bool:
        """Match within the time that is left, or raise TimeoutError.

        Once the budget is used up, each pattern still gets the short time that an ordinary pattern needs. A pattern
        that has timed out is not tried on further texts.
        """
        if pattern.source in self._too_slow:
            raise TimeoutError
        started = time.monotonic()
        try:
            return pattern.matches(text, max(_MIN_SECONDS, min(self._seconds_each, self._seconds_left)))
        except TimeoutError:
            self._too_slow.add(pattern.source)
            raise
        finally:
            self._seconds_left -= time.monotonic() - started


def _children(kind: str, value: Any) -> list[Any]:
    """The parse trees inside one node of a parse tree."""
    if kind == "BRANCH":
        return list(value[1])
    if kind == "GROUPREF_EXISTS":
        return list(filter(None, value[1:]))
    if kind == "ATOMIC_GROUP":
        return [value]
    return [value[-1]] if kind.endswith(("REPEAT", "SUBPATTERN")) or "ASSERT" in kind else []


def _required_literals(tree: Any) -> Iterator[list[str]]:
    """Yield lists of lower-case texts, such that any match of the parse tree contains a text from each list."""
    literal = ""
    # The extra node at the end makes the loop yield the last run of literal characters.
    for operation, value in [*tree, ("END", tree)]:
        kind = str(operation)
        if kind == "LITERAL":
            literal += chr(value).lower()
            continue
        if literal:
            yield [literal]
        literal = ""
        if kind == "BRANCH":
            # From each alternative, take the most selective list: the one whose shortest text is the longest.
            best_lists = [
                max(_required_literals(alternative), key=lambda texts: min(map(len, texts)), default=[])
                for alternative in value[1]
            ]
            if all(best_lists):
                yield [text for texts in best_lists for text in texts]
        elif kind in ("SUBPATTERN", "ASSERT") or (kind.endswith("REPEAT") and value[0]):
            yield from _required_literals(value[-1])


def _check_repeats(tree: Any, copies: int = 1) -> None:
    """Raise ValueError if the minimum counts of nested repeats multiply to more than `_MAX_COPIES`."""
    for operation, value in tree:
        kind = str(operation)
        inner_copies = copies * max(1, value[0]) if kind.endswith("REPEAT") else copies
        if inner_copies > _MAX_COPIES:
            raise ValueError("it repeats too much")
        for child in _children(kind, value):
            _check_repeats(child, inner_copies)


def parse_pattern(source: str, *, ignore_case: bool = False) -> Pattern:
    """Check a regular expression in Python's or JavaScript's syntax. Raises ValueError if it cannot be used."""
    from re import _parser  # type: ignore[attr-defined]

    if len(source) > limits.LINE_CHARS:
        raise ValueError(f"it is longer than {limits.LINE_CHARS:,} characters")
    if js_literal := re.fullmatch(r"/(.+)/([gimsu]{1,3})", source):
        source = js_literal[1]
        ignore_case = ignore_case or "i" in js_literal[2]
    # In a double-quoted string, YAML turns \b into a backspace character.
    source = source.replace("\b", r"\b")
    # Translate JavaScript's syntax for "any character", for named groups and for references to them.
    source = source.replace("[^]", r"[\s\S]")
    source = re.sub(r"\(\?<(?=\w)", "(?P<", source)
    source = re.sub(r"\\k<(\w+)>", r"(?P=\1)", source)
    if ignore_case:
        source = "(?i)" + source
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(source)
            _check_repeats(tree)
            re.compile(source)
        return Pattern(re.sub(_PLAIN_BRACE, lambda match: match[1] or r"\{", source), list(_required_literals(tree)))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None


def parse_glob(glob: str) -> Pattern:
    """Turn a glob into a pattern for paths. Raises ValueError.

    As in .gitignore, a glob without a slash matches at any depth, and a folder matches everything in it.
    """
    glob = glob.replace("\\", "/").removeprefix("./")
    parts = re.findall(r"\*\*/|\*\*|\[[^]/]+\]|.", glob.strip("/").removesuffix("/**"), re.DOTALL)
    # Commas and closing braces are special only in a glob that has an opening brace.
    special = _GLOB_PARTS if "{" in glob else {part: _GLOB_PARTS[part] for part in ("**/", "**", "*", "?")}
    body = ""
    for part in parts:
        if part in special:
            body += special[part]
        elif len(part) > 2:  # a character class
            body += part.replace("[!", "[^")
        else:
            body += re.escape(part)
    anchor = "^/?" if "/" in glob.rstrip("/") else "(?<![^/])"
    return parse_pattern(f"{anchor}(?:{body})(?![^/])")
