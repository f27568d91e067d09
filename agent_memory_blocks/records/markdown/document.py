"""A markdown file with an optional header, which can be edited without disturbing its other bytes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import Encoding, decode
from agent_memory_blocks.records.markdown.front_matter import LINE, Header, Value

_END = r"(?:\r\n|\r|\n)"
_OPENING = re.compile(rf"[\s\ufeff]*+-{{3,}}+[^\S\r\n]*+{_END}")
_CLOSING = re.compile(rf"(?<=[\r\n])(?:-{{3,}}+|\.\.\.)[^\S\r\n]*+(?:{_END}|\Z)")
_INDENTED_CLOSING = re.compile(rf"(?<=[\r\n])[ \t]++---[ \t]*+(?:{_END}|\Z)")
_OUR_KEY = re.compile(
    r"[^\S\r\n]*+(?:label|description|limit|read[_ -]?only|title|created|tags)\s*+[:=]", re.IGNORECASE
)


def is_markdown(name: str) -> bool:
    """False for what editors and file managers leave beside a file."""
    return name[-3:].lower() == ".md" and name[0] not in ".~"


def tidy(text: str) -> str:
    """Text with LF line ends and no blank lines around it: the form in which a body is read and compared."""
    lines = re.split(_END, text)
    kept = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[kept[0] : kept[-1] + 1]) if kept else ""


class Document(NamedTuple):
    opening: str
    header: Header
    closing: str
    source: str
    """The body as it stands in the file."""
    encoding: Encoding

    @property
    def body(self) -> str:
        return tidy(self.source)

    @property
    def newline(self) -> str:
        first = re.search(_END, self.source or self.opening)
        return first[0] if first else "\n"

    def edited(self, body: str | None = None, fields: Mapping[str, Value] | None = None) -> bytes:
        """The file with a new body, new header values, or both."""
        newline = self.newline
        opening, closing = self.opening, self.closing
        source = self.source if body is None else self._with_body(tidy(body))
        # With no header above it, a body that starts with a rule could be taken for one.
        if not opening and (fields or not self._reads_as_body(source)):
            opening = closing = f"---{newline}"
        if closing and source and closing[-1] not in "\r\n":
            closing += newline
        if closing.endswith("\r") and source.startswith("\n"):
            closing += "\n"
        return self.encoding.encode(opening + self.header.changed(fields or {}, newline) + closing + source)

    def _reads_as_body(self, source: str) -> bool:
        try:
            return parse(self.encoding.encode(source)).source == source
        except Unreadable:
            return False

    def _with_body(self, body: str) -> str:
        """Lines that stay keep their own ends, and the blank lines around the body stay too."""
        lines: list[str] = LINE.findall(self.source)
        filled = [number for number, line in enumerate(lines) if line.strip()]
        first, last = (filled[0], filled[-1] + 1) if filled else (len(lines), len(lines))
        ends: dict[str, list[str]] = {}
        for line in reversed(lines[first:last]):
            text = line.rstrip("\r\n")
            ends.setdefault(text, []).append(line[len(text) :])
        newline = self.newline
        written: list[str] = []
        for text in body.split("\n") if body else ():
            end = (ends[text].pop() if ends.get(text) else "") or newline
            # A lone CR and the LF of an empty line after it would read as one line end.
            written.append("\r\n" if text + end == "\n" and written[-1].endswith("\r") else text + end)
        before = "".join(lines[:first])
        if written and filled and lines[last - 1][-1] not in "\r\n":
            written[-1] = written[-1].rstrip("\r\n")
        if written and before and before[-1] not in "\r\n":
            before += newline
        return before + "".join(written) + "".join(lines[last:])


def parse(data: bytes) -> Document:
    """Raises Unreadable when the file's meaning would be a guess."""
    text, encoding = decode(data)
    if opening := _OPENING.match(text):
        closing = _CLOSING.search(text, opening.end()) or _INDENTED_CLOSING.search(text, opening.end())
        source = text[opening.end() : closing.start() if closing else None]
        if closing and (_is_comments(source) or _has_keys(source)):
            header = Header(source)
            if header or _is_comments(source):
                return Document(opening[0], header, closing[0], text[closing.end() :], encoding)
        elif any(_OUR_KEY.match(line) for line in LINE.findall(source.lstrip()[:2000])[:5]):
            raise Unreadable("its header has no closing `---` line. Add one")
    return Document("", Header(), "", text, encoding)


def _is_comments(source: str) -> bool:
    return all(line.lstrip().startswith("#") or not line.strip() for line in LINE.findall(source))


def _has_keys(source: str) -> bool:
    """Tells a header from prose that stands between two horizontal rules."""
    lines = [line for line in LINE.findall(source) if line.strip() and not line.lstrip().startswith("#")]
    return bool(re.match(r"""\s*+(?:\{|["']?[\w.-]++["']?\s*+[:：])""", lines[0])) or any(map(_OUR_KEY.match, lines))


def compose(fields: Mapping[str, Value], body: str) -> bytes:
    """A new file, in the form that the older OpenCode memory plugins read too."""
    return parse(b"").edited(body, fields)
