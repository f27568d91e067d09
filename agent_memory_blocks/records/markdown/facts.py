"""Split a body into facts, and add and remove them.

A fact is a bullet with its children, a paragraph, a table row or a code block.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from agent_memory_blocks.base.text import UNSPACED, fold, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Kind = Literal["bullet", "paragraph", "row", "code", "heading", "frame"]

_KINDS_BY_TOKEN: dict[str, Kind] = {
    "list_item_open": "bullet",
    "paragraph_open": "paragraph",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "heading_open": "heading",
    "thead_open": "frame",
    "hr": "frame",
}
# The bullet or number at the start of a fact, and a date such as `[2025-01-31]` after it.
_PREFIX = re.compile(r"\s*+(?:(?:[-*+]|\d+[.)])\s+)?(?:\[\d{4}-\d\d-\d\d\]\s*)?")
# A key of up to three words, as in `Test command: pytest`.
_KEY_AND_COLON = re.compile(r"[^\s:]+(?: [^\s:]+){0,2}(?:: |：)")
_EMPHASIS = re.compile(r"[*`]|(?<!\w)_++|(?<!_)_++(?!\w)")
_SHORT_FLAG = re.compile(r"(?<![^\s`'\"(])-[A-Za-z]{1,3}\b")
_STRAIGHTEN_QUOTES = str.maketrans("‘’“”", "''\"\"")
# A line shorter than this was ended on purpose, not wrapped.
_WRAP_COLUMN = 60
# A word character of a script that puts spaces between words.
_LETTER = rf"[^\W{UNSPACED}]"


class Fact(NamedTuple):
    kind: Kind
    """A `heading` or a `frame` (a horizontal rule or a table's head) is only structure, and states nothing."""
    start: int
    end: int
    """`start` and `end` are line numbers, counted from zero. The line at `end` is not included."""
    text: str
    children: tuple[Fact, ...] = ()

    @property
    def own_text(self) -> str:
        """The text without that of nested bullets."""
        nested_lines = {line for child in self.children for line in range(child.start, child.end)}
        return "\n".join(
            line for number, line in enumerate(self.text.split("\n"), self.start) if number not in nested_lines
        )


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # importing it takes longer than most commands' own work

    return (
        MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
        .enable("table")
        .disable(["inline", "reference", "lheading"])
    )


def _ends_in_colon(line: str) -> bool:
    return line.rstrip("*_ ").endswith((":", "："))


def _stands_alone(above: str, line: str) -> bool:
    """Whether `line` starts a new statement, as opposed to continuing the wrapped line `above`."""
    above, line = above.rstrip(), line.strip()
    if _KEY_AND_COLON.match(line) or line.startswith("<private>") or (_ends_in_colon(above) and _ends_in_colon(line)):
        return True
    if (line[:1].islower() and not above.lstrip()[:1].islower()) or above.endswith((",", ":", ";", "，", "、", "：")):
        return False
    return len(above) < _WRAP_COLUMN or above[-1] in ".!?。！？"


def split(body: str) -> list[Fact]:
    """The top-level facts of a body, in order.

    A paragraph in which every line stands alone is a list without bullets, so each line is a fact.
    """
    return list(_split(body))


@functools.lru_cache(maxsize=32)  # one write reads the same body several times
def _split(body: str) -> list[Fact]:
    lines = body.split("\n")
    spans: list[tuple[Kind, int, int]] = []
    if not body:
        return []
    if len(lines) == 1 and body[0].isalpha():
        return [Fact("paragraph", 0, 1, body)]
    covered_until = 0
    cut_off = range(0)  # the last lines that were taken from a bullet, and so from its nested bullets too
    for token in _parser().parse(body):
        kind = _KINDS_BY_TOKEN.get(token.type)
        if kind is None or token.map is None or (token.map[0] < covered_until and kind != "bullet"):
            continue
        start, end = token.map
        if token.type == "thead_open":
            end += 1  # include the `|---|` line under a table's head
        end = min(len(lines), end)
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        covered_until = max(covered_until, end)
        if kind == "bullet" and start in cut_off:
            continue
        if kind == "bullet" and start < cut_off.start:
            end = min(end, cut_off.start)
        if kind == "bullet" and token.level == 1:
            # Markdown treats an unindented line as part of the bullet above it, but people usually mean a new fact.
            unindented = (number for number in range(start + 1, end) if lines[number][:1].strip())
            cut = next(unindented, None)
            if cut and (
                _ends_in_colon(lines[cut])
                or (_stands_alone(lines[cut - 1], lines[cut]) and not lines[cut][0].islower())
            ):
                spans.append((kind, start, cut))
                kind, start, cut_off = "paragraph", cut, range(cut, end)
        if kind == "paragraph" and all(
            _stands_alone(lines[number - 1], lines[number]) for number in range(start + 1, end)
        ):
            spans.extend((kind, number, number + 1) for number in range(start, end))
        elif not spans or spans[-1][1] != start:
            spans.append((kind, start, end))
    spans.sort(key=lambda span: span[1], reverse=True)
    return list(_nest(spans, lines, len(lines)))


def _nest(spans: list[tuple[Kind, int, int]], lines: list[str], until: int) -> Iterator[Fact]:
    """Yield the facts that start before line `until`, with their children. Pops from `spans`, which is reversed."""
    while spans and spans[-1][1] < until:
        kind, start, end = spans.pop()
        yield Fact(kind, start, end, "\n".join(lines[start:end]), tuple(_nest(spans, lines, end)))


def walk(facts: Iterable[Fact]) -> Iterator[Fact]:
    """Yield each fact, followed by the facts nested in it."""
    for fact in facts:
        yield fact
        yield from walk(fact.children)


def top_level(body: str) -> list[Fact]:
    """A body's facts without headings and frames. Nested bullets stay in their parent."""
    return [fact for fact in split(body) if fact.kind not in ("heading", "frame")]


def statements(body: str) -> Iterator[Fact]:
    """Every fact in a body, including nested ones, but without headings and frames."""
    return (fact for fact in walk(split(body)) if fact.kind not in ("heading", "frame"))


def strip_prefix(text: str) -> str:
    """A fact's text without its bullet and date."""
    prefix = _PREFIX.match(text)
    return text[prefix.end() if prefix else 0 :]


def day_of(text: str) -> str:
    """The date that a bullet starts with, or an empty string."""
    day = re.match(r"\s*[-*+] \[(\d{4}-\d\d-\d\d)\]", text)
    return day[1] if day else ""


def field_name(text: str) -> str:
    """The key of a fact such as `Port: 80`, or an empty string."""
    key = _KEY_AND_COLON.match(strip_prefix(text))
    return key[0] if key else ""


def _plain_words(text: str) -> str:
    """The text without differences that a reader ignores: case, spacing, emphasis and the style of quotes.

    A capital in a short flag gets a mark, because `-D` is not `-d`.
    """
    text = _SHORT_FLAG.sub(lambda flag: re.sub("[A-Z]", r"^\g<0>", flag[0]), text)
    return one_line(_EMPHASIS.sub("", fold(text).translate(_STRAIGHTEN_QUOTES)))


def mentions(text: str, phrase: str) -> bool:
    """Whether `phrase` occurs as whole words: `npm` is in `use npm` and `用npm`, but not in `pnpm`."""
    text, phrase = _plain_words(text), _plain_words(phrase)
    position = text.find(phrase) if phrase else -1
    while position >= 0:
        before, after = text[position - 1 : position], text[position + len(phrase) : position + len(phrase) + 2]
        joins_left = re.match(_LETTER, phrase[0]) and re.match(_LETTER, before)
        # `C` is not mentioned by `C++` or `C#`, nor `3` by `3.11`.
        joins_right = re.match(_LETTER, phrase[-1]) and (re.match(_LETTER, after) or re.match(r"[+#]|\.\d", after))
        if not joins_left and not joins_right:
            return True
        position = text.find(phrase, position + 1)
    return False


def without(body: str, facts: Iterable[Fact], shortened: Mapping[Fact, str] | None = None) -> str:
    """The body without these facts. Where that would leave two blank lines in a row, one is removed too.

    `shortened` has a new text for other facts.
    """
    lines = body.split("\n")
    removed: set[int] = set()
    for fact, text in (shortened or {}).items():
        lines[fact.start] = text
        removed.update(range(fact.start + 1, fact.end))
    for fact in sorted(facts, key=lambda fact: fact.start):
        removed.update(range(fact.start, fact.end))
        above = fact.start - 1
        while above in removed:
            above -= 1
        if fact.end < len(lines) and not lines[fact.end].strip() and (above < 0 or not lines[above].strip()):
            removed.add(fact.end)
    return "\n".join(line for number, line in enumerate(lines) if number not in removed)


def appended(body: str, text: str) -> str:
    """The body with `text` on the next line, or after a blank line if it would otherwise merge into the last fact."""
    if not body:
        return text
    body_lines = body.count("\n") + 1
    facts_before = split(body)
    if facts_before and facts_before[-1].kind == "code" and (fence := _missing_fence(facts_before[-1].text)):
        return appended(f"{body}\n{fence}", text)
    joined = f"{body}\n{text}"
    facts_after = split(joined)
    stays_separate = len([fact for fact in facts_after if fact.end <= body_lines]) == len(facts_before)
    return joined if stays_separate or text[0].isspace() else f"{body}\n\n{text}"


def with_fence_closed(text: str) -> str:
    """A fact's text, with a closing fence if it is a code block that lacks one."""
    fence = _missing_fence(text)
    return f"{text}\n{fence}" if fence and len(split(text)) == 1 else text


def _missing_fence(code: str) -> str | None:
    """The closing fence that a code block lacks, if any. Without it, the block would take in any appended text."""
    fence = re.match(r" {0,3}(`{3,}|~{3,})", code)
    _, newline, last = code.rpartition("\n")
    closed = fence and newline and re.fullmatch(rf" {{0,3}}{fence[1]}{fence[1][0]}*[ \t]*", last)
    return fence[1] if fence and not closed else None
