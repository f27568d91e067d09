"""Read a sentence as words: what each does, and what kind of value it is, if any."""

from __future__ import annotations

import re
from typing import NamedTuple

from agent_memory_blocks.base.terms import folded
from agent_memory_blocks.changes.vocabulary import Role, Thing, root, tokens, vocabulary

# Kinds of values, besides the groups of `alternatives.toml`. The kind of a quantity is what it measures.
NAME, CODE, NUMBER, DATE = "name", "code", "number", "date"
COMMA = ","

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS)} | {"twice": "2", "两": "2", "兩": "2"}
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
_QUANTITY = re.compile(r"\$?(\d{1,12}(?:\.\d{1,6})?)(?:st|nd|rd|th|-?([a-z%]+))?")
_TIME = re.compile(r"(\d\d?)(?::(\d\d))?(am|pm)?")
_SHAPES = {
    DATE: re.compile(r"\d{4}-\d\d(?:-\d\d)?|\d\d?/\d\d?/\d{2,4}"),
    "address": re.compile(r"\w+://.*|[\w.-]+@[\w.-]+|\d+(?:\.\d+){3}(?::\d+)?|[\w.-]+:\d{2,5}|[\w-]+(?:\.[\w-]+){2,}"),
    "path": re.compile(r"\S*/\S*|[\w.-]*\.[a-z]{1,5}"),
}
_VERSION = re.compile(r"v\d+(?:\.\d+)*|\d+(?:\.(?:\d+|x)){1,2}")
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


def _unlisted(text: str, word: str, language: str, *, is_first: bool) -> Word:
    """A word that is neither in the vocabulary nor a number."""
    is_code = text[0] == "`"
    if not word.isalpha():
        for kind, shape in _SHAPES.items():
            if shape.fullmatch(word):
                return _value(word.rstrip("/").removeprefix("./"), kind, text)
        is_code = is_code or not word.replace("-", "", 1).replace("'", "").isalpha() or word[0] == "-"
    # German gives every noun a capital.
    has_capital = not text[1:].islower() if is_first or language == "german" else True
    is_name = has_capital and text != text.lower() and len(text) > is_first
    kinds = [CODE] if is_code else [NAME] if is_name else []
    return Word(root(word, language), kinds=frozenset(kinds), text=text)


def _listed(meaning: Role | Thing, word: str, text: str) -> Word:
    if isinstance(meaning, Thing):
        return Word(meaning.key, kinds=meaning.groups, text=text, circumstance=meaning.circumstance)
    return Word(word, meaning, text=text)


def read_words(sentence: str, language: str) -> list[Word]:
    """The words of a sentence, in order. Of the marks, only commas and those that have a role are kept."""
    if language in ("french", "italian"):
        sentence = re.sub(r"(?<=\w)'(?=\w)", " ", sentence)
    texts = [text[:_MAX_TOKEN_CHARS] for text in tokens(sentence)]
    plain = [folded(text).strip("` ") or "`" for text in texts]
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
            words.append(_unlisted(text, word, language, is_first=not words or words[-1].key == ":"))
            if text[0] == "`" and " " in word:
                words[-1:] = _command(words[-1], language)
        position += size
    return words


def _command(span: Word, language: str) -> list[Word]:
    """A code span with spaces. If its program is one of a choice, as in `uv sync`, it counts as that program."""
    program, _ = vocabulary(language).look_up(span.key.split(), 0, has_capital=False)
    return [
        span._replace(key=program.key, kinds=program.groups) if isinstance(program, Thing) and program.groups else span
    ]
