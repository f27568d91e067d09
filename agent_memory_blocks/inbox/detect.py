"""Find a lesson in a prompt: a correction or a preference that should hold in later conversations."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from agent_memory_blocks.base.text import one_line, sentences
from agent_memory_blocks.hosts.messages import is_background_task, typed_text
from agent_memory_blocks.inbox.own_words import own_paragraphs, without_quotations
from agent_memory_blocks.inbox.sameness import subject_terms
from agent_memory_blocks.inbox.signs import REJECTS, SIGNS, THRESHOLD, Sign

# The shorter a prompt is, the more a sign says about all of it.
_ONE_REMARK_CHARS = 130
_SHORT_CHARS = 250
_LONG_CHARS = 700
_MAX_QUOTE_CHARS = 500
_MIN_TERMS = 2
_BULLET = r"^(?:[-*•#]|\d+[.)])\s+"
_LEAD_IN = r"""(?ix)^(?:
    (?:no+|nope|nah|wrong|yes|yeah|yep|actually|wait|again|ugh|wtf|oh|well|right|thanks|that'?s[ ]wrong)
    (?:[,.!:]+(?:\s+|$)|[ ][-–—][ ])
  | (?:ok|okay|hm+|um+|so|but|and|also|btw|fyi|please|pls|yeah|from[ ]now[ ]on|going[ ]forward)\b[,.!:]?\s+
  | remember(?:[ ]this:|:|,|[ ]that(?=[ ]\S+[ ]\S+[ ]\S))\s+ | keep[ ]in[ ]mind[ ]that\s+
  | I(?:[ ]already)?[ ]told[ ]you(?:[ ]before)?[,:]\s+
  | (?:不[对對]|不是的?|[对對]了|另外|拜[托託]|[请請]?(?:[帮幫]我)?[记記](?:住|一下))[，,：:！!\s]+
  | 我?[说說讲講][过過了](?:很多|多少)[次遍]了?[，,：:！!\s]+
)+"""
# Any other first word may be a name, such as `npm`, whose case counts.
_CAPITALIZED_START = (
    r"(?:we|i|you|can|let|for|it|that|the|this|our|my|all|always|never|do|don'?t|no|use|stop|keep|in|when|if)\b"
)


class Detected(NamedTuple):
    quote: str
    """The user's own part of the prompt. If that is long, the paragraph that has the lesson."""
    text: str
    """The lesson alone, in the user's words."""
    weight: int
    """The more, the likelier it is to be a lesson."""


def _sentences(paragraph: str) -> list[str]:
    parts = (part for line in paragraph.split("\n") for part in re.split(r"(?<=[?!])\s+", line))
    return [sentence.strip() for part in parts for sentence in sentences(part) if sentence.strip()]


def _signs_in(sentence: str) -> set[Sign]:
    plain = re.sub(_BULLET, "", without_quotations(sentence))
    return {sign for sign in SIGNS if sign.is_in(plain)}


def _weight(signs: Iterable[Sign]) -> int:
    return sum(sign.weight for sign in signs)


def _is_enough(signs: set[Sign], needed: int) -> bool:
    """Weak signs alone never are."""
    return _weight(signs) >= needed and any(sign.weight > 1 for sign in signs)


def _needed_weight(prompt: str, paragraph: str, *, is_first: bool) -> int:
    is_one_remark = len(prompt) < _ONE_REMARK_CHARS and not re.search("[?？]", prompt)
    rejection = REJECTS.weight if is_first and REJECTS.is_in(paragraph) else 0
    return THRESHOLD + (len(prompt) > _LONG_CHARS) - max(is_one_remark, rejection)


def _lesson_sentences(parts: list[str], needed: int, *, is_short: bool) -> list[str]:
    """The sentences of a paragraph that make a lesson. In a short prompt, the signs of several sentences add up."""
    signs = list(map(_signs_in, parts))
    supporting = {index for index, own in enumerate(signs) if _weight(own) > 0}
    chosen = {index for index in supporting if _is_enough(signs[index], needed)}
    if is_short and _is_enough(set().union(*(signs[index] for index in supporting)), max(needed, THRESHOLD)):
        chosen = supporting
    for index in sorted(chosen):
        # "Remember that." and "Don't do it again." need the sentence that they speak of.
        if len(subject_terms(parts[index])) < _MIN_TERMS:
            chosen.add(index - 1 if index and not parts[index].endswith((":", "：")) else index + 1)
    return [part for index, part in enumerate(parts) if index in chosen]


def _as_fact(parts: list[str]) -> str:
    """The sentences without the words that only belong to the conversation, such as "no," and "remember that"."""
    plain = (re.sub(_LEAD_IN, "", re.sub(_BULLET, "", part)) for part in parts)
    text = one_line(" ".join(filter(None, plain)) or " ".join(parts))
    return text[0].upper() + text[1:] if re.match(_CAPITALIZED_START, text) else text


def lessons_in(prompt: str) -> list[Detected]:
    """One for each of the user's own paragraphs that has a lesson."""
    paragraphs = [] if is_background_task(prompt, "") else own_paragraphs(prompt)
    typed = "\n\n".join(paragraphs)
    found = []
    for index, paragraph in enumerate(paragraphs):
        needed = _needed_weight(typed_text(prompt), paragraph, is_first=index == 0)
        is_short = len(paragraph) <= _SHORT_CHARS and len(paragraphs) <= 2
        parts = _lesson_sentences(_sentences(paragraph), needed, is_short=is_short)
        is_only_introduction = len(parts) == 1 and parts[0].endswith((":", "："))
        if subject_terms(" ".join(parts)) and not is_only_introduction:
            quote = typed if len(typed) <= _MAX_QUOTE_CHARS else paragraph
            found.append(Detected(quote, _as_fact(parts), _weight(set().union(*map(_signs_in, parts)))))
    return found
