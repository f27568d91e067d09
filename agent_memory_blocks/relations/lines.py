"""Read and write the lines of a file of relations: `- api -> uses -> pdm (since 2026-03-04, replaces earlier)`.

A name that could be taken for part of that form is put in a code span. Nothing is escaped, so that a search or a purge
of the file finds every name as it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.base.text import one_line, quoted
from agent_memory_blocks.relations.relation import Relation, first_moment, last_moment

_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?")
_ARROW = r"(?:[-–—]{1,2}>|[→⟶➔])"
_ARROW_OR_CODE = re.compile(rf"(?<!`)(`++).+?(?<!`)\1(?!`)|(?P<arrow>{_ARROW})")
_CODE = re.compile(r"(`++)(.+?)(?<!`)\1")
_WIKI_LINK = re.compile(r"\[\[([^\]|#]+)[^\]]*\]\]")
# Where the times begin, after the object. Without a bracket, only a digit shows that a time follows.
_DETAILS_START = r"[(（\[] ?(?:(?:since|until|till|replaces)\b|from:? (?:[a-z]{3,9} )?\d)|(?<![^ ])(?:since|until):? \d"
_DETAILS = re.compile(rf"(?<!`)(`++).+?(?<!`)\1(?!`)|(?P<details>{_DETAILS_START})", re.IGNORECASE)
_DETAIL_WORD = re.compile(r"\b(since|from|until|till|to|replaces)\b:?", re.IGNORECASE)
_NEEDS_CODE_SPAN = re.compile(rf"{_ARROW}|{_DETAILS_START}|[`<]|^\[|^[-–—#>]|[-–—]$", re.IGNORECASE)
# One that is never closed matches to the end, so that the search does not start again from each later opening.
_FENCED_OR_COMMENT = re.compile(
    r"(?ms)^ {0,3}(`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^ {0,3}\1[`~]*[ \t]*$|(?P<open_fence>\Z))"
    r"|^[ \t]*<!--.*?(?:-->|(?P<open_comment>\Z))"
)
_AROUND_DETAIL = " ,;.()（）[]"
_TRAILING_COMMENT = re.compile(r" <!--[^`]*-->$")
_MAX_LINE_CHARS = 10 * limits.LINE_CHARS
_FORM = "it should be `subject -> predicate -> object`"


class BadLine(NamedTuple):
    """Why a line that was meant as a relation is not read."""

    reason: str


def _written_name(name: str) -> str:
    if not _NEEDS_CODE_SPAN.search(name):
        return name
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return f"{fence} {name} {fence}" if "`" in name else f"`{name}`"


def _written_details(relation: Relation) -> str:
    details = [
        relation.since and f"since {relation.since}",
        relation.until and f"until {relation.until}",
        "replaces earlier" if relation.replaces else "",
    ]
    return f" ({', '.join(filter(None, details))})" if any(details) else ""


def format_line(relation: Relation) -> str:
    names = " -> ".join(map(_written_name, (relation.subject, relation.predicate, relation.object)))
    return f"- {names}{_written_details(relation)}"


def _arrows(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _ARROW_OR_CODE.finditer(text) if match["arrow"]]


def _object_and_details(rest: str) -> tuple[str, str]:
    """The two parts of what follows the second arrow."""
    cut = next((match.start() for match in _DETAILS.finditer(rest) if match["details"]), len(rest))
    # A comma may stand before times that have no bracket.
    return rest[:cut].rstrip(" ," if rest[cut : cut + 1].isalpha() else " "), rest[cut:]


def with_until(line: str, relation: Relation, until: str) -> str:
    """The `line` of a relation with another end. Its bullet, its names and any remarks stay as they were typed."""
    bullet = match[0] if (match := _BULLET.match(line)) else ""
    whole = one_line(line[len(bullet) :])
    text = _TRAILING_COMMENT.sub("", whole)
    object_start = _arrows(text)[1][1]
    object_text, details = _object_and_details(text[object_start:])
    _, *parts = _DETAIL_WORD.split(details)
    after_replaces = (rest for word, rest in zip(parts[::2], parts[1::2], strict=True) if word.lower() == "replaces")
    remarks = (rest.strip().removeprefix("earlier").strip(_AROUND_DETAIL) for rest in after_replaces)
    ended = text[:object_start] + object_text + _written_details(relation._replace(until=until))
    return bullet + " ".join([ended, *filter(None, remarks)]) + whole[len(text) :]


def _read_name(text: str) -> str:
    text = text.strip()
    if text.startswith("`") and (code := _CODE.match(text)) and code.end() == len(text):
        return code[2].strip()
    return link[1].strip() if text.startswith("[[") and (link := _WIKI_LINK.fullmatch(text)) else text


def _with_details(relation: Relation, details: str) -> Relation | BadLine:
    _, *parts = _DETAIL_WORD.split(details)
    values = {"since": "", "until": ""}
    replaces = False
    for word, rest in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
        value = rest.strip(_AROUND_DETAIL)
        if word == "replaces":
            replaces = True
            continue
        field = "since" if word in ("since", "from") else "until"
        if not value or (first_moment if field == "since" else last_moment)(value) is None:
            return BadLine(f"`{field}` should be {validity.FORMS}, not {quoted(value, 40)}")
        values[field] = value
    return Relation(*relation[:3], values["since"], values["until"], replaces)


def problem_of(relation: Relation) -> str:
    """Why a relation cannot be stored. Empty if it can."""
    names = relation.subject, relation.predicate, relation.object
    if not all(names):
        return "it lacks a subject, a predicate or an object"
    if max(map(len, names)) > limits.LINE_CHARS:
        return f"a name is longer than {limits.LINE_CHARS:,} characters"
    if relation.until and relation.end < relation.start:
        return f"`until` ({relation.until}) is before `since` ({relation.since})"
    return ""


def parse_line(line: str) -> Relation | BadLine | None:
    """None for a heading or prose, which is any line with no bullet, no arrow and no table cells."""
    bullet = _BULLET.match(line)
    text = one_line(line[bullet.end() if bullet else 0 :])
    if not text or (not bullet and re.match("#+ ", text)):
        return None
    if len(text) > _MAX_LINE_CHARS:
        return BadLine("it is too long")
    text = _TRAILING_COMMENT.sub("", text)
    arrows = _arrows(text)
    if len(arrows) != 2:
        return BadLine(_FORM) if bullet or arrows or text.count("|") > 1 else None
    (subject_end, predicate_start), (predicate_end, object_start) = arrows
    object_text, details = _object_and_details(text[object_start:])
    names = text[:subject_end], text[predicate_start:predicate_end], object_text
    subject, predicate, object_name = map(_read_name, names)
    relation = _with_details(Relation(subject, predicate, object_name), details)
    return BadLine(problem) if isinstance(relation, Relation) and (problem := problem_of(relation)) else relation


def _blanked(match: re.Match[str]) -> str:
    """What is never closed is read, because new lines are added at the end."""
    is_closed = match["open_fence"] is None and match["open_comment"] is None
    return "\n" * match[0].count("\n") if is_closed else match[0]


def parse_body(body: str) -> Iterator[tuple[int, Relation | BadLine]]:
    """The relations and the bad lines of a text with LF line ends, each with its position among the text's lines."""
    if "```" in body or "~~~" in body or "<!--" in body:
        body = _FENCED_OR_COMMENT.sub(_blanked, body)
    for position, line in enumerate(body.split("\n")):
        if parsed := parse_line(line):
            yield position, parsed


def relations_in(body: str) -> dict[int, Relation]:
    return {position: parsed for position, parsed in parse_body(body) if isinstance(parsed, Relation)}
