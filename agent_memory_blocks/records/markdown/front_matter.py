"""The YAML header of a markdown file, read as its writer meant it.

People write headers that are not quite YAML, so each top-level key is read apart: one bad line costs
nothing else, and a change to one key leaves the bytes of the others alone. Scalars stay text.
"""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.file_warning import FileWarning
from agent_memory_blocks.records.markdown.bounded_yaml import Yaml

Value = str | int | bool | Sequence[str] | Mapping[str, str | Sequence[str]]

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_KEY = re.compile(r"""(?P<indent>[^\S\r\n]*+)(["']?)(?P<key>\w[\w .-]{0,80}+)\2[^\S\r\n]*+[:：=](?!//)""")
# `#7` is part of the text. Only a hash with a space on each side opens a comment.
_COMMENT = re.compile(r"(?:^|(?<=\s))#(?:\s.*)?$")
_ANY_COMMENT = re.compile(r"(?:^|(?<=\s))#.*$")
_BARE = re.compile(r"[^\W\d][\w ./()-]*")
_NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_ESCAPED = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ODD_SPACE = re.compile(r"(?:^|(?<=[\r\n]))[^\S\r\n]*+(?:-[^\S\r\n]++)?")
_MOST_WARNINGS = 50
_FLAGS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)


class _Field(NamedTuple):
    value: Any
    source: str
    """The text after the colon, as it stands."""
    start: int
    colon: int
    end: int


@functools.lru_cache(maxsize=256)
def _name(key: str) -> str:
    return re.sub(r"[ _-]", "", key).lower()


