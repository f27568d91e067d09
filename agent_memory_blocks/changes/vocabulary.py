"""Read `wording.toml` and `alternatives.toml`, and cut a text into the tokens that they are looked up by."""

from __future__ import annotations

import enum
import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base.terms import folded, stem
from agent_memory_blocks.base.text import UNSPACED


class Role(enum.StrEnum):
    """What a word does in a statement."""

    PLAIN = "plain"
    """It says what the statement is about. So does every word that is not listed."""
    FILLER = "filler"
    PLACES = "places"
    """A verb that leads to where or how something is, which is one place or way at a time."""
    # Links, which lead to a value or to a circumstance.
    IS = "is"
    USES = "uses"
    TO = "to"
    BY = "by"
    AT = "at"
    AS = "as"
    FOR = "for"
    FROM = "from"
    ARTICLE = "article"
    """An indefinite one: being "a maintainer" excludes nobody else."""
    AND = "and"
    BUT = "but"
    BECAUSE = "because"
    NOT = "not"
    NO = "no"
    """Denies only where English can have it. After a noun, it is the word of another language."""
    UNLESS = "unless"
    GONE = "gone"
    """Denies what held before."""
    INSTEAD_OF = "instead_of"
    REPLACES = "replaces"
    REPLACED = "replaced"
    MOVED = "moved"
    TOOK_OVER = "took_over"
    NOW = "now"
    ALSO = "also"
    """The statement leaves room for other values."""
    DOUBT = "doubt"
    PAST = "past"
    EVENT = "event"
    """The statement tells what happened once."""
    ORDER = "order"
    """At the start of a statement, it asks for one piece of work or reports it."""
    OWNS = "owns"


class Thing(NamedTuple):
    """An entry of `alternatives.toml`."""

    key: str
    spellings: tuple[str, ...]
    groups: frozenset[str] = frozenset()
    """The lists of values and choices that it is in."""
    circumstance: int | None = None
    """The number of its list of circumstances."""


Phrase = tuple[str, ...]

_ROOT_CHARS = 5
_AFTER_SUBJECT = ("is", "was", "has", "for", "replaces", "replaced")
_CYRILLIC, _KANA, _HANGUL, _HAN = "[\u0400-\u04ff]", "[\u3041-\u30ff]", "[\uac00-\ud7a3]", "[\u3400-\u9fff]"
_LANGUAGES_BY_SCRIPT = {_KANA: "japanese", _HANGUL: "korean", _HAN: "chinese", _CYRILLIC: "russian"}


@functools.cache
def _token_pattern(*, ascii_only: bool) -> re.Pattern[str]:
    """There is a separate pattern for ASCII text, because the one for all scripts is slow to compile."""
    letter = r"\w" if ascii_only else rf"(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
    return re.compile(
        rf"""`[^`\n]{{1,120}}`
        | \w{{2,8}}://[!-~]*[A-Za-z0-9/]
        | \d+(?:,\d{{3}})+(?!\d)
        | (?:[~.]{{0,2}}/|--?(?=[A-Za-z])|[.\#@$])?{letter}+(?:(?:[-./@']|:(?={letter})){letter}+)*(?:\+\+|[\#%/])?
        | -> | => | \S""",
        re.VERBOSE,
    )


def tokens(text: str) -> list[str]:
    """The words, code spans and marks of a text. In a script without spaces, each character is a token."""
    return _token_pattern(ascii_only=text.isascii()).findall(text)


def root(word: str, language: str = "english") -> str:
    """A folded word without its ending."""
    if not word.isalpha():
        return word
    if language == "english":
        return stem(word.removesuffix("s") if word.endswith("ings") else word)
    return word[: _ROOT_CHARS - 1] + word[_ROOT_CHARS - 1 : _ROOT_CHARS].strip("aeios")


@functools.cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@functools.cache
def _phrase(entry: str) -> Phrase:
    text = folded(entry).replace("_", " ")
    return tuple(text.split() if entry.isascii() else tokens(text))


@functools.cache
def _own_roles(language: str) -> dict[Phrase, Role]:
    lists = _table("wording")[language]
    return {_phrase(entry): Role(role) for role, entries in lists.items() for entry in entries.split()}


