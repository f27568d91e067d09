"""When two facts are the same fact. Remember, forget, sleep, lint and sync all decide that here.

They are the same if they say the same words in the same place: in one block, and under the same headings, lead-in and
parent bullets. Any doubt makes them two facts.
"""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.facts import Fact

# Code in backticks, a quotation, or a word. Only the last is in group 1.
_TOKEN = re.compile(r"`+[^`]*`+|\"[^\"\n]*\"|“[^”\n]*”|(\S+)")
# A word of prose with the punctuation around it, and nothing that marks a flag, a path or an identifier.
_PLAIN_WORD = re.compile(r"[(*]*([^\W\d_]+(?:['’][^\W\d_]+)?)[)*,.:;!?。！？，]*")
# The word before or after one of these is a name.
_NAMING_WORD = re.compile(
    r"(?:alias|branch|bucket|called|class|column|constant|directory|env|export|field|file|flag|folder|function|key"
    r"|label|login|make|method|module|named|option|origin|schema|set"
    r"|table|tag|target|type|var|variable)s?\W*",
    re.IGNORECASE,
)
_FINAL_STOP = re.compile(r"(?<=[\w`\"”)*])[.。!！]$")
# A line that labels what follows it: `Staging:` or `**Staging**`.
_LABEL = re.compile(r"[:：][*_]*$|^(\*\*|__)[^*\n]+\1$")
# The line below a heading that has no `#`. Three dashes more often separate two facts.
_UNDERLINE = re.compile(r"={3,}|-{4,}")

# How far a fact reaches over those below it: up to the next fact of the same or a lower rank. A heading's rank is its
# level, from 1 to 6.
_LABEL_RANK = 7
_INTRODUCTION_RANK = 8
_TABLE_RANK = 9
_QUESTION_RANK = 10
_PLAIN_RANK = 11


