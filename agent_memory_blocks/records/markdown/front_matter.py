"""The YAML header of a markdown file, read leniently.

People write headers that are not quite YAML, so each top-level key is parsed separately. One bad line then does not
affect the others, and a change to one key leaves the bytes of the others alone. Scalars are kept as text.
"""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from agent_memory_blocks.base import limits, validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import one_line, strings_in
from agent_memory_blocks.records.file_warning import FileWarning
from agent_memory_blocks.records.markdown.bounded_yaml import Yaml

Value = str | int | bool | Sequence[str] | Mapping[str, str | Sequence[str]]

# One line, with its line end if it has one.
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# A key at the start of a line, perhaps quoted, and the `:` or `=` after it. The scheme of a URL is not a key.
_KEY = re.compile(r"""(?P<indent>[^\S\r\n]*+)(["']?)(?P<key>\w[\w .-]{0,80}+)\2[^\S\r\n]*+[:：=](?!//)""")
# Only a hash with a space on each side opens a comment, so that `#7` stays part of the text.
_COMMENT = re.compile(r"(?:^|(?<=\s))#(?:\s.*)?$")
# A comment as YAML defines it, for values that are a single word.
_ANY_COMMENT = re.compile(r"(?:^|(?<=\s))#.*$")
_SAFE_UNQUOTED = re.compile(r"[^\W\d][\w ./()-]*")
_YAML_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_NEEDS_ESCAPE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# A line's indentation, and the dash of a list item with the space after it.
_LINE_PREFIX = re.compile(r"(?:^|(?<=[\r\n]))[^\S\r\n]*+(?:-[^\S\r\n]++)?")
_MAX_WARNINGS = 50
_FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)


class _Field(NamedTuple):
    value: Any
    source: str
    """The text after the colon, exactly as it is in the file."""
    start: int
    colon: int
    end: int
    """The offsets in the header of the key's line, the text after the colon, and its end. All are -1 if unknown."""


@functools.lru_cache(maxsize=256)
def _normalize_key(key: str) -> str:
    return re.sub(r"[ _-]", "", key).lower()


