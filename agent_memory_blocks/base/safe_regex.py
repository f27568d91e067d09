"""Users' regular expressions and globs, run so that none can hang a hook.

They run on the `regex` library, which has a time limit but is slow to import. So each pattern comes with the literal
text that any match must contain. Most commands lack it, and then nothing is imported or compiled.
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

# `regex` expands counted repeats when it compiles, before its time limit starts.
_MAX_COPIES = 5_000
_MIN_SECONDS = 0.002
# In `re`, a brace that starts no count is plain text. In `regex`, `a{e}` would ask for a fuzzy match.
_PLAIN_BRACE = r"(\\N\{|\\.)|\{(?!\d*,?\d*\})"
_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


class Pattern(NamedTuple):
    source: str
    needs: list[list[str]]
    """A match contains at least one text from each of these lists, in lower case."""
    is_built_in: bool = False
    """Our own patterns are known to be quick, so they run on `re`."""

    def may_match(self, lowercase_text: str) -> bool:
        return all(any(literal in lowercase_text for literal in choice) for choice in self.needs)

    def matches(self, text: str, seconds: float = 0.05) -> bool:
        """Raises TimeoutError."""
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

    def matches(self, pattern: Pattern, text: str) -> bool:
        """Raises TimeoutError. Once the budget is used up, a pattern still gets the time that an ordinary one needs."""
        started = time.monotonic()
        try:
            return pattern.matches(text, max(_MIN_SECONDS, min(self._seconds_each, self._seconds_left)))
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
    run = ""
    for operation, value in [*tree, ("END", tree)]:
        kind = str(operation)
        if kind == "LITERAL":
            run += chr(value).lower()
            continue
        yield from [[run]] * bool(run)
        run = ""
        if kind == "BRANCH":
            best = [
                max(_required_literals(each), key=lambda texts: min(map(len, texts)), default=[]) for each in value[1]
            ]
            yield from [[text for texts in best for text in texts]] * all(best)
        elif kind in ("SUBPATTERN", "ASSERT") or (kind.endswith("REPEAT") and value[0]):
            yield from _required_literals(value[-1])


def _check_repeats(tree: Any, copies: int = 1) -> None:
    for operation, value in tree:
        kind = str(operation)
        inner_copies = copies * max(1, value[0]) if kind.endswith("REPEAT") else copies
        if inner_copies > _MAX_COPIES:
            raise ValueError("it repeats too much")
        for child in _children(kind, value):
            _check_repeats(child, inner_copies)


def parse_pattern(source: str, *, ignore_case: bool = False) -> Pattern:
    """Takes JavaScript's spelling too. Raises ValueError."""
    from re import _parser  # type: ignore[attr-defined]

    if len(source) > limits.LINE_CHARS:
        raise ValueError(f"it is longer than {limits.LINE_CHARS:,} characters")
    if literal := re.fullmatch(r"/(.+)/([gimsu]{1,3})", source):
        source, ignore_case = literal[1], ignore_case or "i" in literal[2]
    # Between double quotes, YAML has made a backspace of \b.
    source = re.sub(r"\(\?<(?=\w)", "(?P<", source.replace("\b", r"\b").replace("[^]", r"[\s\S]"))
    source = "(?i)" * ignore_case + re.sub(r"\\k<(\w+)>", r"(?P=\1)", source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(source)
            _check_repeats(tree)
            re.compile(source)
        return Pattern(re.sub(_PLAIN_BRACE, lambda found: found[1] or r"\{", source), list(_required_literals(tree)))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None


def parse_glob(glob: str) -> Pattern:
    """As in .gitignore: with no slash it names a file at any depth, and a folder stands for all that is in it."""
    glob = glob.replace("\\", "/").removeprefix("./")
    parts = re.findall(r"\*\*/|\*\*|\[[^]/]+\]|.", glob.strip("/").removesuffix("/**"), re.DOTALL)
    known = _GLOB_PARTS if "{" in glob else {part: _GLOB_PARTS[part] for part in ("**/", "**", "*", "?")}
    body = "".join(known.get(p) or (p.replace("[!", "[^") if len(p) > 2 else re.escape(p)) for p in parts)
    return parse_pattern(("^/?" if "/" in glob.rstrip("/") else "(?<![^/])") + f"(?:{body})(?![^/])")