@functools.cache
def _languages_by_word() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for language, lists in _table("wording").items():
        if language not in _LANGUAGES_BY_SCRIPT.values():
            for word in set(" ".join(lists.values()).split()):
                languages[word].append(language)
    return dict(languages)


def language_of(text: str, default: str = "english") -> str:
    """The listed language that a text is in, going by its script or else by its small words."""
    if not text.isascii():
        for script, language in _LANGUAGES_BY_SCRIPT.items():
            if re.search(script, text):
                return language
    counts = {default: 0, "english": 0}
    # A word in capitals is an abbreviation, and one with other marks is code.
    for word in re.findall(r"(?<![\w./-])[^\W\d_]+(?![\w/-])", text):
        for language in _languages_by_word().get(word.lower(), ()) if len(word) == 1 or not word.isupper() else ():
            counts[language] = counts.get(language, 0) + 1
    return max(counts, key=counts.__getitem__)


def _spellings(entries: str) -> Iterator[list[str]]:
    return (entry.split("/") for entry in entries.split())


@functools.cache
def things() -> dict[str, Thing]:
    """The entries of `alternatives.toml`, by their keys."""
    table = _table("alternatives")
    found: dict[str, Thing] = {}

    def add(entries: str, group: str = "", circumstance: int | None = None) -> None:
        for spellings in _spellings(entries):
            key = spellings[0] if spellings[0][0].isupper() else root(spellings[0])
            known = found.get(key, Thing(key, ()))
            groups = known.groups | {group} if group else known.groups
            found[key] = Thing(key, (*known.spellings, *spellings), groups, circumstance)

    add(table["synonyms"])
    for number, entries in enumerate(table["circumstances"]):
        add(entries, circumstance=number)
    for number, entries in enumerate(table["values"]):
        add(entries, f"values {number}")
    for name, choice in table["choices"].items():
        add(choice["among"], name)
    return found


@functools.cache
def optional_words() -> frozenset[str]:
    return frozenset(map(root, _table("alternatives")["optional"].split()))


@functools.cache
def is_choice(group: str) -> bool:
    return group in _table("alternatives")["choices"]


def purpose(group: str) -> str:
    """The words that say what a choice is for. Empty for any other group."""
    return str(_table("alternatives")["choices"][group]["about"]) if is_choice(group) else ""


@functools.cache
def members(group: str) -> list[Thing]:
    return [thing for thing in things().values() if group in thing.groups]


class Vocabulary:
    """The phrases that have a meaning in one language."""

    def __init__(self, language: str) -> None:
        self._meanings: dict[Phrase, Role | Thing] = {}
        self._capitalized: dict[str, Thing] = {}
        for thing in things().values():
            for spelling in thing.spellings:
                if spelling[0].isupper():
                    self._capitalized[spelling.lower()] = thing
                elif spelling.isascii() or language != "english":
                    self._meanings[_phrase(spelling)] = self._meanings[(folded(spelling),)] = thing
        self._meanings |= _own_roles("english") | _own_roles(language)
        self._longest: dict[str, int] = {}
        for phrase in self._meanings:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def look_up(self, words: Sequence[str], start: int, *, has_capital: bool) -> tuple[Role | Thing | None, int]:
        """The meaning of the longest phrase at this place among folded tokens, and how many tokens it has."""
        word = words[start]
        # At the start of a sentence, a capital shows a name only where no object follows: "Go 1.23", "Linear is".
        following = words[start + 1] if start + 1 < len(words) else ":"
        is_name = has_capital and (start > 0 or not following[0].isalpha() or following in _AFTER_SUBJECT)
        named = self._capitalized.get(word) if is_name else None
        for size in range(min(self._longest.get(word, 0), len(words) - start), 0, -1):
            phrase = tuple(words[start : start + size])
            if phrase in self._meanings and not (named and size == 1):
                return self._meanings[phrase], size
        if named:
            return named, 1
        # The plural of a synonym.
        singular = self._meanings.get((word.removesuffix("s"),))
        return (singular if isinstance(singular, Thing) and not singular.groups else None), 1


vocabulary = functools.cache(Vocabulary)