class Header:
    """A parsed header. Keys match regardless of case and separators, so `Read-Only` is the same as `read_only`."""

    def __init__(self, source: str = "") -> None:
        if len(source) > limits.HEADER_CHARS:
            raise Unreadable(f"its header is longer than {limits.HEADER_CHARS:,} characters. Shorten it")
        self.source = source
        self.warnings: list[FileWarning] = []
        self._fields: dict[str, _Field] = {}
        self._parse_yaml = Yaml().parse
        self._indent = ""
        if source.lstrip().startswith("{"):
            self._read_flow_mapping()
            return
        for key, start, colon, end in list(self._spans()):
            if _normalize_key(key) in self._fields:
                self.warn(f"`{key}` is in the header twice; the last one counts")
            text = source[colon:end]
            self._fields[_normalize_key(key)] = _Field(self._read_value(key, text), text, start, colon, end)

    def warn(self, message: str) -> None:
        self.warnings.append(FileWarning("header", message))

    def __bool__(self) -> bool:
        return bool(self._fields)

    def _read_flow_mapping(self) -> None:
        """Read a header that is a single `{...}` mapping."""
        self._add_fields(self._parse_yaml(self.source))

    def _add_fields(self, mapping: object) -> None:
        """Add the keys of a parsed mapping. Their positions in the source are unknown."""
        if not isinstance(mapping, dict):
            return
        for key, value in mapping.items():
            self._fields[_normalize_key(key)] = _Field(value, value if isinstance(value, str) else "", -1, -1, -1)

    def _spans(self) -> Iterator[tuple[str, int, int, int]]:
        """Yield each top-level key's name, where its line starts, where its value starts and where the value ends."""
        current: tuple[str, int, int] | None = None
        end = 0
        may_continue = False  # whether the current key's value may go on in the following lines
        for line in LINE.finditer(self.source):
            content = line[0].strip()
            key = _KEY.match(line[0])
            if key and current is None:
                self._indent = key["indent"]
            # Nothing can be nested under a finished value, so an indented key there is top-level, with a stray space.
            if key and (len(key["indent"]) <= len(self._indent) or not (may_continue or " " in key["key"].strip())):
                if current:
                    yield *current, end
                current = (key["key"].strip(), line.start(), line.start() + key.end())
                rest = _COMMENT.sub("", line[0][key.end() :].strip()).strip()
                is_closed = len(rest) > 1 and rest[0] + rest[-1] in ('""', "''", "[]", "{}")
                may_continue = not rest or (rest[0] in "|>\"'[{&!" and not is_closed)
            elif not content or (content.startswith("#") and not (may_continue and line[0][0].isspace())):
                continue
            elif current is None or not (line[0][0].isspace() or may_continue):
                number = len(LINE.findall(self.source, 0, line.end()))
                self.warn(f"line {number} of the header is not `key: value`")
                if len(self.warnings) > _MAX_WARNINGS:
                    raise Unreadable("its header is mostly not `key: value` lines. Fix it, or remove its `---` lines")
                if current:
                    yield *current, end
                current = None
            end = line.start() + len(line[0].rstrip("\r\n"))
        if current:
            yield *current, end

    def _read_value(self, key: str, source: str) -> Any:
        """Parse the text after a key's colon. If it is not valid YAML, it is read as plain text, with a warning."""
        first, *rest = (line.strip() for line in re.split(r"\r\n|\r|\n", source))
        plain = " ".join(filter(None, (_COMMENT.sub("", line).strip() for line in (first, *rest))))
        if not plain:
            return ""
        if not rest and re.fullmatch(r"'[^']*'", first):
            return first[1:-1]
        if plain[0] in "\"'[{|>&*!" or not _COMMENT.sub("", first):
            # YAML accepts only plain spaces as indentation, but editors and web pages produce tabs and no-break spaces.
            spaced = _LINE_PREFIX.sub(lambda prefix: re.sub(r"[^\S\r\n]", " ", prefix[0].replace("\t", "  ")), source)
            parsed = self._parse_yaml(f"key: {spaced}\n")
            if isinstance(parsed, dict) and list(parsed) == ["key"] and (parsed["key"] or plain[0] not in "&!"):
                return parsed["key"]
        elif ": " not in plain and not plain.endswith(":"):
            return "" if plain in ("~", "null") else plain
        message = f"`{key}` is not valid YAML and was read as plain text; put its value in quotes"
        self.warnings.append(FileWarning("header", message, unquoted_key=key))
        return plain

    def has(self, key: str) -> bool:
        return _normalize_key(key) in self._fields

    def value(self, key: str) -> Any:
        return self._fields[_normalize_key(key)].value if self.has(key) else None

    @property
    def all_text(self) -> str:
        """Every value of the header, at any depth, each on a line of its own and without YAML's quoting."""
        return "\n".join(strings_in([field.value for field in self._fields.values()]))

    def entries(self) -> dict[str, str]:
        """The source lines of each key, with a final line end, by the key's normalized name."""
        return {
            key: f"{self.source[field.start : field.end]}\n" for key, field in self._fields.items() if field.start >= 0
        }

    def unknown_keys(self, known: Sequence[str]) -> list[str]:
        return [key for key in self._fields if key not in map(_normalize_key, known)]

    def without(self, key: str) -> Header:
        rest = Header()
        rest._fields = {name: field for name, field in self._fields.items() if name != _normalize_key(key)}
        return rest

    def section(self, key: str) -> Header:
        """The keys nested under a key. If they are not valid YAML, each is parsed separately, as at the top level."""
        value = self.value(key)
        inner = Header()
        if isinstance(value, str) and re.search("[\r\n]", source := self._fields[_normalize_key(key)].source):
            return Header(source) if len(source) < len(self.source) else inner
        for mapping in value if isinstance(value, list) else [value]:
            inner._add_fields(mapping)
        return inner

    def texts(self, key: str) -> list[str]:
        """The items of a YAML list, or else the whole value as one item. Unlike `items`, commas do not split it."""
        if isinstance(value := self.value(key), list):
            return [item for item in value if item and isinstance(item, str)]
        text = self.text(key)
        if not text:
            return []
        # YAML rejects "a\s+b" for its unknown escape, so such a value was read as plain text and still has its quotes.
        return [text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' else text]

    def text(self, key: str) -> str:
        """The value as text, or empty if the key is absent. `title: [WIP]` gives the text `[WIP]`, not a list."""
        field = self._fields.get(_normalize_key(key))
        if field is None:
            return ""
        value = field.value if isinstance(field.value, str) else one_line(field.source)
        return value.replace("\0", "").encode("utf-8", "replace").decode("utf-8").strip()

    def word(self, key: str) -> str:
        """The value in lower case, without quotes or a comment, for comparing with a fixed set of words."""
        return _ANY_COMMENT.sub("", one_line(self.text(key))).strip(" \"'“”‘’").lower()

    def flag(self, key: str, *, when_unclear: bool) -> bool:
        """A true or false value. An absent key is false, and an unknown word gives `when_unclear` and a warning."""
        word = self.word(key)
        if word and word not in _FLAGS:
            self.warn(f"`{key}` should be true or false; it is taken as {str(when_unclear).lower()}")
        return _FLAGS.get(word, bool(word) and when_unclear)

    def number(self, key: str) -> int | None:
        """A positive whole number, which may have thousands separators or a `k`. None if absent or invalid."""
        word = self.word(key)
        digits = re.fullmatch(r"\+?(\d{1,3}(?:[,._' ’]\d{3}){1,3}|\d{1,12})(?:[.,]00?)?( ?k)?", word)
        if digits and (value := int(re.sub(r"\D", "", digits[1]))):
            return value * (1000 if digits[2] else 1)
        if word:
            self.warn(f"`{key}` should be a positive whole number; the default is used")
        return None

    def until(self, warnings: list[FileWarning]) -> str:
        """The day or the time in `until`. Empty if there is none, or if it is not understood."""
        word = self.word("until")
        if word in ("", validity.NEVER):
            return ""
        try:
            return validity.written(word.upper())
        except ValueError as error:
            warnings.append(FileWarning("until", f"`until` {error}; as it is, this never lapses"))
            return ""

    def items(self, key: str) -> list[str]:
        """The distinct items of a YAML list, or of a text that is separated by commas or the like."""
        field = self._fields.get(_normalize_key(key))
        if field and isinstance(field.value, list):
            items = [item.replace("\0", "") for item in field.value if isinstance(item, str)]
        else:
            items = [
                item.strip(" \"'“”") for item in re.split(r"[,，、;]|(?:^|\s)- |\s(?=#)", self.text(key).strip("[]"))
            ]
        return list(dict.fromkeys(filter(None, map(str.strip, items))))

    def source_with(self, values: Mapping[str, Value], newline: str) -> str:
        """The header's source with these keys set, and every other byte as it was."""
        source = self.source
        for key, value in values.items():
            header = Header(source)
            if any(field.start < 0 for field in header._fields.values()):
                raise Unreadable("its header is one {...} mapping, which is not edited in place. Edit it by hand")
            rendered = _render(value).replace("\n", newline + header._indent)
            field = header._fields.get(_normalize_key(key))
            if field is None:
                source += f"{header._indent}{key}:{rendered}{newline}"
                continue
            comment = None if re.search("[\r\n]", field.source) else re.search(r"(?<!\s)\s+# [^\"']*$", field.source)
            source = source[: field.colon] + rendered + (comment[0] if comment else "") + source[field.end :]
        return source


def _render_scalar(text: str) -> str:
    """The text as a YAML scalar. It is quoted unless every YAML parser would read it unquoted as the same text."""
    if (
        _SAFE_UNQUOTED.fullmatch(text)
        and text == text.strip()
        and text.lower() not in _YAML_KEYWORDS
        and text[0] != "_"
    ):
        return text
    if _NEEDS_ESCAPE.search(text):
        return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))
    return "'" + text.replace("'", "''") + "'"


def _render(value: Value) -> str:
    """The YAML that follows a key's colon."""
    if isinstance(value, int):
        return f" {str(value).lower()}"
    if isinstance(value, str):
        return f" {_render_scalar(value)}"
    if isinstance(value, Mapping):
        return "".join(f"\n{key}:{_render(inner)}" for key, inner in value.items()).replace("\n", "\n  ")
    return "".join(f"\n  - {_render_scalar(item)}" for item in value) or " []"
