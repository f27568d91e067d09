"""Tell a secret's value from a placeholder, a piece of code or an ordinary word."""

from __future__ import annotations

import re

# A value that only stands in for a secret, such as `$TOKEN`, `your-key-here` or `changeme`.
_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(*…•]|\$[{(]|\$[a-z_][\w:.]*$|\$\d$|%[\w(]+[%)]|%\w$|#\{|![a-z]+$|@\w+@$|your|my[_-]|env:|file:)"
    r"|\$\{|\{\{|[_-]here$|x{4}|\*{3}|\.{3}|example|placeholder|change.?(?:me|this)|replace|redacted|hidden|purged|dummy"
    r"|omitted|^(?:pass(?:word|wd)?|pwd|pw|secret|token|string!|\d+/\d+)$"
)
# A path, a URL, a file's name, a constant's name, a date, a version, a quantity or the name of an algorithm.
_LOCATION_OR_TERM = (
    r"^(?:~|\.{1,2})?/[\w.@-]+/[\w./@-]*$|^(?:~|\.{1,2})/|^[A-Za-z]:\\|^[a-z][a-z0-9+]*://|^arn:"
    r"|^[a-z_.-]+\d{0,2}(?:/[a-z_.-]+\d{0,4})+/?$"
    r"|\.(?:txt|json|ya?ml|pem|key|md|go|py|[jt]sx?|html|conf|com|org|net)(?::\d+)*$"
    r"|^[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+$|^\d{4}-\d\d-\d\d"
    r"|^[\^~v>=]*\d+(?:[.:/-]\d+)*(?:[ _-]?[a-z]{1,10}|[A-Z]{1,3})?\+?$"
    r"|(?i:^(?:scram-|hmac-?|rsa-?)?(?:sha|md|aes|hs|rs|es|argon|pbkdf|base|utf|oauth|ed|bcrypt|scrypt|fido|u?int|x)"
    r"[_-]?\d+[\w-]{0,12}$|^1password$)"
)
# An expression, or a variable that is named after a credential or belongs to a usual object.
_CODE = (
    r"^[&*!]?[A-Za-z_][\w.:?>-]*!?[(\[<{]|^[&*]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+$"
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


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value) is not None


def is_code(value: str) -> bool:
    """Whether a value that is not in quotes reads as an expression."""
    return re.search(_CODE, value) is not None


def _is_random(value: str) -> bool:
    """Whether the value switches between digits, lower case and upper case more often than a name would."""
    runs = re.findall(r"[a-z]+|[A-Z][a-z]{2,}|[A-Z]+|\d+", value)
    return len(set(value)) > 5 and len(runs) * 3.5 >= sum(map(len, runs)) > 0


def _mixes_letters_and_digits(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _may_be_secret(value: str) -> bool:
    return not is_placeholder(value) and not re.search(_LOCATION_OR_TERM, value)


def is_key(value: str, *, is_set: bool = False) -> bool:
    """Whether a value looks like a key or a token. `is_set` says that it stands where a settings file has one."""
    if re.fullmatch(r"[a-z0-9!@#$%^&*()=+_-]{40,}", value) and len(set(value) & set("!@#$%^&*()=+")) > 2:
        return True  # as Django makes them
    if len(value) < 10 or " " in value or not value.isascii() or not _may_be_secret(value):
        return False
    # Hex digits, or letters whose case changes every few characters.
    changes_case = value.isalnum() and 5 * len(re.findall("(?=[a-z][A-Z]|[A-Z][a-z])", value)) >= 2 * len(value) >= 28
    if re.fullmatch(r"[0-9a-fA-F-]{20,}", value) or (changes_case and not _is_camel_case(value)):
        return True
    if re.fullmatch(_IDENTIFIER, value):
        return False
    if _mixes_letters_and_digits(value):
        return _is_random(value) or (len(value) >= 16 and (is_set or value.isalnum()))
    return (
        len(value) >= 16
        and ((is_set and value.isalnum()) or _is_random(value))
        and not is_made_of_words(value)
        and not value.islower()
        and not value.isupper()
    )


def is_password(value: str, *, is_set: bool = False) -> bool:
    """Whether a value looks like a password. Plain words count only if `is_set`, as in `is_key`."""
    if is_set and value.isdigit():
        return len(value) >= 6
    if len(value) < 6 or not _may_be_secret(value):
        return False
    if " " in value or not value.isascii():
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
        r"(?i)pass|\b(?:is|are|be|must|the|your|not|to|at|of|in|no|see|enter|required?|invalid)\b", value
    )
    return re.fullmatch(r"[a-z0-9]+(?: [A-Za-z0-9]+){2,7}!?", value) is not None and not is_message


def is_unmistakable_password(value: str) -> bool:
    """Whether a word would be taken for a password even in the middle of a sentence about one."""
    if not (8 <= len(value) <= 64 and _mixes_letters_and_digits(value) and is_password(value)):
        return False
    if re.search(r"[/\\=:(){}\[\]<>|,;]|@.*\.[a-z]|^[-#@.]|^[A-Z]+-\d+$", value) or is_code(value):
        return False
    has_both_cases = not value.islower() and not value.isupper()
    if re.search(r"[!@#$%^&*]", value):
        return True
    # `Winter2024`, `Harb0urLights`, or no words at all.
    has_usual_form = re.search(r"[a-z][-_.]?\d{2,}$|^[A-Z][a-z]*[013457][a-z]{2}", value)
    return has_both_cases and bool(has_usual_form or (is_key(value) and not is_made_of_words(value)))


def is_likely_password(value: str) -> bool:
    """Whether a word looks like a password, in a place that often has one but may have a technical name."""
    is_one_word = len(value) >= 8 and value.isalnum() and is_password(value) and not is_code(value)
    return is_one_word or is_unmistakable_password(value)


def _is_camel_case(value: str) -> bool:
    """Whether capitalised words make up much of a value."""
    return 5 * len("".join(re.findall("[A-Z][a-z]{3,}", value))) > 2 * len(value)


def is_made_of_words(value: str) -> bool:
    """Whether a value has a run of lower-case letters as long as a word, or consists of words and numbers."""
    words = r"^.{0,12}[a-z]{5}.{0,12}$|^[a-z]?(?:[A-Za-z][a-z]{2,}+[A-Z]{0,4}\d{0,4}+){1,6}[A-Z]?\d?$"
    return re.search(words, value) is not None or _is_camel_case(value)


def is_unmistakable_key(value: str) -> bool:
    """Whether a word would be taken for a key even some way from its name. A hash, an id or a path is not."""
    has_every_class = _mixes_letters_and_digits(value) and not value.islower() and not value.isupper()
    is_one_run = re.fullmatch(r"[A-Za-z0-9]{10,}|[A-Za-z0-9+/]{24,}=*|[\w-]{32,}=*", value)
    return has_every_class and bool(is_one_run) and is_key(value) and _is_random(value) and not is_made_of_words(value)
