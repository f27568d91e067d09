"""Find the words that look like a secret and stand near a word for one, whatever the syntax between the two."""

from __future__ import annotations

import bisect
import re
from collections.abc import Container, Iterator, Sequence

from agent_memory_blocks.base.secrets import names, values
from agent_memory_blocks.base.secrets.values import Found

NEAR_CHARS = 160
# Words that are not the name of a secret, but show that one is being used.
_USES = (
    (names.PASSWORD, ("securestring", "sudo -s", "login(", "credential")),
    (names.KEY, ("cookie", "jwt", "hmac", "cipher", "fernet", "encrypt", "decrypt", "akia", "sensitive")),
)
_WORD = r"(?<![\w./@#+%-])[A-Za-z0-9][!#-&*+\--9@-Z^_a-z~]{7,}+=*"
_ASSIGNED = r"""[=:][ \\"']{0,4}([A-Za-z0-9+/][\w+/-]{23,127}+=?=?)(?![\w+/.(=-])"""
# The name of the field, the flag or the variable that a word is the value of, or the word before it in a sentence.
_LABEL = r"""([A-Za-z][\w-]*+)(?: is| was)?[\\"'`\]]* *+(?:[:=>]+ *+)?[\\"'`\[]*$"""
# Labels that say nothing of what the value is.
_NEUTRAL_LABEL = r"(?i)value$|^(?:default|key(?:material)?|text|string|seed|new|old|one|use|it|pass)$"
# Words after which a sentence names a place or a product.
_BEFORE_NAMES = ("in", "by", "from", "via", "on", "at", "see", "under", "manager")
# Labels of what is random but no secret. The single letters are the parts of a public key.
_PUBLIC_LABEL = (
    r"(?:^|[_-]|[a-z](?=[A-Z]))(?i:(?:[ku]?u?|key|[a-z]+cl)ids?|sha-?\d*|md5|h1|hash|digest|checksum|commit|fingerprint|etag|nonce|salt"
    r"|state|challenge|cursor|version|request|trace|public\w*|pub|integrity|signature|sig|marker|name)$|^[npxy]$"
)


def _is_near(position: int, places: Sequence[int]) -> bool:
    index = bisect.bisect_left(places, position - NEAR_CHARS)
    return index < len(places) and places[index] <= position + NEAR_CHARS


def _spans_around(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The parts of the text that are near any of the places, without overlap."""
    end = 0
    for place in places:
        yield max(end, place - NEAR_CHARS), (end := place + NEAR_CHARS)


def _kind_of_secret(word: str, before: str, after: str, *, is_near_password: bool, follows_password: bool) -> str:
    """The kind of secret that a word is, or an empty string. `before` and `after` are the rest of its line."""
    label = match[1] if (match := re.search(_LABEL, before[-60:])) else ""
    if after.startswith("(") or re.search(_PUBLIC_LABEL, label):
        return ""
    if values.is_unmistakable_key(word) and (len(word) >= 14 or is_near_password):
        return names.KEY
    is_quoted = before.endswith(("'", '"')) and after.startswith(("'", '"', "\\")) and not re.match(r"\\?. *:", after)
    is_bare_value = not before.strip() and not after.strip()
    is_value = bool(re.search(_NEUTRAL_LABEL, label)) or (not label and (is_quoted or is_bare_value))
    may_be_commit = len(word) == 40 and not label
    if is_value and not may_be_commit and re.fullmatch("[0-9a-f]{32,}|[A-Z0-9]{20,}", word) and values.is_key(word):
        return names.KEY
    if is_near_password and is_value and re.fullmatch(r"[a-z]{6,}\d{4}|[a-z]{12,}\d\d", word):
        return names.PASSWORD
    is_in_place = is_value or (follows_password and label not in _BEFORE_NAMES)
    return names.PASSWORD if is_near_password and is_in_place and values.is_unmistakable_password(word) else ""


def assigned_keys(text: str) -> Iterator[Found]:
    """The long random values of fields and variables of any name, unless the name says that it is harmless."""
    for match in re.finditer(_ASSIGNED, text):
        before = text[max(0, match.start() - 60) : match.start(1)]
        label = found[1] if (found := re.search(_LABEL, before)) else ""
        # A credential's name has been judged by its own rules. The ids of many services have a prefix.
        is_other = names.kind_of(label) in (names.KEY, names.PASSWORD) or re.match(r"[a-z]+\d*[_-]", match[1])
        is_harmless = re.search(_PUBLIC_LABEL, label) or names.has_other_meaning(label)
        if label and not (is_other or is_harmless) and values.is_unmistakable_key(match[1]):
            yield *match.span(1), names.KEY


def nearby_secrets(
    text: str, lowercase: str, names_found: Sequence[tuple[int, str]], known: Container[tuple[int, int]]
) -> Iterator[Found]:
    """`names_found` has the position and the kind of each name of a password or a key in the text.

    `known` has the spans that are already known to be secrets.
    """
    cues = list(names_found)
    for kind, words in _USES:
        for word in (word for word in words if word in lowercase):
            cues += [(match.end(), kind) for match in re.finditer(re.escape(word), text, re.IGNORECASE)]
    places = sorted(place for place, _ in cues)
    password_places = sorted(place for place, kind in cues if kind == names.PASSWORD)
    judged_to = 0
    for span in _spans_around(places):
        for partial in re.compile(_WORD).finditer(text, max(span[0], judged_to), span[1] + 8):
            # The word may go on past the end of the span.
            start, judged_to = (re.compile(_WORD).match(text, partial.start()) or partial).span()
            word = text[start:judged_to].rstrip(".")
            end = start + len(word)
            if (word.isalpha() and word[1:].islower()) or (start, end) in known:
                continue
            before = text[max(0, start - NEAR_CHARS) : start].rpartition("\n")[2]
            on_line = bisect.bisect(password_places, start) - bisect.bisect(password_places, start - len(before))
            if kind := _kind_of_secret(
                word,
                before,
                text[end : end + 10].partition("\n")[0],
                is_near_password=_is_near(start, password_places),
                follows_password=on_line > 0,
            ):
                yield start, end, kind
