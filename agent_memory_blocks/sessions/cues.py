"""Wording that shows what a message does in a conversation: agree, object, ask, conclude or give up.

The lists cover English and Chinese, and the commonest words of some other languages. Where no cue is found, callers
take the cautious reading: a user's statement may have turned down the reply before it.
"""

from __future__ import annotations

import re

_OPENERS = r"^\W*(?:(?:ok|okay|oh|ah|hm+|um+|well|so|and|also|then|now|cool|great|sorry)\b\W*)*"
_APPROVAL = (
    r"(?i)^\W*(?:(?:yes|yeah|yep|yup|ok|okay|sure|right|correct|exactly|agreed|good|great|perfect|nice|cool|thanks"
    r"|thank you|lgtm|sounds good|looks good|makes sense|do it|go ahead|go for it|that works|that(?:'s| is) (?:it"
    r"|right|correct)|ja|genau|danke|oui|merci|s[ií]|sim|vale|gracias|да|спасибо)\b|好|[对對]|是的|可以|[没沒][错錯]"
    r"|[谢謝]{2}|はい|네|👍)"
)
_REJECTION = (
    rf"(?i){_OPENERS}(?:no|nope|nah|not|never|wrong|wait|stop|actually|nein|nicht|non|não|nee|nie|нет"
    r"|не)\b(?![ -]?(?:module|such))|^\W*(?:不|いいえ|いや|아니|違う)|\b(?:i meant|my point|that(?:'?s| is) (?:wrong"
    r"|incorrect|not))\b"
)
_OBJECTION = (
    r"(?i)\b(?:instead|rather than|don'?t|do not|never|(?:must|should)(?: not|n'?t)|revert|undo|(?:is|are) (?:wrong"
    r"|incorrect|not)|not (?:correct|right|what)|(?:won'?t|doesn'?t|can'?t) work|why not|stattdessen|sondern|plutôt"
    r"|en vez de|em vez de|вместо)\b|不要|不[对對]|(?<!是)不是|不行|不用|[别別]用|而是|改回|ではなく"
)
_RESERVATION = r"(?i)\b(?:but|except|however|though|aber|mais|pero|но)\b|但|不[过過]"
_QUESTION = (
    rf"(?i){_OPENERS}(?:(?:can|could|would|will|should|shall|do|does|did|is|are) (?:you|we|i|it|this|that|there|the)"
    r"|what|why|how|where|which|who)\b|[?？]\W*$|[吗嗎呢]\W*$|什[么麼]|怎[么麼]"
)
_STILL_BROKEN = (
    r"(?i)\bstill (?:\w+ ){0,2}?(?:fail|break|broken|crash|happen|hang|not work|does ?n[o']t|wrong|getting|seeing"
    r"|the same)|\b(?:did ?n[o']t|does ?n[o']t|did not|does not) (?:help|fix)|\bdid ?n[o']t work|\bsame (?:error"
    r"|problem|failure)|(?:[还還]是|仍然?|依然)(?:不行|失[败敗]|[报報][错錯]|一[样樣]|有)|immer noch|sigue (?:fallando"
    r"|sin)|toujours pas"
)
_GAVE_UP = (
    r"(?i)\b(?:i|we)(?: \w+)?(?: could ?n[o']t|could not| can ?not| can'?t| did ?n[o']t| ha(?:ve"
    r"|d) ?n[o']t(?: been able to)?|(?:'m| am| was| were) (?:unable|not able) to| (?:was|were)n'?t able to"
    r"| failed to)(?: yet)? (?:fix|find|found|reproduce|resolve|solve|figure|determine|identify|get|work out|tell)"
    r"|\b(?:could ?n[o']t|could not|unable to) (?:fix|reproduce|solve|figure out|find (?:the|a) (?:root )?(?:cause"
    r"|fix))|\bno (?:fix|solution|luck|idea)\b|\bnot sure (?:why|what)|\bunresolved\W*$|\bunsolved\b|\bg[ia]v(?:e"
    r"|ing) up\b|\bstill (?:fail|broken|crash)|\bcause (?:is|remains) (?:still )?(?:unknown|unclear)"
    r"|\bnot (?:yet )?(?:fixed|solved)\b|[无無]法(?:解[决決]|修|重[现現]|[确確]定)|(?:[没沒]有?找到|找不到)(?:原因|解)"
    r"|(?:[还還]是|仍然?)失[败敗]|尚未解[决決]"
)
_SOLVED_AFTER_ALL = r"(?i)\b(?:fixed|solved|fix:|the fix|so i|now pass)|已修|解[决決]了"
_EXPLANATION = (
    r"(?i)\b(?:cause[ds]?|because|the (?:fix|problem|issue|bug|reason)|fixed|solved|resolved|turned out|due to"
    r"|decid\w+|decision|settled|final|rule|policy|must|never|always|deliberate\w*|now)\b|原因|因[为為]|根因"
    r"|修[复復正]|解[决決]|[决決]定|[结結][论論]"
)
_REPAIR = (
    r"(?i)\b(?:cause[ds]?|because|fix|fixed|solved|resolved|turned out|due to|missing|needs?|the (?:problem|issue) was"
    r"|replaced|removed|rewrote|switched|installed|pinned|must|ha[sd] to)\b|原因|因[为為]|修[复復正]|解[决決]"
    r"|改[成为為用]|安[装裝]"
)
_FAILURE = (
    r"(?i)error|fail|crash|broke|missing|not found|can(?:no|')?t (?:find|import|load)|[报報][错錯]|[错錯][误誤]"
    r"|失[败敗]|找不到|エラー|오류"
)
_AMENDMENT = (
    r"(?i)\b(?:amendment|amend(?:ed|ing)? (?:\w+ ){0,3}?(?:rule|policy|decision)|supersed\w+|overrul\w+|new (?:rule"
    r"|policy)|change of (?:plan|policy|mind|rule)|(?:chang|revers|revis|scrap)\w* (?:\w+ ){0,3}?(?:mind|rule|policy"
    r"|decision)s?|(?:rule|policy|decision) (?:has |was |is )?(?:change|update|reverse|revise)d?)\b|[规規][则則](?:改"
    r"|[变變])|改主意|推翻"
)
_CHANGE = (
    r"(?i)\b(?:no longer|from now on|going forward|after all|any ?more|instead|scrap|changed?|switch(?:ed)?|moved"
    r"|reversed?|now|ab (?:jetzt|sofort)|nicht mehr|geändert|désormais|ya no|больше не)\b|不再|[从從][现現]在"
    r"|改[成为為用]"
)
_STANDING_ORDER = r"(?i)\b(?:from now on|going forward)\b|[从從][现現]在|以[后後]都"
_NEW_SUBJECT = (
    rf"(?i){_OPENERS}(?:next|unrelated|separately|moving on|(?:new|another|different|other|second) (?:task|topic|thing"
    r"|change|issue|question|bug|problem|subject)|one more thing|by the way|btw)\b|^\W*(?:另外|接下[来來]|下一[个個]"
    r"|[换換][个個])"
)
_NARRATION = (
    rf"(?i){_OPENERS}(?:let me|let's|i(?:'ll| will| need to|'m going to) (?:now |first |quickly )?(?:start|begin|look"
    r"|check|read|run|examine|investigate|verify|review)|(?:do you )?want me|would you like|should i|shall i|here(?:'s"
    r"| is| are)\b[^.]*:|you(?:'re| are) (?:absolutely )?right\W*$|my apologies|i apologi[sz]e|(?:excellent|perfect"
    r"|understood|interesting|good (?:point|question|catch))\W*$|(?:now )?running |(?:all |\d+ )*(?:unit "
    r"|integration )?tests? (?:now |still )?pass)|^\W*(?:[让讓]我|要我|需要我)"
)
_PROPOSAL = (
    r"(?i)\b(?:i'll|i will|i'd|i would|i (?:suggest|propose|recommend)|we could|should i|shall i)\b|[?？]\W*$"
    r"|我[会會来來将將]|建[议議]"
)
# Cues are looked for only this far into a message. Further on there is usually pasted text.
_HEAD_CHARS = 600


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text[:_HEAD_CHARS].replace("’", "'")) is not None


