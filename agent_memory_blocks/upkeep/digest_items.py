"""Tell decisions, findings and open actions from the rest of a text, by the words that people use for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.markdown import facts

Type = Literal["decision", "finding", "action", "done", "other"]


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.IGNORECASE)


# The first that matches counts.
_SIGNS: dict[Type, re.Pattern[str]] = {
    "action": _words(
        r"to-?do|fixme|wip|incomplete|unfinished|unresolved|follow[ -]up|next steps?|blocked (?:by|on)|action items?"
        r"|still (?:to|need\w*|open|fail\w*|broken|missing|pending)|needs? to|remains? to|yet to|pending"
        r"|(?:not|never|\w+n['’]t) (?:yet |been )*(?:done|finish\w*|complet\w+|fixed"
        r"|resolved|merged|deployed|shipped|tested)",
        "待[办辦]|未完成|尚未|[还還][没沒需]|下一步",
    ),
    "decision": _words(
        r"decid\w+|decision|chose|chosen|agreed|settled on|opted|(?:going|went|go) with"
        r"|switch(?:ed|ing) to|we(?:'ll| will) use|adopt\w*",
        "[决決]定|[选選][择擇]|[采採]用|改用",
    ),
    "finding": _words(
        r"root cause|caused by|the cause|because|turn(?:s|ed) out|found|discover\w+|learn(?:ed|t)"
        r"|reali[sz]ed|noticed|lesson|til|insight|finding|gotcha|due to",
        "根因|原因|[发發][现現]|[因由][为為于於]",
    ),
    "done": _words(
        r"done|completed?|finished|fixed|resolved|shipped|deployed|merged|released", "完成|修[复復]|上[线線]"
    ),
}
_UNDECIDED = _words(r"undecided|(?:not|\w+n['’]t|to|must) (?:yet )?decided?", "未[决決]定")
_URGENT = _words(
    r"critical|urgent|important|blocker|security|outage|data loss|root cause|breaking", "[紧緊]急|重要|[严嚴]重|根因"
)
_HEADINGS: dict[str, Type] = {"decision": "decision", "finding": "finding", "learn": "finding", "debug": "finding"}
_HEADINGS |= {"todo": "action", "to do": "action", "next": "action", "open": "action", "action": "action"}
_BASE: dict[Type, float] = {"decision": 0.7, "finding": 0.6, "action": 0.6, "done": 0.4, "other": 0.1}
_BOX = re.compile(r"\[([ xX])\]\s*")
_LEAST_BYTES = 8


class Line(NamedTuple):
    type: Type
    text: str
    importance: float
    number: int


def type_under(heading: str) -> Type:
    """What a heading or a tag says of the lines that it stands over."""
    return next((kind for word, kind in _HEADINGS.items() if re.search(rf"\b{word}", heading.lower())), "other")


def judged(text: str, otherwise: Type = "other", number: int = 0) -> Line:
    kind = next((kind for kind, signs in _SIGNS.items() if signs.search(text)), otherwise)
    kind = "action" if _UNDECIDED.search(text) else kind
    if box := _BOX.match(text):
        kind, text = "action" if box[1] == " " else "done", text[box.end() :]
    return Line(kind, one_line(text, 400), round(min(1, _BASE[kind] + 0.3 * bool(_URGENT.search(text))), 2), number)


def lines_of(text: str, first_number: int = 1) -> Iterator[Line]:
    """One for each fact. Code, headings and comments are none."""
    under: Type = "other"
    for fact in facts.walk(facts.split(re.sub(r"(?s)<!--.*?-->", lambda gone: "\n" * gone[0].count("\n"), text))):
        said = facts.statement(re.sub(r"(?s)(```|~~~).*?(?:\1|\Z)", " ", fact.own_text)).strip()
        if fact.kind == "heading" or said.endswith(":"):
            under = type_under(said)
        elif fact.kind not in ("code", "frame") and len(said.encode()) >= _LEAST_BYTES:
            yield judged(said, under, fact.start + first_number)
