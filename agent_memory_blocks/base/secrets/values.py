"""Tell a secret's value from a placeholder, a piece of code or an ordinary word."""

from __future__ import annotations

import re

Found = tuple[int, int, str]
"""The start, the end and the kind of a secret."""

OTHER_LETTERS = "\u00c0-\u024f\u0400-\u04ff"
"""The ranges of accented Latin and of Cyrillic letters, which a password may have."""

# A value that only stands in for a secret, such as `$TOKEN`, `your-key-here` or `changeme`.
_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(*…•]|\$[{(]|\$[a-z_][\w:.]*$|\$\d$|%[\w(]+[%)]|%\w$|#\{|![a-z]+$|@\w+@$|your|my[_-]|env:|file:)"
    r"|\$\{|\{\{|[_-]here$|x{4}|abcdefgh|\*{3}|\.{3}|example|placeholder|change.?(?:me|this)|replace|redacted"
    r"|hidden|purged|dummy|omitted|^(?:pass(?:word|wd)?|pwd|pw|secret|token|string!|\d+/\d+)$"
)
# A path, a URL, a file's name, a constant's name or a date. Each has punctuation.
_LOCATION = (
    r"^(?:~|\.{1,2})?/[\w.@-]+/[\w./@-]*$|^(?:~|\.{1,2})/|^[A-Za-z]:\\|^(?:[a-z][a-z0-9+]*:)?//\w+[.:/]|^[a-z][a-z0-9+]*://|^arn:"
    r"|^[a-z_.-]+\d{0,2}(?:/[a-z_.-]+\d{0,4}|/\d+(?=/|$))+/?$"
    r"|\.(?:txt|json|ya?ml|pem|key|md|go|py|[jt]sx?|html|conf|com|org|net)(?::\d+)*$"
    r"|^[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+$|^\d{4}-\d\d-\d\d"
)
# A version, a quantity or the name of an algorithm.
_TERM = (
    r"^[\^~v>=]*\d+(?:[.:/-]\d+)*(?:[ _-][a-z]{1,10}|[a-zA-Z]{1,2}|[KMGT]iB)?\+?$"
    r"|^\d+(?:sec|second|min|minute|hr|hour|day|week|month|year|char|bit|byte)s?$"
    r"|(?i:^(?:scram-|hmac-?|rsa-?)?(?:sha|md|aes|hs|rs|es|argon|pbkdf|base|utf|oauth|ed|bcrypt|scrypt|fido|u?int|x)"
    r"[_-]?\d+(?:id|[dik]|url|mb4|gcm|cbc|with\w+)?(?:[_-][a-z\d]+)*$|^1password$)"
)
# An expression, or a variable that is named after a credential or belongs to a usual object.
_CODE = (
    r"^[&*!]?[A-Za-z_][\w.:?>-]*!?[(\[<{]|^[&*]?(?:[A-Za-z_]+|[a-z_]+\d)(?:(?:\??\.|::|->)[A-Za-z_]+)+$"
    r"|(?i:^[&*]?(?:self|this|cfg|conf|config|args|opts|options|settings|env|os|process|var|local|data|req|user\d?)\.)"
    r"|^[a-z]\w*(?:\.\w+)*\.[A-Z]\w*(?:Key|Token|Secret|Password)$|^(?:[a-z_][A-Za-z_]*)?(?:[Pp]ass(?:word|wd)?|[Ss]ecret|[Tt]oken|[Pp]wd)(?:_?[A-Za-z_]+\d?|\d)?$"
)
# A name of several words in camelCase, snake_case or kebab-case.
_IDENTIFIER = (
    r"(?:[a-z]*+\d{0,2}(?:[A-Z]{1,4}\d?[a-z]{2,}+\d{0,3}){2,}+|[a-z]++\d{0,2}(?:[_.:-](?:[a-z]++\d{0,3}|\d{1,4}))++)"
)
# What settings and messages say about a password, in place of one.
_DESCRIPTIONS = frozenset(
    "required optional disabled enabled undefined password postgres missing invalid incorrect unchanged default prompt"  # noqa: SIM905
    " encrypted generated plaintext sensitive external keychain supplied provided".split()
)
# For each letter, the letters that commonly follow it in English words and in names in code.
_FOLLOWERS = dict(
    row.split(":")
    for row in (  # noqa: SIM905
        "a:bcdgiklmnprstuvy b:aeilorsu c:acehiklorstu d:adeilorsu e:acdefglmnprstvwxy f:aefiloru g:aehinrsu h:aeiot"
        " i:abcdefglmnoprstvz j:aeosu k:eis l:adeilostuy m:abeimopsu n:acdefgiklnostuv o:bcdfgiklmnoprstuvw"
        " p:aeiloprstuy q:u r:acdegilmnorstuy s:acehilopstuy t:acehilmoprstuy u:abceilmnprst v:aei w:aeior"
        " x:pt y:ps z:e"
    ).split()
)


def is_placeholder(value: str) -> bool:
    # A generated password may begin with any sign.
    rest = value[1:] if re.fullmatch(r"\W[^{}()<>%_]+", value) and is_generated(value) else value
    return re.search(_PLACEHOLDER, rest) is not None


def is_code(value: str) -> bool:
    """Whether a value that is not in quotes reads as an expression."""
    return re.search(_CODE, value) is not None and not is_unmistakable_key(value.replace(".", ""))


def _is_random(value: str) -> bool:
    """Whether the value switches between digits, lower case and upper case more often than a name would."""
    runs = re.findall(r"[a-z]+|[A-Z][a-z]{2,}|[A-Z]+|\d+", value)
    return len(set(value)) > 5 and len(runs) * 3.5 >= sum(map(len, runs)) > 0


def _has_no_words(value: str) -> bool:
    """Whether under half of the pairs of neighbouring characters could be part of a word or a number.

    About a fifth could in random letters and digits, and three quarters in a name made of words.
    """
    pairs = re.findall("(?=([A-Za-z0-9]{2}))", value)
    usual = sum(
        pair.isdigit() or (pair[1].lower() in _FOLLOWERS.get(pair[0].lower(), "") and not pair.swapcase().istitle())
        for pair in pairs
    )
    return 2 * usual < len(pairs)


def is_generated(value: str) -> bool:
    """Whether a value looks like a random choice of letters, with digits or signs."""
    is_one_word = re.fullmatch(r"[!-~]{8,64}", value) and not value.isalpha() and "/" not in value
    return bool(is_one_word) and _has_both_cases(value) and _has_no_words(value)


def _has_both_cases(value: str) -> bool:
    return value not in (value.lower(), value.upper())


def _mixes_letters_and_digits(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _may_be_secret(value: str) -> bool:
    is_location = not value.isalnum() and re.search(_LOCATION, value)
    return not (is_location or is_placeholder(value) or re.search(_TERM, value))


def is_key(value: str, *, is_set: bool = False) -> bool:
    """Whether a value looks like a key or a token. `is_set` says that it stands where a settings file has one."""
    if re.fullmatch(r"[a-z0-9!@#$%^&*()=+_-]{40,}", value) and len(set(value) & set("!@#$%^&*()=+")) > 2:
        return True  # as Django makes them
    if len(value) < 10 or " " in value or not value.isascii() or not _may_be_secret(value):
        return False
    is_random_run = len(value) >= 14 and value.isalnum() and _has_both_cases(value) and _has_no_words(value)
    if is_random_run or re.fullmatch(r"[0-9a-fA-F-]{20,}", value):
        return True
    if re.fullmatch(_IDENTIFIER, value):
        return False
    if _mixes_letters_and_digits(value):
        return _is_random(value) or (len(value) >= 16 and (is_set or value.isalnum()))
    return len(value) >= 16 and _has_both_cases(value) and _has_no_words(value)


def is_password(value: str, *, is_set: bool = False) -> bool:
    """Whether a value looks like a password. Plain words count only if `is_set`, as in `is_key`."""
    if is_set and value.isdigit():
        return len(value) >= 6
    if len(value) < 6 or not _may_be_secret(value):
        return False
    if not re.fullmatch(f"[!-~{OTHER_LETTERS}]+", value):
        return False
    if _mixes_letters_and_digits(value) or re.search(r"\w[!@#$%^&*+]+\w|[a-z][!#$]$", value) or is_key(value):
        return True
    is_description = value.lower() in _DESCRIPTIONS or re.search("(?i)pass|secret|cred", value)
    return (
        is_set
        and len(value) >= 8
        and not is_description
        and re.fullmatch(r"[A-Za-z]+(?:[-.][A-Za-z]+)*", value) is not None
    )


def is_passphrase(value: str) -> bool:
    """Whether a quoted value of several words is a password, and not a label or a message about one."""
    is_message = re.search(
        r"(?i)pass|^(?:the|at|in|no)\b|\b(?:is|are|be|must|your|not|to|see|set|from|enter|required?|invalid)\b", value
    )
    return re.fullmatch(r"[a-z0-9]+(?: [A-Za-z0-9]+){2,7}!?", value) is not None and not is_message


def is_unmistakable_password(value: str) -> bool:
    """Whether a word would be taken for a password even in the middle of a sentence about one."""
    if not (8 <= len(value) <= 64 and _mixes_letters_and_digits(value) and is_password(value)):
        return False
    if re.search(r"[/\\=:(){}\[\]<>|,;]|@.*\.[a-z]|^[-#@.]|^[A-Z]+-\d+$", value) or is_code(value):
        return False
    if re.search(r"[!@#$%^&*]", value):
        return True
    # `Winter2024`, `Harb0urLights`, or no words at all.
    has_usual_form = re.search(r"[a-z][-_.]?\d{2,}[a-z]?$|^[A-Z][a-z]*[013457][a-z]{2}", value)
    return _has_both_cases(value) and bool(has_usual_form or (is_key(value) and _has_no_words(value)))


def is_likely_password(value: str) -> bool:
    """Whether a word looks like a password, in a place that often has one but may have a technical name."""
    is_one_word = len(value) >= 8 and value.isalnum() and is_password(value) and not is_code(value)
    return is_one_word or is_unmistakable_password(value)


def is_unmistakable_key(value: str) -> bool:
    """Whether a word would be taken for a key even some way from its name. A hash, an id or a path is not."""
    is_one_run = re.fullmatch(r"[A-Za-z0-9]{10,}|[A-Za-z0-9+/]{18,}=*|[\w-]{32,}=*", value)
    is_long_or_mixed = len(value) >= 20 or _mixes_letters_and_digits(value)
    return bool(is_one_run) and is_long_or_mixed and _has_both_cases(value) and is_key(value) and _has_no_words(value)
