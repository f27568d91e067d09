"""Replace a purged text in a markdown file or a log event, without changing what its structure means."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import UNSPACED, strings_in
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.trigger_keys import ALL_TRIGGER_KEYS

REPLACEMENT = "PURGED"
"""What a purged text is replaced with. It is a bare word, so that a header stays valid YAML."""
_MIN_CHARS = 3
# A letter of a script that puts spaces between words.
_SPACED_LETTER = rf"[^\W\d_{UNSPACED}]"
# The parts of a header that a purge leaves alone: every top-level key, a rule's nested keys, and the values
# that control behaviour. Any other indented word before a colon may be part of a wrapped text.
_HEADER_STRUCTURE = re.compile(
    r"(?im)^(?:(?:limit|read[_-]?only|created|supersedes|retracts)[ \t]*:.*"
    r"|[ \t]*(?:action|severity)[ \t]*:[ \t]*[\"']?(?:note|ask|deny|low|normal|critical)\b"
    rf"|[ \t]+(?:triggers?|action|severity|{'|'.join(ALL_TRIGGER_KEYS)})(?=:\s)|[\w-]+(?=:))"
)
# The fields of a log line that hold content. The others give the log its structure.
_CONTENT_FIELDS = ("text", "command", "detail", "branch", "worktree", "files")


def min_purged_chars(text: str) -> int:
    """Two characters can be a whole word in a script such as Chinese."""
    return _MIN_CHARS if text.isascii() else _MIN_CHARS - 1


def check_purgeable(text: str) -> None:
    if len(text.strip()) < min_purged_chars(text):
        raise Refused(f"That text is too short to purge safely. Give at least {_MIN_CHARS} characters.")


def purge_pattern(text: str, *, whole_words: bool = False) -> re.Pattern[str]:
    """A pattern that matches the text in any case, with any line wrapping, and with YAML's doubled apostrophes."""
    # In lower case, İ is an i with a combining dot, which no longer matches it.
    spellings = dict.fromkeys(
        [text, text.replace("i\u0307", "İ"), unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]
    )
    words = ([re.escape(word).replace("'", "''?") for word in spelling.split()] for spelling in spellings)
    pattern = "|".join(map(r"\s+".join, words))
    if whole_words:
        word_border = rf"(?:(?<!{_SPACED_LETTER})|(?!{_SPACED_LETTER}))"
        pattern = f"{word_border}(?:{pattern}){word_border}"
    return re.compile(pattern, re.IGNORECASE)


def scrub_markdown(data: bytes, pattern: re.Pattern[str]) -> bytes:
    """A markdown file with every match replaced. Its header keeps its keys, and the values that control behaviour."""
    parsed = document.parse(data)
    protected = [match.span() for match in _HEADER_STRUCTURE.finditer(parsed.header.source)]

    def replace_in_header(match: re.Match[str]) -> str:
        is_protected = any(start <= match.start() and match.end() <= end for start, end in protected)
        return match[0] if is_protected else REPLACEMENT

    header = pattern.sub(replace_in_header, parsed.header.source)
    return parsed.encoding.encode(parsed.opening + header + parsed.closing + pattern.sub(REPLACEMENT, parsed.source))


def content_of(event: dict[str, Any]) -> str:
    """All the text in a log event that a purge may replace."""
    return "\0".join(strings_in([event.get(key) for key in _CONTENT_FIELDS]))


def scrub_event(event: dict[str, Any], pattern: re.Pattern[str]) -> dict[str, Any]:
    """A log event with every match in its content replaced."""

    def scrubbed(value: object) -> object:
        return list(map(scrubbed, value)) if isinstance(value, list) else pattern.sub(REPLACEMENT, str(value))

    return event | {key: scrubbed(event[key]) for key in _CONTENT_FIELDS if key in event}
