"""Small operations on text that several layers share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

UNSPACED = (
    "\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u1049\u1050-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
"""Character ranges of the scripts in which spaces do not separate words."""
# The end of a sentence, but not of an abbreviation, an initial or the number of a list item.
_SENTENCE_END = (
    r"(?m)(?<=\S)(?:(?<!\b[A-Z])|(?<=\b[Pp]lan .)|(?<=\boption .)|(?<=\bin .))(?<!^\d)"
    r"(?<!\b(?:vs|cf|Dr|Mr|Ms|St|No))(?<!\b(?:e\.g|i\.e|Mrs|z\.B))"
    r"(?!(?<=\b[a-z])\. [A-Za-z]\. )[.!?؟।][\"'”’)*]*\s+|[。！？][”」）]*\s*"
)
# Before a word in lower case, such as `git`, a full stop ends the sentence unless it follows one of these.
_ABBREVIATION = (
    r"(?i)(?:\b(?:[^\W\d]|al|ca|eg|ex|ie|nr|pp|etc|approx|incl|excl|resp|esp|min|max|sec|dept|fig|vol|bzw|usw|ggf"
    r"|evtl|inkl|inc|ltd)|\.|(?<![\w.])\d\d?)$"
)
# German writes an ordinal with a full stop, and a capital may follow it: `am 3. Mai`.
_ORDINAL = r"(?i)\b(?:(?<!\bI )am|im|vom|zum|zur|bis|ab|de[mnrs]|die|das) \d\d?$"
_CONTROL_TOKEN = (
    r"<[|｜][^\s<>]*\w[^\s<>]*>|<\w+[|｜]>|<</?SYS>>|</s>|<[be]os>|<(?:start|end)_of_\w+>"
    r"|</?(?:think|thinking|tool_call|tool_response|function_calls|function_results|system-reminder)>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS|THINK)\]"
)
_CONTROL_TOKEN_CUES = ("<", "INST]", "SYSTEM_PROMPT]", "TOOL", "THINK]")
_OTHER_BRACKETS = str.maketrans("<>[]|｜", "‹›()¦¦")


def fold(text: str) -> str:
    """Normalize case and Unicode forms, so that two spellings of the same text compare equal."""
    if text.isascii():
        return text.lower()
    import unicodedata  # hooks seldom need it

    return unicodedata.normalize("NFKC", text).casefold()


def is_latin(text: str) -> bool:
    """Whether most of the text's letters are in the Latin script. ASCII text always counts as Latin."""
    if text.isascii():
        return True
    letters = "".join(filter(str.isalpha, text))
    return 2 * len(re.sub("[A-\u024f]+", "", letters)) < len(letters)


def without_escape_codes(text: str) -> str:
    """The text without a terminal's colour and cursor codes."""
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text


def one_line(text: str, max_chars: int | None = None) -> str:
    """Collapse all whitespace to single spaces. A text longer than `max_chars` is cut and ends in an ellipsis."""
    line = " ".join(text.split())
    return line if max_chars is None or len(line) <= max_chars else line[: max_chars - 1].rstrip() + "…"


def sentences(text: str) -> list[str]:
    """Split prose into sentences, each with the spaces after it, so that they add up to the text again."""
    code = [match.span() for match in re.finditer("`[^`]*`", text)]
    ends = []
    for match in re.finditer(_SENTENCE_END, text):
        before = text[max(0, match.start() - 12) : match.start()]
        if text[match.end() : match.end() + 1].islower():
            goes_on = match[0].strip() != "." or bool(re.search(_ABBREVIATION, before))
        else:
            goes_on = before[-1:].isdigit() and match[0] == ". " and bool(re.search(_ORDINAL, before))
        if not goes_on and not any(start < match.start() < end for start, end in code):
            ends.append(match.end())
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]


def without_control_tokens(text: str) -> str:
    """The text with other brackets around each token that a model may take for the start or end of a turn."""
    if not any(cue in text for cue in _CONTROL_TOKEN_CUES):
        return text
    return re.sub(_CONTROL_TOKEN, lambda token: token[0].translate(_OTHER_BRACKETS), text)


def with_control_tokens(text: str, source: str) -> str:
    """Undo `without_control_tokens` in a text that was copied from `source` as it was shown."""
    for token in set(re.findall(_CONTROL_TOKEN, source)):
        text = text.replace(token.translate(_OTHER_BRACKETS), token)
    return text


def quoted(text: str, max_chars: int = 200) -> str:
    """The text on one line, in double quotes. Double quotes inside it become single ones."""
    return '"' + without_control_tokens(one_line(text, max_chars)).replace('"', "'") + '"'


def fenced(text: str) -> str:
    """Mark stored text as data with a code fence. The fence is longer than any inside, so the text cannot close it."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{without_control_tokens(text)}\n{fence}"


def strings_in(value: object) -> Iterator[str]:
    """Yield every string value in parsed JSON or YAML, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun in the singular or the plural: `1 file`, `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def join_first_few(items: Iterable[str], max_items: int = 10, separator: str = ", ") -> str:
    """Join the first few items, and say how many more there are: `a, b and 3 more`."""
    listed = list(items)
    return separator.join(listed[:max_items]) + (
        f" and {len(listed) - max_items:,} more" if len(listed) > max_items else ""
    )


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of, or None if no choice is close."""
    import difflib  # only error paths pay for it

    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error message that suggests the closest choice. Empty if no choice is close."""
    close = nearest(word, choices)
    return f" Did you mean {close}?" if close else ""