def approves(prompt: str) -> bool:
    """Whether the user accepts the reply before, with no reservation."""
    return _has(_APPROVAL, prompt) and not objects(prompt) and not _has(_RESERVATION, prompt)


def says_no(prompt: str) -> bool:
    """Whether a prompt can only be an answer that rejects the reply before."""
    return _has(_REJECTION, prompt[:120])


def objects(prompt: str) -> bool:
    """Whether the user contradicts the reply before. In a long message, only the start counts."""
    return says_no(prompt) or _has(_OBJECTION, prompt if len(prompt) <= _HEAD_CHARS else prompt[:80])


def asks(text: str) -> bool:
    return _has(_QUESTION, text)


def reports_same_failure(prompt: str) -> bool:
    return _has(_STILL_BROKEN, prompt)


def starts_new_subject(prompt: str) -> bool:
    return _has(_NEW_SUBJECT, prompt)


def amends(text: str) -> bool:
    """Whether a text says outright that it changes an earlier decision."""
    return _has(_AMENDMENT, text)


def may_change(sentence: str) -> bool:
    """Whether a sentence says that something is different now. Many do, so this counts only beside other evidence."""
    return _has(_CHANGE, sentence) or objects(sentence)


def lays_down(prompt: str) -> bool:
    """Whether a prompt is a ruling even with nothing before it to answer."""
    return amends(prompt) or _has(_STANDING_ORDER, prompt)


def gives_up(text: str) -> bool:
    """Whether the last word of a reply or an entry on a problem is that it is not solved."""
    end = text[-_HEAD_CHARS:].replace("’", "'")
    admissions = list(re.finditer(_GAVE_UP, end))
    return bool(admissions) and not re.search(_SOLVED_AFTER_ALL, end[admissions[-1].end() :])


def explains(sentence: str) -> bool:
    """Whether a sentence gives a cause, a fix or a decision."""
    return _has(_EXPLANATION, sentence)


def mentions_failure(prompt: str) -> bool:
    return _has(_FAILURE, prompt)


def tells_of_repair(sentence: str) -> bool:
    return _has(_REPAIR, sentence)


def is_narration(sentence: str) -> bool:
    """Whether a sentence of a reply only announces, offers or apologizes."""
    return _has(_NARRATION, sentence)


def proposes(reply: str) -> bool:
    return _has(_PROPOSAL, reply)
