"""Read a commit message: what its author wrote, and whether that gives a reason."""

from __future__ import annotations

import re
from typing import NamedTuple

from agent_memory_blocks.base.terms import term_size, text_terms
from agent_memory_blocks.base.text import one_line, sentences, without_escape_codes
from agent_memory_blocks.sessions.cues import Cue

_MAX_SUBJECT_CHARS = 200
_MAX_BODY_CHARS = 4_000
# A cue needs a sentence of this many words around it. Without a cue, it takes this many words of prose.
_MIN_WORDS_WITH_CUE = 5
_MIN_PROSE_WORDS = 8
# If the subject sounds like a chore, it takes this many.
_MIN_PROSE_WORDS_OF_CHORE = 25

_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# The lines that git, a forge or a tool adds: trailers, references to issues, signatures and separators.
_ADDED_LINE = re.compile(
    r"""(?ix)
      [a-z]+(?:-[a-z]+)*-(?:by|to|on|id|from):\s.* | [a-z]+(?:-[a-z]+)+:\s*\S+ | cc:\s.*
    | (?:
        (?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|bug|link|reverts|tracked\ in|part\ of|related):?
        (?:\s+(?:and\s)?(?>https?://\S+|[\w./-]*[#!]\d+|[a-z]+[-/]\d+|\d+)[,.]?)+ \s*
      )+
    | \W*generated\ (?:with|by)\ \[?[\w\ ]{1,30}(?:\]\(\S+\))? | \(cherry\ picked\ from\ commit\ \w+\)
    | this\ reverts\ commit\ \w+(?:\.|,\ reversing)? | changes\ made\ to\ [0-9a-f]{7,}\.
    | https?://\S+ | [-=_*]{3,} | \#?\s*conflicts: | \#\t.*
    """
)
_LIST_ITEM = re.compile(r"(?:[-*+•]|\d+[.)])\s+|[・•]|\d+、")
_KIND_PREFIX = re.compile(r"^[\w./-]+(?:\([^)]*\))?!?:\s+")
_UPDATE_BOT = re.compile(r"(?i)dependabot|renovate|greenkeeper|depfu|pyup|snyk|steward|pre-commit-ci|github-actions")
_BOT_BODY = re.compile(r"Bumps (?:\[|the \S+ group|\S+ from )")

_gives_cause = Cue(
    """
    because; since (?:it|we|they|the|that|this|there|an?); so that; so (?:it|we|they|the|an?|\\w+ (?:can|do)\\S*);
    otherwise; due to; in order to; to (?:avoid|prevent|ensure|stop|keep|work around); (?<!root )caus(?:e[sd]|ing);
    which (?:\\w+ )?(?:broke|breaks|made|meant|led|left|fail\\w+); on purpose; deliberate\\w*; the reason;
    weil; damit; sonst; wegen; parce qu\\w*; afin d\\w*; sinon; pour éviter; porque; ya que; para (?:evitar|que); pois;
    perché; altrimenti; omdat; ponieważ; потому что; так как; чтобы; иначе; из-за; çünkü; 因[为為]; 由[于於]; 否[则則];
    以免; 避免; 防止; [导導]致; [为為]了; 原因; ため; ので; 때문; 위해
    """
)
_hints_at_cause = Cue(
    """
    so; since; as (?:it|they|we); but; previously; used to; must; never; do(?:es)? ?n[o']t; can ?n?[o']t; broke\\w*;
    prevent\\w*; avoid\\w*; require[sd]; reject(?:s|ed); w(?:as|ere); to (?:match|handle|allow|let|fix|reduce|save|stay)
    """
)
_starts_statement = Cue(at_start="the; this; these; that; it; we; our; an?; some; when; if; without; otherwise")
_CHANGE_VERB_STEMS = """
    add address adjust allow bump chang clean convert creat delet display document drop enabl extract fix implement
    improv includ introduc mak merg mov refactor remov renam replac rework show simplif split support switch test tid
    tweak updat upgrad us verif wir
    """
