"""Read a sentence as words: what each does, and what kind of value it is, if any."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from agent_memory_blocks.base.terms import folded
from agent_memory_blocks.changes.vocabulary import Role, Thing, root, tokens, vocabulary

# Kinds of values, besides the groups of `alternatives.toml`. The kind of a quantity is what it measures.
NAME, CODE, COMMAND, PATH, ADDRESS = "name", "code", "command", "path", "address"
NUMBER, DATE, INTERVAL = "number", "date", "interval"
COMMA = ","

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)} | {"twice": "2", "两": "2", "兩": "2"}
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for spelling in (name, name[:3], name[:4])
}
_UNITS = {
    unit: (kind, factor)
    for kind, factor, units in (
        ("duration", 0.001, "ms millisecond milliseconds"),
        ("duration", 1, "s sec secs second seconds sekunden segundos secondes секунд 秒"),
        ("duration", 60, "m min mins minute minutes minuten minutos минут 分"),
        ("duration", 3_600, "h hr hrs hour hours stunden horas heures часов"),
        ("duration", 86_400, "d day days tage dias jours днеи 天"),
        ("duration", 604_800, "week weeks wochen semanas semaines"),
        ("duration", 2_592_000, "month months monate meses mois"),
        ("duration", 31_536_000, "year years jahre anos ans"),
        ("size", 1, "byte bytes"),
        ("size", 2**10, "kb kib"),
        ("size", 2**20, "mb mib mi"),
        ("size", 2**30, "gb gib gi"),
        ("size", 2**40, "tb tib"),
        ("share", 1, "% percent"),
        (NUMBER, 1, "x times px"),
        (NUMBER, 1_000, "k"),
    )
    for unit in units.split()
}
_INTERVALS = {
    "hourly": "hour",
    "daily": "day",
    "nightly": "day",
    "night": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annually": "year",
}
_RATE = re.compile(r"(?<=[a-z\d])/(?=(?:s|sec|second|min|minute|hour|day|month)(?![\w/.-]\w|\w))")
_ASSIGNMENT = re.compile(r"`([\w.-]{1,60} ?= ?[^\s`]{1,60})`")
_TIME_AND_NUMBER_WORDS = {*_NUMBERS, *_MONTHS, *_INTERVALS, "every", "once"}
_HASH = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f-]{7,}")
_QUANTITY = re.compile(r"\$?(\d{1,12}(?:\.\d{1,6})?)(?:st|nd|rd|th|-?([a-z%]+))?")
_TIME = re.compile(r"(\d\d?)(?::(\d\d))?(am|pm)?")
_SHAPES = {
    DATE: re.compile(r"\d{4}-\d\d(?:-\d\d)?|\d\d?/\d\d?/\d{2,4}"),
    ADDRESS: re.compile(
        r"\w+://.*|[\w.-]+@[\w.-]+|\d+(?:\.\d+){3}(?::\d+)?|[\w.-]+:\d{2,5}|[\w-]+(?:\.[\w-]+){2,}"
        r"|[\w-]+\.(?:com|org|net|io|dev|app)"
    ),
    PATH: re.compile(r"\S*/\S*|[\w.-]*\.[a-z]{1,5}"),
}
_VERSION = re.compile(r"v\d+(?:\.\d+)*|\d+(?:\.(?:\d+|x)){1,2}|[\d.]+e-?\d+")
_MAX_TOKEN_CHARS = 200


class Word(NamedTuple):
    key: str
    """The same for all spellings and forms of the word."""
    role: Role = Role.PLAIN
    kinds: frozenset[str] = frozenset()
    """Two words of one kind are rival values."""
    text: str = ""
    circumstance: int | None = None


def is_character(key: str) -> bool:
    """Whether a key is one character of a script without spaces, and so about half a word."""
    return len(key) == 1 and key >= "\u0e00"


def _value(key: str, kind: str, text: str) -> Word:
    return Word(key, kinds=frozenset([kind]), text=text)


def _date(word: str, following: str, text: str) -> Word | None:
    """The date that two tokens are, as `May 29` or `29th May`."""
    month, day = (word, following) if word in _MONTHS else (following, word)
    if month in _MONTHS and (number := _QUANTITY.fullmatch(day)) and not number[2]:
        return _value(f"{_MONTHS[month]}/{number[1]}", DATE, text)
    return None


def _number(word: str, following: str, text: str) -> tuple[Word, int] | None:
    """The time, quantity or version that starts with a token, and how many tokens it has."""
    if (time := _TIME.fullmatch(word)) and (time[2] or time[3] or following in ("am", "pm")):
        hour = int(time[1]) % 12 + 12 if "pm" in (time[3], following) else int(time[1])
        return _value(f"{hour}:{time[2] or '00'}", "time", text), 1 + (following in ("am", "pm"))
    quantity = _QUANTITY.fullmatch(word)
    if quantity and (unit := quantity[2] or following) in _UNITS:
        kind, factor = _UNITS[unit]
        amount = f"{float(quantity[1]) * factor:.12g}"
        return _value(amount if kind == NUMBER else f"{amount} {kind}", kind, text), 1 if quantity[2] else 2
    if _VERSION.fullmatch(word):
        return _value(word.removeprefix("v").removesuffix(".x"), NUMBER, text), 1
    return (_value(quantity[1], NUMBER, text), 1) if quantity and not quantity[2] else None


def _interval(plain: Sequence[str], text: str) -> tuple[Word, int] | None:
    """How often something happens, as "hourly", "every 15 minutes" or "once a day", and how many tokens say so."""
    first = plain[0]
    skipped = 0 if first.endswith("ly") else 2 if first == "once" else 1
    if first not in ("every", "once") and (skipped or first not in _INTERVALS):
        return None
    amount, unit = [*plain[skipped:], "", ""][:2]
    if _INTERVALS.get(amount, amount) in _UNITS:
        amount, unit, skipped = "1", _INTERVALS.get(amount, amount), skipped - 1
    number = _number(_NUMBERS.get(amount, amount), unit, text)
    if number is None or "duration" not in number[0].kinds:
        return None
    return _value(f"every {number[0].key}", INTERVAL, text), skipped + number[1]


def _unlisted(text: str, word: str, language: str, *, is_first: bool) -> Word:
    """A word that is neither in the vocabulary nor a number."""
    is_code = text[0] == "`"
    if not word.isalpha() and _HASH.fullmatch(word):
        return Word(word, Role.EVENT)  # it names one commit or one run
    if is_code and " " in word:
        return _value(word, COMMAND, text)
    if not word.isalpha():
        for kind, shape in _SHAPES.items():
            if shape.fullmatch(word):
                return _value(word.removeprefix("./"), kind, text)
        is_code = is_code or not word.replace("-", "", 1).replace("'", "").isalpha() or "-" in word[0] + word[-2:]
    # German gives every noun a capital.
    has_capital = not text[1:].islower() if is_first or language == "german" else True
    is_name = has_capital and text != text.lower() and len(text) > is_first
    kinds = [CODE] if is_code else [NAME] if is_name else []
    return Word(root(word, language), kinds=frozenset(kinds), text=text)


def _listed(meaning: Role | Thing, word: str, text: str) -> Word:
    if isinstance(meaning, Thing):
        return Word(meaning.key, kinds=meaning.groups, text=text, circumstance=meaning.circumstance)
    return Word(word, meaning, text=text)


@functools.lru_cache(maxsize=4_096)
def read_words(sentence: str, language: str) -> Sequence[Word]:
    """The words of a sentence, in order. Of the marks, only commas and those that have a role are kept."""
    if language in ("french", "italian"):
        sentence = re.sub(r"(?<=\w)'(?=\w)", " ", sentence)
    sentence = _ASSIGNMENT.sub(r"\1", _RATE.sub(" per ", sentence))
    texts = [text[:_MAX_TOKEN_CHARS] for text in tokens(sentence)]
    plain = [folded(text).strip("` ").removesuffix("()") or "`" for text in texts]
    known = vocabulary(language)
    words: list[Word] = []
    position = 0
    while position < len(texts):
        text, word = texts[position], plain[position]
        following = plain[position + 1] if position + 1 < len(plain) else ""
        meaning, size = known.look_up(plain, position, has_capital=text != word)
        digits = _NUMBERS.get(word, word.replace(",", ""))
        if text[0] == "`" and isinstance(meaning, Role):
            meaning, size = None, 1
        if meaning is None and word.endswith(("'s", "-based")):
            word = word.removesuffix("'s").removesuffix("-based") or word
            meaning, _ = known.look_up([word], 0, has_capital=text[0].isupper())
        if meaning is not None:
            words.append(_listed(meaning, word, " ".join(texts[position : position + size])))
        elif word.isalpha() and word.isascii() and word not in _TIME_AND_NUMBER_WORDS:
            words.append(_unlisted(text, word, language, is_first=not words))
        elif interval := _interval(plain[position : position + 4], text):
            words.append(interval[0])
            size = interval[1]
        elif word in ("every", "once"):
            words.append(Word(word, Role.FILLER))
        elif date := _date(word, following, text):
            words.append(date)
            size = 2
        elif word in _MONTHS and text.istitle() and position:
            words.append(_value(str(_MONTHS[word]), DATE, text))
        elif number := _number(digits, following, text):
            words.append(number[0])
            size = number[1]
        elif word in ",(—–|":
            words.append(Word(COMMA, Role.FILLER))
        elif any(map(str.isalnum, word)) and not "\u3041" <= word <= "\u309f":  # Japanese endings say little
            if text[0] == "`" and " " in word:
                program, _ = known.look_up(word.split(), 0, has_capital=False)
                words += [_listed(program, word, text)] if isinstance(program, Thing) and program.groups else []
            words.append(_unlisted(text, word, language, is_first=not words))
        position += size
    return words
