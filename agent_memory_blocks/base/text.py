"""Small operations on text that several layers share."""

from __future__ import annotations

import re
from collections.abc import Iterable

UNSPACED = (
    "\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u1049\u1050-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
"""Character ranges of the scripts in which spaces do not separate words."""


def fold(text: str) -> str:
    """The form in which two spellings of the same text compare equal."""
    if text.isascii():
        return text.lower()
    import unicodedata  # hooks seldom need it

    return unicodedata.normalize("NFKC", text).casefold()


def is_latin(text: str) -> bool:
    """Whether most of its letters are of the Latin script."""
    letters = "a" if text.isascii() else [letter for letter in text if letter.isalpha()]
    return 2 * sum(letter < "\u0250" for letter in letters) > len(letters)


def one_line(text: str, most: int | None = None) -> str:
    line = " ".join(text.split())
    return line if most is None or len(line) <= most else line[: most - 1].rstrip() + "…"


def quoted(text: str, most: int = 200) -> str:
    return '"' + one_line(text, most).replace('"', "'") + '"'


def fenced(text: str) -> str:
    """Mark stored text as data. The fence is longer than any inside it, so the text cannot close it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Iterable[str], most: int = 10, separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    listed = list(items)
    return separator.join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` most likely misspells."""
    import difflib  # only error paths pay for it

    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = nearest(word, choices)
    return f" Did you mean {close}?" if close else ""
