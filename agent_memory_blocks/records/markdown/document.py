"""A markdown file with an optional header, which can be edited without disturbing its other bytes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import Encoding, decode
from agent_memory_blocks.records.markdown.front_matter import LINE, Header, Value

_LINE_END = r"(?:\r\n|\r|\n)"
# The `---` lines around a header. An indented closing line counts only if there is no other.
_OPENING = re.compile(rf"[\s\ufeff]*+-{{3,}}+[^\S\r\n]*+{_LINE_END}")
_CLOSING = re.compile(rf"(?<=[\r\n])(?:-{{3,}}+|\.\.\.)[^\S\r\n]*+(?:{_LINE_END}|\Z)")
_INDENTED_CLOSING = re.compile(rf"(?<=[\r\n])[ \t]++---[ \t]*+(?:{_LINE_END}|\Z)")
# A line that sets a key of a block or journal entry, which shows that the text around it is meant as a header.
_KNOWN_KEY = re.compile(
    r"[^\S\r\n]*+(?:label|description|limit|read[_ -]?only|title|created|tags)\s*+[:=]", re.IGNORECASE
)


def is_markdown(name: str) -> bool:
    """Whether the name is that of a markdown file, and not of a hidden or temporary file that an editor left."""
    return name[-3:].lower() == ".md" and name[0] not in ".~"


def tidy(text: str) -> str:
    """The text with LF line ends and no blank lines around it. Bodies are read and compared in this form."""
    lines = re.split(_LINE_END, text)
    non_blank = [number for number, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[non_blank[0] : non_blank[-1] + 1]) if non_blank else ""


class Document(NamedTuple):
    """A file split into its parts. `opening` and `closing` are the header's `---` lines, or empty without a header."""

    opening: str
    header: Header
    closing: str
    source: str
    """The body exactly as it is in the file."""
    encoding: Encoding

    @property
    def body(self) -> str:
        return tidy(self.source)

    @property
    def newline(self) -> str:
        """The line end that the file uses."""
        first = re.search(_LINE_END, self.source or self.opening)
        return first[0] if first else "\n"

    def edited(self, body: str | None = None, fields: Mapping[str, Value] | None = None) -> bytes:
        """The file's bytes with a new body, new header values, or both."""
        newline = self.newline
        opening, closing = self.opening, self.closing
        source = self.source if body is None else self._with_body(tidy(body))
        # A body that starts with `---` could be mistaken for a header, so it gets an empty header above it.
        if not opening and (fields or not self._reads_as_body(source)):
            opening = closing = f"---{newline}"
        if closing and source and closing[-1] not in "\r\n":
            closing += newline
        if closing.endswith("\r") and source.startswith("\n"):
            closing += "\n"
        return self.encoding.encode(opening + self.header.source_with(fields or {}, newline) + closing + source)

    def _reads_as_body(self, source: str) -> bool:
        """Whether a file with only this text would be parsed as having no header."""
        try:
            return parse(self.encoding.encode(source)).source == source
        except Unreadable:
            return False

    def _with_body(self, body: str) -> str:
        """The new `source` for a body. Unchanged lines keep their line ends, and blank lines around the body stay."""
        lines: list[str] = LINE.findall(self.source)
        non_blank = [number for number, line in enumerate(lines) if line.strip()]
        first, last = (non_blank[0], non_blank[-1] + 1) if non_blank else (len(lines), len(lines))
        ends_by_text: dict[str, list[str]] = {}
        for line in reversed(lines[first:last]):
            text = line.rstrip("\r\n")
            ends_by_text.setdefault(text, []).append(line[len(text) :])
        newline = self.newline
        new_lines: list[str] = []
        for text in body.split("\n") if body else ():
            end = (ends_by_text[text].pop() if ends_by_text.get(text) else "") or newline
            # A lone CR and the LF of an empty line after it would read as one line end.
            new_lines.append("\r\n" if text + end == "\n" and new_lines[-1].endswith("\r") else text + end)
        leading = "".join(lines[:first])
        if new_lines and non_blank and lines[last - 1][-1] not in "\r\n":
            new_lines[-1] = new_lines[-1].rstrip("\r\n")
        if new_lines and leading and leading[-1] not in "\r\n":
            leading += newline
        return leading + "".join(new_lines) + "".join(lines[last:])


def parse(data: bytes) -> Document:
    """Split a file into its header and body. Raises Unreadable if its meaning could only be guessed."""
    text, encoding = decode(data)
    if opening := _OPENING.match(text):
        closing = _CLOSING.search(text, opening.end()) or _INDENTED_CLOSING.search(text, opening.end())
        source = text[opening.end() : closing.start() if closing else None]
        if closing and (_is_comments(source) or _has_keys(source)):
            header = Header(source)
            if header or _is_comments(source):
                return Document(opening[0], header, closing[0], text[closing.end() :], encoding)
        elif any(_KNOWN_KEY.match(line) for line in LINE.findall(source.lstrip()[:2000])[:5]):
            raise Unreadable("its header has no closing `---` line. Add one")
    return Document("", Header(), "", text, encoding)


def starts_with_header(body: str) -> bool:
    """Whether a body begins with what was meant as a header, also if its `---` is shared with the header above."""
    first_lines = body.partition("\n---")[0].split("\n")
    if "\n---" in body and all(re.match(r"[a-z_]+:(?: |$)|\s", line) for line in first_lines):
        return True
    try:
        return bool(parse(body.encode()).header)
    except Unreadable:
        return True


def _is_comments(source: str) -> bool:
    return all(line.lstrip().startswith("#") or not line.strip() for line in LINE.findall(source))


def _has_keys(source: str) -> bool:
    """Whether the text looks like a header, as opposed to prose between two horizontal rules."""
    lines = [line for line in LINE.findall(source) if line.strip() and not line.lstrip().startswith("#")]
    return bool(re.match(r"""\s*+(?:\{|["']?[\w.-]++["']?\s*+[:：])""", lines[0])) or any(map(_KNOWN_KEY.match, lines))


def compose(fields: Mapping[str, Value], body: str) -> bytes:
    """The bytes of a new file, in a form that the older OpenCode memory plugins can read too."""
    return parse(b"").edited(body, fields)
