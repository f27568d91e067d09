"""Recognize a prompt that only asks to go on with earlier work."""

from __future__ import annotations

import re

_MAX_CHARS = 80
_POLITE = (
    r"(?:(?:ok|okay|so|hi|hey|hello|please|pls|now|let'?s|let us|can you|could you|bitte|好的?|[请請]|我[们們])\W*)*"
)
_EARLIER_WORK = (
    r"(?:(?:from |with |on )?(?:where (?:we|you|i|\w+) (?:left off|stopped|were)|(?:the|our|my|your) "
    r"(?:last |previous |earlier |unfinished )?(?:work|task|session)|last time|yesterday|before|working|it))"
)
_REQUESTS = (
    rf"(?:continue|resume|carry on|go on|keep going|pick (?:it )?up)(?: {_EARLIER_WORK})*"
    r"|where (?:were we|was i|are we|did (?:we|you|i) (?:leave off|stop|get to))"
    r"|what (?:were we|was i) (?:doing|working on)"
    r"|(?:[继繼][续續]|接[着著])(?:做|上次|之前|[刚剛]才|的|工作|任[务務]|吧|一下)*|(?:上次|[刚剛]才)?(?:做|[进進]行)到哪[里裡儿]?了?"
    r"|続けて(?:ください)?|続きを?(?:お願いします|から)?|계속(?:해|해줘|해 줘|하자|해주세요)?|이어서(?: 해줘)?"
    r"|(?:mach |machen wir )?weiter(?:machen)?|wo waren wir|continu[ea]r?|continúa|continuez|continuons|sigue|sigamos"
    r"|où en étions-nous|продолж(?:и|ай|аем|ить|им)"
)


def asks_to_continue(prompt: str) -> bool:
    """True for "continue" or "where were we?", and false for "continue the migration of the billing tables"."""
    if len(prompt) > _MAX_CHARS:
        return False
    pattern = rf"\W*{_POLITE}(?:{_REQUESTS})\W*(?:please\W*)?"
    return re.fullmatch(pattern, prompt.lower().replace("’", "'")) is not None