def _words(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each word, quotation and span of code, and whether it is prose, in which case does not count."""
    tokens = list(_TOKEN.finditer(_FINAL_STOP.sub("", text)))
    for index, token in enumerate(tokens):
        word = _PLAIN_WORD.fullmatch(token[1] or "")
        before = [other[0] for other in tokens[max(0, index - 2) : index] if other[0] != "is"][-1:]
        after = [other[0] for other in tokens[index + 1 : index + 2]]
        is_prose = word and (word[1].istitle() or word[1].isupper() or word[1][1:].islower())
        # The first word has a capital because it starts the sentence.
        if word and (index or word[1].isupper()):
            is_letter = len(word[1]) == 1 and word[1] not in "AI"
            is_unit = len(word[1]) <= 3 and "".join(before)[-1:].isdigit()
            is_prose = is_prose and not (is_letter or is_unit) and not any(map(_NAMING_WORD.fullmatch, before + after))
        yield token[0], bool(is_prose)


@functools.lru_cache(maxsize=1_024)  # each write compares every fact of its block
def comparison_key(text: str) -> str:
    """What a fact says, without its bullet, its date, its spacing, its final full stop and the case of its prose.

    Code, flags and names keep their case and punctuation: `-d` is not `-D`.
    """
    text = unicodedata.normalize("NFC", facts.strip_prefix(text)).strip()
    if "```" in text or "~~~" in text:
        return text
    return " ".join(word.lower() if is_prose else word for word, is_prose in _words(text))


def names_in(phrase: str) -> list[str]:
    """The code, flags and names in a phrase: the words whose case counts."""
    return [name for word, is_prose in _words(phrase) if not is_prose for name in re.findall(r"\w+", word)]


def is_step(fact: Fact) -> bool:
    """Whether it is numbered. A step may be meant twice."""
    return bool(re.match(r"\s*\d+[.)]", fact.text))


def may_be_label(fact: Fact) -> bool:
    """Whether it is a line that does not end as a statement does, such as `Staging`."""
    return fact.kind == "paragraph" and not (_FINAL_STOP.search(fact.text.rstrip()) or facts.field_name(fact.text))


@dataclass(eq=False)
class Node:
    """A fact in the outline of a body, with the facts that it gives their meaning."""

    fact: Fact
    rank: int = _PLAIN_RANK
    children: list[Node] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What the fact says itself, without its nested bullets."""
        return self.fact.text if self.fact.kind == "code" else comparison_key(self.fact.own_text)

    @property
    def is_label(self) -> bool:
        """Whether it is a heading or a line such as `Staging:`, which states nothing by itself."""
        return self.rank <= _LABEL_RANK

    @property
    def is_plain(self) -> bool:
        """Whether the facts after it mean the same without it."""
        return self.rank == _PLAIN_RANK


Place = tuple[Node, ...]
"""The headings, lead-in and parent bullets above a fact, outermost first."""


def _rank(fact: Fact, following: Fact | None) -> int:
    text = fact.text.strip()
    if fact.kind == "heading":
        return min(6, max(1, len(text) - len(text.lstrip("#"))))
    underline = following.text.strip() if following and following.start == fact.end else ""
    if _UNDERLINE.fullmatch(underline) and may_be_label(fact):
        return 1 if underline[0] == "=" else 2
    if fact.kind == "frame" or _UNDERLINE.fullmatch(text):
        return _TABLE_RANK if "|" in text else _LABEL_RANK
    if fact.kind in ("paragraph", "bullet") and not fact.children and _LABEL.search(text):
        return _LABEL_RANK
    if fact.kind == "paragraph" and following and following.kind not in ("paragraph", "heading"):
        return _INTRODUCTION_RANK
    if fact.kind in ("paragraph", "bullet") and not fact.children and re.search(r"[?？؟][*_]*$", text):
        return _QUESTION_RANK
    return _PLAIN_RANK


def reaches(above: Node, node: Node) -> bool:
    """Whether a fact that comes right after the other falls under it."""
    if above.rank == _TABLE_RANK:
        return node.fact.kind == "row"
    if above.rank == _QUESTION_RANK and (above.children or facts.day_of(node.fact.text)):
        return False  # it has its answer, or this fact was remembered by itself
    return above.rank < node.rank and not (above.rank == _INTRODUCTION_RANK and node.fact.kind == "paragraph")


def _nested(fact: Fact, rank: int = _PLAIN_RANK) -> Node:
    return Node(fact, rank, [_nested(child) for child in fact.children])


def outline(body: str) -> list[Node]:
    """The facts of a body as a tree, in which each fact is a child of its heading, lead-in or parent bullet."""
    top: list[Node] = []
    open_nodes: list[Node] = []
    listed = facts.split(body)
    for fact, following in zip(listed, [*listed[1:], None], strict=False):
        node = _nested(fact, _rank(fact, following))
        while open_nodes and not reaches(open_nodes[-1], node):
            open_nodes.pop()
        (open_nodes[-1].children if open_nodes else top).append(node)
        open_nodes.append(node)
    return top


def placed(nodes: Iterable[Node], place: Place = ()) -> Iterator[tuple[Place, Node]]:
    """Yield every fact of an outline with its place, in the order of the text."""
    for node in nodes:
        yield place, node
        yield from placed(node.children, (*place, node))


def identity(place: Place, node: Node) -> tuple[str, ...]:
    """What identifies a fact in any version of its block."""
    return tuple(each.key for each in (*place, node))


def with_place(place: Place, node: Node) -> str:
    """A fact as markdown that means the same outside its block: below its headings and its lead-in."""
    return "\n".join(each.fact.text for each in (*place, node) if each.fact.kind != "frame")


def repeats(body: str) -> list[Fact]:
    """The bullets and paragraphs that repeat another in the same place. The latest by date stays, or else the first.

    A numbered step may be meant twice, so it is no repeat. Nor is a field in a list of records, such as the port of
    each of several hosts. A paragraph may depend on the one above, so it is a repeat only right below its copy.
    """
    top = outline(body)
    found = []
    for siblings in (top, *(node.children for _, node in placed(top) if not node.is_plain)):
        fields = {(name, node.key) for node in siblings if (name := facts.field_name(node.fact.text))}
        has_records = len({name for name, _ in fields}) < len(fields)
        previous = dict(zip(siblings[1:], siblings, strict=False))
        seen = set()
        for node in sorted(siblings, key=lambda each: facts.day_of(each.fact.text), reverse=True):
            fact = node.fact
            is_meant_twice = is_step(fact) or (has_records and facts.field_name(fact.text))
            if node.is_plain and fact.kind in ("bullet", "paragraph") and not is_meant_twice:
                key = tuple(identity(*each) for each in placed([node]))
                if key in seen and (fact.kind == "bullet" or (node in previous and previous[node].key == node.key)):
                    found.append(fact)
                seen.add(key)
    return sorted(found, key=lambda fact: fact.start)


def place_at_end(body: str) -> Place:
    """The place that a bullet gets if it is appended to a body."""
    return list(placed(outline(facts.appended(body, "- new"))))[-1][0]


def already_has(body: str, bullet: str) -> bool:
    """Whether a body says what this bullet would say at its end: in that place, or in a more general one."""
    new_place = {node.fact.start for node in place_at_end(body)}
    key = comparison_key(bullet)
    return any(
        all(above.fact.start in new_place or above.rank == _QUESTION_RANK for above in place)
        and key in (node.key, comparison_key(node.fact.text))
        for place, node in placed(outline(body))
    )
