"""What a fact is: a bullet with its children, a paragraph, a table row or a fenced block."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from agent_memory_blocks.base.text import UNSPACED, fold, one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Kind = Literal["bullet", "paragraph", "row", "code", "heading", "frame"]

_KINDS: dict[str, Kind] = {
    "list_item_open": "bullet",
    "paragraph_open": "paragraph",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "heading_open": "heading",
    "thead_open": "frame",
    "hr": "frame",
}
_PREFIX = re.compile(r"\s*+(?:(?:[-*+]|\d+[.)])\s+)?(?:\[\d{4}-\d\d-\d\d\]\s*)?")
_KEYED = re.compile(r"[^\s:]+(?: [^\s:]+){0,2}(?:: |：)")
_EMPHASIS = re.compile(r"[*`]|(?<!\w)_++|(?<!_)_++(?!\w)")
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_WRAP_COLUMN = 60
_LETTER = rf"[^\W{UNSPACED}]"


class Fact(NamedTuple):
    kind: Kind
    """A `heading` or a `frame` (a rule, a table's head) only arranges the facts around it."""
    start: int
    end: int
    """Lines, counted from zero; the end is not included."""
    text: str
    children: tuple[Fact, ...] = ()

    @property
    def own_text(self) -> str:
        """The text without that of nested bullets."""
        nested = {line for child in self.children for line in range(child.start, child.end)}
        return "\n".join(line for at, line in enumerate(self.text.split("\n"), self.start) if at not in nested)


@functools.cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # costs more than most commands' own work

    return (
        MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
        .enable("table")
        .disable(["inline", "reference", "lheading"])
    )


def _stands_alone(above: str, line: str) -> bool:
    """Whether a line break separates two statements, as opposed to wrapping one."""
    above, line = above.rstrip(), line.strip()
    if _KEYED.match(line) or line.startswith("<private>"):
        return True
    if (line[:1].islower() and not above.lstrip()[:1].islower()) or above.endswith((",", ":", ";", "，", "、", "：")):
        return False
    return len(above) < _WRAP_COLUMN or above[-1] in ".!?。！？"


def split(body: str) -> list[Fact]:
    """The top-level facts of a body, in order.

    A paragraph in which every line stands alone is a list without bullets, so each line is a fact.
    """
    lines = body.split("\n")
    spans: list[tuple[Kind, int, int]] = []
    if not body or (len(lines) == 1 and body[0].isalpha()):
        return [Fact("paragraph", 0, 1, body)] * bool(body)
    covered = 0
    for token in _parser().parse(body):
        kind = _KINDS.get(token.type)
        if kind is None or token.map is None or (token.map[0] < covered and kind != "bullet"):
            continue
        start, end = token.map[0], min(len(lines), token.map[1] + (token.type == "thead_open"))
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        covered = max(covered, end)
        if kind == "bullet" and token.level == 1:
            # Markdown counts a line that is not indented as more of the bullet above. People mostly mean a new fact.
            loose = (at for at in range(start + 1, end) if lines[at][:1].strip())
            if (cut := next(loose, None)) and _stands_alone(lines[cut - 1], lines[cut]) and not lines[cut][0].islower():
                spans.append((kind, start, cut))
                kind, start = "paragraph", cut
        if kind == "paragraph" and all(_stands_alone(lines[at - 1], lines[at]) for at in range(start + 1, end)):
            spans.extend((kind, at, at + 1) for at in range(start, end))
        elif not spans or spans[-1][1] != start:
            spans.append((kind, start, end))
    spans.reverse()
    return list(_nest(spans, lines, len(lines)))


def _nest(spans: list[tuple[Kind, int, int]], lines: list[str], until: int) -> Iterator[Fact]:
    while spans and spans[-1][1] < until:
        kind, start, end = spans.pop()
        yield Fact(kind, start, end, "\n".join(lines[start:end]), tuple(_nest(spans, lines, end)))


def walk(facts: Iterable[Fact]) -> Iterator[Fact]:
    for fact in facts:
        yield fact
        yield from walk(fact.children)


def statements(body: str) -> Iterator[Fact]:
    """Every fact that says something, nested ones too."""
    return (fact for fact in walk(split(body)) if fact.kind not in ("heading", "frame"))


def statement(text: str) -> str:
    """A fact's text without its bullet and date."""
    prefix = _PREFIX.match(text)
    return text[prefix.end() if prefix else 0 :]


def gist(text: str) -> str:
    """The form in which two statements of one fact are equal."""
    return one_line(fold(statement(text))).rstrip(".。!！ ")


def _bare(text: str) -> str:
    """Without what a reader does not see as part of the words: case, spacing, emphasis, the style of quotes."""
    return one_line(_EMPHASIS.sub("", fold(text).translate(_QUOTES)))


def mentions(text: str, phrase: str) -> bool:
    """Whether `phrase` occurs as whole words: `npm` is in `use npm` and `用npm`, but not in `pnpm`."""
    text, phrase = _bare(text), _bare(phrase)
    at = text.find(phrase) if phrase else -1
    while at >= 0:
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 2]
        joins_left = re.match(_LETTER, phrase[0]) and re.match(_LETTER, before)
        joins_right = re.match(_LETTER, phrase[-1]) and (re.match(_LETTER, after) or re.match(r"[+#]|\.\d", after))
        if not joins_left and not joins_right:
            return True
        at = text.find(phrase, at + 1)
    return False


def without(body: str, facts: Iterable[Fact]) -> str:
    """The body less these facts, and less a blank line that each would leave doubled."""
    lines = body.split("\n")
    gone: set[int] = set()
    for fact in sorted(facts, key=lambda fact: fact.start):
        gone.update(range(fact.start, fact.end))
        above = fact.start - 1
        while above in gone:
            above -= 1
        if fact.end < len(lines) and not lines[fact.end].strip() and (above < 0 or not lines[above].strip()):
            gone.add(fact.end)
    return "\n".join(line for at, line in enumerate(lines) if at not in gone)


def appended(body: str, text: str) -> str:
    """`text` on the next line, or after a blank one where it would otherwise merge into the last fact."""
    if not body:
        return text
    seam = body.count("\n") + 1
    before = split(body)
    if before and before[-1].kind == "code" and (fence := _open_fence(before[-1].text)):
        return appended(f"{body}\n{fence}", text)
    joined = f"{body}\n{text}"
    after = split(joined)
    separate = len([fact for fact in after if fact.end <= seam]) == len(before)
    return joined if separate or text[0].isspace() else f"{body}\n\n{text}"


def _open_fence(code: str) -> str | None:
    """The fence that a code block lacks at its end, without which it swallows whatever follows."""
    fence = re.match(r" {0,3}(`{3,}|~{3,})", code)
    _, newline, last = code.rpartition("\n")
    closed = fence and newline and re.fullmatch(rf" {{0,3}}{fence[1]}{fence[1][0]}*[ \t]*", last)
    return fence[1] if fence and not closed else None
