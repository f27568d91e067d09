"""Users' regular expressions and globs, run so that none can hang or slow down a hook.

Each is studied once. Most texts lack a word that it needs, and then it is not even compiled. What is sure to be quick
runs on `re`; the rest runs on `regex`, which has a time limit but is slow to import.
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

EXPONENTIAL = 99
_QUICK_STEPS = 3e7
_MOST_COPIES = 5_000
_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


class Pattern(NamedTuple):
    source: str
    needs: list[list[str]]
    """A match holds one text of each list, in small letters."""
    degree: float
    """At worst, the work grows with the text's length to this power."""

    def may_match(self, small: str) -> bool:
        return all(any(text in small for text in choice) for choice in self.needs)

    def is_quick_on(self, text: str) -> bool:
        return self.degree < EXPONENTIAL and max(len(text), 30) ** self.degree <= _QUICK_STEPS

    def matches(self, text: str, seconds: float = 0.05) -> bool:
        """Raises TimeoutError."""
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


def _inner(kind: str, value: Any) -> list[Any]:
    if kind == "BRANCH":
        return list(value[1])
    if kind == "GROUPREF_EXISTS":
        return list(filter(None, value[1:]))
    return (
        [value]
        if kind == "ATOMIC_GROUP"
        else [value[-1]]
        if kind.endswith(("REPEAT", "SUBPATTERN")) or "ASSERT" in kind
        else []
    )


def _needs(tree: Any) -> Iterator[list[str]]:
    run = ""
    for operation, value in [*tree, ("END", tree)]:
        kind = str(operation)
        if kind == "LITERAL":
            run += chr(value).lower()
            continue
        yield from [[run]] * bool(run)
        run = ""
        if kind == "BRANCH":
            best = [max(_needs(each), key=lambda texts: min(map(len, texts)), default=[]) for each in value[1]]
            yield from [[text for texts in best for text in texts]] * all(best)
        elif kind in ("SUBPATTERN", "ASSERT") or (kind.endswith("REPEAT") and value[0]):
            yield from _needs(value[-1])


def _degree(tree: Any, copies: int = 1) -> float:
    total = 0.0
    for operation, value in tree:
        kind = str(operation)
        repeats = kind.endswith("REPEAT")
        if repeats and copies * value[0] > _MOST_COPIES:
            raise ValueError("it repeats too much")
        inner = [_degree(each, copies * max(1, value[0]) if repeats else copies) for each in _inner(kind, value)]
        deepest = max(inner, default=0)
        if repeats and value[1] > 1:
            total += EXPONENTIAL if deepest else float(value[0] != value[1])
        else:
            # A choice multiplies the work too, by far less than a loop does.
            total += deepest + 0.2 * (max(len(inner) - 1, 0) ** 0.5 + repeats) + (kind == "GROUPREF")
    return total


def study(source: str, *, ignore_case: bool = False) -> Pattern:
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
            degree = _degree(tree)
            re.compile(source)
        return Pattern(source, list(_needs(tree)), min(1 + degree, EXPONENTIAL))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(str(error)) from None


def study_glob(glob: str) -> Pattern:
    """As in .gitignore: with no slash it names a file at any depth, and a folder stands for all that is in it."""
    glob = glob.replace("\\", "/").removeprefix("./")
    parts = re.findall(r"\*\*/|\*\*|\[[^]/]+\]|.", glob.strip("/").removesuffix("/**"), re.DOTALL)
    known = _GLOB_PARTS if "{" in glob else {part: _GLOB_PARTS[part] for part in ("**/", "**", "*", "?")}
    body = "".join(known.get(p) or (p.replace("[!", "[^") if len(p) > 2 else re.escape(p)) for p in parts)
    return study(("^/?" if "/" in glob.rstrip("/") else "(?<![^/])") + f"(?:{body})(?![^/])")
