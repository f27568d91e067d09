"""Wording that shows what a message does in a conversation: agree, object, ask, propose, conclude or give up.

The lists cover English and Chinese, and the commonest words of some other languages. Where no cue is found, callers
take the cautious reading: a user's statement may have turned down the reply before it.
"""

from __future__ import annotations

import functools
import re

# Cues are looked for only this far into a message. Further on there is usually pasted text.
_HEAD_CHARS = 600
_FILLERS = r"\W*(?:(?:ok|okay|oh|ah|hm+|um+|well|so|then|cool|great|sorry|please)\b\W*){0,4}"


class Cue:
    """A list of phrases, separated by semicolons. Each is a small regular expression, which ignores case.

    `anywhere` may stand at any place in a text, and `at_start` only at its start, after words such as "ok" or "so".
    """

    def __init__(self, anywhere: str = "", *, at_start: str = "") -> None:
        self._lists = {"": anywhere, f"^{_FILLERS}": at_start}

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use, because a hook needs only a few of the cues."""
        alternatives = []
        for prefix, listed in self._lists.items():
            phrases = [" ".join(phrase.split()) for phrase in listed.split(";") if phrase.strip()]
            # Chinese, Japanese and Korean have no word boundaries to respect.
            spaced = "|".join(phrase for phrase in phrases if max(phrase) < "\u3000")
            unspaced = "|".join(phrase for phrase in phrases if max(phrase) >= "\u3000")
            alternatives += [rf"{prefix}(?<!\w)(?:{spaced})(?!\w)"] if spaced else []
            alternatives += [f"{prefix}(?:{unspaced})"] if unspaced else []
        return re.compile("|".join(alternatives), re.IGNORECASE)

    def __call__(self, text: str) -> bool:
        return self.pattern.search(text[:_HEAD_CHARS].replace("’", "'")) is not None


# What the user says

_HARMLESS_NO = "no (?:problem|worries|objections?); not bad; 不错; 不錯; [没沒][问問][题題]"
agrees = Cue(
    at_start=f"""
    yes; yeah; yep; yup; ok; okay; sure; right; correct; exactly; agreed; good; great; perfect; nice; cool; thanks;
    thank you; lgtm; (?:sounds|looks) good; makes sense; do it; go ahead; go for it; that works;
    that(?:'s| is) (?:it|right|correct); ja; genau; danke; oui; merci; s[ií]; sim; vale; gracias; да; спасибо; 好;
    [对對]; 是的; 可以; [没沒][错錯]; [谢謝][谢謝]; はい; 네; {_HARMLESS_NO}
    """
)
has_reservation = Cue("but; except; however; though; aber; mais; pero; но; 但; 不[过過]; でも")
_says_no = Cue(
    "i meant; my point; that(?:'?s| is) (?:wrong|incorrect|not)",
    at_start="""
    no(?! module| such| need); nope; nah; not; never(?! mind); wrong; wait; stop; actually; nein; nicht; non; não; nee;
    nie; нет; не; 不(?!同); いいえ; いや; 違う; 아니
    """,
)
_is_harmless_no = Cue(at_start=_HARMLESS_NO)
_contradicts = Cue(
    """
    instead; rather than; don'?t; do not; never(?! mind); (?:must|should)(?: not|n'?t); revert; undo; why not;
    (?:is|are) (?:wrong|incorrect|not); not (?:correct|right|what|going to); (?:won'?t|doesn'?t|can'?t) work;
    stattdessen; sondern; plutôt; e[nm] vez de; вместо; 不要; 不[对對]; (?<!是)不是; 不行; 不用; [别別]用; 而是; 改回;
    ではなく
    """
)
_asks = Cue(
    "[吗嗎呢]\\W*$; 什[么麼]; 怎[么麼]",
    at_start="""
    (?:and |also )?(?:what|why|how|where|which|who);
    (?:and |also )?(?:can|could|would|will|should|shall|do|does|did|is|are) (?:you|we|i|it|this|that|there|the)
    """,
)
suggests = Cue(
    at_start="""
    (?:can|could|would) (?:you|we) (?!explain|tell|show|check|look|review|help|summari|describe|take a look)\\w+;
    (?:how|what) about; what if; why not; shouldn'?t; wouldn'?t it; 能不能; 可不可以; 可以改
    """
)
"""A question that is a polite order."""
adds_more = Cue(
    "(?:can|could) (?:you|we) also; as well; too\\W*$",
    at_start="also; and also; additionally; plus; now (?:also )?add; no need; 再加; [顺順]便; [还還]要",
)
gives_new_order = Cue(
    at_start="(?:now )?(?:add|fix|create|write|implement|update|refactor|build|rename|document); [帮幫]我; [请請]; 把"
)
refers_back = Cue("that; those; them; it", at_start="this; lol; ugh; meh; hm+; too; but; [这這那]")
reports_same_failure = Cue(
    """
    still (?:\\w+ ){0,2}?(?:fail|break|broken|crash|happen|hang|leak|not work|does ?n[o']t|wrong|getting|seeing)\\w*;
    still the same; same (?:error|problem|failure); (?:did|does) ?n[o']t (?:help|fix); did ?n[o']t work; immer noch;
    sigue (?:fallando|sin); toujours pas; (?:[还還]是|仍然?|依然)(?:不行|失[败敗]|[报報][错錯]|一[样樣]|有)
    """
)
mentions_failure = Cue(
    """
    \\w*errors?; fail\\w*; crash\\w*; broken?; missing; not found; can(?:no|')?t (?:find|import|load); [报報][错錯];
    [错錯][误誤]; 失[败敗]; 找不到; エラー; 오류
    """
)
starts_new_subject = Cue(
    at_start="""
    next; unrelated; separately; moving on; one more thing; by the way; btw; 另外; 接下[来來]; 下一[个個]; [换換][个個];
    (?:new|another|different|other|second) (?:task|topic|thing|change|issue|question|bug|problem|subject)
    """
)

# A change of mind, from the surest sign to the weakest

# Code is often superseded too. So the word counts only near one for a decision, or where it announces what holds now:
# "This supersedes", "Superseded." and "is superseded:".
_DECISION = "(?:rules?|polic(?:y|ies)|decisions?|plans?|conventions?|adr|agreed|decided|said)"
_FEW_WORDS = r"(?:[^\w\n.!?]+\w+(?:\.\w+)*){0,6}?[^\w\n.!?]+"
amends = Cue(
    f"""
    amendment; amend(?:ed|ing)? (?:\\w+ ){{0,3}}?(?:rule|policy|decision); overrul\\w+;
    {_DECISION}{_FEW_WORDS}supersed\\w+; supersed\\w+{_FEW_WORDS}{_DECISION};
    this (?:\\w+ )?supersedes?; superseded[*_]*:;
    change of (?:plan|policy|mind|rule);
    (?:chang|revers|revis|scrap)\\w* (?:\\w+ ){{0,3}}?(?:mind|rule|policy|decision)s?;
    (?:rule|policy|decision) (?:has |was |is )?(?:change|update|reverse|revise)d?; [规規][则則][改变變]; 改主意; 推翻
    """,
    at_start="new (?:rule|policy); correction; supersed\\w+",
)
is_standing_order = Cue("from now on; going forward; ab (?:jetzt|sofort); désormais; [从從][现現]在; 以[后後]都")
abandons = Cue(
    """
    ditch\\w*; abandon\\w*; stop using; no longer; (?:migrat|switch|mov)(?:e|ed|ing)? (?:away )?(?:from|off);
    we(?:'ve|'re| have| are)? (?:migrat|switch|mov|dropp)\\w+; nicht mehr; ya no; больше не; 不再; [改换換][成为為用]
    """
)
_differs_now = Cue("after all; any ?more; scrap; changed?; switch(?:ed)?; moved; reversed?; now; geändert")
keeps_things = Cue("rejected it; decided against; considered; nothing (?:was|has) changed; stay(?:ing)? with; 不改")
"""The text is about a change that was not made."""

# What the agent says

proposes = Cue(
    """
    i'll; i will; i'd; i would; i'm going to; i (?:suggest|propose|recommend|plan); we (?:could|should); should i;
    shall i; the fix is to; would be; my (?:plan|suggestion|recommendation); options; propongo; sugiero; je propose;
    schlage vor; предлагаю; 我[会會来來将將]; 建[议議]; 提案; 제안
    """
)
explains = Cue(
    """
    cause[ds]?; because; the (?:problem|issue|bug|reason); fix; fixed; solved; resolved; turned out; due to; decid\\w+;
    decision; settled; final; rule; policy; must; never; always; deliberate\\w*; now; 原因; 因[为為]; 根因; 修[复復正];
    解[决決]; [决決]定; [结結][论論]
    """
)
"""The sentence gives a cause, a fix or a decision."""
tells_of_repair = Cue(
    """
    cause[ds]?; because; fix; fixed; solved; resolved; solution; workaround; turned out; due to; missing; needs?; must;
    the (?:problem|issue) was; ha[sd] to; replaced; removed; rewrote; switched; installed; pinned; 原因; 因[为為];
    修[复復正]; 解[决決]; 改[成为為用]; 安[装裝]
    """
)
instructs = Cue(
    """
    install\\w*; reinstall; upgrade; downgrade; rebuild; restart; delete; remove; export; pin; unset; chmod; means;
    (?:run|ran|use|set|add|added|pass|start) (?!failed|fails)\\S+
    """
)
claims_success = Cue("fixed; solved; resolved; done; 已修; 完成")
is_narration = Cue(
    at_start="""
    (?:now )?let(?: me|'s); (?:now )?running; (?:do you )?want me; would you like; should i; shall i; my apologies;
    i(?:'ll| will| need to|'m going to) (?:now |first |quickly )?(?:start|begin|look|check|read|run|examine|verify);
    here(?:'s| is| are) [^.]*:; you(?:'re| are) (?:absolutely )?right\\W*$; i apologi[sz]e;
    (?:excellent|perfect|understood|interesting)\\W*$; (?:good|nice) (?:point|question|catch|eye)(?: \\w+){0,2}\\W*$;
    (?:all |\\d+ ){0,2}(?:unit |integration )?tests? (?:now |still )?pass(?:e[sd])?; [让讓]我; 要我; 需要我
    """
)
"""The sentence only announces, offers or apologizes."""
_COULD_NOT = (
    "(?:could ?n[o']t|can ?not|can'?t|(?:was|were|am) (?:unable|not able) to|(?:was|were)n'?t able to|failed to)"
)
_admits_failure = Cue(
    f"""
    (?:i|we)(?: \\w+)? (?:{_COULD_NOT}|did ?n[o']t|have ?n[o']t) (?:fix|reproduce|resolve|solve|figure|work out);
    (?:i|we)(?: \\w+)? {_COULD_NOT} (?:find|determine|identify|get|tell); not sure (?:why|what); unsolved;
    (?:could ?n[o']t|unable to) (?:fix|reproduce|solve|figure out|find (?:the|a) (?:root )?(?:cause|fix));
    no (?:fix|solution|luck|idea); unresolved\\W*$; g[ia]v(?:e|ing) up; still (?:fail\\w*|broken|crash\\w*);
    cause (?:is|remains) (?:still )?(?:unknown|unclear); not (?:yet )?(?:fixed|solved); nothing was changed;
    [无無]法(?:解[决決]|修|重[现現]|[确確]定); (?:[没沒]有?找到|找不到)(?:原因|解); (?:[还還]是|仍然?)失[败敗];
    尚未解[决決]
    """,
    at_start=f"(?:unfortunately\\W+)?i {_COULD_NOT}",
)
_recovers = Cue("fixed; solved; fix:; the fix; so i; instead; now pass\\w*; 已修; 解[决決]了")


def says_no(prompt: str) -> bool:
    """Whether a prompt can only be an answer that rejects the reply before."""
    return _says_no(prompt[:120]) and not _is_harmless_no(prompt)


def objects(prompt: str) -> bool:
    """Whether the user contradicts something. In a long message, only the start counts."""
    return says_no(prompt) or _contradicts(prompt if len(prompt) <= _HEAD_CHARS else prompt[:80])


def asks(text: str) -> bool:
    return text.rstrip(" \n)!.*_").endswith(("?", "？")) or _asks(text)


def may_change(sentence: str) -> bool:
    """Whether a sentence says that something is different now. Many do, so this counts only beside other evidence."""
    return any(cue(sentence) for cue in (_differs_now, abandons, is_standing_order, objects))


def gives_up(text: str) -> bool:
    """Whether the last word of a reply or an entry on a problem is that it is not solved."""
    end = text[-_HEAD_CHARS:].replace("’", "'")
    admissions = list(_admits_failure.pattern.finditer(end))
    return bool(admissions) and not _recovers(end[admissions[-1].end() :])
