"""Run users' regular expressions and globs so that none of them can hang a hook.

Each pattern is analysed once, when the snapshot is built. That gives the literal text that any match must contain, and
an estimate of how slow the pattern can be. Most commands lack the literal text, and then nothing is compiled. A match
that is sure to be quick runs on `re`. The others run on the `regex` library, which has a timeout.

Running all of them on `regex` would need no estimate, but costs too much. Importing it takes a hook that denies a call
from 65 to 85 ms. It is also about half as fast as `re`, so simple rules would time out on long commands and not fire.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.fast_stdlib import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# `regex` expands a counted repeat such as `a{1000}` into copies when it compiles, before its timeout starts.
_MAX_COPIES = 5_000
EXPONENTIAL = 99
"""The `degree` of a pattern whose worst case grows exponentially."""
# The most steps that a match on `re` may take, since it cannot be interrupted. They take a few tenths of a second.
_MAX_QUICK_STEPS = 3e7
# Matches an escape (group 1), or a brace that does not start a repeat count. Such a brace is plain text in `re`, but
# has to be escaped for `regex`, where `a{e}` asks for a fuzzy match.
_PLAIN_BRACE = r"(\\N\{|\\.)|\{(?!\d*,?\d*\})"
_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


class Pattern(NamedTuple):
    """A checked regular expression. It is plain data, so that it can be stored in the snapshot."""

    source: str
    required_literals: list[list[str]]
    """A match contains at least one text from each of these lists, in lower case."""
    degree: float
    """In the worst case, the number of steps is the text's length to this power."""

    def may_match(self, lowercase_text: str) -> bool:
        """Whether the text has the literals that a match requires. This is much cheaper than matching."""
        return all(any(literal in lowercase_text for literal in choices) for choices in self.required_literals)

    def is_quick_on(self, text: str) -> bool:
        return self.degree < EXPONENTIAL and max(len(text), 30) ** self.degree <= _MAX_QUICK_STEPS

    def matches(self, text: str, seconds: float = 0.05) -> bool:
        """Whether the pattern matches anywhere in the text. Raises TimeoutError if it is too slow or cannot be run."""
        if not self.may_match(text.lower()):
            return False
        with warnings.catch_warnings(action="ignore"):
            if self.is_quick_on(text):
                return re.search(self.source, text) is not None
            import regex

            try:
                return regex.search(self.source, text, timeout=seconds) is not None
            except (regex.error, MemoryError):
                raise TimeoutError from None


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


def _added_degree(tree: Any, copies: int = 1) -> float:
    """How much a parse tree adds to a pattern's `degree`.

    Raises ValueError if the minimum counts of nested repeats multiply to more than `_MAX_COPIES`.
    """
    total = 0.0
    for operation, value in tree:
        kind = str(operation)
        is_repeat = kind.endswith("REPEAT")
        inner_copies = copies * max(1, value[0]) if is_repeat else copies
        if inner_copies > _MAX_COPIES:
            raise ValueError("it repeats too much")
        inner = [_added_degree(child, inner_copies) for child in _children(kind, value)]
        deepest = max(inner, default=0)
        if is_repeat and value[1] > 1:
            # A loop of variable length adds one power. Any choice inside a loop can be exponential.
            total += EXPONENTIAL if deepest else float(value[0] != value[1])
        else:
            # Alternatives and optional parts multiply the work too, but by far less than a loop does.
            choices = max(len(inner) - 1, 0) ** 0.5 + int(is_repeat)
            total += deepest + 0.2 * choices + int(kind == "GROUPREF")
    return total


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
            degree = min(1 + _added_degree(tree), EXPONENTIAL)  # a search starts at every position
            re.compile(source)
        escaped = re.sub(_PLAIN_BRACE, lambda match: match[1] or r"\{", source)
        return Pattern(escaped, list(_required_literals(tree)), degree)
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
