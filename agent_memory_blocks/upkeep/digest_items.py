"""Classify lines of text as decisions, findings, open actions or finished work, by the words that they use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.markdown import facts

ItemType = Literal["decision", "finding", "action", "done", "other"]


def _keywords(english: str, chinese: str) -> re.Pattern[str]:
    """A pattern for any of these alternatives. English matches whole words; Chinese has no word boundaries."""
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.IGNORECASE)


# The words that give a line its type. If several types match, the first wins.
_TYPE_KEYWORDS: dict[ItemType, re.Pattern[str]] = {
    "action": _keywords(
        r"to-?do|fixme|wip|incomplete|unfinished|unresolved|follow[ -]up|next steps?|blocked (?:by|on)|action items?"
        r"|still (?:to|need\w*|open|fail\w*|broken|missing|pending)|needs? to|remains? to|yet to|pending"
        r"|(?:not|never|\w+n['’]t) (?:yet |been )*(?:done|finish\w*|complet\w+|fixed"
        r"|resolved|merged|deployed|shipped|tested)",
        "待[办辦]|未完成|尚未|[还還][没沒需]|下一步",
    ),
    "decision": _keywords(
        r"decid\w+|decision|chose|chosen|agreed|settled on|opted|(?:going|went|go) with"
        r"|switch(?:ed|ing) to|we(?:'ll| will) use|adopt\w*",
        "[决決]定|[选選][择擇]|[采採]用|改用",
    ),
    "finding": _keywords(
        r"root cause|caused by|the cause|because|turn(?:s|ed) out|found|discover\w+|learn(?:ed|t)"
        r"|reali[sz]ed|noticed|lesson|til|insight|finding|gotcha|due to",
        "根因|原因|[发發][现現]|[因由][为為于於]",
    ),
    "done": _keywords(
        r"done|completed?|finished|fixed|resolved|shipped|deployed|merged|released", "完成|修[复復]|上[线線]"
    ),
}
# A decision that has not been made yet is an open action.
_UNDECIDED = _keywords(r"undecided|(?:not|\w+n['’]t|to|must) (?:yet )?decided?", "未[决決]定")
_URGENT = _keywords(
    r"critical|urgent|important|blocker|security|outage|data loss|root cause|breaking", "[紧緊]急|重要|[严嚴]重|根因"
)
# The beginnings of words in a heading or a tag, and the type that each suggests.
_HEADING_TYPES: dict[str, ItemType] = {
    "decision": "decision",
    "finding": "finding",
    "learn": "finding",
    "debug": "finding",
    "todo": "action",
    "to do": "action",
    "next": "action",
    "open": "action",
    "action": "action",
}
_BASE_IMPORTANCE: dict[ItemType, float] = {"decision": 0.7, "finding": 0.6, "action": 0.6, "done": 0.4, "other": 0.1}
_URGENCY_BONUS = 0.3
_CHECKBOX = re.compile(r"\[([ xX])\]\s*")
_HTML_COMMENT = re.compile(r"(?s)<!--.*?-->")
_FENCED_CODE = re.compile(r"(?s)(```|~~~).*?(?:\1|\Z)")
# Shorter lines are skipped. The length is in bytes, because a few Chinese characters can be a whole statement.
_MIN_LINE_BYTES = 8


class ClassifiedLine(NamedTuple):
    """A statement with its type, and its importance from 0 to 1."""

    type: ItemType
    text: str
    importance: float
    number: int
    """The line number in the source text, or 0 if there is none."""


def type_from_heading(heading: str) -> ItemType:
    """The type that a heading or a tag suggests for the text under it."""
    return next((kind for word, kind in _HEADING_TYPES.items() if re.search(rf"\b{word}", heading.lower())), "other")


def classify(text: str, default: ItemType = "other", number: int = 0) -> ClassifiedLine:
    """Give a statement its type and importance. A checkbox overrides the keywords; with neither, `default` applies."""
    kind = next((kind for kind, keywords in _TYPE_KEYWORDS.items() if keywords.search(text)), default)
    if _UNDECIDED.search(text):
        kind = "action"
    if checkbox := _CHECKBOX.match(text):
        kind = "action" if checkbox[1] == " " else "done"
        text = text[checkbox.end() :]
    importance = _BASE_IMPORTANCE[kind]
    if _URGENT.search(text):
        importance += _URGENCY_BONUS
    return ClassifiedLine(kind, one_line(text, 400), round(min(1, importance), 2), number)


def classify_lines(text: str, first_number: int = 1) -> Iterator[ClassifiedLine]:
    """Classify each fact of a markdown text. Code, headings and comments are skipped."""
    heading_type: ItemType = "other"
    # A comment is replaced by its newlines, so that the line numbers stay right.
    text = _HTML_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    for fact in facts.walk(facts.split(text)):
        statement = facts.strip_prefix(_FENCED_CODE.sub(" ", fact.own_text)).strip()
        if fact.kind == "heading" or statement.endswith(":"):
            heading_type = type_from_heading(statement)
        elif fact.kind not in ("code", "frame") and len(statement.encode()) >= _MIN_LINE_BYTES:
            yield classify(statement, heading_type, fact.start + first_number)