_CHANGE_VERB = f"(?:{'|'.join(_CHANGE_VERB_STEMS.split())})(?:e|es|p?ed|s|p?ing|y|ies|ied)?"
_tells_what_changed = Cue(
    at_start=f"""
    (?:(?:also|and|this|it|we|i|commit|change|patch|pr|now|just)\\W+){{0,3}}{_CHANGE_VERB};
    no (?:functional|behaviou?r\\w*) changes?; (?:all )?tests pass\\w*; 新增; 添加; 增加; 更新; 修改; [删刪]除; 移除;
    重命名; 重[构構]; [调調]整
    """
)
_is_chore = Cue(
    """
    typos?; spelling; whitespace; (?:re)?formatting; gofmt; fmt; lint\\w*; changelog; bump\\w* (?:\\w+ )?version;
    version bump; [错錯][别別]?字; 誤字
    """,
    at_start="wip; fixup; squash; merge (?:branch|pull request|remote)",
)


class Message(NamedTuple):
    subject: str
    body: str
    """Each paragraph and each item of a list is on one line."""
    has_reason: bool


def _paragraphs(lines: list[str]) -> list[str]:
    """Join the lines that were wrapped, and leave out those that the author did not write."""
    paragraphs = [""]
    for line in map(str.strip, lines):
        if not line or _ADDED_LINE.fullmatch(line):
            paragraphs.append("")
        elif _LIST_ITEM.match(line) or paragraphs[-1].startswith("#"):
            paragraphs.append(line)
        else:
            paragraphs[-1] += f" {line}"
    return list(filter(None, map(one_line, paragraphs)))


def _word_count(text: str) -> float:
    if text.isascii():
        return len(re.sub(r"https?://\S+", "", text).split())
    # In a script without spaces, each character is a term, and so is each pair.
    return sum(1 if term_size(term) == 1 else 0.3 for term in text_terms(text))


def _prose(paragraph: str) -> list[str]:
    """The sentences of a paragraph that do more than tell what changed. Most items of a list do not."""
    marker = _LIST_ITEM.match(paragraph)
    return [
        sentence
        for sentence in sentences(paragraph[marker.end() if marker else 0 :])
        if not (sentence.startswith("#") or sentence.endswith((":", "：")))
        and (not marker or _starts_statement(sentence))
        and (_hints_at_cause(sentence) or not _tells_what_changed(_KIND_PREFIX.sub("", sentence)))
    ]


def _gives_reason(subject: str, paragraphs: list[str]) -> bool:
    """Whether the message names a cause, or has prose that does more than tell what changed.

    The second test needs no list of words, so it finds reasons in any language.
    """
    statements = [sentence for paragraph in [subject, *paragraphs] for sentence in sentences(paragraph)]
    if any(_gives_cause(each) and _word_count(each) >= _MIN_WORDS_WITH_CUE for each in statements):
        return True
    words = sum(_word_count(sentence) for paragraph in paragraphs for sentence in _prose(paragraph))
    return words >= (_MIN_PROSE_WORDS_OF_CHORE if _is_chore(subject) else _MIN_PROSE_WORDS)


def parse(text: str, author: str = "") -> Message:
    """Split a message into its subject and its body, both cut to a limit."""
    text = _CONTROL_CHARACTER.sub("", without_escape_codes(text[: 2 * _MAX_BODY_CHARS]))
    subject, *lines = text.strip().split("\n")
    if len(subject) > _MAX_SUBJECT_CHARS:
        lines = [subject, *lines]  # the whole message was written on one line
    subject = one_line(subject, _MAX_SUBJECT_CHARS)
    body = "\n".join(_paragraphs(lines))[:_MAX_BODY_CHARS]
    if _UPDATE_BOT.search(author) or _BOT_BODY.match(body):
        return Message(subject, "", has_reason=False)
    return Message(subject, body, _gives_reason(subject, body.splitlines()))
