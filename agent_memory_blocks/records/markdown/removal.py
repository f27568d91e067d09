"""Take the sentences that mention a phrase out of a body."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from agent_memory_blocks.base.text import fold, one_line, sentences
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.records.markdown.facts import Fact
from agent_memory_blocks.records.markdown.identity import Node, names_in, outline


class Removal(NamedTuple):
    """A fact that goes, whole or in part."""

    fact: Fact
    text: str
    """What is removed, with any secret hidden."""
    rest: str = ""
    """What remains of the fact's lines. Empty if it goes whole."""


def _mentions(fact: str, phrase: str) -> bool:
    # A fact's bullet and date are not part of what it says, so they are matched only if the phrase includes them too.
    phrase_has_prefix = facts.strip_prefix(phrase) not in ("", phrase.lstrip())
    return facts.mentions(fact if phrase_has_prefix else facts.strip_prefix(fact), phrase)


def _matching_indexes(parts: list[str], phrase: str) -> set[int]:
    """The indexes of the sentences that mention the phrase. A phrase may run over several."""
    for length in range(1, len(sentences(phrase)) + 3):
        starts = [start for start in range(len(parts)) if facts.mentions("".join(parts[start:][:length]), phrase)]
        if starts:
            return {start + offset for start in starts for offset in range(length)} & set(range(len(parts)))
    return set()


def _cut_sentences(fact: Fact, phrase: str, *, keep_last: bool) -> Removal | None:
    """Cut the matching sentences out of a fact's own paragraphs. None if that does not deal with every mention."""
    nested_from = fact.children[0].start - fact.start if fact.children else None
    own_with_marker = "\n".join(fact.text.split("\n")[:nested_from])
    own = lapse.without_marker(own_with_marker)  # it covers every sentence, so the rest gets it back
    prose = facts.strip_prefix(own)
    parts = [part for paragraph in re.split(r"(?<=\n\n)", prose) for part in sentences(paragraph)]
    matching = _matching_indexes(parts, facts.strip_prefix(phrase)) - ({len(parts) - 1} if keep_last else set())
    kept = ""
    for index, part in enumerate(parts):
        indent, space_after = part[: len(part) - len(part.lstrip())], part[len(part.rstrip()) :]
        if index not in matching:
            kept += part
        else:
            kept = kept.rstrip() + space_after if kept and "\n\n" in space_after else kept + indent
    if (
        not (matching and kept.strip())
        or re.search("```|~~~", prose)
        or facts.mentions(fact.own_text[len(own_with_marker) :], phrase)
    ):
        return None
    removed = " ".join(parts[index].strip() for index in sorted(matching))
    rest = own.removesuffix(prose) + kept.strip() + own[len(own.rstrip()) :]
    return Removal(
        fact, removed, lapse.marked(rest, lapse.until_of(own_with_marker)) + fact.text[len(own_with_marker) :]
    )


def _removals(nodes: list[Node], phrase: str, names: list[str], shown: list[str]) -> Iterator[Removal]:
    for node in nodes:
        fact = node.fact
        whole = Removal(fact, "\n".join(shown[fact.start : fact.end]))
        below = list(_removals(node.children, phrase, names, shown))
        gone = {removal.fact for removal in below if not removal.rest}
        # Without its label, a fact would read as part of the section above.
        is_needed = node.is_label and any(child.fact not in gone for child in node.children)
        if not all(name in fact.text for name in names):
            pass
        elif one_line(fold(phrase)) == one_line(fold(fact.text)) and facts.mentions(fact.text, phrase):
            yield whole
        elif fact.kind in ("heading", "frame"):
            pass
        elif _mentions(fact.own_text, phrase):
            can_cut = fact.kind in ("bullet", "paragraph") and whole.text == fact.text
            if can_cut and (cut := _cut_sentences(fact, phrase, keep_last=is_needed)):
                yield cut
            elif not is_needed:
                yield whole
                below = [] if fact.children else below
        elif not below and _mentions(fact.text, phrase):
            yield whole
        yield from below


def removals(body: str, shown: str, phrase: str) -> list[Removal]:
    """The smallest parts of a body that mention a phrase. `shown` is the body with its secrets hidden.

    That is a sentence of a paragraph or a bullet, a table row or a code block. A bullet that goes whole takes its
    children along. A heading, and a lead-in with facts left under it, go only if the phrase is their whole line.
    If some facts have the phrase's names in the same case, those that have them in another case stay.
    """
    nodes, lines = outline(body), shown.split("\n")
    return list(_removals(nodes, phrase, names_in(phrase), lines)) or list(_removals(nodes, phrase, [], lines))


def apply(body: str, removed: list[Removal]) -> str:
    """The body after the removals."""
    replacements = {}
    for fact, _, rest in removed:
        if rest:
            nested_from = fact.children[0].start if fact.children else fact.end
            own_lines = rest.split("\n")[: (nested_from - fact.end) or None]
            replacements[fact._replace(end=nested_from)] = "\n".join(own_lines)
    return facts.without(body, [removal.fact for removal in removed if not removal.rest], replacements)