class Header:
    """Keys match whatever their case and separators: `Read-Only` is `read_only`."""

    def __init__(self, source: str = "") -> None:
        if len(source) > limits.HEADER_CHARS:
            raise Unreadable(f"its header is longer than {limits.HEADER_CHARS:,} characters. Shorten it")
        self.source = source
        self.warnings: list[FileWarning] = []
        self._fields: dict[str, _Field] = {}
        self._yaml = Yaml().parse
        self._indent = ""
        if source.lstrip().startswith("{"):
            self._read_flow_mapping()
            return
        for key, start, colon, end in list(self._spans()):
            if _name(key) in self._fields:
                self.warn(f"`{key}` is in the header twice; the last one counts")
            text = source[colon:end]
            self._fields[_name(key)] = _Field(self._read(key, text), text, start, colon, end)

    def warn(self, message: str) -> None:
        self.warnings.append(FileWarning("header", message))

    def __bool__(self) -> bool:
        return bool(self._fields)

    def _read_flow_mapping(self) -> None:
        self._take(self._yaml(self.source))

    def _take(self, mapping: object) -> None:
        for key, value in mapping.items() if isinstance(mapping, dict) else ():
            self._fields[_name(key)] = _Field(value, value if isinstance(value, str) else "", -1, -1, -1)

    def _spans(self) -> Iterator[tuple[str, int, int, int]]:
        """Each top-level key: its name, where it starts, where its value starts and where that ends."""
        current: tuple[str, int, int] | None = None
        end, may_continue = 0, False
        for line in LINE.finditer(self.source):
            content = line[0].strip()
            key = _KEY.match(line[0])
            if key and current is None:
                self._indent = key["indent"]
            # A stray space before a key must not hide it: under a finished value, nothing can be nested.
            if key and (len(key["indent"]) <= len(self._indent) or not (may_continue or " " in key["key"].strip())):
                if current:
                    yield *current, end
                current = (key["key"].strip(), line.start(), line.start() + key.end())
                rest = _COMMENT.sub("", line[0][key.end() :].strip()).strip()
                closed = len(rest) > 1 and rest[0] + rest[-1] in ('""', "''", "[]", "{}")
                may_continue = not rest or (rest[0] in "|>\"'[{&!" and not closed)
            elif not content or (content.startswith("#") and not (may_continue and line[0][0].isspace())):
                continue
            elif current is None or not (line[0][0].isspace() or may_continue):
                number = len(LINE.findall(self.source, 0, line.end()))
                self.warn(f"line {number} of the header is not `key: value`")
                if len(self.warnings) > _MOST_WARNINGS:
                    raise Unreadable("its header is mostly not `key: value` lines. Mend it, or remove its `---` lines")
                if current:
                    yield *current, end
                current = None
            end = line.start() + len(line[0].rstrip("\r\n"))
        if current:
            yield *current, end

    def _read(self, key: str, source: str) -> Any:
        first, *rest = (line.strip() for line in re.split(r"\r\n|\r|\n", source))
        plain = " ".join(filter(None, (_COMMENT.sub("", line).strip() for line in (first, *rest))))
        if not plain:
            return ""
        if not rest and re.fullmatch(r"'[^']*'", first):
            return first[1:-1]
        if plain[0] in "\"'[{|>&*!" or not _COMMENT.sub("", first):
            # YAML takes only plain spaces around its own marks; editors and web pages also give tabs and no-break ones.
            spaced = _ODD_SPACE.sub(lambda odd: re.sub(r"[^\S\r\n]", " ", odd[0].replace("\t", "  ")), source)
            parsed = self._yaml(f"key: {spaced}\n")
            if isinstance(parsed, dict) and list(parsed) == ["key"] and (parsed["key"] or plain[0] not in "&!"):
                return parsed["key"]
        elif ": " not in plain and not plain.endswith(":"):
            return "" if plain in ("~", "null") else plain
        message = f"`{key}` is not valid YAML and was read as plain text; put its value in quotes"
        self.warnings.append(FileWarning("header", message, unquoted_key=key))
        return plain

    def has(self, key: str) -> bool:
        return _name(key) in self._fields

    def value(self, key: str) -> Any:
        return self._fields[_name(key)].value if self.has(key) else None

    def entries(self) -> dict[str, str]:
        """Each key's lines as they stand, with a line end."""
        return {key: f"{self.source[each.start : each.end]}\n" for key, each in self._fields.items() if each.start >= 0}

    def keys_besides(self, known: Sequence[str]) -> list[str]:
        return [key for key in self._fields if key not in map(_name, known)]

    def without(self, key: str) -> Header:
        rest = Header()
        rest._fields = {name: field for name, field in self._fields.items() if name != _name(key)}
        return rest

    def section(self, key: str) -> Header:
        """The keys under a key. Where they are not valid YAML, each is read apart, as the top level is."""
        value, inner = self.value(key), Header()
        if isinstance(value, str) and re.search("[\r\n]", source := self._fields[_name(key)].source):
            return Header(source) if len(source) < len(self.source) else inner
        for mapping in value if isinstance(value, list) else [value]:
            inner._take(mapping)
        return inner

    def texts(self, key: str) -> list[str]:
        """A YAML list, or one text that commas do not divide."""
        if isinstance(value := self.value(key), list):
            return [item for item in value if item and isinstance(item, str)]
        text = self.text(key)
        # YAML refuses "a\\s+b" for its escape, and then the quotes are still there.
        return [text[1:-1] if len(text) > 2 and text[0] == text[-1] == '"' else text] * bool(text)

    def text(self, key: str) -> str:
        """The value as text; empty when the key is absent. `title: [WIP]` is a title, not a list."""
        field = self._fields.get(_name(key))
        if field is None:
            return ""
        value = field.value if isinstance(field.value, str) else one_line(field.source)
        return value.replace("\0", "").encode("utf-8", "replace").decode("utf-8").strip()

    def word(self, key: str) -> str:
        return _ANY_COMMENT.sub("", one_line(self.text(key))).strip(" \"'“”‘’").lower()

    def flag(self, key: str, *, when_unclear: bool) -> bool:
        word = self.word(key)
        if word and word not in _FLAGS:
            self.warn(f"`{key}` should be true or false; it is taken as {str(when_unclear).lower()}")
        return _FLAGS.get(word, bool(word) and when_unclear)

    def number(self, key: str) -> int | None:
        """A positive whole number, with or without thousands separators."""
        word = self.word(key)
        digits = re.fullmatch(r"\+?(\d{1,3}(?:[,._' ’]\d{3}){1,3}|\d{1,12})(?:[.,]00?)?( ?k)?", word)
        if digits and (value := int(re.sub(r"\D", "", digits[1]))):
            return value * (1000 if digits[2] else 1)
        if word:
            self.warn(f"`{key}` should be a positive whole number; the default is used")
        return None

    def items(self, key: str) -> list[str]:
        """A YAML list, or text with commas."""
        field = self._fields.get(_name(key))
        if field and isinstance(field.value, list):
            found = [item.replace("\0", "") for item in field.value if isinstance(item, str)]
        else:
            found = [
                item.strip(" \"'“”") for item in re.split(r"[,，、;]|(?:^|\s)- |\s(?=#)", self.text(key).strip("[]"))
            ]
        return list(dict.fromkeys(filter(None, map(str.strip, found))))

    def changed(self, values: Mapping[str, Value], newline: str) -> str:
        """The header's source with these keys set, and every other byte as it was."""
        source = self.source
        for key, value in values.items():
            header = Header(source)
            if any(field.start < 0 for field in header._fields.values()):
                raise Unreadable("its header is one {...} mapping, which is not edited in place. Edit it by hand")
            rendered = _render(value).replace("\n", newline + header._indent)
            field = header._fields.get(_name(key))
            if field is None:
                source += f"{header._indent}{key}:{rendered}{newline}"
                continue
            comment = None if re.search("[\r\n]", field.source) else re.search(r"(?<!\s)\s+# [^\"']*$", field.source)
            source = source[: field.colon] + rendered + (comment[0] if comment else "") + source[field.end :]
        return source


def _scalar(text: str) -> str:
    """Quoted unless every YAML reader would take it bare as this very text."""
    if _BARE.fullmatch(text) and text == text.strip() and text.lower() not in _NOT_TEXT and text[0] != "_":
        return text
    if _ESCAPED.search(text):
        return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))
    return "'" + text.replace("'", "''") + "'"


def _render(value: Value) -> str:
    if isinstance(value, int):
        return f" {str(value).lower()}"
    if isinstance(value, str):
        return f" {_scalar(value)}"
    if isinstance(value, Mapping):
        return "".join(f"\n{key}:{_render(inner)}" for key, inner in value.items()).replace("\n", "\n  ")
    return "".join(f"\n  - {_scalar(item)}" for item in value) or " []"
